"""An immutable run of one label's passages, with its own signs, terms and postings."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from neverwho.retrieval.index import packing
from neverwho.retrieval.index.codec import TERM_BYTES, Codec
from neverwho.retrieval.index.compiled import Native
from neverwho.retrieval.index.layout import SEGMENT
from neverwho.retrieval.index.postings import MAX_POSTINGS

Passage: TypeAlias = tuple[int, int, int, bytes]  # Label, document id, passage id, entry.

MAX_ROWS = 32_768  # Bounds the cost of any one removal or merge, however large the label.
_CALL_ROWS = 2048  # Small segments are built together, about this many rows in one compiled call.
_OBJECT_BYTES = 450  # The Python objects around a segment's memory.
_DAMAGED = "an index entry is damaged, or is of another model or version; load its document again"


class Segment(NamedTuple):
    """Removing rows gives a new segment that shares the old one's memory."""

    header: bytes  # One `SEGMENT`, whose addresses point into `memory` and `alive`.
    memory: NDArray[np.uint8]
    alive: NDArray[np.uint8] | None
    label: int
    rows: int
    live_rows: int

    @property
    def nbytes(self) -> int:
        return self.memory.nbytes + (0 if self.alive is None else self.rows) + _OBJECT_BYTES

    def without(self, documents: NDArray[np.int64]) -> "Segment":
        column = self._column("documents", np.int64)
        starts, stops = column.searchsorted(documents), column.searchsorted(documents, "right")
        found = starts < stops
        if not found.any():
            return self
        alive = np.full(self.rows, 255, np.uint8) if self.alive is None else self.alive.copy()
        lengths = self._column("lengths", np.float32)
        table = self._table()
        for start, stop in zip(starts[found], stops[found], strict=True):
            if alive[start]:
                alive[start:stop] = 0
                table["live_rows"] -= stop - start
                table["live_length"] -= lengths[start:stop].astype(np.int64).sum()
        table["alive"] = alive.ctypes.data
        return self._replace(header=table.tobytes(), alive=alive, live_rows=int(table["live_rows"][0]))

    def passages(self, codec: Codec) -> list[Passage]:
        """The live passages, as they were added."""
        table = self._table()
        data = np.empty(self.rows * codec.head_bytes + table["postings"][0] * TERM_BYTES, np.uint8)
        ends = np.zeros(self.rows + 1, np.int64)
        packing.read_entries(table, codec.tag, codec.width, data, ends[1:])
        entries, bounds = data.tobytes(), ends.tolist()
        documents, ids = self._column("documents", np.int64).tolist(), self._column("ids", np.int64).tolist()
        rows = range(self.rows) if self.alive is None else np.flatnonzero(self.alive).tolist()
        return [
            (self.label, documents[row], ids[row], entries[bounds[row] : bounds[row + 1]]) for row in rows
        ]

    def _table(self) -> NDArray[np.void]:
        return np.frombuffer(bytearray(self.header), SEGMENT)

    def _column(self, name: str, dtype: DTypeLike) -> Native:
        start = int(np.frombuffer(self.header, SEGMENT)[name][0]) - self.memory.ctypes.data
        return np.frombuffer(self.memory, dtype, self.rows, start)


def build(codec: Codec, groups: Iterable[Sequence[Passage]]) -> Iterator[Segment]:
    """As few segments as can hold each group, whose passages share a label."""
    parts, rows = [], 0
    for group in groups:
        for first in range(0, len(group), MAX_ROWS):
            parts.append(group[first : first + MAX_ROWS])
            rows += len(parts[-1])
            if rows >= _CALL_ROWS:
                yield from _build(codec, parts)
                parts, rows = [], 0
    if parts:
        yield from _build(codec, parts)


def _build(codec: Codec, parts: Sequence[Sequence[Passage]]) -> Iterable[Segment]:
    """One segment for each part, or more where one could not hold its postings."""
    counts, labels = [len(part) for part in parts], [part[0][0] for part in parts]
    rows = np.empty(sum(counts), packing.ROW)
    columns: list[Any] = list(chain.from_iterable(chain.from_iterable(parts)))
    rows["document"], rows["id"], entries = columns[1::4], columns[2::4], columns[3::4]
    rows["size"] = np.fromiter(map(len, entries), np.int64, len(entries))
    rows["start"] = rows["size"].cumsum() - rows["size"]
    terms, left_over = np.divmod(rows["size"] - codec.head_bytes, TERM_BYTES)
    if left_over.any() or terms.min() < 0 or terms.max() > MAX_POSTINGS:
        raise ValueError(_DAMAGED)

    table = np.zeros(len(parts), SEGMENT)
    table["label"], table["rows"], table["live_rows"] = labels, counts, counts
    table["postings"] = np.add.reduceat(terms, table["rows"].cumsum() - counts)
    if table["postings"].max() > MAX_POSTINGS:
        return build(codec, [half for part in parts for half in (part[::2], part[1::2])])

    rows = rows[np.lexsort((rows["document"], np.arange(len(parts)).repeat(counts)))]
    data = np.frombuffer(b"".join(entries), np.uint8)
    loose, sizes = np.empty(terms.sum(), np.int64), np.empty(len(parts), np.int64)
    if not packing.plan(table, data, rows, codec.tag, codec.width, loose, sizes):
        raise ValueError(_DAMAGED)
    memories = [np.empty(size, np.uint8) for size in sizes.tolist()]
    packing.write(
        table, data, rows, codec.width, loose, np.array([memory.ctypes.data for memory in memories])
    )
    headers = table.view(f"V{SEGMENT.itemsize}").tolist()
    return map(Segment, headers, memories, repeat(None), labels, counts, counts)
