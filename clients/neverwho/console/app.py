"""The console's routes, and the server that runs them."""

import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from neverwho.common.errors import Refusal, port_in_use
from neverwho.common.tls import https_context, mounted_identity
from neverwho.console import admin, cookies, dashboard, grid, oidc, reading, sign_in, trail, web
from neverwho.console.guard import Guard
from neverwho.console.settings import ConsoleSettings
from neverwho.sdk import AsyncClient, Client, Endpoints

_MEBIBYTE = 2**20


def post(path: str, handler: Callable[..., object], mebibytes: int = 2) -> Route:
    """Reads are posted too: what is asked stays out of URLs, and so out of logs and history."""
    return Route(path, handler, methods=["POST"], max_body_size=mebibytes * _MEBIBYTE)


def make_app(
    settings: ConsoleSettings,
    endpoints: Endpoints,
    more_routes: Sequence[BaseRoute] = (),
    extension: str = "",
) -> ASGIApp:
    """`extension` is the path of a script, among `more_routes`, that adds pages."""

    @asynccontextmanager
    async def connected(app: Starlette) -> AsyncIterator[None]:
        with Client(endpoints) as app.state.blocking_client:
            async with AsyncClient(endpoints) as app.state.client:
                yield

    provider = [Route("/oidc/begin", oidc.begin), Route(oidc.CALLBACK, oidc.finish)]
    routes = [
        post("/api/site", sign_in.site),
        post("/api/me", sign_in.me),
        post("/api/sign-in", sign_in.with_password),
        post("/api/sign-out", sign_in.sign_out),
        post("/api/ask", reading.ask),
        post("/api/tools/{name}", reading.tool),
        post("/api/admin/users", admin.users),
        post("/api/admin/documents", admin.documents),
        post("/api/admin/upload", admin.upload, settings.console_upload_mebibytes),
        post("/api/admin/change/{rpc}", admin.change),
        post("/api/admin/grid", grid.grid),
        post("/api/admin/trail", trail.records),
        post("/api/admin/dashboard", dashboard.dashboard),
        *(provider if settings.has_oidc else ()),
        *more_routes,
        Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
    ]
    handlers = {Refusal: web.refused, ClientDisconnect: web.abandoned}
    app = Starlette(routes=routes, lifespan=connected, exception_handlers=handlers)
    app.state.settings, app.state.extension = settings, extension
    return Guard(app, settings.origin)


def listen(settings: ConsoleSettings) -> tuple[socket.socket, str]:
    """The listening socket, and the URL to open."""
    host, _, port = settings.console_listen.rpartition(":")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), int(port)), family=family)
    except (OSError, OverflowError):
        raise port_in_use(settings.console_listen, "--port or NEVERWHO_CONSOLE_LISTEN") from None
    return listener, settings.origin or f"http://{host}:{listener.getsockname()[1]}"


def make_server(app: ASGIApp, settings: ConsoleSettings) -> uvicorn.Server:
    folder = settings.console_tls_folder
    # It asks no client for a certificate, so it needs no authority's.
    tls = https_context(mounted_identity(folder, folder / "tls.crt")) if folder else None
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        h11_max_incomplete_event_size=cookies.HEADER_BYTES,
        ssl_context_factory=(lambda *_: tls) if tls else None,
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_level="warning",
        # Longer than a proxy or a client keeps an idle connection, so none sends on one that is closing.
        timeout_keep_alive=620,
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)


def serve(app: ASGIApp, settings: ConsoleSettings, *hints: str) -> None:
    """Prints the address, and serves until Ctrl-C or SIGTERM."""
    server = make_server(app, settings)
    listener, url = listen(settings)
    with listener, suppress(KeyboardInterrupt):
        print(f"The console is at {url} (Ctrl-C stops it)", *hints, sep="\n", flush=True)
        server.run([listener])
