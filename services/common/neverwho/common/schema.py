"""A service's schema: its numbered migrations, its roles, and the check that it is current."""

import re
from collections.abc import Collection
from importlib.resources import files

from neverwho.common.database import JOBS, Connection, Database, Scope, role_name, role_password
from neverwho.common.errors import SetupError

# Forced policies bind the owner too, who would otherwise back up and migrate empty tables.
_OWNER_POLICIES = """
    SELECT format('CREATE POLICY owning ON %s TO CURRENT_USER USING (true)', oid::regclass) FROM pg_class
    WHERE relnamespace = $1::text::regnamespace AND relrowsecurity
        AND NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = pg_class.oid AND polname = 'owning')"""


def migrations(service: str) -> list[tuple[str, int, str]]:
    """Each as (series, number, SQL). The `common` series runs in every service's schema."""
    return [
        (series, int(file.name[:4]), file.read_text("utf-8"))
        for series in ("common", service)
        for file in sorted((files(f"neverwho.{series}") / "migrations").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".sql")
    ]


def _refuse_newer(service: str, applied: set[tuple[str, int]]) -> None:
    if applied - {(series, number) for series, number, _ in migrations(service)}:
        raise SetupError(f"the {service} schema is newer than this version of neverwho: upgrade neverwho")


async def migrate(
    owner: Connection, service: str, secret: str, only: Collection[tuple[str, int]] | None = None
) -> None:
    """Creates the service's roles and applies its migrations, or `only` those, in a transaction."""
    _refuse_newer(service, set(only or ()))
    database = await owner.fetchval("SELECT current_database()")
    await owner.execute(f"""
        CREATE SCHEMA IF NOT EXISTS {service};
        SET LOCAL search_path = {service}, public;
        CREATE TABLE IF NOT EXISTS migrations (series text, number integer, PRIMARY KEY (series, number))""")
    roles = {}
    for job in JOBS[service]:
        name = role_name(database, service, job)
        exists = await owner.fetchval("SELECT true FROM pg_roles WHERE rolname = $1", name)
        role = roles[job] = await owner.fetchval("SELECT quote_ident($1)", name)
        await owner.execute(f"""
            {"ALTER" if exists else "CREATE"} ROLE {role} LOGIN PASSWORD '{role_password(secret, job)}';
            GRANT USAGE ON SCHEMA {service} TO {role};
            GRANT SELECT ON migrations TO {role}""")
    applied = {(row[0], row[1]) for row in await owner.fetch("SELECT series, number FROM migrations")}
    _refuse_newer(service, applied)
    for series, number, script in migrations(service):
        if (series, number) not in applied and (only is None or (series, number) in only):
            # Scripts name roles as psql variables: :"reader".
            await owner.execute(re.sub(r':"(\w+)"', lambda match: roles[match[1]], script))
            await owner.execute("INSERT INTO migrations VALUES ($1, $2)", series, number)
            for (statement,) in await owner.fetch(_OWNER_POLICIES, service):
                await owner.execute(statement)


async def check_current(database: Database, service: str) -> None:
    """Refuses a schema older or newer than this code, and a role that policies do not bind."""
    rows = await database.fetch(
        Scope(""),
        """SELECT series, number, rolsuper OR rolbypassrls AS unbound
           FROM migrations, pg_roles WHERE rolname = current_user""",
    )
    _refuse_newer(service, {(row["series"], row["number"]) for row in rows})
    if len(rows) < len(migrations(service)):
        raise SetupError(f"the {service} schema is out of date: run `neverwho migrate`")
    if rows[0]["unbound"]:
        raise SetupError(
            f"a {service} role bypasses row-level security: ALTER ROLE it NOSUPERUSER NOBYPASSRLS"
        )
