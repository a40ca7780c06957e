"""One tenant's index in memory, and how it catches up with the database."""

import asyncio
import time
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from operator import itemgetter

from neverwho.common.database import Connection, Row, Scope
from neverwho.retrieval import ids
from neverwho.retrieval.index import Codec, TenantIndex, View

# Rows read at a time, which is also as many as one segment of the index holds.
_BATCH_ROWS = 32_768
_VIEWS_BYTES = 64 * 2**20
_VIEW_BYTES = 2000
_VIEW_BYTES_PER_LABEL = 250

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


@dataclass(slots=True)
class Seen:
    """What one principal could see while their stamp had this value."""

    stamp: Decimal
    view: View
    labels: frozenset[int]
    used_at: float = field(default_factory=time.monotonic)

    @property
    def nbytes(self) -> int:
        return _VIEW_BYTES + _VIEW_BYTES_PER_LABEL * len(self.labels)


class Memory:
    """Whoever changes it holds `lock`, and takes their snapshot after that, so it is never ahead of them."""

    def __init__(self, tenant: str, codec: Codec) -> None:
        self.tenant = tenant
        self.lock = asyncio.Lock()
        self._index = TenantIndex(codec)
        self._index_bytes = 0
        # None while a label is being changed, and after that has failed.
        self._states: dict[int, State | None] = {}
        # The least recently used first.
        self._views: OrderedDict[Scope, Seen] = OrderedDict()
        self._views_bytes = 0

    @property
    def nbytes(self) -> int:
        return self._index_bytes + self._views_bytes

    @property
    def is_empty(self) -> bool:
        return not self._states and not self._views

    @property
    def sum_of_marks(self) -> int:
        """Equals the database's sum only if every label is current."""
        return sum(state[1] if state else 1 for state in self._states.values())

    def last_seen(self, scope: Scope) -> Seen | None:
        if seen := self._views.get(scope):
            self._views.move_to_end(scope)
            seen.used_at = time.monotonic()
        return seen

    async def see(self, scope: Scope, stamp: Decimal, labels: Collection[int]) -> Seen:
        """Takes and remembers a view of labels that have just caught up."""
        view = await asyncio.to_thread(self._index.view, labels)
        self._forget(scope)
        seen = self._views[scope] = Seen(stamp, view, frozenset(labels))
        self._views_bytes += seen.nbytes
        while self._views_bytes > _VIEWS_BYTES:
            self._forget(next(iter(self._views)))
        return seen

    def forget_views(self, unused_since: float) -> None:
        for scope in [scope for scope, seen in self._views.items() if seen.used_at < unused_since]:
            self._forget(scope)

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
        # These are stale, and would keep old segments alive.
        for scope in [scope for scope, seen in self._views.items() if not touched.isdisjoint(seen.labels)]:
            self._forget(scope)

        await asyncio.to_thread(self._remove, touched, changed)
        ranges = [(label, ids.LOWEST, ids.HIGHEST) for label in behind - changed.keys()]
        ranges += [(label, document, document) for label in changed for document in changed[label]]
        if ranges:
            cursor = await connection.cursor(_ENTRIES, self.tenant, *zip(*ranges, strict=True))
            rows = await cursor.fetch(_BATCH_ROWS)
            while rows:
                adding = asyncio.create_task(asyncio.to_thread(self._add, rows))
                try:
                    rows = await cursor.fetch(_BATCH_ROWS)
                finally:
                    await adding

        self._states.update({label: current[label] for label in behind})
        for label in gone:
            del self._states[label]
        self._index_bytes = await asyncio.to_thread(lambda: self._index.nbytes)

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

    def _remove(self, labels: set[int], changed: Mapping[int, set[int]]) -> None:
        for label in labels:
            if label in changed:
                self._index.apply(label, changed[label], ())
            else:
                self._index.drop(label)

    def _add(self, rows: Sequence[Row]) -> None:
        for label, passages in groupby(rows, itemgetter(0)):
            self._index.apply(label, (), [row[1:] for row in passages])

    def _forget(self, scope: Scope) -> None:
        if seen := self._views.pop(scope, None):
            self._views_bytes -= seen.nbytes
