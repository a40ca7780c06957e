"""Dense search in three stages, each on fewer rows and more bits: signs, sketches, then int8 records."""

import math

import numpy as np

from neverwho.retrieval.index.best import offer
from neverwho.retrieval.index.codec import FACTOR_BYTES, factors, quantise
from neverwho.retrieval.index.compiled import Native, inline, routine
from neverwho.retrieval.index.layout import ROW_BITS, ROW_MASK, STRIP, place
from neverwho.retrieval.index.machine import LINE, address_of, pointer, prefetch_all, products, splat, total
from neverwho.retrieval.index.rotation import rotate
from neverwho.retrieval.index.selection import highest
from neverwho.retrieval.index.signs import count_shared
from neverwho.retrieval.index.sketch import level_sum, sketch_bytes

# How much of the centre is taken off a query. The rest lets the signs stand in for a row's bias.
CENTRE_SHARE = 0.75
_SKETCHES_AHEAD = 24
_RECORDS_AHEAD = 8


def stage_sizes(size: int, pool: int, effort: float) -> tuple[int, int]:
    """The least number of rows to keep by signs and by sketches. Recall then holds level as views grow."""
    by_signs = max(pool, int(effort * (4 * pool + 6 * math.sqrt(size))))
    return by_signs, 3 * pool + by_signs // 16


@routine
def prepare(vector: Native, centre: Native, rounds: Native, query: Native) -> tuple[float, float]:
    """Fill the int16 `query`. Return the size of its step, and the part of the cosine that all rows share."""
    shared = 0.0
    for i in range(len(vector)):
        shared += np.float64(vector[i]) * centre[i]
    limit = (2**31 - 1) // (128 * len(query))  # No sum of products overflows.
    rotated = rotate(vector, centre, CENTRE_SHARE, rounds)
    return quantise(rotated, limit if limit < 32_767 else 32_767, query), shared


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
    return np.float32(total(sums) * step * tail[0] + CENTRE_SHARE * tail[1] + shared)


@routine
def keep_by_signs(table: Native, starts: Native, query: Native, counts: Native, wanted: int) -> Native:
    """The places of the `wanted` rows that share most signs with the query, and of all that tie with them.

    The view holds at least `wanted` live rows. `counts` is empty unless they have been counted already.
    """
    if not len(counts):
        counts = np.empty(starts[len(table)] + STRIP, np.uint8)
        count_shared(table, starts, query, counts)
    places = highest(counts, starts[len(table)], wanted)
    number = 0
    for i in range(len(places)):
        while starts[number + 1] <= places[i]:
            number += 1
        places[i] = place(number, places[i] - starts[number])
    return places


@inline
def _sketch_at(table: Native, where: int, width: int) -> Native:
    return table[where >> ROW_BITS].sketches + (where & ROW_MASK) * sketch_bytes(width)


@routine
def keep_by_sketches(table: Native, places: Native, query: Native, step: float, wanted: int) -> Native:
    """The `wanted` best of more than that many places, graded from 1 to 255, with all that tie."""
    width, middle = len(query), 0
    for i in range(width):
        middle += query[i]
    estimates = np.empty(len(places), np.float64)
    low, high = np.inf, -np.inf
    for i in range(-_SKETCHES_AHEAD, len(places)):
        if i + _SKETCHES_AHEAD < len(places):
            prefetch_all(_sketch_at(table, places[i + _SKETCHES_AHEAD], width), sketch_bytes(width))
        if i >= 0:
            sketch = _sketch_at(table, places[i], width)
            tail = factors(sketch, width // 4)
            estimate = (level_sum(sketch, address_of(query), width) - 1.5 * middle) * step * tail[0]
            estimates[i] = estimate = estimate + CENTRE_SHARE * tail[1]
            low, high = estimate if estimate < low else low, estimate if estimate > high else high
    grades = np.empty(len(places) + LINE, np.uint8)
    steps = 254 / (high - low) if high > low else 0.0
    for i in range(len(places)):
        grade = (estimates[i] - low) * steps
        grades[i] = 1 + (np.int32(grade) if grade < 254 else 254)
    kept = highest(grades, len(places), wanted)
    for i in range(len(kept)):
        kept[i] = places[kept[i]]
    return kept


@routine
def rescore(table: Native, places: Native, query: Native, step: float, shared: float, heap: Native) -> None:
    width = len(query)
    for i in range(-_RECORDS_AHEAD, len(places)):
        if i + _RECORDS_AHEAD < len(places):
            prefetch_all(record_at(table, places[i + _RECORDS_AHEAD], width), width + FACTOR_BYTES)
        if i >= 0:
            where = places[i]
            score = cosine(record_at(table, where, width), address_of(query), width, step, shared)
            if score >= heap[0].score:
                offer(heap, score, pointer(table[where >> ROW_BITS].ids, np.int64)[where & ROW_MASK], where)
