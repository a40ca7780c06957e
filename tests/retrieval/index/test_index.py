import gc
import hashlib
import math
import tracemalloc

import numpy as np
import pytest

from neverwho.retrieval.index import ENTRY_VERSION, Codec, TenantIndex, bm25, halves, tenant, warm_up
from neverwho.retrieval.index.search import search
from tests.retrieval.index.worlds import World, rows, unit


@pytest.mark.parametrize("dimensions", [1, 5, 65, 384, 1024, 4096])
def test_scores_and_vectors_are_close_to_the_true_ones(dimensions):
    world = World(dimensions)
    passages = sorted(world.document(60), key=lambda passage: passage.id)
    vectors, query = np.array([passage.vector for passage in passages]), world.vector()
    found = world.index({4: passages}).view([4]).candidates(query, {}, 100)
    assert found.labels.tolist() == [4] * 60
    np.testing.assert_allclose(found.dense, vectors @ query, atol=0.005)
    assert np.linalg.norm(found.vectors - vectors, axis=1).max() < 0.02


def test_the_shortlist_keeps_the_nearest():
    world = World(384)
    passages = world.document(6000)
    vectors, view = np.array([passage.vector for passage in passages]), world.index({1: passages}).view([1])
    kept = 0
    for _ in range(50):
        query = world.vector()
        hits = view.dense(query, 15)
        kept += len({passages[at].id for at in np.argsort(-vectors @ query)[:10]} & set(hits.ids))
        assert hits.work.rescored < 1000
        assert (np.diff(hits.scores) <= 0).all()
    assert kept >= 495


@pytest.mark.parametrize("size", [0, 1, 9, 10, 11, 700])
def test_a_view_gives_as_many_as_it_can_whatever_the_query(size):
    world = World()
    same = world.vector()
    view = world.index({1: [world.passage(1, same) for _ in range(size)], 2: world.document(300)}).view([1])
    for query in same, -same, world.codec.centre, np.zeros(96):
        assert len(view.candidates(query, {}, 10).ids) == min(10, size)
        assert len(view.dense(query, 10, effort=0).ids) == min(10, size)
    assert len(view.dense(same, 10**12).ids) == size


def test_bm25_by_the_book():
    world = World()
    passages = [world.passage(1, terms=terms) for terms in ({1: 2, 2: 1}, {2: 5}, {3: 1}, {})]
    hits = (
        world.index({1: passages, 2: [world.passage(2, terms={1: 9})]}).view([1]).keyword({1: 1, 2: 0.5}, 9)
    )

    def part(count, length, holders):
        norm = bm25.K1 * (1 - bm25.B + bm25.B * length / (9 / 4))
        return math.log(1 + (4 - holders + 0.5) / (holders + 0.5)) * count * (bm25.K1 + 1) / (count + norm)

    assert hits.ids.tolist() == [passages[0].id, passages[1].id]
    assert hits.scores == pytest.approx([part(2, 3, 1) + 0.5 * part(1, 3, 2), 0.5 * part(5, 5, 2)])
    assert hits.work == (0, 0, 3)


def test_terms_of_the_lowest_and_highest_keys_are_found_and_survive_a_merge():
    inverse = pow(0x9E3779B97F4A7C15, -1, 2**64)
    terms = [(key << 24) * inverse % 2**64 for key in (*range(20), *range(2**40 - 20, 2**40))]
    world = World()
    passages = [world.passage(1, terms={term: 1000}) for term in terms]
    index = world.index({1: [world.passage(2, terms={})]})
    for passage, term in zip(passages, terms, strict=True):
        assert not len(index.view([1]).keyword({term: 1}, 5).ids)
        index.add(rows(1, [passage]))
    for passage, term in zip(passages, terms, strict=True):
        assert index.view([1]).keyword({term: 1}, 5).ids.tolist() == [passage.id]


def test_the_entry_format_is_pinned_to_its_version():
    vector = np.arange(-50, 50) / 256
    entry = Codec(100, np.full(100, 1 / 16)).pack(vector, {-(2**63): 1, 5: 300, 2**63 - 1: 2})
    assert (ENTRY_VERSION, hashlib.sha256(entry).hexdigest()[:16]) == (1, "fc24fa0e6ae6f702")


@pytest.mark.parametrize(
    "damage",
    [
        lambda e: b"",
        lambda e: e[:50],
        lambda e: e[:-1],
        lambda e: e + e[-6:],
        lambda e: e[:-6] + b"\0" + e[-5:],
        lambda e: b"\xff" + e[1:],
        lambda e: e[:2] + b"a" + e[3:],
    ],
)
def test_a_bad_entry_is_refused_and_nothing_changes(damage):
    world = World()
    passages = [world.passage(1, terms={1: 1, 2: 2}) for _ in range(3)]
    index = world.index({1: passages})
    with pytest.raises(ValueError, match="damaged"):
        index.add([*rows(2, passages), (1, 5, 5, damage(passages[0].entry))])
    assert index.view([1, 2]).size == 3


@pytest.mark.parametrize(
    ("vector", "cause"), [([1.0], "2 dimensions"), ([np.nan, 0], "not finite"), ([0, np.inf], "not finite")]
)
def test_a_bad_vector_is_refused(vector, cause):
    codec = Codec(2, [0, 0])
    with pytest.raises(ValueError, match=cause):
        codec.pack(vector, {})
    with pytest.raises(ValueError, match=cause):
        TenantIndex(codec).view([]).dense(vector, 1)


def test_an_edit_rebuilds_rows_in_proportion_to_the_document(monkeypatch):
    world = World()
    entry = world.passage(0).entry
    index = TenantIndex(world.codec)
    index.add([(1, passage // 10, passage, entry) for passage in range(100_000)])
    built, build = [], tenant.build
    monkeypatch.setattr(
        tenant, "build", lambda codec, groups: built.extend(map(len, groups)) or build(codec, groups)
    )
    for document in range(0, 10_000, 25):
        index.remove(1, [document])
        index.add([(1, document, -10 * document - part, entry) for part in range(1, 11)])
    assert index.view([1]).size == 100_000
    assert sum(built) < 15 * 400 * 10


def test_removed_passages_give_their_memory_back():
    world = World()
    documents = [world.document(20) for _ in range(50)]
    index = world.index({1: [passage for document in documents for passage in document]})
    full = index.nbytes
    for document in documents[5:]:
        index.remove(1, [document[0].document])
    assert index.nbytes < full / 5
    index.remove(1, [document[0].document for document in documents])
    assert index.nbytes == 0


@pytest.mark.parametrize(
    ("label_size", "terms", "vocabulary"), [(10, 100, 10**9), (10, 205, 1500), (2000, 205, 50_000)]
)
def test_a_passage_takes_at_most_1500_bytes(label_size, terms, vocabulary):
    """A hundred Korean words give about 205 terms, and ten such passages about 1,240 distinct ones."""
    world = World(384)
    words = world.random.integers(0, vocabulary, (2000, terms)).tolist()
    passages = [world.passage(1, terms=dict.fromkeys(some, 1)) for some in words]
    warm_up()
    tracemalloc.start()
    index = world.index({at: passages[at : at + label_size] for at in range(0, 2000, label_size)})
    gc.collect()  # Empties the free lists.
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert taken <= 1500 * 2000
    assert index.nbytes == pytest.approx(taken, rel=0.03)


def test_nothing_is_compiled_after_warming_up(monkeypatch):
    warm_up()
    world = World(7)
    view = world.index({1: world.document(500)}).view([1])
    frozen = np.frombuffer(world.vector().tobytes(), np.float32)
    view.candidates(
        frozen, {np.int64(3): np.float32(1)}, np.int32(3), document=np.int64(1), include=np.arange(3)
    )
    view.dense(unit(np.ones(14))[::2].astype(np.float64), 3, effort=2)
    assert len(search.signatures) == 1
    monkeypatch.setattr(halves, "LEAST_COST", 0)
    world.index({1: world.document(300), 2: world.document(5)}).view([1, 2]).dense(frozen, 1)
    assert len(search.signatures) == len(halves._count.signatures) == 1
