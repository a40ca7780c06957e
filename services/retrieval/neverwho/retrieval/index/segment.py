"""An immutable run of one label's passages, with its own signs, dictionary and postings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from neverwho.retrieval.index import packing
from neverwho.retrieval.index.codec import FACTOR_BYTES, HEADER_BYTES, TERM_BYTES, Codec
from neverwho.retrieval.index.compiled import Native
from neverwho.retrieval.index.layout import OFFSET_MASK, POSTING_BYTES, SEGMENT
from neverwho.retrieval.index.machine import LINE

Passage: TypeAlias = tuple[int, int, bytes]  # Document id, passage id, entry.

MAX_ROWS = 32_768  # Bounds the cost of any one removal or merge, however large the label.
MIN_SLICED_ROWS = 32  # Fewer rows are scanned faster row by row than dimension by dimension.
_OBJECT_BYTES = 500  # The Python objects around a segment's memory.


@dataclass(frozen=True, slots=True)
class Segment:
    """Removing rows gives a new segment that shares the old one's memory."""

    header: bytes  # One `SEGMENT`, whose addresses point into `memory` and `alive`.
    memory: NDArray[np.uint8]
    alive: NDArray[np.uint8] | None
    rows: int
    live_rows: int
    postings: int

    @property
    def nbytes(self) -> int:
        return self.memory.nbytes + (0 if self.alive is None else self.rows) + _OBJECT_BYTES

    def without(self, documents: NDArray[np.int64]) -> Self:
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
        return replace(self, header=table.tobytes(), alive=alive, live_rows=int(table["live_rows"][0]))

    def passages(self, codec: Codec) -> list[Passage]:
        """The live passages, as they were added."""
        data = np.empty(self.rows * _head_bytes(codec) + self.postings * TERM_BYTES, np.uint8)
        ends = np.zeros(self.rows + 1, np.int64)
        packing.read_entries(self._table(), self.postings, _tag(codec), codec.width, data, ends[1:])
        entries, bounds = data.tobytes(), ends.tolist()
        documents, ids = self._column("documents", np.int64).tolist(), self._column("ids", np.int64).tolist()
        rows = range(self.rows) if self.alive is None else np.flatnonzero(self.alive).tolist()
        return [(documents[row], ids[row], entries[bounds[row] : bounds[row + 1]]) for row in rows]

    def _table(self) -> NDArray[np.void]:
        return np.frombuffer(bytearray(self.header), SEGMENT)

    def _column(self, name: str, dtype: DTypeLike) -> Native:
        start = int(np.frombuffer(self.header, SEGMENT)[name][0]) - self.memory.ctypes.data
        return np.frombuffer(self.memory, dtype, self.rows, start)


def build(codec: Codec, label: int, passages: Sequence[Passage]) -> Iterator[Segment]:
    """As few segments as can hold the passages."""
    for first in range(0, len(passages), MAX_ROWS):
        part = passages[first : first + MAX_ROWS]
        entries = [passage[2] for passage in part]
        sizes = np.fromiter(map(len, entries), np.int64, len(part))
        postings = (int(sizes.sum()) - len(part) * _head_bytes(codec)) // TERM_BYTES
        if postings > OFFSET_MASK and len(part) > 1:
            yield from build(codec, label, part[: len(part) // 2])
            yield from build(codec, label, part[len(part) // 2 :])
        else:
            yield _build(codec, label, part, np.frombuffer(b"".join(entries), np.uint8), sizes, postings)


def _build(
    codec: Codec,
    label: int,
    passages: Sequence[Passage],
    data: NDArray[np.uint8],
    sizes: NDArray[np.int64],
    count: int,
) -> Segment:
    rows = len(passages)
    documents = np.array([passage[0] for passage in passages], np.int64)
    order = documents.argsort()
    starts = (sizes.cumsum() - sizes)[order]
    postings = np.empty(max(count, 0), np.uint64)
    if count > OFFSET_MASK or not packing.read_postings(
        data, starts, sizes[order], _tag(codec), codec.width, postings
    ):
        raise ValueError(
            "an index entry is damaged, or is of another model or version; load its document again"
        )
    postings.sort()
    slots, capacity = packing.measure_dictionary(postings)
    stride = _stride(rows)
    memory, addresses = _allocate(
        signs=codec.width * stride or rows * codec.width // 8,
        sketches=rows * (codec.width // 4 + FACTOR_BYTES),
        records=rows * (codec.width + FACTOR_BYTES),
        ids=rows * 8,
        documents=rows * 8,
        dictionary=capacity * 8,
        lengths=rows * 4,
        postings=count * POSTING_BYTES,
    )
    fields = {"rows": rows, "live_rows": rows, "label": label, "stride": stride, "slots": slots, **addresses}
    table = np.array([tuple(fields.get(name, 0) for name in SEGMENT.names or ())], SEGMENT)
    packing.write_segment(table, data, starts, postings, capacity, codec.width)
    segment = Segment(table.tobytes(), memory, None, rows, rows, count)
    segment._column("documents", np.int64)[:] = documents[order]
    segment._column("ids", np.int64)[:] = np.array([passage[1] for passage in passages], np.int64)[order]
    return segment


def _stride(rows: int) -> int:
    if rows < MIN_SLICED_ROWS:
        return 0
    size = -(-rows // 8)
    if size < LINE:
        return size
    lines = -(-size // LINE)
    return LINE * (lines + (lines % 4 == 0))  # A multiple of four would crowd a few sets of the cache.


def _allocate(**sizes: int) -> tuple[NDArray[np.uint8], dict[str, int]]:
    """One block that starts on a cache line, and the address of each part in it."""
    memory = np.empty(sum(sizes.values()) + 8 * len(sizes) + 2 * LINE, np.uint8)
    address = -(-memory.ctypes.data // LINE) * LINE
    addresses = {}
    for name, size in sizes.items():
        addresses[name] = address
        address += -(-size // 8) * 8
    return memory, addresses


def _head_bytes(codec: Codec) -> int:
    return HEADER_BYTES + codec.width + FACTOR_BYTES


def _tag(codec: Codec) -> int:
    return int.from_bytes(codec.tag, "little")
