"""Loads and erases security events."""

import hashlib
from collections.abc import AsyncIterator, Iterable

from neverwho.common.access import Label
from neverwho.common.audit import details_of
from neverwho.common.call import Call, until_end
from neverwho.common.database import Database, Scope
from neverwho.common.errors import Refusal
from neverwho.common.folding import fold
from neverwho.common.moments import moment
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.retrieval.event_keys import name_key
from neverwho.retrieval.threads import Threads
from neverwho.retrieval.writing import Writing
from neverwho.v1 import retrieval_admin_pb2 as pb
from neverwho.v1.retrieval_pb2 import Event

_TEXTS = (
    *("event_type", "host", "source_address", "login_name", "program", "message"),
    *("folded_host", "folded_source_address", "folded_login_name", "folded_text"),
)

_STAGE = f"""
    CREATE TEMPORARY TABLE arriving (
        file_number integer, label_number integer, occurred_at timestamptz, content bytea,
        {", ".join(f"{name} text" for name in _TEXTS)}
    ) ON COMMIT DROP"""

# The nth of some equal events in a file is the nth of them in the table.
_MERGE = f"""
    WITH merged AS (
        INSERT INTO events (tenant, label, occurred_at, digest, copy, {", ".join(_TEXTS)})
        SELECT DISTINCT ON (occurred_at, digest, copy) $1, label, occurred_at, digest,
               row_number() OVER (PARTITION BY occurred_at, digest, file_number ORDER BY label) AS copy,
               {", ".join(_TEXTS)}
        FROM (SELECT *, ($3::bigint[])[label_number] AS label,
                     ('x' || encode(substr(sha256($2 || content), 1, 8), 'hex'))::bit(64)::bigint AS digest
              FROM arriving) keyed
        ORDER BY occurred_at, digest, copy, file_number DESC
        ON CONFLICT (tenant, occurred_at, digest, copy) WHERE copy > 0
        DO UPDATE SET label = excluded.label WHERE events.label <> excluded.label
        RETURNING xmax = 0 AS is_new)
    SELECT count(*) FILTER (WHERE is_new), count(*) FILTER (WHERE NOT is_new) FROM merged"""


def _staged(
    events: Iterable[Event], file_number: int, label_number: int, zone: str
) -> list[tuple[object, ...]]:
    records: list[tuple[object, ...]] = []
    for event in events:
        at = moment(event.occurred_at, zone)
        names = (event.host, event.source_address, event.login_name)
        program, message = event.program, event.message
        texts = (event.event_type, *names, program, message)
        # No text holds a NUL.
        content = "\0".join((str(at and at.timestamp()), *texts))
        digest = hashlib.blake2b(content.encode(), digest_size=16).digest()
        folded = f"{fold(program)}\n{fold(message)}"
        records.append((file_number, label_number, at, digest, *texts, *map(name_key, names), folded))
    return records


class EventWrites:
    def __init__(self, writer: Database, threads: Threads) -> None:
        self._writer = writer
        self._threads = threads

    async def load(self, call: Call, batches: AsyncIterator[pb.LoadEventsRequest]) -> pb.LoadEventsResponse:
        """Rows wait in a temporary table, so a slow sender holds up no other write."""
        admin = call.principal
        numbers: dict[Label, int] = {}
        total = files = 0
        async with self._writer.transaction(Scope(admin.tenant)) as connection:
            await connection.execute(_STAGE)
            async for batch in until_end(batches):
                files += batch.next_file
                if batch.rows:
                    number = numbers.setdefault(Label.of(batch.access), len(numbers) + 1)
                    records = await self._threads.run(_staged, batch.rows, files, number, admin.time_zone)
                    await connection.copy_records_to_table("arriving", records=records)
                    total += len(records)
            writing = await Writing.begin(connection, admin.tenant, "events")
            labels = [await writing.add_label(label) for label in numbers]
            added, relabelled = (await connection.fetch(_MERGE, admin.tenant, writing.key, labels))[0]
            if relabelled:
                await writing.drop_empty()
        call.details += details_of(*(label.to_access() for label in numbers))
        return pb.LoadEventsResponse(added=added, relabelled=relabelled, unchanged=total - added - relabelled)

    async def erase(self, admin: Principal, request: pb.EraseRetrievalRequest) -> int:
        query = Query()
        query.require("tenant = {} AND copy > 0", admin.tenant)
        for name in ("host", "login_name"):
            if given := getattr(request, name):
                if not fold(given):
                    raise Refusal("INVALID_REQUEST", f"{name} is blank: give one, or leave it out")
                query.require(f"folded_{name} = {{}}", name_key(given))
        query.narrow("occurred_at < {}", moment(request.before, admin.time_zone))
        async with self._writer.transaction(Scope(admin.tenant)) as connection:
            writing = await Writing.begin(connection, admin.tenant, "events")
            status = await connection.execute(f"DELETE FROM events WHERE {query.where}", *query.values)
            await writing.drop_empty()
        return int(status.split()[-1])
