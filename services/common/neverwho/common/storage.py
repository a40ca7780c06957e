"""What each of the three services with a schema opens at start."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import asyncpg

from neverwho.common.audit import Trail
from neverwho.common.audit_service import AuditService
from neverwho.common.database import JOBS, Database
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.schema import check_current
from neverwho.common.settings import StoreSettings

_log = logging.getLogger(__name__)
_EXPIRY_SECONDS = 3600


@dataclass(frozen=True)
class Storage:
    # By job. Hand a read handler the reader alone.
    pools: dict[str, Database]
    trail: Trail
    audit_service: AuditService


async def _expire_audit(writer: Database) -> None:
    while True:
        try:
            await writer.execute("SELECT expire_audit()")
        except Refusal:
            _log.warning("old audit records were not expired; trying again later")
        await asyncio.sleep(_EXPIRY_SECONDS)


@asynccontextmanager
async def open_storage(
    service: str, settings: StoreSettings, init: Callable[[Any], Coroutine[Any, Any, None]] | None = None
) -> AsyncIterator[Storage]:
    """`init` prepares each new connection."""
    async with AsyncExitStack() as stack:

        async def pool(job: str, size: int) -> Database:
            secret = settings.database_secret.get_secret_value()
            database = await Database.open(
                settings.database_url,
                secret,
                service,
                job,
                size=size,
                patience=settings.database_patience_seconds,
                init=init,
            )
            stack.push_async_callback(database.close)
            return database

        pools = {job: await pool(job, settings.database_connections) for job in JOBS[service]}
        try:
            for database in pools.values():
                await check_current(database, service)
        except Refusal as error:
            raise SetupError(
                f"the database cannot be reached ({str(error.__cause__ or '') or 'timed out'}): "
                "start it, or check NEVERWHO_DATABASE_URL"
            ) from error
        except asyncpg.PostgresError as error:
            raise SetupError(
                f"the database refused the {service} service ({error}): run `neverwho migrate`"
            ) from error
        stack.callback(asyncio.create_task(_expire_audit(pools["writer"])).cancel)
        # The trail has a connection of its own, so that busy reads cannot starve it.
        yield Storage(pools, Trail(await pool("reader", 1)), AuditService(service, pools["writer"]))
