"""Pools of one role each. Every statement runs under a scope, which row-level security enforces."""

import hmac
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

import asyncpg

from neverwho.common.access import members_of
from neverwho.common.connections import Connection as Connection
from neverwho.common.connections import Lender, Loan, is_lost, unreachable
from neverwho.common.connections import Row as Row
from neverwho.common.errors import SetupError
from neverwho.common.principal import Principal
from neverwho.common.watchdog import Watchdog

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


async def _keep(connection: Any) -> None:
    """Nothing outlives a transaction, so a released connection needs no round trip to reset it."""


class Database:
    def __init__(self, lender: Lender) -> None:
        self._lender = lender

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
                if is_lost(connection):
                    raise unreachable() from error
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
        return cls(Lender(pool, watchdog))

    async def fetch(self, scope: Scope, select: str, *values: object) -> list[Row]:
        async with Loan(self._lender) as connection:
            return await connection.fetch(scoped(select, len(values)), *values, *scope)

    async def execute(self, statement: str, *values: object) -> None:
        """Runs one statement with no scope, under which no row can be read."""
        async with Loan(self._lender) as connection:
            await connection.execute(statement, *values)

    async def execute_each(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """Like `execute`, once for each row, in one round trip and one commit."""
        async with Loan(self._lender) as connection:
            # The driver's path for one row is the shorter.
            await (
                connection.executemany(statement, rows) if rows[1:] else connection.fetch(statement, *rows[0])
            )

    @asynccontextmanager
    async def transaction(
        self, scope: Scope, isolation: Literal["read_committed", "repeatable_read"] = "read_committed"
    ) -> AsyncIterator[Connection]:
        async with Loan(self._lender) as connection, connection.transaction(isolation=isolation):
            await connection.execute(f"SELECT {_enter(1)}", *scope)
            yield connection

    async def close(self) -> None:
        self._lender.close()
