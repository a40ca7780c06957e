"""What every request passes, and what every response carries."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?", re.ASCII)
# No form can send a header, and another origin's script cannot without a leave that is never given.
OWN_PAGE_HEADER = "x-neverwho-console"


class Guard:
    """Leaves the console's origin in `request.state.origin`. No forwarding header is believed."""

    def __init__(self, app: ASGIApp, origin: str) -> None:
        self._app = app
        self._origin = origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Only the console's own files have a tag, and they alone may be kept.
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
                if self._origin.startswith("https:"):
                    headers["Strict-Transport-Security"] = "max-age=31536000"
            await send(message)

        await (self._own_reply(scope) or self._app)(scope, receive, send_marked)

    def _own_reply(self, scope: Scope) -> Response | None:
        """Answers in the application's place, or returns None to let the request through.

        1. A probe calls the pod by its address, and learns nothing.
        2. The Host is ours, so a name that was pointed at this address gets nothing.
        3. Whatever is not a GET comes from one of our own pages.
        """
        headers = Headers(scope=scope)
        # 1.
        if scope["path"] == "/healthz":
            return PlainTextResponse("ok")
        # 2.
        host = headers.get("host", "").lower()
        origin = self._origin or f"http://{host}"
        if origin.partition("://")[2] != host or not (self._origin or _LOOPBACK_HOST.fullmatch(host)):
            return PlainTextResponse("The console has another name: see NEVERWHO_CONSOLE_URL.", 421)
        # 3.
        if scope["method"] not in ("GET", "HEAD") and (
            headers.get("origin") != origin or OWN_PAGE_HEADER not in headers
        ):
            return PlainTextResponse("Only the console's own pages may send this.", 403)
        scope.setdefault("state", {})["origin"] = origin
        return None
