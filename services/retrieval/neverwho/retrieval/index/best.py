"""The best few rows of a view: by score, and among equal scores by lowest id.

They are kept in a heap with the worst on top. It starts full of vacancies, which lose to any row.
"""

import numpy as np

from neverwho.retrieval.index.compiled import Native, inline, routine

ENTRY = np.dtype([("score", np.float32), ("id", np.int64), ("place", np.int64)], align=True)


@routine
def vacancies(size: int, floor: float) -> Native:
    """An empty heap for `size` rows. `heap[0].score` is always the least score worth offering."""
    heap = np.empty(size, ENTRY)
    for i in range(size):
        _set(heap[i], floor, np.iinfo(np.int64).max, -1)
    return heap


@inline
def _set(entry: Native, score: float, passage: int, place: int) -> None:
    entry.score, entry.id, entry.place = score, passage, place


@inline
def _beats(score: float, passage: int, other: Native) -> Native:
    return (score > other.score) | ((score == other.score) & (passage <= other.id))


@routine
def _replace_worst(heap: Native, size: int, score: float, passage: int, place: int) -> None:
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            child += _beats(heap[child].score, heap[child].id, heap[child + 1])
        if not _beats(score, passage, heap[child]):
            break
        _set(heap[at], heap[child].score, heap[child].id, heap[child].place)
        at = child
    _set(heap[at], score, passage, place)


@inline
def offer(heap: Native, score: float, passage: int, place: int) -> None:
    if _beats(score, passage, heap[0]):
        _replace_worst(heap, len(heap), score, passage, place)


@routine
def drain(heap: Native, places: Native, scores: Native, filled: int) -> int:
    """Append the heap's rows to the first `filled` places and scores, best first. Return the new length."""
    end = filled
    for size in range(len(heap) - 1, -1, -1):
        if heap[0].place >= 0:
            places[filled + size], scores[filled + size] = heap[0].place, heap[0].score
            end += 1
        _replace_worst(heap, size, heap[size].score, heap[size].id, heap[size].place)
    return end
