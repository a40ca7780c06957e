"""The one compiled call that searches all of a view's segments."""

import numpy as np

from neverwho.retrieval.index import best, bm25, dense
from neverwho.retrieval.index.compiled import Native, integer, kernel
from neverwho.retrieval.index.layout import ROW_BITS, ROW_MASK
from neverwho.retrieval.index.machine import address_of, pointer
from neverwho.retrieval.index.scope import live_places


@kernel
def search(
    table: Native,
    starts: Native,
    statistics: tuple[int, float, float, float],
    centre: Native,
    rounds: Native,
    vector: Native,
    counts: Native,
    terms: Native,
    include: Native,
    scope: tuple[bool, int],
    pool: int,
    stages: tuple[int, int],
) -> tuple[Native, Native, int, int, int]:
    """The best rows by cosine, then the best by BM25, each best first, then those in `include`.

    Returns their ids, labels and record addresses; their two scores; and the three counts of work. A row may
    be there more than once. An empty `vector`, `terms` or `include` skips that part. `pool` is positive.
    """
    size, width = statistics[0], rounds.shape[1]
    named = live_places(table, scope, include) if len(include) else include
    places, known = np.empty(2 * pool, np.int64), np.empty(2 * pool, np.float32)
    by_cosine, scanned, rescored, postings = integer(0), 0, 0, 0

    query = np.empty(width, np.int16)
    step = shared = 0.0
    if len(vector):
        step, shared = dense.prepare(vector, centre, rounds, query)
        if scope[0] or stages[0] >= size:
            shortlist = live_places(table, scope, include[:0])
            scanned = len(shortlist)
        else:
            shortlist = dense.keep_by_signs(table, starts, query, counts, stages[0])
            scanned = size
        rescored = len(shortlist)
        if rescored > 2 * stages[1]:
            shortlist = dense.keep_by_sketches(table, shortlist, query, step, stages[1])
        heap = best.vacancies(pool, -np.inf)
        dense.rescore(table, shortlist, query, step, shared, heap)
        by_cosine = best.drain(heap, places, known, by_cosine)

    filled, holders = by_cosine, np.empty(len(terms), np.int64)
    runs = bm25.find_runs(table if len(terms) else table[:0], terms, holders)
    formula = bm25.weigh(terms, holders, statistics)
    if len(runs):
        for some in holders:
            postings += integer(some)
        heap = best.vacancies(pool, bm25.LEAST_SCORE)
        bm25.offer_best(table, runs, formula, scope, heap)
        filled = best.drain(heap, places, known, filled)

    count = filled + len(named)
    found, scores = np.empty((3, count), np.int64), np.empty((2, count), np.float32)
    for i in range(count):
        where = places[i] if i < filled else named[i - filled]
        number, row = where >> ROW_BITS, where & ROW_MASK
        found[0, i] = pointer(table[number].ids, np.int64)[row]
        found[1, i] = table[number].label
        found[2, i] = dense.record_at(table, where, width)
        scores[0, i] = dense.cosine(found[2, i], address_of(query), width, step, shared) if len(vector) else 0
        scores[1, i] = known[i] if by_cosine <= i < filled else bm25.score_of(table, runs, formula, where)
    return found, scores, scanned, rescored, postings
