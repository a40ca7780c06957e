"""A search is a function of the set of visible passages, and of nothing else."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.retrieval.index import TenantIndex, halves, segment
from tests.retrieval.index.worlds import World, assert_as_expected, observed, rows, unit

LABELS = st.sampled_from([-(2**63), -1, 0, 2**63 - 1])
SIZES = st.sampled_from([1, 2, 7, 31, 32, 65, 255, 256, 257, 530])
EDITS = st.tuples(st.sampled_from(["add", "add", "delete", "replace", "relabel", "drop"]), LABELS, SIZES)


@settings(max_examples=40)
@given(st.sampled_from([3, 64, 100, 384]), st.integers(0, 99), st.lists(EDITS, max_size=14), st.sets(LABELS))
def test_any_history_gives_what_the_reference_gives(dimensions, seed, edits, hidden):
    world = World(dimensions, seed)
    index, held, snapshots = TenantIndex(world.codec), {}, []
    for edit, label, size in edits:
        if edit == "drop":
            index.drop(label)
            held = {document: entry for document, entry in held.items() if entry[0] != label}
        elif edit == "add" or not held:
            passages = world.document(size)
            index.add(rows(label, passages))
            held[passages[0].document] = label, passages
        else:
            document = list(held)[size % len(held)]
            old_label, passages = held.pop(document)
            if edit == "replace":
                held[document] = old_label, [world.passage(document) for _ in range(size)]
                index.remove(old_label, [document])
                index.add(rows(old_label, held[document][1]))
            else:
                index.remove(old_label, [document, document, *world.ids(1)])
            if edit == "relabel":
                index.add(rows(label, passages))
                held[document] = label, passages
        visible = [p for label, passages in held.values() if label not in hidden for p in passages]
        snapshots.append((index.view({label for _, label, _ in edits} - hidden), visible))

    # Every view is searched after all the edits, so the old ones must not have changed.
    everything = [passage for _, passages in held.values() for passage in passages]
    for view, visible in snapshots:
        query = world.vector(), world.terms(6), int(world.random.choice([1, 10, 50]))
        named = [passage.id for passage in everything[::50]]
        assert_as_expected(view, world.codec, visible, *query)
        for document in list(held)[:1]:
            assert_as_expected(view, world.codec, visible, *query, include=named)
            assert_as_expected(view, world.codec, visible, *query, include=named, document=document)


@pytest.fixture(scope="module")
def world():
    return World(384)


@pytest.fixture(scope="module")
def documents(world):
    made = [world.document(10) for _ in range(250)]
    # Copies tie in both scores, so that only the id can choose among them.
    return [*made, [world.passage(7, made[0][0].vector, made[0][0].terms) for _ in range(80)]]


@pytest.fixture(scope="module")
def queries(world, documents):
    copied = documents[0][0]
    return [(copied.vector, copied.terms), *((world.vector(), world.terms(8)) for _ in range(10))]


def replies(view, queries, labels=True):
    return [observed(view.candidates(vector, terms, 20), labels) for vector, terms in queries]


def flat(documents):
    return [passage for document in documents for passage in document]


def test_hidden_passages_chosen_to_hurt_change_nothing(world, documents, queries):
    alone = replies(world.index({1: flat(documents)}).view([1]), queries)
    hurtful = [
        world.passage(document, unit(vector + 0.1 * world.vector()), terms)
        for document, (vector, terms) in enumerate(queries, 100)
        for _ in range(200)
    ]
    index = world.index({0: hurtful[::2], 1: flat(documents) + hurtful[1::2][:500]})
    assert replies(index.view([1]), queries) != alone

    index.remove(1, {passage.document for passage in hurtful})
    index.add(rows(2, hurtful[1::2]))
    assert replies(index.view([1]), queries) == alone
    assert replies(index.view([1, 2]), queries, labels=False) != replies(
        index.view([1]), queries, labels=False
    )


def test_order_of_loading_and_division_into_labels_change_nothing(world, documents, queries, monkeypatch):
    at_once = world.index({1: flat(documents)}).view([1])
    assert_as_expected(at_once, world.codec, flat(documents), *queries[0], 20)
    one_by_one = TenantIndex(world.codec)
    for document in reversed(documents):
        one_by_one.add(rows(1, document[::-1]))
    assert replies(one_by_one.view([1, 1, 5]), queries) == replies(at_once, queries)

    tiny_labels = world.index(dict(enumerate(documents))).view(range(len(documents)))
    assert replies(tiny_labels, queries, labels=False) == replies(at_once, queries, labels=False)

    for limit, value in ("MAX_ROWS", 700), ("MAX_POSTINGS", 3000):
        monkeypatch.setattr(segment, limit, value)
        assert replies(world.index({1: flat(documents)}).view([1]), queries) == replies(at_once, queries)


@pytest.mark.parametrize("is_helper_busy", [False, True])
def test_counting_in_halves_changes_nothing(world, documents, queries, monkeypatch, is_helper_busy):
    passages = flat(documents)
    bounds = [0, 5, 45, 700, 1301, 1310, len(passages)]
    index = world.index({first: passages[first:stop] for first, stop in pairwise(bounds)})
    index.remove(700, [passages[1300].document])
    choices = [bounds, bounds[:2] + bounds[3:], bounds[1:4], [0, 1310]]
    whole = [replies(index.view(labels), queries) for labels in choices]

    monkeypatch.setattr(halves, "LEAST_COST", 0)
    release = threading.Event()
    if is_helper_busy:
        halves._helper.submit(release.wait)
    try:
        views = [index.view(labels) for labels in choices]
        assert all(view._middle for view in views)
        assert [replies(view, queries) for view in views] == whole
    finally:
        release.set()


def test_order_of_query_terms_changes_nothing(world, documents):
    view, terms = world.index({1: flat(documents)}).view([1]), world.terms(100)
    assert replies(view, [(None, terms)]) == replies(view, [(None, dict(reversed(terms.items())))])


def test_searches_during_edits_see_their_snapshot(world, documents, queries):
    index = world.index({1: flat(documents)})
    view = index.view([1])
    before = replies(view, queries)
    with ThreadPoolExecutor(2) as threads:
        during = [threads.submit(replies, view, queries) for _ in range(20)]
        for document in documents:
            index.remove(1, [document[0].document])
            index.add(rows(1, world.document(1)))
    assert all(future.result() == before for future in during)


def test_candidates_outlive_their_view_and_index(world, documents):
    found = world.index({1: flat(documents)}).view([1]).candidates(documents[3][0].vector, {}, 1)
    overwriting = [np.ones(size, np.uint8) for size in range(1_000_000, 2_000_000, 100_000)]
    assert found.vectors[0] @ documents[3][0].vector > 0.999, len(overwriting)


REPLICA = """
import pickle, sys
from neverwho.retrieval.index import Codec, TenantIndex
centre, passages, queries = pickle.load(sys.stdin.buffer)
index = TenantIndex(Codec(len(centre), centre))
index.add([(1, d, p, index.codec.pack(vector, terms)) for d, p, vector, terms in passages])
found = [index.view([1]).candidates(vector, terms, 20) for vector, terms in queries]
pickle.dump([(c.ids, c.dense, c.keyword, c.vectors, c.labels, c.work) for c in found], sys.stdout.buffer)
"""


def test_a_replica_on_the_plainest_processor_gives_the_same_bits(world, documents, queries):
    given = world.codec.centre, [tuple(passage[:4]) for passage in flat(documents)], queries
    done = subprocess.run(
        [sys.executable, "-c", REPLICA],
        input=pickle.dumps(given),
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        stdout=subprocess.PIPE,
        check=True,
    )
    theirs = [([array.tobytes() for array in arrays], work) for *arrays, work in pickle.loads(done.stdout)]
    assert theirs == replies(world.index({1: flat(documents)}).view([1]), queries)
