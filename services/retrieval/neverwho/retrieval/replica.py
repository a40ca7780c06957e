"""The tenants that this process holds in memory. It has no pool: callers bring their own."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from neverwho.common.database import Connection, Database, Scope
from neverwho.common.principal import Principal
from neverwho.retrieval.memory import Memory
from neverwho.retrieval.model import Model, tenants_with_documents
from neverwho.retrieval.seeing import see, states
from neverwho.retrieval.sights import Seen

T = TypeVar("T")

_log = logging.getLogger(__name__)
_IDLE_VIEW_SECONDS = 900
_ALL_LABELS = "labels WHERE tenant = $1 AND kind = 'documents'"


class Replica:
    def __init__(self, model: Model, budget_bytes: int) -> None:
        self._model = model
        self._budget = budget_bytes
        # The least recently searched first.
        self._tenants: OrderedDict[str, Memory] = OrderedDict()
        self._tasks: set[asyncio.Task[Any]] = set()

    @property
    def nbytes(self) -> int:
        return sum(memory.nbytes for memory in self._tenants.values())

    def last_seen(self, principal: Principal) -> Seen | None:
        return self._memory(principal.tenant).sights.of(Scope.of(principal)).seen

    async def caught_up(
        self, reader: Database, principal: Principal, use: Callable[[Seen, Connection], Awaitable[T]]
    ) -> T:
        """Catches up on the principal's labels, and calls `use` within the snapshot that they now match.

        However fast documents change, that snapshot does not, so no search is tried a third time.
        """
        memory, scope = self._memory(principal.tenant), Scope.of(principal)

        async def catch_up_and_use(turn: ExitStack) -> T:
            with turn:
                async with reader.transaction(scope, "repeatable_read") as connection:
                    await self._model.confirm(connection)
                    seen = await see(memory, connection, principal)
                    self._keep_to_budget()
                    turn.close()
                    return await use(seen, connection)

        await memory.lock.acquire()
        turn = ExitStack()
        turn.callback(memory.lock.release)
        # A caller who gives up leaves the work to finish: half of it would have to be done again.
        task = asyncio.create_task(catch_up_and_use(turn))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await asyncio.shield(task)

    async def warm_up(self, indexer: Database) -> None:
        """Loads tenants until the budget is spent. The others load when they are first searched."""
        for tenant in await tenants_with_documents(indexer):
            if self.nbytes >= self._budget:
                break
            await self._refresh(indexer, self._memory(tenant))
        self._keep_to_budget()

    async def keep_current(self, indexer: Database, seconds: float) -> None:
        """Frees what was deleted, and spares searches most catching up. Freshness does not rest on it."""
        while True:
            await asyncio.sleep(seconds)
            for tenant, memory in list(self._tenants.items()):
                if self._tenants.get(tenant) is not memory:
                    continue
                memory.sights.forget_unused(time.monotonic() - _IDLE_VIEW_SECONDS)
                try:
                    await self._refresh(indexer, memory)
                except Exception:
                    _log.warning("an index was not brought up to date; trying again later", exc_info=True)
                if memory.is_empty and not memory.lock.locked():
                    self._tenants.pop(tenant, None)
            self._keep_to_budget()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _refresh(self, indexer: Database, memory: Memory) -> None:
        tenant = memory.tenant
        marks = await indexer.fetch(
            Scope(tenant), f"SELECT coalesce(sum(mark), 0) FROM {_ALL_LABELS}", tenant
        )
        if marks[0][0] != memory.sum_of_marks:
            async with memory.lock, indexer.transaction(Scope(tenant), "repeatable_read") as connection:
                await self._model.confirm(connection)
                await memory.catch_up(connection, await states(connection, _ALL_LABELS, tenant), is_all=True)

    def _memory(self, tenant: str) -> Memory:
        if tenant not in self._tenants:
            self._tenants[tenant] = Memory(tenant, self._model.codec)
        self._tenants.move_to_end(tenant)
        return self._tenants[tenant]

    def _keep_to_budget(self) -> None:
        """The tenant searched last stays, even if it alone is over. Running searches keep what they hold."""
        excess = self.nbytes - self._budget
        while excess > 0 and len(self._tenants) > 1:
            excess -= self._tenants.popitem(last=False)[1].nbytes
