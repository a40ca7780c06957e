"""The index-level cases run against the real peers, at a size that says nothing about speed."""

import numpy as np
import pytest

from neverwho.bench import cache as bench_cache
from neverwho.bench.corpus import Corpus
from neverwho.bench.dense_cases import RECALL
from neverwho.bench.index_cases import index_rows
from neverwho.bench.workload import Workload
from tests.retrieval.index.worlds import World


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr(bench_cache, "folder", lambda: folder)
        yield folder


@pytest.fixture(scope="module")
def workload(cache):
    world = World(64)
    texts = [" ".join(f"word{n}" for n in world.random.zipf(1.3, 20) % 200) for _ in range(420)]
    vectors = np.array([world.vector() for _ in texts])
    queries = [" ".join(text.split()[:4]) for text in texts[400:]]
    corpus = Corpus(texts[:400], np.arange(400), vectors[:400], queries, vectors[400:], world.codec.centre)
    return Workload(corpus, size=1000, label_counts=[100])


def test_labels_by_topic_hold_like_passages(workload):
    by_document, by_topic = (workload.vectors[layout.visible(5)] for layout in workload.layouts)
    assert len(by_document) == len(by_topic) == 50
    assert by_topic.var(axis=0).sum() < 0.8 * by_document.var(axis=0).sum()


def test_every_case_gives_rows_and_every_system_finds_the_right_passages(workload):
    rows = list(index_rows(workload))
    assert all(row.ours_ms > 0 and row.peer_ms > 0 and "1,000 passages (derived)" in row.case for row in rows)
    assert {row.case.split()[0] for row in rows} == {"dense", "keyword", "one", "index"}

    dense = [row for row in rows if row.visible_percent]
    assert len(dense) == 2 * 5 * 2
    assert {row.peer for row in dense} == {"Qdrant Edge", "pgvector"}
    assert all(min(row.recall, row.peer_recall) >= RECALL and row.sweep for row in dense)
    assert {row.note for row in rows if row.peer == "bm25s"} == {"same scores for 20 of 20 queries"}
