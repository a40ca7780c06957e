"""Orders the candidates of one search. It sees visible passages only, and ties break by id."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neverwho.retrieval.index import Candidates

POOL = 50
"""How many candidates the dense side and the keyword side each put forward."""

_DENSE_SHARE = 0.3
# Differences smaller than these are noise, which a z-score must not blow up.
_LEAST_COSINE_SPREAD = 0.01
_LEAST_BM25_SPREAD = 1.0
# Below this share of the best BM25, a passage has no words in common with the query to speak of.
_WORDLESS = 0.1
_WORDLESS_TRUST = 0.9
_PARTIAL_MATCHES_OF_A_QUESTION = 0.25
_FEEDBACK_PASSAGES = 4
_FEEDBACK_WEIGHT = 0.35
# Fetched beyond k, since the exact cosine can reorder passages that the estimate puts close together.
_SPARE = 5

Scores = NDArray[np.float64]


class Scored(NamedTuple):
    id: int
    score: float
    dense_score: float
    keyword_score: float


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The passages to fetch. Each one's score will be its `base` plus `slope` times its exact cosine."""

    ids: list[int]
    labels: list[int]
    keyword: list[float]
    base: list[float]
    slope: float


def shortlist(
    candidates: Candidates, k: int, ranking: str, pinned: Collection[int], term_count: int = 1
) -> Shortlist:
    """Picks the few candidates that can be among the best k. Those in `pinned` come before all others.

    `term_count` is how many terms the query has.
    """
    ids = candidates.ids
    if not len(ids):
        return Shortlist([], [], [], [], 0.0)
    dense, keyword = candidates.dense.astype(np.float64), candidates.keyword.astype(np.float64)
    if ranking == "dense":
        scores, slope = dense, 1.0
    elif ranking == "keyword":
        scores, slope = keyword, 0.0
    else:
        scores = _with_feedback(_fused(dense, keyword, term_count), candidates)
        slope = _DENSE_SHARE / max(float(dense.std()), _LEAST_COSINE_SPREAD)
    if len(pinned):
        scores = scores + np.isin(ids, list(pinned)) * (np.ptp(scores) + 1 + slope)

    best = np.lexsort((ids, -scores))[: k + _SPARE if slope else k]
    if ranking == "keyword":
        best = best[scores[best] > 0]
    base = scores - slope * dense
    return Shortlist(
        ids[best].tolist(),
        candidates.labels[best].tolist(),
        keyword[best].tolist(),
        base[best].tolist(),
        slope,
    )


def finish(shortlist: Shortlist, exact_dense: Mapping[int, float], k: int) -> list[Scored]:
    """Returns the best k, given the exact cosine of each shortlisted passage that the store returned."""
    hits = [
        Scored(passage, base + shortlist.slope * exact_dense[passage], exact_dense[passage], keyword)
        for passage, base, keyword in zip(shortlist.ids, shortlist.base, shortlist.keyword, strict=True)
        if passage in exact_dense
    ]
    return sorted(hits, key=lambda hit: (-hit.score, hit.id))[:k]


def _fused(dense: Scores, keyword: Scores, term_count: int) -> Scores:
    by_meaning = _z_scores(dense, _LEAST_COSINE_SPREAD)
    # Each term of the query may match by chance, and such noise adds up as a root.
    by_words = _z_scores(keyword, _LEAST_BM25_SPREAD * math.sqrt(max(term_count, 1)))
    # BM25 cannot judge a passage in another language or in other words, so its meaning stands in.
    # That holds for a question, which many passages match in part. A name or a code is there or is not.
    best = keyword.max()
    partial = np.count_nonzero((keyword > 0) & (keyword < best / 2)) / len(keyword)
    trust = _WORDLESS_TRUST * min(partial / _PARTIAL_MATCHES_OF_A_QUESTION, 1)
    wordless = keyword <= _WORDLESS * best
    by_words = np.where(wordless, np.maximum(by_words, trust * by_meaning), by_words)
    return _DENSE_SHARE * by_meaning + (1 - _DENSE_SHARE) * by_words


def _with_feedback(scores: Scores, candidates: Candidates) -> Scores:
    """Rocchio's feedback: lifts what resembles the best few, each weighed by how good it is."""
    best = np.argsort(-scores, kind="stable")[:_FEEDBACK_PASSAGES]
    weights = np.exp(scores[best] - scores[best[0]])
    vectors = candidates.vectors
    typical = (weights / weights.sum()).astype(np.float32) @ vectors[best]
    # Unlike BLAS, einsum sums every row in the same order, so equal passages get equal scores.
    likeness = np.einsum("ij,j->i", vectors, typical).astype(np.float64)
    return scores + _FEEDBACK_WEIGHT * _z_scores(likeness, _LEAST_COSINE_SPREAD)


def _z_scores(scores: Scores, least_spread: float) -> Scores:
    centred: Scores = scores - scores.sum() / len(scores)
    return centred / max(math.sqrt(centred @ centred / len(scores)), least_spread)
