"""The passages of the index-level cases, and the ways in which they are labelled."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from neverwho.bench.cache import cached_array
from neverwho.bench.corpus import Corpus
from neverwho.retrieval.analysis import Analyser, Terms
from neverwho.retrieval.embedder import Vector
from neverwho.retrieval.index import Codec, Passage, TenantIndex, warm_up

K = 10
LABEL_COUNTS = (100, 10_000)
VISIBLE_PERCENTS = (1, 5, 20, 50, 100)
_DOCUMENT_PASSAGES = 10

Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Layout:
    """Labels of about equal size. A caller who sees some share of the passages holds the lowest labels."""

    by: str
    count: int
    labels: Numbers
    """For each passage."""

    @property
    def field(self) -> str:
        return f"by_{self.by}_{self.count}"

    def held(self, percent: int) -> range:
        return range(max(1, self.count * percent // 100))

    def visible(self, percent: int) -> Numbers:
        return np.flatnonzero(self.labels < len(self.held(percent)))

    def __str__(self) -> str:
        return f"{self.count:,} labels by {self.by}"


class Workload:
    """A passage's id is its position, and every ten consecutive passages are a document.

    Passages beyond the corpus are derived: each blends three real vectors, and has the terms of the first.
    """

    def __init__(
        self, corpus: Corpus, size: int | None = None, label_counts: Sequence[int] = LABEL_COUNTS
    ) -> None:
        warm_up()
        self.corpus = corpus
        self.size = size or len(corpus.texts)
        self.codec = Codec(corpus.vectors.shape[1], corpus.centre)
        self.documents = np.arange(self.size) // _DOCUMENT_PASSAGES
        self.vectors = np.concatenate(list(_extended(corpus.vectors, self.size)))[: self.size]
        shuffled = np.random.default_rng(0).permutation(self.documents[-1] + 1)
        self._digest = hashlib.sha256(self.vectors.data).hexdigest()
        by_topic = cached_array(
            [self._digest, "topics"],
            lambda: np.argsort(np.concatenate(list(_topics(self.vectors, np.arange(self.size))))),
        )
        self.layouts = [
            Layout(by, count, ranks * count // (ranks.max() + 1))
            for count in label_counts
            for by, ranks in (("document", shuffled[self.documents]), ("topic", by_topic))
        ]

    @property
    def key(self) -> list[str]:
        """Differs if any vector or label does."""
        return [self._digest, *(hashlib.sha256(layout.labels.data).hexdigest() for layout in self.layouts)]

    @cached_property
    def terms(self) -> list[Terms]:
        real = list(map(Analyser().terms, self.corpus.texts[: self.size]))
        return [real[passage % len(real)] for passage in range(self.size)]

    @cached_property
    def entries(self) -> list[bytes]:
        return list(map(self.codec.pack, self.vectors, self.terms))

    def passages(self, labels: Iterable[int]) -> Iterator[Passage]:
        """As many as there are labels."""
        return zip(labels, self.documents.tolist(), range(self.size), self.entries, strict=False)

    def index(self, layout: Layout) -> TenantIndex:
        index = TenantIndex(self.codec)
        index.add(sorted(self.passages(layout.labels.tolist()), key=itemgetter(0)))
        return index

    def __str__(self) -> str:
        return f"{self.size:,} passages" + (" (derived)" if self.size > len(self.corpus.texts) else "")


def _extended(real: Vector, size: int) -> Iterator[Vector]:
    """The real vectors, then blends of each with one a few passages on and one from anywhere."""
    yield real
    random, mean = np.random.default_rng(0), real.mean(axis=0)
    own = real - mean
    for _ in range(len(real), size, len(real)):
        near = (np.arange(len(real)) + random.integers(1, 30, len(real))) % len(real)
        blend = 0.7 * own + 0.5 * own[near] + 0.5 * own[random.permutation(len(real))]
        blend *= np.linalg.norm(own, axis=1, keepdims=True) / np.linalg.norm(blend, axis=1, keepdims=True)
        blend += mean
        yield (blend / np.linalg.norm(blend, axis=1, keepdims=True)).astype(np.float32)


def _topics(vectors: Vector, members: Numbers) -> Iterator[Numbers]:
    """Small groups of like passages, with like groups adjacent: repeated halving along the main axis."""
    if len(members) <= 2 * _DOCUMENT_PASSAGES:
        yield members
        return
    sample = vectors[members[:: 1 + len(members) // 2000]]
    sample -= sample.mean(axis=0)
    axis = sample[0]
    for _ in range(5):
        axis = (sample @ axis) @ sample
        axis /= np.linalg.norm(axis) or 1
    for half in np.array_split(members[np.argsort(vectors[members] @ axis)], 2):
        yield from _topics(vectors, half)
