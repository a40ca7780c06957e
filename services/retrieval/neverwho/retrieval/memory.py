"""One tenant's index in memory, and how it catches up with the database."""

import asyncio
from bisect import bisect_left
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping
from typing import Any

from asyncpg.cursor import Cursor

from neverwho.common.database import Connection, Row
from neverwho.retrieval import ids
from neverwho.retrieval.index import Codec, TenantIndex, View
from neverwho.retrieval.sights import Seen, Sights

__all__ = ["Memory", "Seen", "State"]

_FETCHED_ROWS = 4096
# A label's rows wait for each other up to this many, which is as many as one segment of the index holds.
_SEGMENT_ROWS = 32_768

_CHANGES = """
    SELECT change.* FROM unnest($2::bigint[], $3::bigint[]) AS held (label, version), LATERAL (
        SELECT label, version, mark, document FROM changes
        WHERE tenant = $1 AND label = held.label AND version >= held.version OFFSET 0) change"""

_ENTRIES = """
    SELECT passage.* FROM unnest($2::bigint[], $3::bigint[], $4::bigint[]) AS span (label, low, high),
    LATERAL (
        SELECT label, document, id, entry FROM passages
        WHERE tenant = $1 AND label = span.label AND document BETWEEN low AND high OFFSET 0) passage"""


# A point in a label's history: its version and its mark.
State = tuple[int, int]


async def _batches(cursor: "Cursor[Row]") -> AsyncIterator[list[Any]]:
    """The cursor's rows, cut between labels, so that no segment is built and then merged."""
    rows: list[Row] = []
    while len(fetched := await cursor.fetch(_FETCHED_ROWS)) == _FETCHED_ROWS:
        rows += fetched
        cut = bisect_left(rows, True, key=lambda row: row[0] == rows[-1][0])
        if cut := cut or len(rows) // _SEGMENT_ROWS * _SEGMENT_ROWS:
            yield rows[:cut]
            rows = rows[cut:]
    yield rows + fetched


class Memory:
    """Whoever changes it holds `lock`, and takes their snapshot after that, so it is never ahead of them."""

    def __init__(self, tenant: str, codec: Codec) -> None:
        self.tenant = tenant
        self.lock = asyncio.Lock()
        self.sights = Sights()
        self._index = TenantIndex(codec)
        # None while a label is being changed, and after that has failed.
        self._states: dict[int, State | None] = {}

    @property
    def nbytes(self) -> int:
        return self._index.nbytes + self.sights.nbytes

    @property
    def is_empty(self) -> bool:
        return not self._states and not self.sights.nbytes

    @property
    def sum_of_marks(self) -> int:
        """Equals the database's sum only if every label is current."""
        return sum(state[1] if state else 1 for state in self._states.values())

    async def view(self, labels: Collection[int]) -> View:
        return await asyncio.to_thread(self._index.view, labels)

    async def catch_up(
        self, connection: Connection, current: Mapping[int, State], *, is_all: bool = False
    ) -> None:
        """Brings labels to their states in the connection's snapshot. With `is_all`, drops the rest."""
        behind = {label for label, state in current.items() if self._states.get(label) != state}
        gone = self._states.keys() - current.keys() if is_all else set()
        if not (touched := behind | gone):
            return
        changed = await self._changed_documents(connection, behind)
        self._states.update(dict.fromkeys(touched))
        self.sights.note_changed(touched)

        await asyncio.to_thread(self._remove, touched, changed)
        ranges = [(label, ids.LOWEST, ids.HIGHEST) for label in sorted(behind - changed.keys())]
        ranges += [(label, document, document) for label in changed for document in changed[label]]
        if ranges:
            await self._add(connection, ranges)

        self._states.update({label: current[label] for label in behind})
        for label in gone:
            del self._states[label]

    async def _changed_documents(self, connection: Connection, labels: set[int]) -> dict[int, set[int]]:
        """By label, for those whose log still reaches back to the state in memory."""
        held = {label: state for label in labels if (state := self._states.get(label))}
        if not held:
            return {}
        rows = await connection.fetch(
            _CHANGES, self.tenant, list(held), [state[0] for state in held.values()]
        )
        continued, changed = set(), defaultdict(set)
        for label, version, mark, document in rows:
            if (version, mark) == held[label]:
                continued.add(label)
            else:
                changed[label].add(document)
        return {label: changed[label] for label in continued}

    async def _add(self, connection: Connection, ranges: list[tuple[int, int, int]]) -> None:
        """Indexes the documents in these ranges, each batch while the next is read."""
        cursor = await connection.cursor(_ENTRIES, self.tenant, *zip(*ranges, strict=True))
        batches = _batches(cursor)
        rows = await anext(batches, None)
        while rows:
            adding = asyncio.create_task(asyncio.to_thread(self._index.add, rows))
            try:
                rows = await anext(batches, None)
            finally:
                await adding

    def _remove(self, labels: set[int], changed: Mapping[int, set[int]]) -> None:
        for label in labels:
            if label in changed:
                self._index.remove(label, changed[label])
            else:
                self._index.drop(label)
