"""One request to the model server, with bounded retries."""

import asyncio
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from neverwho.common.channels import is_loopback
from neverwho.llm_gateway.settings import GatewaySettings

_log = logging.getLogger(__name__)
# Seconds to wait before the second and the third attempt.
_PAUSES = (0.2, 0.8)
_LONGEST_RETRY_AFTER = 5


class ModelFailed(Exception):
    """The model gave nothing that can be used. The message holds none of its output."""


class Function(BaseModel):
    name: str
    # JSON text by the protocol; some servers send the object itself.
    arguments: str | dict[str, Any] | None = None


class _ToolCall(BaseModel):
    function: Function


class _Message(BaseModel):
    content: str | None = None
    tool_calls: list[_ToolCall] | None = None


class Reply(BaseModel):
    message: _Message
    finish_reason: str | None = None

    @property
    def calls(self) -> list[Function]:
        return [call.function for call in self.message.tool_calls or ()]

    @property
    def text(self) -> str:
        """Without the reasoning that some servers leave in front of it."""
        return (self.message.content or "").rpartition("</think>")[2].strip()


class _Completion(BaseModel):
    choices: list[Reply] = Field(min_length=1)


class ModelServer:
    def __init__(self, settings: GatewaySettings) -> None:
        url = urlsplit(settings.model_url)
        self._model = settings.model
        self._seconds = settings.model_seconds
        self._longest_reply = settings.model_context // 4
        # The optional parameters that this server has refused by name.
        self._unwanted: set[str] = set()
        self._client = openai.AsyncOpenAI(
            base_url=settings.model_url if url.path.strip("/") else f"{url.scheme}://{url.netloc}/v1",
            api_key=settings.model_key.get_secret_value() or "none",
            max_retries=0,
            timeout=None,
            # Records bound for this machine must not leave it through a proxy or a redirect.
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=not is_loopback(f"{url.hostname}:0"), follow_redirects=False
            ),
        )

    async def close(self) -> None:
        await self._client.close()

    async def reply(self, prompt: Mapping[str, Sequence[Any]], salt: str, allowance: Iterator[int]) -> Reply:
        """Each attempt takes one from `allowance`, which the whole question shares."""
        pauses = iter(_PAUSES)
        optional = {"temperature": 0, "max_tokens": self._longest_reply, "cache_salt": salt}
        for _ in allowance:
            sent = {name: value for name, value in optional.items() if name not in self._unwanted}
            asked_to_wait = 0
            try:
                reply = await self._post(prompt, sent)
                if reply.calls or reply.text:
                    return reply
                # Ollama's way of saying that it could not parse the model's tool call.
                problem = "the reply was empty"
            except openai.APIStatusError as error:
                problem = f"the server answered {error.status_code}"
                if error.status_code in (400, 422) and (named := _named_in(error.message, sent)):
                    self._unwanted |= named
                    continue
                if error.status_code < 500 and error.status_code not in (408, 429):
                    raise ModelFailed(f"{problem}: check NEVERWHO_MODEL, its _URL and its _KEY") from None
                wait = error.response.headers.get("retry-after", "")
                asked_to_wait = int(wait) if wait.isdecimal() and len(wait) < 10 else 0
            except TimeoutError:
                problem = "the server took longer than NEVERWHO_MODEL_SECONDS"
            except (openai.APIError, ValidationError):
                problem = "the server at NEVERWHO_MODEL_URL cannot be reached, or its reply broke off"
            pause = next(pauses, None)
            if pause is None or asked_to_wait > _LONGEST_RETRY_AFTER:
                raise ModelFailed(problem)
            _log.info("asking the model again: %s", problem)
            await asyncio.sleep(max(pause, asked_to_wait))
        raise ModelFailed("the question used all of its model calls")

    async def _post(self, prompt: Mapping[str, Sequence[Any]], optional: Mapping[str, object]) -> Reply:
        async with asyncio.timeout(self._seconds):
            body = {"model": self._model, **prompt, **optional}
            reply = await self._client.post("/chat/completions", body=body, cast_to=bytes)
        return _Completion.model_validate_json(reply).choices[0]


def _named_in(complaint: str, sent: Mapping[str, object]) -> set[str]:
    """A complaint about the prompt's length may name max_tokens too, and says nothing of the server."""
    return set() if "context" in complaint.lower() else {name for name in sent if name in complaint}
