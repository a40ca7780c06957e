"""What only the demo's console does: be anybody in the sample, and be several people at once."""

import time
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from neverwho.common.errors import Refusal
from neverwho.common.narrowing import to_json
from neverwho.console import web
from neverwho.console.admin import all_users
from neverwho.console.app import make_app, post
from neverwho.console.reading import streamed_answer
from neverwho.console.settings import ConsoleSettings
from neverwho.console.sign_in import signed_in
from neverwho.contract.naive import naive_search
from neverwho.demo.keys import ADMIN, SampleKeys
from neverwho.demo.sample import CUSTOMERS
from neverwho.sdk import AsyncSession, Client, Endpoints
from neverwho.v1.auth_pb2 import Groups, PutUsersRequest, User, UserChange
from neverwho.v1.gateway_pb2 import AskRequest
from neverwho.v1.retrieval_admin_pb2 import ListLabelsRequest

# A user who reads every document, and so ranks as one index shared by everybody would.
_SHARED_INDEX = "shared-index"
# The admin's sign-in is repeated this often, so a demo that is left open outlasts it.
_SIGN_IN_SECONDS = 600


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
        self._admin_due = 0.0

    async def _as_admin(self, request: Request) -> AsyncSession:
        try:
            if self._admin is None or time.time() > self._admin_due:
                self._admin = await web.client_of(request).login(
                    ADMIN, self._keys.admin_password, self._keys.tenant
                )
                self._admin_due = time.time() + _SIGN_IN_SECONDS
            return self._admin
        except Refusal as refusal:
            if refusal.reason != "UNAUTHENTICATED":
                raise
            raise Refusal("NOT_ALLOWED", "the sample's admin was changed: start the demo again") from None

    async def _share_everything(self, request: Request) -> None:
        """Lets one user read every document, whatever has been uploaded or relabelled since."""
        admin = await self._as_admin(request)
        in_use = (await admin.retrieval_admin.ListLabels(ListLabelsRequest())).labels
        labels = [use.access for use in in_use if use.document_count]
        if not all(access.everyone or access.groups for access in labels):
            raise Refusal(
                "INVALID_REQUEST",
                "a document is for named users or customers alone, so no one reader can stand for a shared "
                "index: add a group to its label",
            )
        groups = sorted({group for access in labels for group in access.groups})
        clearance = max((access.clearance for access in labels), default=0)
        if User(id=_SHARED_INDEX, groups=groups, clearance=clearance) not in await all_users(admin):
            change = UserChange(
                id=_SHARED_INDEX, groups=Groups(names=groups), clearance=clearance, disabled=False
            )
            await admin.directory.PutUsers(PutUsersRequest(users=[change]))

    async def _as(self, request: Request) -> tuple[AsyncSession, dict[str, Any]]:
        who = await web.form_of(request, _As)
        if (who.subject, who.kind) == (ADMIN, "user"):
            return await self._as_admin(request), who.request
        return await web.client_of(request).act_for(who.subject, self._credentials[who.kind]), who.request

    async def people(self, request: Request) -> Response:
        """The directory as it is now, so that a user added in the console can be tried at once."""
        directory = await all_users(await self._as_admin(request))
        users = [
            {"subject": user.id, "kind": "user", "groups": list(user.groups), "clearance": user.clearance}
            | {"admin": user.id == ADMIN}
            for user in sorted(directory, key=lambda user: (user.admin, user.clearance))
            if user.id != _SHARED_INDEX and not user.disabled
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
        await self._share_everything(request)
        client: Client = request.app.state.blocking_client

        def search_both() -> dict[str, Any]:
            person = client.act_for(wanted.subject, self._credentials[wanted.kind])
            everything = client.act_for(_SHARED_INDEX, self._keys.directory_credential)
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
