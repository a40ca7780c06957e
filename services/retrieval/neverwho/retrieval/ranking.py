"""Orders the candidates of one search. It sees visible passages only, and ties break by id."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from neverwho.retrieval.index import Candidates

POOL = 50
"""How many candidates the dense side and the keyword side each put forward."""

_DENSE_SHARE = 0.4
# Fetched beyond k, since the exact cosine can reorder passages that the estimate puts close together.
_SPARE = 5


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


def shortlist(candidates: "Candidates", k: int, ranking: str, pinned: Collection[int]) -> Shortlist:
    """Picks the few candidates that can be among the best k. Those in `pinned` come before all others."""
    ids = candidates.ids
    if not len(ids):
        return Shortlist([], [], [], [], 0.0)
    dense, keyword = candidates.dense.astype(np.float64), candidates.keyword.astype(np.float64)
    if ranking == "dense":
        scores, slope = dense, 1.0
    elif ranking == "keyword":
        scores, slope = keyword, 0.0
    else:
        slope = _DENSE_SHARE / _spread(dense)
        scores = slope * (dense - dense.mean()) + (1 - _DENSE_SHARE) * (keyword - keyword.mean()) / _spread(
            keyword
        )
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


def _spread(scores: NDArray[np.float64]) -> float:
    return max(float(scores.std()), 1e-3)
