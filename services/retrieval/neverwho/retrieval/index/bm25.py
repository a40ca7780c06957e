"""BM25, with the passage count, mean length and document frequencies of the view alone.

A row's terms are added in order of key, so its score does not depend on where the row lies.
"""

import math

import numpy as np

from neverwho.retrieval.index.best import offer
from neverwho.retrieval.index.codec import KEY_BITS
from neverwho.retrieval.index.compiled import Native, inline, integer, routine
from neverwho.retrieval.index.layout import (
    OFFSET_BITS,
    OFFSET_MASK,
    POSTING_BYTES,
    ROW_MASK,
    home_slot,
    place,
)
from neverwho.retrieval.index.machine import address_of, at_least, lowest_one, pointer, prefetch, word
from neverwho.retrieval.index.scope import row_range

K1 = 1.2
B = 0.75

TERM = np.dtype([("key", np.int64), ("weight", np.float64)])
LEAST_SCORE = float(np.finfo(np.float32).tiny)
# One term's postings in one segment.
_RUN = np.dtype([("segment", np.int32), ("term", np.int32), ("first", np.int32), ("stop", np.int32)])
_KEY_MASK = (1 << KEY_BITS) - 1
_AHEAD = 16  # Look-ups and runs that are being fetched while one is read.


@inline
def _posting(segment: Native, number: int) -> tuple[int, int]:
    """A posting's row and count."""
    posting = word(segment.postings + POSTING_BYTES * number)
    return (posting >> 8) & ROW_MASK, posting & 255


@routine
def _find_runs(table: Native, terms: Native, runs: Native, frequencies: Native) -> int:
    filled = 0
    lead = 1 + _AHEAD // len(terms)
    for number in range(len(table)):
        segment = table[number]
        later = table[number + lead if number + lead < len(table) else number]
        dictionary = pointer(segment.dictionary, np.int64)
        for term in range(len(terms)):
            key = terms[term].key
            prefetch(later.dictionary + 8 * home_slot(key, later.slots))
            slot = home_slot(key, segment.slots)
            while (dictionary[slot] >> OFFSET_BITS) & _KEY_MASK < key:
                slot += 1
            if (dictionary[slot] >> OFFSET_BITS) & _KEY_MASK != key:
                continue
            run = runs[filled]
            run.segment, run.term = number, term
            run.first, run.stop = dictionary[slot] & OFFSET_MASK, dictionary[slot + 1] & OFFSET_MASK
            filled += 1
            frequencies[term] += run.stop - run.first
            if segment.alive:
                for posting in range(integer(run.first), integer(run.stop)):
                    frequencies[term] -= pointer(segment.alive, np.uint8)[_posting(segment, posting)[0]] == 0
    return filled


@routine
def _add_run(segment: Native, run: Native, weight: Native, base: Native, slope: Native, out: int) -> None:
    scores, lengths = pointer(out, np.float32), pointer(segment.lengths, np.float32)
    at, stop = segment.postings + POSTING_BYTES * run.first, segment.postings + POSTING_BYTES * run.stop
    while at < stop:
        posting = word(at)
        row, count = (posting >> 8) & ROW_MASK, np.float32(posting & 255)
        scores[row] += weight * count / (count + base + slope * lengths[row])
        at += POSTING_BYTES


@routine
def score_all(
    table: Native,
    starts: Native,
    terms: Native,
    statistics: Native,
    scope: Native,
    scores: Native,
    heap: Native,
) -> int:
    """Add to the zeroed `scores[starts[segment] + row]`, offer the rows in scope, and count live postings."""
    size, mean_length, k1, b = statistics
    runs = np.empty(len(table) * len(terms), _RUN)
    frequencies, weights = np.empty(len(terms), np.int64), np.empty(len(terms), np.float32)
    for term in range(len(terms)):
        frequencies[term] = 0
    found = _find_runs(table, terms, runs, frequencies)
    postings = 0
    for term in range(len(terms)):
        postings += frequencies[term]
        rarity = math.log(1 + (size - frequencies[term] + 0.5) / (frequencies[term] + 0.5))
        weights[term] = terms[term].weight * rarity * (k1 + 1)
    base, slope = np.float32(k1 * (1 - b)), np.float32(k1 * b / mean_length)
    for i in range(found):
        if i + _AHEAD < found:
            later = runs[i + _AHEAD]
            prefetch(table[later.segment].postings + POSTING_BYTES * later.first)
            prefetch(table[later.segment].lengths)
        number = integer(runs[i].segment)
        out = address_of(scores) + 4 * starts[number]
        _add_run(table[number], runs[i], weights[runs[i].term], base, slope, out)
        if i + 1 == found or runs[i + 1].segment != number:
            _offer_rows(table[number], number, starts[number], scope, scores, heap)
    return postings


@inline
def _offer_rows(
    segment: Native, number: int, start: int, scope: Native, scores: Native, heap: Native
) -> None:
    first, stop = row_range(segment, scope)
    for block in range(first, stop, 64):
        bits = at_least(scores, start + block, heap[0].score)
        while bits:
            row = block + lowest_one(bits)
            bits &= bits - 1
            if row < stop and (not segment.alive or pointer(segment.alive, np.uint8)[row]):
                offer(heap, scores[start + row], pointer(segment.ids, np.int64)[row], place(number, row))
