"""Dense top 10 among the visible passages, each system at its fastest setting that reaches the recall."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from neverwho.bench.peers import DensePeer, Ladder, Setting
from neverwho.bench.rows import Row, SweepPoint
from neverwho.bench.stopwatch import Timing, timed
from neverwho.bench.workload import VISIBLE_PERCENTS, K, Layout, Workload
from neverwho.retrieval.embedder import Vector
from neverwho.retrieval.index import View

OURS = "neverwho"
RECALL = 0.99
_RERANKED = 15
_LEAST_QUERIES = 20
_LEAST_SLOW_QUERIES = 5
_SETTING_MS = 2000


@dataclass(frozen=True)
class _Question:
    vector: Vector
    right: set[int]
    """The exact top 10 among the visible passages, and any that tie with the last."""


def dense_rows(
    workload: Workload,
    peers: Sequence[DensePeer],
    percents: Sequence[int] = VISIBLE_PERCENTS,
    queries: int = 200,
) -> Iterator[Row]:
    """A row for each layout, visible share and peer. One that never reaches the recall shows its best."""
    for layout in workload.layouts:
        index = workload.index(layout)
        for percent in percents:
            questions = _questions(workload, layout, percent, queries)
            held = layout.held(percent)
            our_sweep = _sweep(OURS, [_our_ladder(index.view(held), workload.vectors)], questions)
            ours = _best(our_sweep)
            for peer in peers:
                sweep = _sweep(peer.name, peer.ladders(layout, held), questions)
                theirs = _best(sweep)
                yield Row(
                    case=f"dense top {K}, {workload}, {layout}",
                    ours_ms=ours.p50_ms,
                    peer=peer.name,
                    peer_ms=theirs.p50_ms,
                    ours_p99_ms=ours.p99_ms,
                    peer_p99_ms=theirs.p99_ms,
                    ours_bytes=index.nbytes // workload.size,
                    peer_bytes=peer.nbytes // workload.size,
                    visible_percent=percent,
                    recall=ours.recall,
                    peer_recall=theirs.recall,
                    note=f"ours: {ours.setting}; peer: {theirs.setting}",
                    sweep=(*our_sweep, *sweep),
                )


def _our_ladder(view: View, vectors: Vector) -> Ladder:
    """The index's best few are ordered by their float vectors, as the service does in SQL."""

    def search(effort: float, query: Vector) -> list[int]:
        ids = view.dense(query, _RERANKED, effort=effort).ids
        best: list[int] = ids[(vectors.take(ids, axis=0) @ query).argsort()[-K:]].tolist()
        return best

    for effort in (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8):
        yield Setting(f"effort {effort}", partial(search, effort))


def _questions(workload: Workload, layout: Layout, percent: int, count: int) -> list[_Question]:
    """With labels by topic, the queries whose nearest passage is hidden come first."""
    visible = layout.visible(percent)
    seen = np.zeros(workload.size, bool)
    seen[visible] = True
    pool = np.random.default_rng(0).permutation(workload.corpus.query_vectors)
    first: list[_Question] = []
    others: list[_Question] = []
    for start in range(0, len(pool), 50):
        batch = pool[start : start + 50]
        for vector, cosines in zip(batch, batch @ workload.vectors.T, strict=True):
            among = cosines[visible]
            floor = np.partition(among, -K)[-K] - 1e-6
            apt = layout.by != "topic" or percent == 100 or not seen[cosines.argmax()]
            (first if apt else others).append(_Question(vector, set(visible[among >= floor].tolist())))
        if len(first) >= count:
            break
    return (first + others)[:count]


def _sweep(system: str, ladders: Sequence[Ladder], questions: Sequence[_Question]) -> list[SweepPoint]:
    """Climbs each ladder until it reaches the recall, or is slower than a setting that did."""
    points = []
    to_beat = math.inf
    for ladder in ladders:
        for setting in ladder:
            points.append(point := _try(system, setting, questions, to_beat))
            if point.recall >= RECALL or point.p50_ms > to_beat:
                to_beat = min(to_beat, point.p50_ms)
                break
    return points


def _try(system: str, setting: Setting, questions: Sequence[_Question], to_beat: float) -> SweepPoint:
    samples, missed = [], 0
    results = timed(setting.search, [question.vector for question in questions])
    for question, (ms, found) in zip(questions, results, strict=True):
        samples.append(ms)
        missed += K - len(question.right.intersection(found))
        is_lost = missed > (1 - RECALL) * K * len(questions)
        if len(samples) % _LEAST_QUERIES == 0 and (
            is_lost or statistics.median(samples) > 1.5 * to_beat or sum(samples) > _SETTING_MS
        ):
            break
        if len(samples) >= _LEAST_SLOW_QUERIES and sum(samples) > 2 * _SETTING_MS:
            break
    timing = Timing.of(samples)
    recall = round(1 - missed / (K * len(samples)), 4)
    return SweepPoint(system, setting.name, timing.p50_ms, timing.p99_ms, recall, len(samples))


def _best(points: Sequence[SweepPoint]) -> SweepPoint:
    return min(points, key=lambda point: (-min(point.recall, RECALL), point.p50_ms))
