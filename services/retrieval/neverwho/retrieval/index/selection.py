"""Choosing the highest of many one-byte scores by threshold, so that their order plays no part."""

import numpy as np

from neverwho.retrieval.index.compiled import Native, integer, routine
from neverwho.retrieval.index.machine import LINE, at_least, count_ones, lowest_one


@routine
def _reaching(scores: Native, size: int, floor: int, skip: int) -> int:
    reached = 0
    for start in range(0, size, 64 * skip):
        reached += count_ones(at_least(scores, start, floor))
    return reached


@routine
def _cut_off(scores: Native, size: int, wanted: int) -> tuple[int, int]:
    """The highest score that `wanted` reach, and how many do. A sample only says where to start."""
    floor, skip = integer(0), 1 + size // 8192
    for bit in range(7, -1, -1):
        if _reaching(scores, size, floor | 1 << bit, skip) * skip >= wanted:
            floor |= 1 << bit
    skip = integer(1)
    floor += floor == 0
    reached = _reaching(scores, size, floor, skip)
    if reached < wanted:
        while reached < wanted:
            floor -= 1
            reached = _reaching(scores, size, floor, skip)
        return floor, reached
    while floor < 255:
        higher = _reaching(scores, size, floor + 1, skip)
        if higher < wanted:
            break
        floor, reached = floor + 1, higher
    return floor, reached


@routine
def highest(scores: Native, size: int, wanted: int) -> Native:
    """The ascending positions of the `wanted` highest of `scores[:size]`, and of all that tie with them.

    At least `wanted` scores are above 0, and `scores` has a line of slack.
    """
    for i in range(LINE):
        scores[size + i] = 0
    floor, reached = _cut_off(scores, size, wanted)
    positions = np.empty(reached, np.int64)
    filled = 0
    for start in range(0, size, 64):
        bits = at_least(scores, start, floor)
        while bits:
            positions[filled] = start + lowest_one(bits)
            filled += 1
            bits &= bits - 1
    return positions
