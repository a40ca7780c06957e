"""Backups: a zip of every table in COPY's text format, with the migrations that gave them their shape.

A restore builds that shape, fills it and then migrates, so a backup opens in any later release,
under any database name and with any secrets.
"""

import json
import os
import tempfile
import zlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from neverwho.common import schema
from neverwho.common.database import JOBS, Connection, Row
from neverwho.common.errors import SetupError
from neverwho.operations.migrate import MigrationSettings, as_owner, migrating

_MANIFEST = "neverwho-backup.json"

# In order of creation, so that a table comes after those that it refers to.
_TABLES = """
    SELECT nspname AS schema, relname AS name, format('%I.%I', nspname, relname) AS path, relrowsecurity,
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = class.oid AND attnum > 0
              AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns,
        NOT row_security_active(class.oid) OR EXISTS (
            SELECT FROM pg_policy WHERE polrelid = class.oid AND polname = 'owning'
                AND pg_has_role(polroles[1], 'USAGE')) AS is_readable
    FROM pg_class class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE nspname = ANY($1) AND relkind = 'r' AND relname <> 'migrations' ORDER BY class.oid"""


async def _dump(owner: Connection, table: Row, archive: ZipFile) -> int:
    if not table["is_readable"]:
        raise SetupError(f"this role would see {table['path']} as empty: back up as the tables' owner")
    with archive.open(table["path"], "w", force_zip64=True) as member:

        async def write(chunk: bytes) -> None:
            member.write(chunk)

        done = await owner.copy_from_table(
            table["name"], schema_name=table["schema"], columns=table["columns"], output=write
        )
    return int(done.split()[-1])


async def backup(url: str, file: Path) -> int:
    """Writes one snapshot while the services run, and returns its rows. Only the file's owner can read it."""
    with tempfile.NamedTemporaryFile(dir=file.parent, prefix=".backup-") as draft:
        async with as_owner(url) as owner, owner.transaction(isolation="repeatable_read", readonly=True):
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                applied = {
                    service: [tuple(row) for row in await owner.fetch(f"TABLE {service}.migrations")]
                    for service in JOBS
                }
                rows = {
                    t["path"]: await _dump(owner, t, archive) for t in await owner.fetch(_TABLES, list(JOBS))
                }
                archive.writestr(_MANIFEST, json.dumps({"migrations": applied, "rows": rows}))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, file)
    return sum(rows.values())


async def _chunks(archive: ZipFile, name: str) -> AsyncIterator[bytes]:
    with archive.open(name) as member:
        while chunk := member.read(2**20):
            yield chunk


async def _fill(owner: Connection, table: Row, archive: ZipFile) -> int:
    # COPY cannot write under a policy. No other session can see the table before this commits.
    await owner.execute(
        f"ALTER TABLE {table['path']} NO FORCE ROW LEVEL SECURITY; DELETE FROM {table['path']}"
    )
    done = await owner.copy_to_table(
        table["name"],
        schema_name=table["schema"],
        columns=table["columns"],
        source=_chunks(archive, table["path"]),
    )
    if table["relrowsecurity"]:
        await owner.execute(f"ALTER TABLE {table['path']} FORCE ROW LEVEL SECURITY")
    await owner.execute(f"ANALYZE {table['path']}")
    return int(done.split()[-1])


def _damaged(file: Path) -> SetupError:
    return SetupError(
        f"{file} is damaged or is not a neverwho backup, and nothing was changed: use another copy"
    )


def manifest_of(file: Path) -> dict[str, Any]:
    try:
        with ZipFile(file) as archive:
            return dict(json.loads(archive.read(_MANIFEST)))
    except (BadZipFile, KeyError, ValueError, zlib.error):
        raise _damaged(file) from None


async def restore(settings: MigrationSettings, file: Path) -> int:
    """Replaces everything, in one transaction, and returns the rows. Stop the services first."""
    manifest = manifest_of(file)
    try:
        async with migrating(settings) as owner:
            for service in JOBS:
                applied = [(series, number) for series, number in manifest["migrations"][service]]
                await owner.execute(f"DROP SCHEMA IF EXISTS {service} CASCADE")
                await schema.migrate(owner, service, settings.secret_of(service), only=applied)
            with ZipFile(file) as archive:
                rows = {
                    t["path"]: await _fill(owner, t, archive) for t in await owner.fetch(_TABLES, list(JOBS))
                }
            if rows != manifest["rows"]:
                raise _damaged(file)
    except (BadZipFile, KeyError, zlib.error):
        raise _damaged(file) from None
    return sum(rows.values())
