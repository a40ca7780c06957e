"""A tenant's passages, in segments by label."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from neverwho.retrieval.index import halves
from neverwho.retrieval.index.codec import Codec
from neverwho.retrieval.index.segment import MAX_ROWS, Passage, Segment, build
from neverwho.retrieval.index.view import View

_SMALL_ROWS = 64  # A segment this small is merged at every chance.


class TenantIndex:
    """One thread at a time may write. Any thread may take and search views meanwhile."""

    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self.nbytes = 0
        self._labels: dict[int, tuple[Segment, ...]] = {}

    def add(self, passages: Iterable[Passage]) -> None:
        """Add all of them or, on an error, none. A document's passages may arrive over several calls."""
        added: dict[int, list[Passage]] = {}
        for label, some in groupby(passages, itemgetter(0)):
            added.setdefault(label, []).extend(some)
        self._merge({label: self._labels.get(label, ()) for label in added}, added)

    def remove(self, label: int, documents: Iterable[int]) -> None:
        removed = np.fromiter(documents, np.int64)
        self._merge(
            {label: [segment.without(removed) for segment in self._labels.get(label, ())]}, {label: []}
        )

    def drop(self, label: int) -> None:
        self._set(label, ())

    def view(self, labels: Iterable[int]) -> View:
        """A snapshot of these labels. A label that holds nothing is ignored."""
        held = self._labels.get
        return View(self.codec, [segment for label in sorted(set(labels)) for segment in held(label, ())])

    def _merge(self, held: Mapping[int, Sequence[Segment]], added: Mapping[int, list[Passage]]) -> None:
        kept = {}
        for label, segments in held.items():
            kept[label], stale = _plan_merge(segments, len(added[label])) if segments else ([], [])
            for segment in stale:
                added[label].extend(segment.passages(self.codec))
        for segment in build(self.codec, added.values()):
            kept[segment.label].append(segment)
        for label, segments in kept.items():
            self._set(label, segments)

    def _set(self, label: int, segments: Sequence[Segment]) -> None:
        self.nbytes += sum(new.nbytes for new in segments) - sum(
            old.nbytes for old in self._labels.get(label, ())
        )
        if segments:
            self._labels[label] = tuple(segments)
        else:
            self._labels.pop(label, None)


def _plan_merge(segments: Sequence[Segment], added: int) -> tuple[list[Segment], list[Segment]]:
    """The segments to keep, and those to rebuild along with the added passages.

    A row is rebuilt when its segment grows by half or has lost a quarter, so the cost for each row added or
    removed is bounded by the logarithm of `MAX_ROWS`.
    """
    kept, stale, sound = [], [], []
    for segment in segments:
        if 4 * segment.live_rows > 3 * segment.rows:
            sound.append(segment)
        elif segment.live_rows:
            stale.append(segment)
    rows = added + sum(segment.live_rows for segment in stale)
    for segment in sorted(sound, key=lambda segment: segment.live_rows):
        if rows and segment.live_rows <= min(max(2 * rows, _SMALL_ROWS), MAX_ROWS - rows):
            stale.append(segment)
            rows += segment.live_rows
        else:
            kept.append(segment)
    return kept, stale


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no request waits for that.

    The kernels serve any model. `NUMBA_CACHE_DIR` moves the cache out of a read-only install.
    """
    codec = Codec(1, [0.0])
    index = TenantIndex(codec)
    for passage in range(2):
        index.add([(0, 0, passage, codec.pack([1.0], {0: 1}))])
    _ = index.view([0]).candidates([1.0], {0: 1}, 1).vectors
    halves.warm_up(codec)
