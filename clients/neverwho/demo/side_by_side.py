"""What only the demo's console does: be anybody in the sample, and be several people at once."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from neverwho.common.narrowing import to_json
from neverwho.console import web
from neverwho.console.admin import all_users
from neverwho.console.app import make_app, post
from neverwho.console.reading import streamed_answer
from neverwho.console.settings import ConsoleSettings
from neverwho.console.sign_in import signed_in
from neverwho.contract.naive import naive_search
from neverwho.demo.keys import ADMIN, SHARED_INDEX, SampleKeys
from neverwho.demo.sample import CUSTOMERS
from neverwho.sdk import AsyncSession, Client, Endpoints
from neverwho.v1.gateway_pb2 import AskRequest


class _As(web.Form):
    subject: str
    kind: Literal["user", "customer"]
    request: dict[str, Any] = Field(default_factory=dict)


class _Search(web.Form):
    subject: str
    kind: Literal["user", "customer"]
    query: str
    k: int = Field(5, ge=1, le=20)


class _Demo:
    def __init__(self, keys: SampleKeys) -> None:
        self._keys = keys
        self._credentials = {"user": keys.directory_credential, "customer": keys.customer_credential}
        self._admin: AsyncSession | None = None

    async def _as_admin(self, request: Request) -> AsyncSession:
        return await web.client_of(request).login(ADMIN, self._keys.admin_password, self._keys.tenant)

    async def _as(self, request: Request) -> tuple[AsyncSession, dict[str, Any]]:
        who = await web.form_of(request, _As)
        if (who.subject, who.kind) == (ADMIN, "user"):
            return await self._as_admin(request), who.request
        return await web.client_of(request).act_for(who.subject, self._credentials[who.kind]), who.request

    async def people(self, request: Request) -> Response:
        """The directory as it is now, so that a user added in the console can be tried at once."""
        self._admin = self._admin or await self._as_admin(request)
        users = [
            {"subject": user.id, "kind": "user", "groups": list(user.groups), "clearance": user.clearance}
            | {"admin": user.id == ADMIN}
            for user in sorted(await all_users(self._admin), key=lambda user: (user.admin, user.clearance))
            if user.id != SHARED_INDEX and not user.disabled
        ]
        return JSONResponse([*users, *({"subject": name, "kind": "customer"} for name in CUSTOMERS)])

    async def become(self, request: Request) -> Response:
        session, _ = await self._as(request)
        return signed_in(request, await session.token())

    async def ask(self, request: Request) -> Response:
        session, fields = await self._as(request)
        return await streamed_answer(session, web.parse_message(fields, AskRequest))

    async def passages(self, request: Request) -> Response:
        session, fields = await self._as(request)
        return JSONResponse(to_json(await session.call("get_passages", fields)))

    async def compare(self, request: Request) -> Response:
        wanted = await web.form_of(request, _Search)
        client: Client = request.app.state.blocking_client

        def search_both() -> dict[str, Any]:
            person = client.act_for(wanted.subject, self._credentials[wanted.kind])
            everything = client.act_for(SHARED_INDEX, self._keys.directory_credential)
            return {
                "naive": [to_json(hit) for hit in naive_search(everything, person, wanted.query, wanted.k)],
                "ours": [to_json(hit) for hit in person.search(wanted.query, wanted.k)],
            }

        return JSONResponse(await run_in_threadpool(search_both))


def make_demo_app(keys: SampleKeys, endpoints: Endpoints, port: int) -> tuple[ASGIApp, ConsoleSettings]:
    """It asks for no password, so no setting is read that could take it off loopback."""
    settings = ConsoleSettings.model_construct(console_listen=f"127.0.0.1:{port}", tenant=keys.tenant)
    demo = _Demo(keys)
    handlers = (demo.people, demo.become, demo.ask, demo.passages, demo.compare)
    routes = [
        *(post(f"/api/demo/{handler.__name__}", handler) for handler in handlers),
        Mount("/demo", StaticFiles(directory=Path(__file__).parent / "static")),
    ]
    return make_app(settings, endpoints, routes, "/demo/demo.js"), settings
