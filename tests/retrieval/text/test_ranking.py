import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neverwho.retrieval import ranking
from neverwho.retrieval.index import Candidates

RANKINGS = ["hybrid", "dense", "keyword"]


def ranked(rows, order="hybrid", k=10, pinned=(), exact=None, vectors=None, term_count=1):
    """Rows are (cosine, BM25), and a row's id is its position. By default no two resemble each other."""
    dense, keyword = np.array(rows, np.float32).reshape(-1, 2).T
    ids = np.arange(len(rows))
    vectors = np.eye(len(rows), dtype=np.float32) if vectors is None else vectors
    short = ranking.shortlist(
        Candidates(ids, ids + 100, dense, keyword, None, lambda: vectors), k, order, pinned, term_count
    )
    assert short.labels == [passage + 100 for passage in short.ids]
    return ranking.finish(short, {passage: float(dense[passage]) for passage in short.ids} | (exact or {}), k)


def order_of(*arguments, **options):
    return [hit.id for hit in ranked(*arguments, **options)]


any_rows = st.lists(st.tuples(st.floats(-1, 1), st.just(0.0) | st.floats(0.125, 80)), max_size=40)


@given(any_rows, st.sampled_from(RANKINGS), st.integers(1, 20))
def test_k_passages_give_k_hits_best_first_with_their_own_scores(rows, order, k):
    hits = ranked(rows, order, k)
    eligible = [row for row in rows if order != "keyword" or row[1]]
    assert len(hits) == min(k, len(eligible))
    assert hits == sorted(hits, key=lambda hit: (-hit.score, hit.id))
    for hit in hits:
        assert np.isfinite(hit.score)
        assert (hit.dense_score, hit.keyword_score) == tuple(np.float32(rows[hit.id]))


@given(any_rows, st.sampled_from(RANKINGS), st.sets(st.integers(0, 39), max_size=6))
def test_pinned_passages_come_first(rows, order, pinned):
    pinned = {passage for passage in pinned if passage < len(rows)}
    assert set(order_of(rows, order, pinned=pinned)[: len(pinned)]) == pinned


def test_among_pinned_passages_the_best_match_leads():
    assert order_of([(0.9, 30), (0.5, 1), (0.5, 9)], pinned=[1, 2]) == [2, 1, 0]


@pytest.mark.parametrize("order", RANKINGS)
def test_equal_passages_tie_and_go_by_id(order):
    vectors = np.tile(np.random.default_rng(0).normal(size=384).astype(np.float32) / 20, (31, 1))
    hits = ranked([(0.5, 3)] * 31, order, vectors=vectors)
    assert [hit.id for hit in hits] == list(range(10))
    assert len({hit.score for hit in hits}) == 1


def test_the_exact_cosine_has_the_last_word():
    hits = ranked([(0.701, 0), (0.700, 0), (0.1, 0)], "dense", k=1, exact={0: 0.699, 1: 0.702})
    assert hits == [(1, 0.702, 0.702, 0)]


def test_a_passage_that_the_store_did_not_return_is_left_out():
    short = ranking.Shortlist([1, 2], [9, 9], [0, 0], [0, 0], 1)
    assert [hit.id for hit in ranking.finish(short, {2: 0.5}, 10)] == [2]


@pytest.mark.parametrize("holders", [1, 5, 30])
def test_a_rare_word_beats_a_vague_likeness(holders):
    alike = [(0.65 - number / 500, 0) for number in range(50)]
    assert order_of([(0.52, 6)] * holders + alike)[0] == 0


def test_one_word_of_a_long_question_does_not_beat_its_meaning():
    rows = [(0.75, 0), (0.55, 3)] + [(0.6 - number / 100, 0) for number in range(18)]
    assert order_of(rows, term_count=1)[0] == 1
    assert order_of(rows, term_count=9)[0] == 0


def test_an_answer_in_another_language_beats_partial_matches():
    partial = [(0.6 - number / 1000, 4 + number % 7) for number in range(50)]
    assert order_of([(0.8, 0), *partial])[0] == 0


def test_what_resembles_the_best_passage_rises():
    rows, vectors = [(0.8, 20), (0.6, 8), (0.6, 8), (0.5, 4)], np.eye(4, dtype=np.float32)
    vectors[2] = [0.8, 0, 0.6, 0]
    assert order_of(rows, vectors=vectors) == [0, 2, 1, 3]
