"""The migration job. It connects as the tables' owner, which no service does."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg
from pydantic import Field, SecretStr

from neverwho.auth.tenants import create_tenant
from neverwho.common import schema
from neverwho.common.database import JOBS, Connection
from neverwho.common.errors import SetupError
from neverwho.common.principal import DEFAULT_TENANT
from neverwho.common.settings import Settings


class MigrationSettings(Settings):
    database_url: SecretStr = Field(
        description="postgresql://OWNER:PASSWORD@HOST:PORT/DATABASE. "
        "The role owns the database and has CREATEROLE."
    )
    auth_database_secret: SecretStr = Field(min_length=32, description="auth's NEVERWHO_DATABASE_SECRET.")
    retrieval_database_secret: SecretStr = Field(min_length=32, description="retrieval's.")
    orders_database_secret: SecretStr = Field(min_length=32, description="orders'.")
    time_zone: str = Field("UTC", description="The default tenant's time zone, when that is created.")
    audit_retention_days: int | None = Field(
        None,
        ge=1,
        le=36500,
        description="How long audit records are kept. Unset keeps the last value, at first 730.",
    )

    def secret_of(self, service: str) -> str:
        return str(getattr(self, f"{service}_database_secret").get_secret_value())


@asynccontextmanager
async def as_owner(url: str) -> AsyncIterator[Connection]:
    try:
        owner = await asyncpg.connect(url, timeout=10)
    except (OSError, ValueError, asyncpg.PostgresError) as error:
        cause = "the URL is malformed" if isinstance(error, ValueError) else str(error) or "timed out"
        raise SetupError(f"cannot connect to the database ({cause}): check NEVERWHO_DATABASE_URL") from None
    try:
        yield owner
    except asyncpg.PostgresError as error:
        raise SetupError(
            f"the database refused, and nothing was changed ({error.args[0]}): "
            "the role must own the database and have CREATEROLE, and pgvector must be installed"
        ) from error
    finally:
        await owner.close()


@asynccontextmanager
async def migrating(settings: MigrationSettings) -> AsyncIterator[Connection]:
    """One transaction, at whose end all three schemas are current. Jobs that run at once take turns."""
    async with as_owner(settings.database_url.get_secret_value()) as owner, owner.transaction():
        await owner.execute("""
            SELECT pg_advisory_xact_lock(hashtext('neverwho migrate'));
            CREATE EXTENSION IF NOT EXISTS vector SCHEMA public""")
        yield owner
        for service in JOBS:
            await schema.migrate(owner, service, settings.secret_of(service))
            if days := settings.audit_retention_days:
                await owner.execute(f"UPDATE {service}.audit_retention SET days = $1", days)
        await create_tenant(owner, DEFAULT_TENANT, settings.time_zone)


async def migrate(settings: MigrationSettings) -> None:
    async with migrating(settings):
        pass
