"""A large view's signs are counted in two halves at once, since memory feeds two cores faster than one.

A row's count does not depend on who made it, so nothing changes but the time.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from neverwho.retrieval.index import dense
from neverwho.retrieval.index.codec import Codec
from neverwho.retrieval.index.compiled import Native, kernel
from neverwho.retrieval.index.layout import SEGMENT, STRIP
from neverwho.retrieval.index.signs import count_shared

LEAST_COST = 300_000  # In rows. Below it, waking a thread costs more than it saves.
_SEGMENT_COST = 100
_helper = ThreadPoolExecutor(1, "index-helper")


def lay_out(rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], int]:
    """Where each segment's counts start, and the first segment of the second half, or 0 for no halves."""
    starts = np.zeros(len(rows) + 1, np.int64)
    rows.cumsum(out=starts[1:])
    if len(rows) < 2 or starts[-1] + _SEGMENT_COST * len(rows) < LEAST_COST:
        return starts, 0
    costs = starts + _SEGMENT_COST * np.arange(len(starts))
    middle = 1 + int(np.abs(costs[1:-1] - costs[-1] // 2).argmin())
    starts[middle:] += STRIP  # The first half's slack.
    return starts, middle


def count(
    codec: Codec, table: NDArray[np.void], starts: NDArray[np.int64], middle: int, vector: NDArray[np.float32]
) -> NDArray[np.uint8]:
    counts = np.empty(starts[-1] + STRIP, np.uint8)
    shared = codec.centre, codec.rounds, vector, counts
    second = _helper.submit(_count, table[middle:], starts[middle:], *shared)
    try:
        _count(table[:middle], starts, *shared)
    finally:
        is_left = second.cancel()  # The helper is busy with another search.
        if not is_left:
            second.result()
    if is_left:
        _count(table[middle:], starts[middle:], *shared)
    return counts


def warm_up(codec: Codec) -> None:
    _count(
        np.frombuffer(b"", SEGMENT),
        np.zeros(1, np.int64),
        codec.centre,
        codec.rounds,
        codec.centre,
        np.empty(0, np.uint8),
    )


@kernel
def _count(
    table: Native, starts: Native, centre: Native, rounds: Native, vector: Native, counts: Native
) -> None:
    query = np.empty(rounds.shape[1], np.int16)
    dense.prepare(vector, centre, rounds, query)
    if len(table):
        count_shared(table, starts, query, counts)
