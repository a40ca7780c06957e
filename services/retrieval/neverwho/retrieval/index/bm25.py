"""BM25, with the passage count, mean length and document frequencies of the view alone.

A row's terms are added in order of key, so its score does not depend on where the row lies. With many small
segments the time goes in waiting for memory, so each pass fetches ahead what it is about to read.
"""

import math

import numpy as np

from neverwho.retrieval.index.best import offer
from neverwho.retrieval.index.compiled import Native, inline, integer, routine
from neverwho.retrieval.index.layout import ROW_BITS, ROW_MASK, place
from neverwho.retrieval.index.machine import (
    LINE,
    address_of,
    at_least,
    lowest_one,
    pointer,
    prefetch,
    prefetch_all,
    splat,
    store,
)
from neverwho.retrieval.index.postings import bucket_of, directory_word, find, posting_at, posting_bits
from neverwho.retrieval.index.scope import row_range

K1 = 1.2
B = 0.75

TERM = np.dtype([("key", np.int64), ("weight", np.float64)])
LEAST_SCORE = float(np.finfo(np.float32).tiny)
# One term's postings in one segment. Until they are found, `at` is their bucket.
_RUN = np.dtype([("at", np.int64), ("segment", np.int32), ("term", np.int32), ("holders", np.int64)])
_AHEAD = 24


@inline
def _posting(segment: Native, run: Native, number: int) -> tuple[int, int]:
    at = run.at - number * posting_bits(segment)
    return posting_at(at, integer(segment.row_bits), integer(segment.count_bits))


@routine
def _likely_runs(table: Native, terms: Native) -> Native:
    """Those that the segments' filters let through, by segment and then by term."""
    runs, filled = np.empty(len(table) * len(terms), _RUN), np.uint64(0)
    lead = 1 + _AHEAD // (len(terms) + 1)
    for number in range(len(table)):
        segment = table[number]
        later = table[number + lead if number + lead < len(table) else number]
        for term in range(len(terms)):
            prefetch(directory_word(later, terms[term].key))
            run = runs[filled]
            run.at, is_likely = bucket_of(segment, terms[term].key)
            run.segment, run.term = number, term
            filled += np.uint64(is_likely)
    return runs[: integer(filled)]


@routine
def find_runs(table: Native, terms: Native, holders: Native) -> Native:
    """The runs, by segment and then by term. Sets how many live rows hold each term."""
    runs, filled = _likely_runs(table, terms), np.uint64(0)
    for term in range(len(terms)):
        holders[term] = 0
    for i in range(len(runs)):
        if i + _AHEAD < len(runs):
            prefetch(runs[i + _AHEAD].at >> 3)
            prefetch((runs[i + _AHEAD].at >> 3) + LINE // 2)
        number, term, run = runs[i].segment, runs[i].term, runs[filled]
        segment = table[number]
        run.at, run.holders = find(segment, runs[i].at, terms[term].key)
        run.segment, run.term = number, term
        filled += np.uint64(run.holders > 0)
        holders[term] += run.holders
        if segment.alive:
            for posting in range(run.holders):
                holders[term] -= pointer(segment.alive, np.uint8)[_posting(segment, run, posting)[0]] == 0
    return runs[: integer(filled)]


@routine
def weigh(terms: Native, holders: Native, statistics: Native) -> Native:
    """Each term's weight, and the two constants of the length norm."""
    size, mean_length, k1, b = statistics
    weights = np.empty(len(terms), np.float32)
    for term in range(len(terms)):
        rarity = math.log(1 + (size - holders[term] + 0.5) / (holders[term] + 0.5))
        weights[term] = terms[term].weight * rarity * (k1 + 1)
    return weights, np.float32(k1 * (1 - b)), np.float32(k1 * b / mean_length)


@inline
def _part(weight: Native, count: int, base: Native, slope: Native, length: Native) -> Native:
    return weight * np.float32(count) / (np.float32(count) + base + slope * length)


@inline
def _raised(segment: Native, at: int, formula: Native, out: int) -> tuple[int, Native]:
    """A posting's row, and its score with this term."""
    row, count = posting_at(at, integer(segment.row_bits), integer(segment.count_bits))
    weight, base, slope = formula
    part = _part(weight, count, base, slope, pointer(segment.lengths, np.float32)[row])
    return row, pointer(out, np.float32)[row] + part


@inline
def _add_run(segment: Native, run: Native, formula: Native, out: int) -> None:
    """Reads four postings and then writes them, as a read may wait for earlier writes. The last repeats."""
    at, bits = run.at, posting_bits(segment)
    last = at - (run.holders - 1) * bits
    for _ in range((run.holders + 3) >> 2):
        four = (
            _raised(segment, at, formula, out),
            _raised(segment, max(at - bits, last), formula, out),
            _raised(segment, max(at - 2 * bits, last), formula, out),
            _raised(segment, max(at - 3 * bits, last), formula, out),
        )
        for row, score in four:
            pointer(out, np.float32)[row] = score
        at -= 4 * bits


@routine
def offer_best(table: Native, runs: Native, formula: Native, scope: Native, heap: Native) -> None:
    """Offer the live rows in scope."""
    weights, base, slope = formula
    scores, cleared = np.empty(ROW_MASK + 64, np.float32), 0  # One segment's at a time.
    for i in range(len(runs)):
        if i + _AHEAD < len(runs):
            later = runs[i + _AHEAD]
            prefetch(later.at >> 3)
            if later.holders > 8:
                size = min(later.holders * posting_bits(table[later.segment]) >> 3, 16 * LINE)
                prefetch_all((later.at >> 3) - size, size)
            if later.segment != runs[i + _AHEAD - 1].segment:
                rows = table[later.segment].rows
                prefetch_all(table[later.segment].lengths, 4 * (rows if rows < 1024 else 1024))
        number = integer(runs[i].segment)
        segment = table[number]
        while cleared < segment.rows:
            _clear(address_of(scores) + 4 * cleared)
            cleared += 64
        _add_run(segment, runs[i], (weights[runs[i].term], base, slope), address_of(scores))
        if i + 1 < len(runs) and runs[i + 1].segment == number:
            continue
        first, stop = row_range(segment, scope)
        for block in range(0, segment.rows, 64):
            bits = at_least(scores, block, heap[0].score)
            while bits:
                row = block + lowest_one(bits)
                bits &= bits - 1
                if first <= row < stop and (not segment.alive or pointer(segment.alive, np.uint8)[row]):
                    offer(heap, scores[row], pointer(segment.ids, np.int64)[row], place(number, row))
            _clear(address_of(scores) + 4 * block)


@inline
def _clear(block: int) -> None:
    for offset in range(0, 256, 32):
        store(block + offset, splat(0))


@routine
def score_of(table: Native, runs: Native, formula: Native, where: int) -> Native:
    """The score of the row at one place."""
    weights, base, slope = formula
    number, row = where >> ROW_BITS, where & ROW_MASK
    segment, score = table[number], np.float32(0)
    first, stop = 0, len(runs)
    while first < stop:
        middle = (first + stop) >> 1
        first, stop = (middle + 1, stop) if runs[middle].segment < number else (first, middle)
    for run in runs[first:]:
        if run.segment != number:
            break
        low, high = 0, run.holders - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if _posting(segment, run, middle)[0] < row else (low, middle)
        holder, count = _posting(segment, run, low)
        if holder == row:
            score += _part(weights[run.term], count, base, slope, pointer(segment.lengths, np.float32)[row])
    return score
