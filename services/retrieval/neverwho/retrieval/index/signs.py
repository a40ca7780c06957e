"""The first stage of dense search: count, for every row, the signs that it shares with the query.

Only the dimensions in which the query is largest are compared, and the largest of those count twice. They
carry most of its weight, so this ranks better than a Hamming distance over all dimensions. Large segments
keep each dimension's signs together, and the others are never read. Both layouts give the same counts.
"""

import numpy as np

from neverwho.retrieval.index.compiled import Native, inline, integer, routine
from neverwho.retrieval.index.layout import STRIP
from neverwho.retrieval.index.machine import (
    LINE,
    address_of,
    count_ones,
    load,
    pointer,
    prefetch,
    prefetch_all,
    splat,
    store,
    word,
)

COMPARED = 160  # At most, and never more than three dimensions in four.
DOUBLED = 64  # At most, and never more than one in four. With `COMPARED`, it leaves a count in one byte.
_GROUP = 16  # Both are multiples of this.
_STRIPS_AHEAD = 4


@routine
def _mark_strongest(query: Native, wanted: int, weights: Native) -> None:
    """Add one to the weights of the `wanted` dimensions of largest size. Ties go to the lower dimension."""
    floor = 0
    for bit in range(14, -1, -1):
        trial, reached = np.int16(floor | 1 << bit), np.int16(0)
        for i in range(len(query)):
            reached = np.int16(reached + (np.int16(abs(query[i])) >= trial))
        if reached >= wanted:
            floor |= 1 << bit
    ties = wanted
    for i in range(len(query)):
        ties -= abs(query[i]) > floor
    for i in range(len(query)):
        tie = (abs(query[i]) == floor) & (ties > 0)
        weights[i] += (abs(query[i]) > floor) | tie
        ties -= tie


@inline
def _add(a: Native, b: Native, c: Native) -> tuple[Native, Native]:
    """A full adder in every bit: the sum and the carry."""
    odd = b ^ c
    return a ^ odd, (b & c) | (a & odd)


@inline
def _agreement(source: Native, i: int) -> Native:
    strip, stride, later_strip, later_stride, chosen, fetched, flips = source
    prefetch(later_strip + fetched[i] * later_stride)
    return load(strip + chosen[i] * stride) ^ splat(flips[i])


@inline
def _add_four(ones: Native, twos: Native, source: Native, i: int) -> tuple[Native, Native, Native]:
    ones, first = _add(ones, _agreement(source, i), _agreement(source, i + 1))
    ones, second = _add(ones, _agreement(source, i + 2), _agreement(source, i + 3))
    twos, carry = _add(twos, first, second)
    return ones, twos, carry


@inline
def _swap(low: Native, high: Native, shift: int, mask: int) -> tuple[Native, Native]:
    moved = ((low >> splat(shift)) ^ high) & splat(mask)
    return low ^ (moved << splat(shift)), high ^ moved


@routine
def _count_strip(source: Native, doubled: int, compared: int, out: int, span: int) -> None:
    """Count for 256 rows at once: b0 to b7 each hold one binary digit of every row's count."""
    b0 = b1 = b2 = b3 = b4 = b5 = b6 = b7 = splat(0)
    for i in range(0, compared, _GROUP):
        if i == doubled:  # Double the counts so far, and add one.
            b0, b1, b2, b3, b4, b5, b6, b7 = splat(-1), b0, b1, b2, b3, b4, b5, b6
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
    bits, pairs, nibbles = integer(0x55555555), integer(0x33333333), integer(0x0F0F0F0F)
    one, two, four = integer(1), integer(2), integer(4)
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


@inline
def _count_rows(signs: int, rows: int, words: int, masks: Native, out: int) -> None:
    for row in range(0, rows, 2):  # Two rows share the loads of the masks. A surplus count is overwritten.
        first = second = 1
        for i in range(words):
            flip, compared, doubled = masks[3 * i], masks[3 * i + 1], masks[3 * i + 2]
            if not compared:
                continue
            agreed = word(signs + 8 * (row * words + i)) ^ flip
            first += count_ones(agreed & compared) + count_ones(agreed & doubled)
            agreed = word(signs + 8 * (row * words + words + i)) ^ flip
            second += count_ones(agreed & compared) + count_ones(agreed & doubled)
        pointer(out, np.uint8)[row], pointer(out, np.uint8)[row + 1] = first, second


@routine
def count_shared(table: Native, starts: Native, query: Native, counts: Native) -> None:
    """Set `counts[starts[segment] + row]` to one more than the row's count, or to 0 for a removed row.

    `counts` has a strip of slack after the last row, which is left zeroed.
    """
    width = len(query)
    doubled = width // 4 if width // 4 < DOUBLED else DOUBLED
    compared = 3 * width // 4 if 3 * width // 4 < COMPARED else COMPARED
    weights, masks = np.empty(width, np.int64), np.empty(3 * width // 64, np.int64)
    for i in range(width):
        weights[i] = masks[3 * i // 64] = 0
    _mark_strongest(query, doubled, weights)
    _mark_strongest(query, compared, weights)
    chosen, flips = np.empty(compared, np.int64), np.empty(compared, np.int32)
    twice, once = 0, doubled
    for i in range(width):
        if weights[i]:
            at = twice if weights[i] == 2 else once
            twice, once = twice + (weights[i] == 2), once + (weights[i] == 1)
            chosen[at], flips[at] = i, -1 if query[i] >= 0 else 0
            masks[3 * (i >> 6)] |= (flips[at] & 1) << (i & 63)
            masks[3 * (i >> 6) + 1] |= 1 << (i & 63)
            masks[3 * (i >> 6) + 2] |= (weights[i] - 1) << (i & 63)
    _count_segments(table, starts, chosen, flips, doubled, masks, counts)
    for i in range(STRIP):
        counts[starts[len(table) - 1] + table[len(table) - 1].rows + i] = 0


@inline
def _next_strip(table: Native, number: int, row: int) -> tuple[int, int]:
    if row + STRIP < table[number].rows:
        return number, row + STRIP
    return (number + 1, 0) if number + 1 < len(table) else (number, row)


@routine
def _count_segments(
    table: Native, starts: Native, chosen: Native, flips: Native, doubled: int, masks: Native, counts: Native
) -> None:
    dimensions, flipped = pointer(address_of(chosen), np.int64), pointer(address_of(flips), np.int32)
    words, in_turn = len(masks) // 3, np.empty(len(chosen), np.int64)
    for i in range(len(chosen)):
        in_turn[i] = i
    ahead = ahead_row = integer(0)  # The segment and the row that are being fetched.
    for _ in range(_STRIPS_AHEAD):
        ahead, ahead_row = _next_strip(table, ahead, ahead_row)
    for number in range(len(table)):
        segment = table[number]
        out = address_of(counts) + starts[number]
        for first in range(0, segment.rows, STRIP):
            later = table[ahead]
            if later.stride >= LINE:
                later_strip, later_stride, fetched = (
                    later.signs + ahead_row // 8,
                    integer(later.stride),
                    dimensions,
                )
            else:  # Dimensions share cache lines, so all are fetched, in the order that memory likes.
                later_strip, fetched = later.signs, pointer(address_of(in_turn), np.int64)
                later_stride = (later.sketches - later.signs) // len(chosen) + 1
            rows = STRIP if first + STRIP < segment.rows else segment.rows - first
            if segment.stride:
                strip, stride = segment.signs + first // 8, integer(segment.stride)
                source = (strip, stride, later_strip, later_stride, dimensions, fetched, flipped)
                _count_strip(source, doubled, len(flips), out + first, (rows + 7) // 8)
            else:
                prefetch_all(later_strip, 0 if later.stride else later.sketches - later.signs)
                _count_rows(segment.signs, rows, words, pointer(address_of(masks), np.int64), out)
            ahead, ahead_row = _next_strip(table, ahead, ahead_row)
        if segment.alive:
            for row in range(segment.rows):
                pointer(out, np.uint8)[row] &= pointer(segment.alive, np.uint8)[row]
