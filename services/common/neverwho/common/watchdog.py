"""Tells a silent database from a slow statement.

A time limit on statements would stop a long load too. Instead, once a connection has been in use for a
second, another connection asks the server whether it is still there.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from weakref import WeakSet

import asyncpg

_log = logging.getLogger(__name__)
_TICK_SECONDS = 0.5


class Watchdog:
    def __init__(self, connect: Callable[[], Awaitable["asyncpg.Connection[Any]"]], patience: float) -> None:
        self.is_silent = False
        self.connections: WeakSet[asyncpg.Connection[Any]] = WeakSet()
        # One object for each use of a connection, while it lasts.
        self.uses: set[object] = set()
        self._connect = connect
        self._patience = patience
        self._probe: asyncpg.Connection[Any] | None = None
        self._watching = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while True:
            earlier = set(self.uses)
            await asyncio.sleep(_TICK_SECONDS)
            if not self.is_silent and earlier.isdisjoint(self.uses):
                self._drop_probe()
                continue
            was_silent, self.is_silent = self.is_silent, not await self._answers()
            if self.is_silent != was_silent:
                _log.warning("the database is silent" if self.is_silent else "the database answers again")
            if self.is_silent:
                # This ends the statements in flight, and so the waits for their connections.
                for connection in list(self.connections):
                    connection.terminate()

    async def _answers(self) -> bool:
        asking = asyncio.create_task(self._ask())
        try:
            # In ticks, so that a pause of this process is not held against the server.
            for _ in range(max(1, round(self._patience / _TICK_SECONDS))):
                await asyncio.wait([asking], timeout=_TICK_SECONDS)
            return asking.done()
        finally:
            asking.cancel()

    async def _ask(self) -> None:
        """Any reply will do, even a refusal: calls then fail at once by themselves."""
        ours, is_answered = list(self.connections), False
        try:
            with suppress(Exception):
                probe = self._probe = self._probe or await self._connect()
                known = set(await probe.fetchval("SELECT array_agg(pid) FROM pg_stat_activity"))
                is_answered = True
                # After a failover the new server answers, while connections to the old one hang.
                # A proxy makes up process ids, which the probe's own shows.
                for connection in ours if probe.get_server_pid() in known else ():
                    if not connection.is_closed() and connection.get_server_pid() not in known:
                        connection.terminate()
        finally:
            if not is_answered:
                self._drop_probe()

    def _drop_probe(self) -> None:
        if self._probe:
            self._probe.terminate()
        self._probe = None

    def close(self) -> None:
        self._watching.cancel()
        self._drop_probe()
