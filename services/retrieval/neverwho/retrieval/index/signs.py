"""The first stage of dense search: count, for every row, the signs that it shares with the query.

Only the dimensions in which the query is largest are compared. They carry most of its weight, so a third
of the dimensions ranks better than a Hamming distance over all. Large segments keep each dimension's signs
together, and so the other dimensions are never read. Both layouts give the same whole numbers.
"""

import numpy as np

from neverwho.retrieval.index.compiled import Native, inline, routine
from neverwho.retrieval.index.layout import STRIP
from neverwho.retrieval.index.machine import (
    LINE,
    address_of,
    count_ones,
    load,
    pointer,
    prefetch,
    splat,
    store,
)

GROUP = 16  # Dimensions are compared in groups of this many, and at most 240 in all: a count is one byte.
_SEGMENTS_AHEAD = 4


@routine
def _strongest(query: Native, wanted: int) -> Native:
    """The `wanted` dimensions of largest size, in ascending order. Ties go to the lower dimension."""
    floor = 0
    for bit in range(14, -1, -1):
        trial, reached = np.int16(floor | 1 << bit), 0
        for i in range(len(query)):
            reached += (query[i] >= trial) | (query[i] <= -trial)
        if reached >= wanted:
            floor = trial
    ties = wanted
    for i in range(len(query)):
        ties -= abs(query[i]) > floor
    chosen = np.empty(wanted + 1, np.int64)
    filled = 0
    for i in range(len(query)):
        tie = (abs(query[i]) == floor) & (ties > 0)
        chosen[filled] = i
        filled += (abs(query[i]) > floor) | tie
        ties -= tie
    return chosen


@inline
def _add(a: Native, b: Native, c: Native) -> tuple[Native, Native]:
    """A full adder in every bit: the sum and the carry."""
    odd = b ^ c
    return a ^ odd, (b & c) | (a & odd)


@inline
def _agreement(strip: int, stride: int, ahead: int, chosen: Native, flips: Native, i: int) -> Native:
    address = strip + chosen[i] * stride
    prefetch(address + ahead)
    return load(address) ^ splat(flips[i])


@inline
def _add_four(ones: Native, twos: Native, source: Native, i: int) -> tuple[Native, Native, Native]:
    strip, stride, ahead, chosen, flips = source
    a = _agreement(strip, stride, ahead, chosen, flips, i)
    ones, first = _add(ones, a, _agreement(strip, stride, ahead, chosen, flips, i + 1))
    a = _agreement(strip, stride, ahead, chosen, flips, i + 2)
    ones, second = _add(ones, a, _agreement(strip, stride, ahead, chosen, flips, i + 3))
    twos, carry = _add(twos, first, second)
    return ones, twos, carry


@inline
def _swap(low: Native, high: Native, shift: int, mask: int) -> tuple[Native, Native]:
    moved = ((low >> splat(shift)) ^ high) & splat(mask)
    return low ^ (moved << splat(shift)), high ^ moved


@routine
def _count_strip(source: Native, compared: int, out: int, span: int) -> None:
    """Count for 256 rows at once: b0 to b7 each hold one binary digit of every row's count."""
    b0 = splat(-1)
    b1 = b2 = b3 = b4 = b5 = b6 = b7 = splat(0)
    for i in range(0, compared, GROUP):
        b0, b1, first = _add_four(b0, b1, source, i)
        b0, b1, second = _add_four(b0, b1, source, i + 4)
        b2, eights = _add(b2, first, second)
        b0, b1, first = _add_four(b0, b1, source, i + 8)
        b0, b1, second = _add_four(b0, b1, source, i + 12)
        b2, carry = _add(b2, first, second)
        b3, carry = _add(b3, eights, carry)
        b4, carry = b4 ^ carry, b4 & carry
        b5, carry = b5 ^ carry, b5 & carry
        b6, b7 = b6 ^ carry, b7 | (b6 & carry)
    # Transpose each 8 by 8 square of bits, which turns the digits into bytes.
    bits, pairs, nibbles = np.int64(0x55555555), np.int64(0x33333333), np.int64(0x0F0F0F0F)
    one, two, four = np.int64(1), np.int64(2), np.int64(4)
    (b0, b1), (b2, b3) = _swap(b0, b1, one, bits), _swap(b2, b3, one, bits)
    (b4, b5), (b6, b7) = _swap(b4, b5, one, bits), _swap(b6, b7, one, bits)
    (b0, b2), (b1, b3) = _swap(b0, b2, two, pairs), _swap(b1, b3, two, pairs)
    (b4, b6), (b5, b7) = _swap(b4, b6, two, pairs), _swap(b5, b7, two, pairs)
    (b0, b4), (b1, b5) = _swap(b0, b4, four, nibbles), _swap(b1, b5, four, nibbles)
    (b2, b6), (b3, b7) = _swap(b2, b6, four, nibbles), _swap(b3, b7, four, nibbles)
    # In a narrow strip, each store overwrites the surplus of the one before.
    for counts in (b0, b1, b2, b3, b4, b5, b6, b7):
        store(out, counts)
        out += span


@routine
def _count_rows(signs: int, rows: int, words: int, masks: Native, out: int) -> None:
    bits = pointer(signs, np.int64)
    for row in range(rows):
        count, i = 1, 0
        while i < 2 * words:
            count += count_ones((bits[row * words + (i >> 1)] ^ masks[i]) & masks[i + 1])
            i += 2
        pointer(out, np.uint8)[row] = count


@routine
def count_shared(table: Native, starts: Native, query: Native, compared: int, counts: Native) -> None:
    """Set `counts[starts[segment] + row]` to one more than the signs shared, or to 0 for a removed row.

    `counts` has a strip of slack, and the line after the last row is zeroed.
    """
    chosen = _strongest(query, compared)
    words = len(query) // 64
    flips, masks = np.empty(compared, np.int32), np.empty(2 * words, np.int64)
    for i in range(2 * words):
        masks[i] = 0
    for i in range(compared):
        flips[i] = -1 if query[chosen[i]] >= 0 else 0
        masks[2 * (chosen[i] >> 6)] |= (flips[i] & 1) << (chosen[i] & 63)
        masks[2 * (chosen[i] >> 6) + 1] |= 1 << (chosen[i] & 63)
    _count_segments(table, starts, chosen, flips, masks, counts)
    for i in range(LINE):
        counts[starts[len(table)] + i] = 0


@routine
def _count_segments(
    table: Native, starts: Native, chosen: Native, flips: Native, masks: Native, counts: Native
) -> None:
    dimensions, flipped = pointer(address_of(chosen), np.int64), pointer(address_of(flips), np.int32)
    words = len(masks) // 2
    for number in range(len(table)):
        segment = table[number]
        out = address_of(counts) + starts[number]
        if number + _SEGMENTS_AHEAD < len(table):
            later = table[number + _SEGMENTS_AHEAD]
            if later.stride < LINE // 2:
                for offset in range(0, (later.rows + 7) * words * 8, LINE):
                    prefetch(later.signs + offset)
        if segment.stride:
            for first in range(0, segment.rows, STRIP):
                rows = STRIP if first + STRIP < segment.rows else segment.rows - first
                source = (segment.signs + first // 8, segment.stride, np.int64(2 * LINE), dimensions, flipped)
                _count_strip(source, len(flips), out + first, (rows + 7) // 8)
        else:
            _count_rows(segment.signs, segment.rows, words, pointer(address_of(masks), np.int64), out)
        if segment.alive:
            for row in range(segment.rows):
                pointer(out, np.uint8)[row] &= pointer(segment.alive, np.uint8)[row]
