"""Dense search: shortlist by shared signs, then score the shortlist in int8."""

import math

import numpy as np

from neverwho.retrieval.index.best import offer
from neverwho.retrieval.index.codec import FACTOR_BYTES, factors, quantise
from neverwho.retrieval.index.compiled import Native, inline, routine
from neverwho.retrieval.index.layout import ROW_BITS, ROW_MASK, STRIP, place
from neverwho.retrieval.index.machine import (
    LINE,
    address_of,
    at_least,
    count_ones,
    lowest_one,
    pointer,
    prefetch,
    products,
    splat,
    total,
)
from neverwho.retrieval.index.rotation import rotate
from neverwho.retrieval.index.signs import GROUP, count_shared

_RECORDS_AHEAD = 8


def plan(size: int, pool: int, width: int, effort: float) -> tuple[int, int]:
    """How many dimensions to compare, and the least number of rows to score, in a view of `size` rows."""
    compared = min(160, width // 2 // GROUP * GROUP)
    return compared, max(pool, int(effort * (4 * pool + 5 * math.sqrt(size))))


@routine
def prepare(vector: Native, centre: Native, rounds: Native, query: Native) -> tuple[float, float]:
    """Fill the int16 `query`. Return the size of its step, and the part of the cosine that all rows share."""
    shared = 0.0
    for i in range(len(vector)):
        shared += np.float64(vector[i]) * centre[i]
    limit = (2**31 - 1) // (128 * len(query))  # No sum of products overflows.
    return quantise(rotate(vector, centre, rounds), limit if limit < 32_767 else 32_767, query), shared


@inline
def record_at(table: Native, where: int, width: int) -> Native:
    return table[where >> ROW_BITS].records + (where & ROW_MASK) * (width + FACTOR_BYTES)


@inline
def cosine(record: int, query: int, width: int, step: float, shared: float) -> Native:
    sums = splat(0)
    for block in range(0, width, 64):
        for i in range(block, block + 64, 16):
            sums = sums + products(record + i, query + 2 * i)
    tail = factors(record, width)
    return np.float32(total(sums) * step * tail[0] + tail[1] + shared)


@routine
def _reaching(counts: Native, rows: int, floor: int, skip: int) -> int:
    reached = 0
    for start in range(0, rows, 64 * skip):
        reached += count_ones(at_least(counts, start, floor))
    return reached


@routine
def _cut_off(counts: Native, rows: int, wanted: int) -> tuple[int, int]:
    """The highest count that `wanted` rows reach, and how many do. A sample only picks where to look first."""
    floor, skip = np.int64(0), np.int64(13)
    for bit in range(7, -1, -1):
        if _reaching(counts, rows, floor | 1 << bit, skip) * skip >= wanted:
            floor |= 1 << bit
    skip = np.int64(1)
    floor += floor == 0
    reached = _reaching(counts, rows, floor, skip)
    if reached < wanted:
        while reached < wanted:
            floor -= 1
            reached = _reaching(counts, rows, floor, skip)
        return floor, reached
    while floor < 255:
        higher = _reaching(counts, rows, floor + 1, skip)
        if higher < wanted:
            break
        floor, reached = floor + 1, higher
    return floor, reached


@routine
def shortlist(table: Native, starts: Native, query: Native, compared: int, wanted: int) -> Native:
    """The places of the `wanted` rows that share most signs with the query, and of all that tie with them.

    The view holds at least `wanted` live rows.
    """
    rows = starts[len(table)]
    counts = np.empty(rows + STRIP, np.uint8)
    count_shared(table, starts, query, compared, counts)
    floor, reached = _cut_off(counts, rows, wanted)
    places = np.empty(reached, np.int64)
    filled = 0
    for start in range(0, rows, 64):
        bits = at_least(counts, start, floor)
        while bits:
            places[filled] = start + lowest_one(bits)
            filled += 1
            bits &= bits - 1
    number = 0
    for i in range(reached):
        while starts[number + 1] <= places[i]:
            number += 1
        places[i] = place(number, places[i] - starts[number])
    return places


@routine
def rescore(table: Native, places: Native, query: Native, step: float, shared: float, heap: Native) -> None:
    width = len(query)
    for i in range(-_RECORDS_AHEAD, len(places)):
        if i + _RECORDS_AHEAD < len(places):
            later = record_at(table, places[i + _RECORDS_AHEAD], width)
            for offset in range(0, width + 1, LINE):
                prefetch(later + offset)
        if i >= 0:
            where = places[i]
            score = cosine(record_at(table, where, width), address_of(query), width, step, shared)
            if score >= heap[0].score:
                offer(heap, score, pointer(table[where >> ROW_BITS].ids, np.int64)[where & ROW_MASK], where)
