"""Reads the directory as it is now."""

from dataclasses import dataclass

from neverwho.auth.exchange import Entry
from neverwho.common.database import Database, Scope


@dataclass(frozen=True)
class Standing:
    """Where one subject, and one credential, stand in a tenant that exists."""

    time_zone: str
    entry: Entry | None
    # Empty if there is no such credential.
    credential_kind: str
    credential_hash: str


_STANDING = """
    SELECT time_zone, groups, clearance, admin, disabled, generation, kind, secret_hash
    FROM tenants
    LEFT JOIN users ON users.tenant = $1 AND users.id = $2
    LEFT JOIN credentials ON credentials.tenant = $1 AND credentials.id = $3
    WHERE tenants.tenant = $1 AND NOT deleted"""


async def standing(reader: Database, tenant: str, subject: str = "", credential: str = "") -> Standing | None:
    for row in await reader.fetch(Scope(tenant, subject), _STANDING, tenant, subject, credential):
        zone, groups, clearance, admin, disabled, generation, kind, secret_hash = row
        entry = Entry(frozenset(groups), clearance, admin, disabled, generation) if generation else None
        return Standing(zone, entry, kind or "", secret_hash or "")
    return None


async def password_of(login: Database, tenant: str, user: str) -> tuple[str | None, str]:
    """The user's password hash, and the generation that it belongs to."""
    select = "SELECT password_hash, generation FROM users WHERE tenant = $1 AND id = $2"
    rows = await login.fetch(Scope(tenant, user), select, tenant, user)
    return (rows[0][0], rows[0][1]) if rows else (None, "")
