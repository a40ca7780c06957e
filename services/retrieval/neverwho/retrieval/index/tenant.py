"""A tenant's passages, in segments by label."""

from collections.abc import Iterable, Sequence

import numpy as np

from neverwho.retrieval.index.codec import Codec
from neverwho.retrieval.index.segment import MAX_ROWS, Passage, Segment, build
from neverwho.retrieval.index.view import View

_SMALL_ROWS = 64  # A segment this small is merged at every chance.


class TenantIndex:
    """One thread at a time may write. Any thread may take and search views meanwhile."""

    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self._labels: dict[int, tuple[Segment, ...]] = {}

    @property
    def nbytes(self) -> int:
        return sum(segment.nbytes for segments in list(self._labels.values()) for segment in segments)

    def apply(self, label: int, removed_documents: Iterable[int], added: Sequence[Passage]) -> None:
        """Remove documents from a label, then add passages to it: all of that or, on an error, none.

        A document's passages may arrive over several calls. To replace a document, name it as removed too.
        """
        segments = self._labels.get(label, ())
        removed = np.fromiter(removed_documents, np.int64)
        if len(removed):
            segments = tuple(segment.without(removed) for segment in segments)
        kept, stale = _plan_merge(segments, len(added))
        passages = [*added, *(passage for segment in stale for passage in segment.passages(self.codec))]
        if segments := (*kept, *build(self.codec, label, passages)):
            self._labels[label] = segments
        else:
            self.drop(label)

    def drop(self, label: int) -> None:
        self._labels.pop(label, None)

    def view(self, labels: Iterable[int]) -> View:
        """A snapshot of these labels. A label that holds nothing is ignored."""
        held = self._labels.get
        return View(self.codec, [segment for label in sorted(set(labels)) for segment in held(label, ())])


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
        index.apply(0, (), [(0, passage, codec.pack([1.0], {0: 1}))])
    _ = index.view([0]).candidates([1.0], {0: 1}, 1).vectors
