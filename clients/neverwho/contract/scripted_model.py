"""An OpenAI-compatible server on loopback that does as it is told, and records what it is sent.

with ScriptedModel(calls(("get_order", {"order_id": "1001"})), says("It has shipped.")) as model:
    ...  # give model.url to the gateway, ask, then read model.requests
"""

import json
import select
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self
from uuid import uuid4


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    # `cut` closes the connection in the middle of the body; `hang` sends nothing until the client leaves.
    fault: Literal["cut", "hang"] | None = None


# A reply, or a function from the request's JSON to one.
Turn = Reply | Callable[[dict[str, Any]], Reply]


def _completion(message: Mapping[str, object], finish_reason: str) -> Reply:
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}
    completion = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted"}
    return Reply(json.dumps(completion | {"choices": [choice]}).encode())


def says(text: str, finish_reason: str = "stop") -> Reply:
    return _completion({"content": text}, finish_reason)


def calls(*wanted: tuple[str, Mapping[str, object] | str]) -> Reply:
    """Tool calls, with random ids as real servers give. Arguments given as text are sent as they are."""
    tool_calls = [
        {
            "id": f"call_{uuid4().hex}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for name, given in wanted
    ]
    return _completion({"content": None, "tool_calls": tool_calls}, "tool_calls")


def fails(status: int, message: str = "scripted failure", **headers: str) -> Reply:
    body = json.dumps({"error": {"message": message}}).encode()
    return Reply(body, status, {name.replace("_", "-"): value for name, value in headers.items()})


BREAKS_OFF = Reply(says("The reply is cut in the middle.").body, fault="cut")
HANGS = Reply(fault="hang")


class _Server(ThreadingHTTPServer):
    # With the default of 5, most of 50 callers at once would wait for their connection to be tried again.
    request_queue_size = 256


class ScriptedModel:
    """Plays its turns in order, and then the last one for ever."""

    def __init__(self, *turns: Turn, port: int = 0) -> None:
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self.play(*turns)
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                with suppress(ConnectionError):
                    model._answer(self)

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = _Server(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def play(self, *turns: Turn) -> None:
        """Starts a new script, and forgets what was recorded."""
        with self._lock:
            self._turns = turns or (says(""),)
            # The body and the headers of each request, as they arrived.
            self.requests: list[bytes] = []
            self.headers: list[dict[str, str]] = []
            # Set when a `hang` begins, and when the client gives up on it.
            self.hanging, self.abandoned = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, http: BaseHTTPRequestHandler) -> None:
        body = http.rfile.read(int(http.headers.get("content-length", 0)))
        with self._lock:
            turn = self._turns[min(len(self.requests), len(self._turns) - 1)]
            self.requests.append(body)
            self.headers.append({name.lower(): value for name, value in http.headers.items()})
            hanging, abandoned = self.hanging, self.abandoned
        if http.path != "/v1/chat/completions":
            turn = fails(404)
        reply = turn if isinstance(turn, Reply) else turn(json.loads(body))
        if reply.fault == "hang":
            hanging.set()
            while not (self._closing.is_set() or abandoned.is_set()):
                if select.select([http.connection], [], [], 0.05)[0]:
                    abandoned.set()
            return
        http.send_response(reply.status)
        headers = {"content-type": "application/json", "content-length": str(len(reply.body))}
        for name, value in (headers | dict(reply.headers)).items():
            http.send_header(name, value)
        http.end_headers()
        http.wfile.write(reply.body[: len(reply.body) // 2] if reply.fault == "cut" else reply.body)
