"""Seeded passages, and a plain numpy account of what searching a set of them must give."""

import math
from typing import NamedTuple

import numpy as np

from neverwho.retrieval.index import Codec, TenantIndex, bm25, dense, signs
from neverwho.retrieval.index.codec import term_keys


class Passage(NamedTuple):
    document: int
    id: int
    vector: np.ndarray
    terms: dict
    entry: bytes


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


class World:
    """Like real embeddings, the vectors share a direction and vary mostly along a few others."""

    def __init__(self, dimensions=96, seed=0):
        self.random = np.random.default_rng(seed)
        self._axes = self.random.normal(size=(12, dimensions))
        self._common = 3 * self.random.normal(size=dimensions)
        self._words = self.ids(400)
        self.codec = Codec(dimensions, 0.6 * unit(self._common))

    def ids(self, count):
        return self.random.integers(-(2**63), 2**63, count).tolist()

    def vector(self):
        noise = self.random.normal(size=len(self._common))
        return unit(self._common + self.random.normal(size=12) @ self._axes + noise)

    def terms(self, count):
        ranks, counts = np.unique(self.random.zipf(1.3, count) % len(self._words), return_counts=True)
        return {self._words[rank]: int(times) for rank, times in zip(ranks, counts, strict=True)}

    def passage(self, document, vector=None, terms=None):
        vector = self.vector() if vector is None else vector
        terms = self.terms(self.random.integers(0, 40)) if terms is None else terms
        return Passage(document, self.ids(1)[0], vector, terms, self.codec.pack(vector, terms))

    def document(self, size):
        (document,) = self.ids(1)
        return [self.passage(document) for _ in range(size)]

    def index(self, labels):
        index = TenantIndex(self.codec)
        index.add([row for label, passages in labels.items() for row in rows(label, passages)])
        return index


def rows(label, passages):
    return [(label, passage.document, passage.id, passage.entry) for passage in passages]


def observed(candidates, labels=True):
    """Everything that a search gives, as bytes."""
    arrays = [candidates.ids, candidates.dense, candidates.keyword, candidates.vectors]
    return [array.tobytes() for array in arrays + [candidates.labels] * labels], candidates.work


def _rotated(codec, vector):
    hadamard = np.array([[(-1) ** (i & j).bit_count() for j in range(64)] for i in range(64)]) / 8
    values = np.pad(vector, (0, codec.width - len(vector)))
    for turn in codec.rounds:
        values = (hadamard @ (values[turn[:, 0]] * turn[:, 1]).reshape(64, -1)).ravel()
    return values


def _dense_scores(codec, passages, vector):
    """Each passage's score in each stage: by signs, by sketch, and by record."""
    entries = np.array([np.frombuffer(p.entry, np.int8, codec.width + 8, 8) for p in passages])
    codes, (scale, bias) = entries[:, :-8].astype(np.int64), entries[:, -8:].copy().view("<f4").T
    vector, centre = vector.astype(np.float64), codec.centre.astype(np.float64)
    rotated = _rotated(codec, vector - dense.CENTRE_SHARE * centre)
    step = np.abs(rotated).max() / min(32_767, (2**31 - 1) // (128 * codec.width))
    query = np.rint(rotated / step).astype(np.int64)
    bias = dense.CENTRE_SHARE * bias.astype(np.float64)
    cosines = codes @ query * step * scale + bias + vector @ centre

    energy = (codes**2).sum(axis=1)
    edge = np.sqrt(energy / codec.width).astype(int)[:, None]
    levels = (codes >= -edge).astype(int) + (codes >= 0) + (codes > edge) - 1.5
    sketch_scale = (energy / (codes * levels).sum(axis=1) * scale).astype(np.float32)

    rank = np.argsort(np.argsort(-np.abs(query), kind="stable"))
    doubled, compared = min(signs.DOUBLED, codec.width // 4), min(signs.COMPARED, 3 * codec.width // 4)
    weights = (rank < doubled).astype(int) + (rank < compared)
    counts = ((codes < 0) == (query < 0)) @ weights
    return counts, levels @ query * step * sketch_scale + bias, cosines.astype(np.float32)


def _keyword_scores(passages, terms):
    lengths = np.array([sum(passage.terms.values()) for passage in passages], np.float32)
    mean = int(lengths.sum()) / len(passages) or 1
    base, slope = np.float32(bm25.K1 * (1 - bm25.B)), np.float32(bm25.K1 * bm25.B / mean)
    scores, postings = np.zeros(len(passages), np.float32), 0
    for term in sorted(terms, key=lambda term: term_keys({term: 1})):
        counts = np.array([passage.terms.get(term, 0) for passage in passages], np.float32)
        holders = np.count_nonzero(counts)
        rarity = math.log(1 + (len(passages) - holders + 0.5) / (holders + 0.5))
        scores += (
            np.float32(terms[term] * rarity * (bm25.K1 + 1)) * counts / (counts + base + slope * lengths)
        )
        postings += holders
    return scores, postings


def expected(codec, passages, vector, terms, pool, document=None, include=()):
    """The candidates' ids, their two scores, and the work."""
    if not passages:
        return [], [], [], (0, 0, 0)
    passages = sorted(passages, key=lambda passage: passage.id)
    counts, sketched, cosines = _dense_scores(codec, passages, vector)
    keyword, postings = _keyword_scores(passages, terms)
    scope = np.array([document in (None, passage.document) for passage in passages])
    by_signs, by_sketches = dense.stage_sizes(len(passages), min(pool, len(passages)), 1)
    kept = rescored = scope & (counts >= np.sort(counts)[-by_signs:][0]) if document is None else scope
    if kept.sum() > 2 * by_sketches and np.ptp(sketched[kept]):
        grades = np.floor((sketched - sketched[kept].min()) * (254 / np.ptp(sketched[kept])))
        kept = kept & (grades >= np.sort(grades[kept])[-by_sketches])
    chosen = scope & np.array([passage.id in include for passage in passages])
    for scores, allowed in (cosines, kept), (keyword, scope & (keyword > 0)):
        order = np.argsort(-scores, kind="stable")
        chosen[order[allowed[order]][:pool]] = True
    ids = [passages[at].id for at in np.flatnonzero(chosen)]
    return ids, cosines[chosen].tolist(), keyword[chosen].tolist(), (scope.sum(), rescored.sum(), postings)


def assert_as_expected(view, codec, passages, vector, terms, pool, **narrowing):
    found = view.candidates(vector, terms, pool, **narrowing)
    got = found.ids.tolist(), found.dense.tolist(), found.keyword.tolist(), found.work
    assert got == expected(codec, passages, vector, terms, pool, **narrowing)
    assert view.size == len(passages)
