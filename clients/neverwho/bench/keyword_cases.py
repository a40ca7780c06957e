"""Keyword top 10 among the visible passages, against bm25s on an index of those passages alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from neverwho.bench.peers import bm25s_search
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import measure
from neverwho.bench.workload import K, Workload
from neverwho.retrieval.analysis import Analyser, Terms


def keyword_rows(workload: Workload, percents: Sequence[int] = (5, 20, 100)) -> Iterator[Row]:
    """Both get the same terms, unweighted. Each row's note says how often their scores agree."""
    analyser = Analyser()
    queries = [dict.fromkeys(analyser.query_terms(query), 1.0) for query in workload.corpus.queries]
    indexes = {layout: workload.index(layout) for layout in workload.layouts if layout.by == "document"}

    @lru_cache(1)  # Layouts mostly agree on what is visible, and bm25s is slow to build.
    def peer(visible: tuple[int, ...]) -> Callable[[Terms], list[float]]:
        return bm25s_search([workload.terms[passage] for passage in visible])

    for percent in percents:
        for layout, index in indexes.items():
            ours = partial(index.view(layout.held(percent)).keyword, k=K)
            theirs = peer(tuple(layout.visible(percent).tolist()))
            agreed = sum(_same(ours(query).scores.tolist(), theirs(query)) for query in queries)
            case = f"keyword top {K}, {workload}, {layout}, {percent}% visible"
            yield replace(
                compare(case, measure(ours, queries), "bm25s", measure(theirs, queries)),
                note=f"same scores for {agreed} of {len(queries)} queries",
            )


def _same(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=1e-4)
