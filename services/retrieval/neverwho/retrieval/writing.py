"""What every write does: wait its turn, keep the labels, and tell replicas what changed."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from neverwho.common.access import Label
from neverwho.common.database import Connection
from neverwho.retrieval import ids
from neverwho.retrieval.event_keys import BY_TIME
from neverwho.retrieval.visibility import Kind

# For each label. A replica that is further behind reads the label again.
KEPT_CHANGES = 10_000
# For each stamp with more labels than FEW_LABELS. Otherwise its readers list its labels again.
KEPT_RESTAMPS = 1000
FEW_LABELS = 32

_HELD = {"documents": "documents WHERE true", "events": f"events WHERE {BY_TIME}"}

_ADD_LABEL = """
    WITH added AS (
        INSERT INTO labels (tenant, label, kind, clearance, members) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT DO NOTHING RETURNING *)
    INSERT INTO audiences SELECT tenant, unnest(members), kind, clearance, label FROM added"""

_NOTE_CHANGE = """
    WITH changed AS (
        UPDATE labels SET version = version + 1, mark = $4 WHERE tenant = $1 AND label = $2 RETURNING *
    ), logged AS (
        INSERT INTO changes SELECT tenant, label, version, mark, $3 FROM changed
    ), forgotten AS (
        DELETE FROM changes WHERE tenant = $1 AND label = $2 AND version = (SELECT version - $5 FROM changed)
    ), stamped AS (
        INSERT INTO stamps SELECT tenant, unnest(members), clearance, mark FROM changed
        ON CONFLICT (tenant, member, clearance) DO UPDATE
        SET mark = excluded.mark, version = stamps.version + 1 RETURNING *
    ), crowded AS (
        SELECT * FROM stamped WHERE (SELECT true FROM audiences WHERE tenant = $1 AND member = stamped.member
            AND kind = 'documents' AND clearance = stamped.clearance ORDER BY label OFFSET $7 LIMIT 1)
    )
    INSERT INTO restamps SELECT tenant, member, clearance, version % $6, mark # before, $2 FROM crowded,
        LATERAL (SELECT mark AS before FROM stamps
            WHERE tenant = $1 AND member = crowded.member AND clearance = crowded.clearance OFFSET 0) old
    ON CONFLICT (tenant, member, clearance, slot) DO UPDATE
    SET step = excluded.step, label = excluded.label"""

_DROP_IF_EMPTY = """
    DELETE FROM labels WHERE tenant = $1 AND label = ANY ($2)
        AND (SELECT true FROM {rows} AND tenant = $1 AND label = labels.label LIMIT 1) IS NULL
    RETURNING label, clearance, members"""

_DROP_AUDIENCES = """
    DELETE FROM audiences
    WHERE tenant = $1 AND member = ANY ($2) AND clearance = $3 AND kind = $4 AND label = $5"""

_DROP_STAMPS = """
    DELETE FROM stamps WHERE tenant = $1 AND member = ANY ($2) AND clearance = $3
        AND (SELECT true FROM audiences WHERE tenant = $1 AND member = stamps.member
             AND kind = 'documents' AND clearance = $3 LIMIT 1) IS NULL"""


async def wait_turn(connection: Connection, tenant: str, kind: Kind) -> None:
    """One transaction at a time writes a tenant's documents, and one its events. Reads never wait."""
    await connection.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", f"{kind} of {tenant}")


@dataclass(frozen=True)
class Writing:
    """A transaction whose turn it is."""

    connection: Connection
    tenant: str
    kind: Kind
    key: bytes

    @classmethod
    async def begin(cls, connection: Connection, tenant: str, kind: Kind) -> "Writing":
        await wait_turn(connection, tenant, kind)
        while not (key := await connection.fetchval("SELECT key FROM tenants WHERE tenant = $1", tenant)):
            await connection.execute(
                "INSERT INTO tenants VALUES ($1, $2) ON CONFLICT DO NOTHING", tenant, secrets.token_bytes(32)
            )
        return cls(connection, tenant, kind, key)

    def label_id(self, label: Label) -> int:
        return ids.keyed(self.key, "label", self.kind, label.clearance, sorted(label.members))

    async def add_label(self, label: Label) -> int:
        label_id = self.label_id(label)
        await self.connection.execute(
            _ADD_LABEL, self.tenant, label_id, self.kind, label.clearance, sorted(label.members)
        )
        return label_id

    async def note_change(self, label: int, document: int) -> None:
        """Logs that a document entered, left or changed within a label, and changes its readers' stamps."""
        limits = (KEPT_CHANGES, KEPT_RESTAMPS, FEW_LABELS)
        await self.connection.execute(_NOTE_CHANGE, self.tenant, label, document, ids.random_mark(), *limits)

    async def drop_empty(self, labels: Sequence[int] | None = None) -> None:
        """Drops those of the labels, or of all, that hold nothing, so that reads bear no trace of them."""
        connection, tenant = self.connection, self.tenant
        if labels is None:
            every = "SELECT label FROM labels WHERE tenant = $1 AND kind = $2"
            labels = [row["label"] for row in await connection.fetch(every, tenant, self.kind)]
        dropped = await connection.fetch(_DROP_IF_EMPTY.format(rows=_HELD[self.kind]), tenant, labels)
        for label, clearance, members in dropped:
            await connection.execute(_DROP_AUDIENCES, tenant, members, clearance, self.kind, label)
            if self.kind == "documents":
                await connection.execute(_DROP_STAMPS, tenant, members, clearance)
                await connection.execute(
                    "DELETE FROM changes WHERE tenant = $1 AND label = $2", tenant, label
                )
