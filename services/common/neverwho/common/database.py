"""Pools of one role each. Every statement runs under a scope, which row-level security enforces."""

import hmac
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias
from urllib.parse import unquote, urlsplit

import asyncpg

from neverwho.common.access import members_of
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.principal import Principal

Row: TypeAlias = asyncpg.Record
Connection: TypeAlias = "asyncpg.Connection[Row] | asyncpg.pool.PoolConnectionProxy[Row]"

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
    "max_parallel_workers_per_gather": "0",
}

_WAIT_SECONDS = 3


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


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        asyncpg.PostgresConnectionError,
        asyncpg.OperatorInterventionError,
        asyncpg.InsufficientResourcesError,
        asyncpg.TransactionRollbackError,
    ) as error:
        raise Refusal("UNAVAILABLE", "the database cannot be reached") from error


async def _keep(connection: Any) -> None:
    """Nothing outlives a transaction, so a released connection needs no round trip to reset it."""


class Database:
    def __init__(self, pool: "asyncpg.Pool[Row]") -> None:
        self._pool = pool

    @classmethod
    async def open(
        cls,
        url: str,
        secret: str,
        service: str,
        job: str,
        *,
        size: int = 8,
        init: Callable[[Any], Coroutine[Any, Any, None]] | None = None,
    ) -> "Database":
        settings = {"search_path": f"{service},public", "jit": "off", "work_mem": "32MB"}
        pool = await asyncpg.create_pool(
            url,
            user=role_name(database_name(url), service, job),
            password=role_password(secret, job),
            min_size=0,
            max_size=size,
            timeout=_WAIT_SECONDS,
            statement_cache_size=512,
            server_settings=settings | (PINNED_PLANS if job == "reader" else {}),
            init=init,
            reset=_keep,
        )
        return cls(pool)

    async def fetch(self, scope: Scope, select: str, *values: object) -> list[Row]:
        with _reachable():
            return await self._pool.fetch(scoped(select, len(values)), *values, *scope)

    async def execute(self, statement: str, *values: object) -> None:
        """Runs one statement with no scope, under which no row can be read."""
        with _reachable():
            await self._pool.execute(statement, *values)

    @asynccontextmanager
    async def transaction(
        self, scope: Scope, isolation: Literal["read_committed", "repeatable_read"] = "read_committed"
    ) -> AsyncIterator[Connection]:
        with _reachable():
            async with self._pool.acquire() as connection, connection.transaction(isolation=isolation):
                await connection.execute(f"SELECT {_enter(1)}", *scope)
                yield connection

    async def close(self) -> None:
        self._pool.terminate()
