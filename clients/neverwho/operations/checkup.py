"""What can be wrong with a database, as queries that select what is."""

from neverwho.common import schema
from neverwho.common.database import JOBS, role_name
from neverwho.operations.migrate import as_owner

# Each check's name, what it selects from our `schemas` and serving `roles`, and the remedy.
_CHECKS = (
    (
        "row-level security is forced",
        """SELECT class.oid::regclass::text FROM pg_class class JOIN pg_attribute ON attrelid = class.oid
           WHERE relnamespace::regnamespace::text = ANY(schemas) AND relkind = 'r' AND attname = 'tenant'
               AND NOT (relrowsecurity AND relforcerowsecurity) AND class.oid <> 'auth.tenants'::regclass""",
        "ALTER TABLE it ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
    ),
    (
        "policies bind the serving roles",
        """SELECT rolname FROM pg_roles WHERE rolname = ANY(roles) AND (rolsuper OR rolbypassrls OR EXISTS (
               SELECT FROM pg_class WHERE relnamespace::regnamespace::text = ANY(schemas)
                   AND pg_has_role(pg_roles.oid, relowner, 'MEMBER')))""",
        "it must not be a superuser, bypass policies or belong to the tables' owner",
    ),
    (
        "commits are durable",
        """SELECT name FROM pg_settings
           WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting = 'off'""",
        "turn it on, or a crash can lose acknowledged writes",
    ),
    (
        "old row versions are cleared",
        "SELECT name FROM pg_settings WHERE name = 'autovacuum' AND setting = 'off'",
        "turn it on, or deleted text stays on disk",
    ),
)


async def database_problems(url: str) -> dict[str, str]:
    """Each check, with its problem and remedy, or with nothing if it passed."""
    async with as_owner(url) as owner:
        behind = [
            service
            for service in JOBS
            if not await owner.fetchval("SELECT to_regclass($1)", f"{service}.migrations")
            or await owner.fetchval(f"SELECT count(*) FROM {service}.migrations")
            != len(schema.migrations(service))
        ]
        if behind:
            return {
                "schemas are current": f"{', '.join(behind)}: run `neverwho migrate`, or upgrade neverwho"
            }
        database = await owner.fetchval("SELECT current_database()")
        roles = [role_name(database, service, job) for service, jobs in JOBS.items() for job in jobs]
        problems = {"schemas are current": ""}
        for name, select, remedy in _CHECKS:
            given = "(SELECT $1::text[] AS schemas, $2::text[] AS roles) given"
            found = await owner.fetch(
                f"SELECT found.* FROM {given}, LATERAL ({select}) found", list(JOBS), roles
            )
            problems[name] = f"{', '.join(row[0] for row in found)}: {remedy}" if found else ""
        return problems
