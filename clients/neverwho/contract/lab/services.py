"""Starts the lab's services, on an event loop in a thread of its own."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from inspect import iscoroutinefunction
from threading import Thread
from typing import Any, Literal, TypeVar
from unittest.mock import patch

import asyncpg
from pydantic import SecretStr

from neverwho.auth import service as auth
from neverwho.common import server
from neverwho.common.database import JOBS, Row
from neverwho.common.principal import Audience
from neverwho.common.settings import StoreSettings
from neverwho.common.sql import Query
from neverwho.contract.lab.meter import Meter, Work
from neverwho.contract.lab.vectors import AxisEmbedder
from neverwho.contract.scripted_model import ScriptedModel
from neverwho.contract.target import Target
from neverwho.llm_gateway import service as gateway
from neverwho.local import postgres
from neverwho.local.environment import without_user
from neverwho.operations.migrate import MigrationSettings, migrate
from neverwho.operations.stack_secrets import StackSecrets
from neverwho.orders import owned
from neverwho.orders import service as orders
from neverwho.retrieval import service as retrieval
from neverwho.retrieval import visibility
from neverwho.retrieval.embedder import Embedder
from neverwho.sdk import Client, Endpoints

T = TypeVar("T")

Lock = Literal["filter", "re-check", "row security"]

_ANY_PORT = "127.0.0.1:0"
_SECURED_TABLES = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relforcerowsecurity AND relnamespace::regnamespace::text IN ('retrieval', 'orders')"""


class _LateBound:
    """Looks a handler up at each call, so that one can be replaced while the server runs."""

    def __init__(self, handlers: object) -> None:
        self._handlers = handlers

    def __getattr__(self, rpc: str) -> Callable[..., Any]:
        def handle(request: Any, call: Any) -> Any:
            return getattr(self._handlers, rpc)(request, call)

        async def reply(request: Any, call: Any) -> Any:
            return await handle(request, call)

        # The guard tells a single reply from a stream by the kind of function.
        return reply if iscoroutinefunction(getattr(self._handlers, rpc)) else handle


def _anybodys(principal: object) -> Query:
    query = Query()
    query.require("true")
    return query


class Lab:
    """Its settings are built without the environment, which belongs to the user's own stack."""

    target: Target
    owner: "asyncpg.Connection[Row]"

    def __init__(self, loop: asyncio.AbstractEventLoop, owner_url: str, embedder: Embedder) -> None:
        self.owner_url, self.embedder, self.secrets = owner_url, embedder, StackSecrets()
        # By the name of each gRPC service.
        self.handlers: dict[str, Any] = {}
        self._loop = loop
        self._opened = AsyncExitStack()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _settings(self, service: Audience) -> dict[str, Any]:
        given = {
            name.removeprefix("NEVERWHO_").lower(): SecretStr(value) if "HASHES" not in name else value
            for name, value in self.secrets.environment(service).items()
        }
        return given | {"listen": _ANY_PORT, "database_url": without_user(self.owner_url)}

    async def _serve(self, opening: AbstractAsyncContextManager[server.Service]) -> str:
        service = await self._opened.enter_async_context(opening)
        self.handlers |= service.handlers
        late = {name: _LateBound(handlers) for name, handlers in service.handlers.items()}
        running, port = await server.start(replace(service, handlers=late))
        self._opened.push_async_callback(running.stop, 0)
        return f"127.0.0.1:{port}"

    async def _connect(self, endpoints: Endpoints, **model: Any) -> Client:
        """To these services, and to a new gateway in front of them."""
        addresses = {f"{name}_address": getattr(endpoints, name) for name in JOBS}
        settings = gateway.GatewaySettings.model_construct(listen=_ANY_PORT, **addresses, **model)
        address = await self._serve(gateway.open_service(settings))
        return self._opened.enter_context(Client(replace(endpoints, llm_gateway=address)))

    async def start(self) -> None:
        secrets: dict[str, Any] = {
            f"{name}_database_secret": SecretStr(secret)
            for name, secret in self.secrets.database_secrets.items()
        }
        await migrate(MigrationSettings.model_construct(database_url=SecretStr(self.owner_url), **secrets))
        self.owner = await asyncpg.connect(self.owner_url)
        self._opened.push_async_callback(self.owner.close)
        searching = retrieval.RetrievalSettings.model_construct(**self._settings("retrieval"))
        endpoints = Endpoints(
            await self._serve(auth.open_service(auth.AuthSettings.model_construct(**self._settings("auth")))),
            await self._serve(retrieval.open_service(searching, embedder=self.embedder)),
            await self._serve(orders.open_service(StoreSettings.model_construct(**self._settings("orders")))),
        )
        self.target = Target(await self._connect(endpoints), self.secrets.verifier_credential, lab=self)

    async def stop(self) -> None:
        await self._opened.aclose()
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)

    @cached_property
    def model(self) -> ScriptedModel:
        return self._opened.enter_context(ScriptedModel())

    @cached_property
    def with_model(self) -> Client:
        """Reaches a second gateway, which asks the scripted model."""
        endpoints = self.target.client.endpoints
        return self.run(
            self._connect(endpoints, model="scripted", model_url=self.model.url, model_context=32768)
        )

    def refresh_statistics(self) -> None:
        """Lets the planner know of every row, hidden ones too."""
        self.run(self.owner.execute(f"ANALYZE {', '.join(self._secured_tables)}"))

    @cached_property
    def _secured_tables(self) -> list[str]:
        return [row[0] for row in self.run(self.owner.fetch(_SECURED_TABLES))]

    @contextmanager
    def meter(self) -> Iterator[Work]:
        """The work done in the block, complete once it ends."""
        meter = Meter()
        with meter.attached():
            yield meter.work
        self.run(meter.explain())

    @contextmanager
    def without(self, *locks: Lock) -> Iterator[None]:
        def set_row_security(state: str) -> None:
            changes = (f"ALTER TABLE {table} {state} ROW LEVEL SECURITY" for table in self._secured_tables)
            for change in changes:
                self.run(self.owner.execute(change))

        with ExitStack() as removed:
            if "filter" in locks:
                removed.enter_context(patch.object(visibility, "admitted", lambda query, principal: "true"))
                removed.enter_context(patch.object(owned, "owned_by", _anybodys))
            if "re-check" in locks:
                removed.enter_context(patch.object(visibility, "recheck", lambda principal, rows: None))
            if "row security" in locks:
                removed.callback(set_row_security, "ENABLE")
                set_row_security("DISABLE")
            yield


@contextmanager
def open_lab(embedder: Embedder | None = None) -> Iterator[Lab]:
    with ExitStack() as opened:
        owner_url = opened.enter_context(postgres.throwaway())
        # The errors that the checks provoke are not news.
        log, quiet = logging.getLogger("neverwho"), logging.NullHandler()
        log.addHandler(quiet)
        opened.callback(log.removeHandler, quiet)

        loop = asyncio.new_event_loop()
        opened.callback(loop.close)
        thread = Thread(target=loop.run_forever, name="lab", daemon=True)
        thread.start()
        opened.callback(thread.join)
        opened.callback(loop.call_soon_threadsafe, loop.stop)

        lab = Lab(loop, owner_url, embedder or AxisEmbedder())
        opened.callback(lambda: lab.run(lab.stop()))
        lab.run(lab.start())
        yield lab
