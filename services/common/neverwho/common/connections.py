"""Lends a pool's connections, and turns a passing failure of the database into UNAVAILABLE."""

import asyncio
from typing import TypeAlias

import asyncpg

from neverwho.common.errors import Refusal
from neverwho.common.watchdog import Watchdog

Row: TypeAlias = asyncpg.Record
_Pooled: TypeAlias = "asyncpg.pool.PoolConnectionProxy[Row]"
Connection: TypeAlias = "asyncpg.Connection[Row] | _Pooled"

_PASSING = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
)


def unreachable() -> Refusal:
    return Refusal("UNAVAILABLE", "the database cannot be reached")


def is_lost(connection: Connection) -> bool:
    """The driver reports a connection that died between statements as a misuse of it."""
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:
        return True


class Lender:
    def __init__(self, pool: "asyncpg.Pool[Row]", watchdog: Watchdog) -> None:
        self.pool = pool
        self.watchdog = watchdog
        # Callers wait here and not in the pool, where each in turn would dial a silent server.
        self.turns = asyncio.Semaphore(pool.get_max_size())
        # A trip through the pool costs as much as a short statement, so only a failed use makes one.
        self.idle: list[_Pooled] = []

    async def recover(self, connection: _Pooled, error: BaseException) -> None:
        """The pool ends what the connection was doing, or replaces it."""
        was_lost = isinstance(error, Exception) and is_lost(connection)
        if is_standby := isinstance(error, asyncpg.ReadOnlySQLTransactionError):
            # New connections find the primary.
            for stale in (connection, *self.idle):
                if not is_lost(stale):
                    stale.terminate()
        try:
            await self.pool.release(connection)
        except _PASSING as failure:
            raise unreachable() from failure
        if was_lost or is_standby or isinstance(error, _PASSING):
            raise unreachable() from error

    def close(self) -> None:
        self.watchdog.close()
        self.pool.terminate()


class Loan:
    """A connection for one `async with` block. Every read takes two, and a generator would be slower."""

    __slots__ = ("_connection", "_lender")

    def __init__(self, lender: Lender) -> None:
        self._lender = lender

    async def __aenter__(self) -> _Pooled:
        lender, idle = self._lender, self._lender.idle
        await lender.turns.acquire()
        try:
            if lender.watchdog.is_silent:
                raise unreachable()
            lender.watchdog.uses.add(self)
            while idle and is_lost(idle[-1]):
                await lender.pool.release(idle.pop())
            self._connection = idle.pop() if idle else await lender.pool.acquire()
        except BaseException as error:
            self._end()
            if isinstance(error, _PASSING):
                raise unreachable() from error
            raise
        return self._connection

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            if error is None:
                self._lender.idle.append(self._connection)
            else:
                await self._lender.recover(self._connection, error)
        finally:
            self._end()

    def _end(self) -> None:
        self._lender.watchdog.uses.discard(self)
        self._lender.turns.release()
