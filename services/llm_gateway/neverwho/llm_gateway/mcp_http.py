"""MCP over streamable HTTP, as an OAuth protected resource.

It keeps no session. auth checks the bearer of every request, audience included, and gives narrow
tokens for it; the bearer itself goes to no other service.
"""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from google.protobuf.message import Message
from mcp.server.auth.routes import build_resource_metadata_url, cors_middleware
from mcp.server.context import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from neverwho.common.call import Call
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.limits import LIMITS
from neverwho.common.narrowing import Tool
from neverwho.common.tls import https_context, mounted_identity
from neverwho.llm_gateway.backends import Backends
from neverwho.llm_gateway.mcp_tools import make_server
from neverwho.llm_gateway.settings import GatewaySettings

_log = logging.getLogger(__name__)
_CALL = "neverwho.call"
_CALL_SECONDS = 30
_BODY_BYTES = 2**18
_STATUSES = {"UNAUTHENTICATED": 401, "NOT_ALLOWED": 403, "OVERLOADED": 429, "INTERNAL": 500}


@dataclass(frozen=True)
class _Protected:
    app: ASGIApp
    backends: Backends
    # What tells a client where to get a token.
    challenge: tuple[str, ...]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Request(scope).headers.getlist("authorization")
        scheme, _, bearer = (given[0] if len(given) == 1 else "").partition(" ")
        call = Call("Mcp", secrets.token_hex(12), bearer if scheme.lower() == "bearer" else "")
        try:
            call.verified = await self.backends.exchange(call, _CALL_SECONDS, for_mcp=True)
        except Refusal as refusal:
            status, headers = _STATUSES.get(refusal.reason, 503), {}
            if status == 401:
                error = ('error="invalid_token"',) if given else ()
                headers["WWW-Authenticate"] = "Bearer " + ", ".join((*error, *self.challenge))
            body = {"error": refusal.reason, "error_description": refusal.message}
            await JSONResponse(body, status, headers)(scope, receive, send)
            return
        await self.app({**scope, _CALL: call}, receive, send)


def _make_app(settings: GatewaySettings, backends: Backends, url: str) -> Starlette:
    async def read(
        context: ServerRequestContext[Any], tool: Tool, arguments: Mapping[str, object]
    ) -> Message:
        assert context.request is not None
        return await backends.read(tool, tool.request(arguments), context.request.scope[_CALL], _CALL_SECONDS)

    async def describe(request: Request) -> JSONResponse:
        metadata = {
            "resource": url,
            "authorization_servers": [settings.oidc_issuer],
            "bearer_methods_supported": ["header"],
            "resource_name": "neverwho",
        }
        return JSONResponse(metadata | ({"scopes_supported": scopes} if scopes else {}))

    public, scopes = urlsplit(url), settings.mcp_scopes.split()
    sessions = StreamableHTTPSessionManager(
        make_server(read),
        stateless=True,
        json_response=True,
        json_cancel_on_disconnect=True,
        max_request_body_size=_BODY_BYTES,
        # A proxy may rewrite Host. Another site's page is stopped by its Origin, and has no token.
        security_settings=TransportSecuritySettings(
            validate_host=False, allowed_origins=[f"{public.scheme}://{public.netloc}"]
        ),
    )
    routes, challenge = [], ['realm="neverwho"']
    if settings.oidc_issuer:
        metadata_url = build_resource_metadata_url(AnyHttpUrl(url))
        methods = ["GET", "OPTIONS"]
        routes.append(Route(metadata_url.path or "", cors_middleware(describe, methods), methods=methods))
        challenge = [f'resource_metadata="{metadata_url}"'] + [f'scope="{" ".join(scopes)}"'] * bool(scopes)
    protected = _Protected(sessions.handle_request, backends, tuple(challenge))
    # There is nothing to push to a client, so no stream to open with GET.
    routes.append(Route(public.path or "/", protected, methods=["POST"]))
    return Starlette(routes=routes, lifespan=lambda app: sessions.run())


class _Embedded(uvicorn.Server):
    def capture_signals(self) -> Any:
        """The gateway process handles them."""
        return nullcontext()


@asynccontextmanager
async def serve_mcp(settings: GatewaySettings, backends: Backends) -> AsyncIterator[str]:
    """Yields the server's URL."""
    host, _, port = settings.mcp_listen.rpartition(":")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), int(port)), family=family)
    except (OSError, OverflowError):
        raise SetupError(
            f"{settings.mcp_listen} is in use or not an address here: free it, or set NEVERWHO_MCP_LISTEN"
        ) from None
    with listener:
        tls = https_context(mounted_identity(settings.tls_folder)) if settings.tls_folder else None
        url = settings.mcp_url or f"{'https' if tls else 'http'}://{host}:{listener.getsockname()[1]}/mcp"
        server = _Embedded(
            uvicorn.Config(
                _make_app(settings, backends, url),
                http="h11",
                ws="none",
                ssl_context_factory=(lambda *_: tls) if tls else None,
                limit_concurrency=settings.concurrent_calls,
                log_config=None,
                access_log=False,
                server_header=False,
                h11_max_incomplete_event_size=LIMITS.metadata_bytes,
                timeout_graceful_shutdown=int(settings.drain_seconds),
            )
        )
        serving = asyncio.create_task(server.serve([listener]))
        _log.info("serving MCP at %s", url)
        try:
            yield url
        finally:
            server.should_exit = True
            await serving
