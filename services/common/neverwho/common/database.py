"""Pools of one role each. Every statement runs under a scope, which row-level security enforces."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple, TypeAlias
from urllib.parse import unquote, urlsplit

import asyncpg

from neverwho.common.access import members_of
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.principal import Principal
from neverwho.common.watchdog import Watchdog

Row: TypeAlias = asyncpg.Record
_Pooled: TypeAlias = "asyncpg.pool.PoolConnectionProxy[Row]"
Connection: TypeAlias = "asyncpg.Connection[Row] | _Pooled"

# Each service has these roles. A `reader` serves reads and a `writer` admin calls. Only auth's
# `login` can read password hashes; retrieval's `indexer` warms its index up.
JOBS = {
    "auth": ("reader", "writer", "login"),
    "retrieval": ("reader", "writer", "indexer"),
    "orders": ("reader", "writer"),
}

# A read's plan must not follow statistics that hidden rows can move.
PINNED_PLANS = {
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_mergejoin": "off",
    "enable_hashjoin": "off",
    "enable_memoize": "off",
    "enable_material": "off",
    "enable_sort": "off",
    "enable_incremental_sort": "off",
    "max_parallel_workers_per_gather": "0",
}

# A replica whose host dies says no goodbye. The server then frees its locks within half a minute.
_KEEPALIVE = {"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "5", "tcp_keepalives_count": "3"}

# Taken only when used. A load's rows wait in a temporary table, and are then read in another order.
_MEMORY = {"work_mem": "32MB", "temp_buffers": "32MB"}

_PASSING = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
)


class Scope(NamedTuple):
    """What policies read as `neverwho.tenant`, `.subject`, `.clearance` and `.members`.

    Members are separated by newlines, which no name can hold. Unset, all four are null or empty.
    """

    tenant: str
    subject: str = ""
    clearance: str = ""
    members: str = ""

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(principal: Principal) -> "Scope":
        members = "\n".join(sorted(members_of(principal)))
        return Scope(principal.tenant, principal.subject, str(principal.clearance), members)


def _enter(first: int) -> str:
    """Sets the scope, from parameters `first` onwards, for this transaction only."""
    return " || ".join(
        f"set_config('neverwho.{name}', ${first + place}, true)" for place, name in enumerate(Scope._fields)
    )


@lru_cache(maxsize=1024)
def scoped(select: str, parameters: int) -> str:
    """Makes one statement, and so one round trip, of setting the scope and a SELECT.

    The lateral reference makes PostgreSQL set the scope first.
    """
    return f"""
        SELECT found.* FROM (SELECT {_enter(parameters + 1)} AS entered OFFSET 0) scope,
        LATERAL (SELECT * FROM ({select}) rows WHERE scope.entered IS NOT NULL OFFSET 0) found"""


def role_name(database: str, service: str, job: str) -> str:
    """Roles belong to a whole server, so they carry their database's name."""
    return f"{database[:40]}_{service}_{job}"


def role_password(secret: str, job: str) -> str:
    return hmac.digest(secret.encode(), job.encode(), "sha256").hex()


def database_name(url: str) -> str:
    if name := unquote(urlsplit(url).path.lstrip("/")):
        return name
    raise SetupError("the database URL names no database: end it with one, as postgresql://host/neverwho")


def _unreachable() -> Refusal:
    return Refusal("UNAVAILABLE", "the database cannot be reached")


def _is_lost(connection: Connection) -> bool:
    """The driver reports a connection that died between statements as a misuse of it."""
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:
        return True


async def _keep(connection: Any) -> None:
    """Nothing outlives a transaction, so a released connection needs no round trip to reset it."""


class Database:
    def __init__(self, pool: "asyncpg.Pool[Row]", watchdog: Watchdog) -> None:
        self._pool = pool
        self._watchdog = watchdog
        # Callers wait here and not in the pool, where each in turn would dial a silent server.
        self._turns = asyncio.Semaphore(pool.get_max_size())
        # A trip through the pool costs as much as a short statement, so only a failed use makes one.
        self._idle: list[_Pooled] = []

    @classmethod
    async def open(
        cls,
        url: str,
        secret: str,
        service: str,
        job: str,
        *,
        size: int = 8,
        patience: float = 4,
        init: Callable[[Any], Coroutine[Any, Any, None]] | None = None,
    ) -> "Database":
        settings = {"search_path": f"{service},public", "jit": "off", **_MEMORY}
        user, password = role_name(database_name(url), service, job), role_password(secret, job)
        watchdog = Watchdog(partial(asyncpg.connect, url, user=user, password=password), patience)

        async def prepare(connection: "asyncpg.Connection[Row]") -> None:
            watchdog.connections.add(connection)
            try:
                if init:
                    await init(connection)
            except asyncpg.InterfaceError as error:
                if _is_lost(connection):
                    raise _unreachable() from error
                raise

        pool = await asyncpg.create_pool(
            url,
            user=user,
            password=password,
            min_size=0,
            max_size=size,
            timeout=patience + 2,
            statement_cache_size=512,
            server_settings=settings | _KEEPALIVE | (PINNED_PLANS if job == "reader" else {}),
            init=prepare,
            reset=_keep,
        )
        return cls(pool, watchdog)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[_Pooled]:
        watchdog, use = self._watchdog, object()
        async with self._turns:
            if watchdog.is_silent:
                raise _unreachable()
            watchdog.uses.add(use)
            try:
                while self._idle and _is_lost(self._idle[-1]):
                    await self._pool.release(self._idle.pop())
                connection = self._idle.pop() if self._idle else await self._pool.acquire()
                try:
                    yield connection
                except BaseException as error:
                    await self._recover(connection, error)
                    raise
                self._idle.append(connection)
            except _PASSING as error:
                raise _unreachable() from error
            finally:
                watchdog.uses.discard(use)

    async def _recover(self, connection: _Pooled, error: BaseException) -> None:
        """The pool ends what the connection was doing, or replaces it."""
        is_lost = isinstance(error, Exception) and _is_lost(connection)
        if is_standby := isinstance(error, asyncpg.ReadOnlySQLTransactionError):
            # New connections find the primary.
            for stale in (connection, *self._idle):
                if not _is_lost(stale):
                    stale.terminate()
        await self._pool.release(connection)
        if is_lost or is_standby:
            raise _unreachable() from error

    async def fetch(self, scope: Scope, select: str, *values: object) -> list[Row]:
        async with self._connection() as connection:
            return await connection.fetch(scoped(select, len(values)), *values, *scope)

    async def execute(self, statement: str, *values: object) -> None:
        """Runs one statement with no scope, under which no row can be read."""
        async with self._connection() as connection:
            await connection.execute(statement, *values)

    async def execute_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        """Like `execute`, once for each row, in one round trip and one commit."""
        async with self._connection() as connection:
            await connection.executemany(statement, rows)

    @asynccontextmanager
    async def transaction(
        self, scope: Scope, isolation: Literal["read_committed", "repeatable_read"] = "read_committed"
    ) -> AsyncIterator[Connection]:
        async with self._connection() as connection, connection.transaction(isolation=isolation):
            await connection.execute(f"SELECT {_enter(1)}", *scope)
            yield connection

    async def close(self) -> None:
        self._watchdog.close()
        self._pool.terminate()
