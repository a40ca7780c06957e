"""A snapshot of the passages that one principal may see, and what searching it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neverwho.retrieval.index import bm25, dense, halves
from neverwho.retrieval.index.codec import Codec, term_keys
from neverwho.retrieval.index.layout import SEGMENT
from neverwho.retrieval.index.search import search
from neverwho.retrieval.index.segment import Segment

_NO_VECTOR = np.empty(0, np.float32)
_NO_TERMS = np.empty(0, bm25.TERM)
_NO_COUNTS = np.empty(0, np.uint8)
_NO_IDS = np.empty(0, np.int64)


class Work(NamedTuple):
    """What a search did, counted in live rows."""

    scanned: int  # Rows that dense search considered.
    rescored: int  # Those of them that it scored on more than their signs.
    postings: int


class Hits(NamedTuple):
    """Best first; equal scores in order of id."""

    ids: NDArray[np.int64]
    scores: NDArray[np.float32]
    work: Work


@dataclass(frozen=True, eq=False)
class Candidates:
    """Passages in order of id, each with both scores."""

    ids: NDArray[np.int64]
    labels: NDArray[np.int64]
    dense: NDArray[np.float32]  # An estimate of the cosine; 0 without a query vector.
    keyword: NDArray[np.float32]  # BM25; 0 where no term matches.
    work: Work
    load_vectors: Callable[[], NDArray[np.float32]] = field(repr=False)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        """The candidates' vectors, as nearly as int8 keeps them."""
        return self.load_vectors()


class View:
    """Immutable, and safe to search from any number of threads while the index changes."""

    def __init__(self, codec: Codec, segments: Sequence[Segment]) -> None:
        self._codec = codec
        self._segments = segments  # Keeps alive the memory to which the table points.
        self._table = np.frombuffer(b"".join([segment.header for segment in segments]), SEGMENT)
        self._starts, self._middle = halves.lay_out(self._table["rows"])
        self.size = int(self._table["live_rows"].sum())
        length = int(self._table["live_length"].sum())
        self._mean_length = length / self.size if length else 1.0

    def candidates(
        self,
        vector: ArrayLike | None,
        terms: Mapping[int, float],
        pool: int,
        *,
        document: int | None = None,
        include: Sequence[int] = (),
    ) -> Candidates:
        """The best `pool` by cosine, the best `pool` by BM25, and the view's passages among `include`.

        `document` narrows all three, and changes no score.
        """
        found, scores, work = self._search(vector, terms, pool, document, include, 1.0)
        ids, first = np.unique(found[0], return_index=True)
        labels, records = found[1][first], found[2][first]
        return Candidates(
            ids, labels, scores[0][first], scores[1][first], work, lambda: self._vectors(records)
        )

    def dense(self, vector: ArrayLike, k: int, *, effort: float = 1.0) -> Hits:
        """The best `k` by cosine. `effort` scales the shortlist, which trades time for recall."""
        found, scores, work = self._search(vector, {}, k, None, (), effort)
        return Hits(found[0], scores[0], work)

    def keyword(self, terms: Mapping[int, float], k: int) -> Hits:
        """The best `k` by BM25, among the passages that hold a term."""
        found, scores, work = self._search(None, terms, k, None, (), 1.0)
        return Hits(found[0], scores[1], work)

    def _vectors(self, records: NDArray[np.int64]) -> NDArray[np.float32]:
        """A method, so that whoever can call it keeps the records alive."""
        return self._codec.vectors(records)

    def _search(
        self,
        vector: ArrayLike | None,
        terms: Mapping[int, float],
        pool: int,
        document: int | None,
        include: Sequence[int],
        effort: float,
    ) -> tuple[NDArray[np.int64], NDArray[np.float32], Work]:
        if pool < 1:
            raise ValueError(f"a search must ask for at least one passage, not {pool}")
        codec = self._codec
        pool = min(int(pool), max(self.size, 1))
        query, counts = _NO_VECTOR, _NO_COUNTS
        if vector is not None:
            query = codec.checked(vector)
            if self._middle and document is None:
                counts = halves.count(codec, self._table, self._starts, self._middle, query)
        found, scores, scanned, rescored, postings = search(
            self._table,
            self._starts,
            (self.size, self._mean_length, float(bm25.K1), float(bm25.B)),
            codec.centre,
            codec.rounds,
            query,
            counts,
            np.array(term_keys(terms), bm25.TERM) if terms else _NO_TERMS,
            np.array(sorted(include), np.int64) if len(include) else _NO_IDS,
            (document is not None, int(document or 0)),
            pool,
            dense.stage_sizes(self.size, pool, effort),
        )
        return found, scores, Work(scanned, rescored, postings)
