"""Freshness, catching up, memory and start-up, with more than one replica."""

import asyncio
import random
import threading

import pytest

from neverwho.common.database import Scope
from neverwho.common.errors import Refusal, SetupError
from neverwho.retrieval import memory, seeing, writing
from neverwho.retrieval.index import TenantIndex
from tests.retrieval.service.harness import DEV, EVERYONE, HR, Caller, WordEmbedder


@pytest.fixture
def applied(monkeypatch):
    """The passages that any index has been given since this list was last cleared."""
    passages, add = [], TenantIndex.add

    def noting(index, added):
        passages.extend(added)
        add(index, added)

    monkeypatch.setattr(TenantIndex, "add", noting)
    return passages


@pytest.fixture
def asked(monkeypatch):
    """For each time that a principal caught up, how many labels' states were read."""
    counts, states = [], seeing.states
    monkeypatch.setattr(seeing, "states", lambda *given: counts.append(len(given[-1])) or states(*given))
    return counts


async def eventually(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_relabel_holds_for_the_next_search_on_another_replica(admin, other_node):
    await admin.put("stays", EVERYONE, "leave policy")
    await admin.put("moves", EVERYONE, "leave policy for managers")
    kim = admin.user("kim", on=other_node)
    with_it = await kim.search("managers leave")
    await admin.call("RelabelDocument", name="moves", access=HR)
    without_it = await admin.user("newcomer").search("managers leave")
    assert ([hit.document for hit in without_it], len(with_it)) == (["stays"], 2)
    for access, expected in [(HR, without_it), (EVERYONE, with_it)] * 20:
        await admin.call("RelabelDocument", name="moves", access=access)
        assert await kim.search("managers leave") == expected


async def test_after_any_edits_a_replica_answers_as_a_new_one_does(admin, other_node, store):
    chance, held = random.Random(1), {}
    labels = [EVERYONE, HR, DEV, HR | {"clearance": 2}, {"groups": ["hr", "dev"]}]
    readers = {
        ("kim", "dev"): [labels[0], labels[2], labels[4]],
        ("lee", "hr"): [labels[0], labels[1], labels[4]],
    }
    for step in range(80):
        name, access, action = f"d{chance.randrange(7)}", chance.choice(labels), chance.random()
        if name not in held or action < 0.4:
            await admin.put(name, access, f"word{step} common", f"word{step % 3}", replace=True)
            held[name] = access
        elif action < 0.7:
            await admin.call("RelabelDocument", name=name, access=access)
            held[name] = access
        else:
            await admin.call("DeleteDocument", name=name)
            del held[name]
        who, visible = chance.choice(list(readers.items()))
        found = await admin.user(*who, on=other_node).found("common", k=20)
        assert found == sorted(name for name in held if held[name] in visible)
    async with store.replica() as new:
        for who in readers:
            old_hits, new_hits = [
                await admin.user(*who, on=on).search("word1 common") for on in (other_node, new)
            ]
            assert old_hits == new_hits
        assert new.embedder.embedded == []


async def test_searches_finish_and_see_whole_documents_under_constant_writes(admin, other_node):
    async def write(name, through):
        for version in range(20):
            texts = [f"{version} part{part}" for part in range(3)]
            await through.put(name, (EVERYONE, DEV)[version % 2], *texts, replace=True)

    async def read(who):
        while not writes.done():
            hits = await who.search("part1", k=20)
            assert len(hits) == 9
            assert len({(hit.document, hit.text.split()[0]) for hit in hits}) == 3

    for name in "abc":
        await admin.put(name, EVERYONE, *(f"start part{part}" for part in range(3)))
    writes = asyncio.gather(write("a", admin), write("b", admin.on(other_node)), write("c", admin))
    await asyncio.gather(writes, *(read(admin.user(f"u{n}", "dev", on=other_node)) for n in range(3)))
    assert {hit.text.split()[0] for hit in await admin.user("kim", "dev").search("part1")} == {"19"}


async def test_catching_up_reads_only_the_visible_documents_that_changed(admin, applied):
    await admin.put("large", EVERYONE, *(f"text {n}" for n in range(30)))
    kim = admin.user("kim")
    await kim.search("text")
    applied.clear()
    await admin.put("small", EVERYONE, "one", "two")
    await admin.put("hidden", HR, "three")
    assert await kim.found("two", ranking="keyword") == ["small"]
    assert len(applied) == 2


async def test_catching_up_asks_only_about_the_labels_that_share_an_audience_with_the_change(admin, asked):
    groups = [f"g{n}" for n in range(8)]
    for group in groups:
        await admin.put(group, {"groups": [group]}, "text")
    await admin.put("both", {"groups": groups[:2]}, "text")
    kim, lee = admin.user("kim", *groups), admin.user("lee", "g7")
    await kim.search("text")
    asked.clear()

    await admin.call("DeleteDocument", name="both")
    assert await kim.found("text") == groups
    await admin.call("DeleteDocument", name="g3")
    await admin.put("new", {"groups": ["g7"]}, "text")
    assert await lee.found("text") == ["g7", "new"]
    assert await kim.found("text") == [*groups[:3], *groups[4:], "new"]
    assert asked == [2, 1, 1]
    assert admin.node.replica.last_seen(kim.principal).view.size == 8


def shared_with(user):
    """A label of its own for each user, all of them under one group."""
    return {"groups": ["dev"], "users": [f"u{user}"]}


async def test_among_a_groups_many_labels_only_those_that_changed_are_asked_about(admin, store, asked):
    for n in range(40):
        await admin.put(f"d{n}", shared_with(n), "text")
    kim = admin.user("kim", "dev")
    await kim.search("text")
    await admin.put("d1", shared_with(1), "zebra", replace=True)
    assert await kim.found("zebra", ranking="keyword") == ["d1"]
    await admin.call("RelabelDocument", name="d1", access=HR)
    await admin.put("new", shared_with(40), "zebra")
    assert await kim.found("zebra", ranking="keyword") == ["new"]
    assert asked == [40, 1, 2]
    assert admin.node.replica.last_seen(kim.principal).view.size == 40
    await admin.call("EraseRetrieval", whole_tenant=True)
    assert await store.rows_of(admin.tenant) == {}


async def test_a_groups_log_is_trusted_only_if_no_change_is_missing(admin, other_node, store, monkeypatch):
    monkeypatch.setattr(writing, "KEPT_RESTAMPS", 4)
    chance, visible, held = random.Random(2), set(), set()
    readers = [admin.user(name, "dev", on=on) for name in ("kim", "lee") for on in (admin.node, other_node)]
    for _ in range(200):
        # Some changes go unlogged.
        monkeypatch.setattr(writing, "FEW_LABELS", chance.choice([0] * 5 + [1000]))
        name, access = f"d{chance.randrange(18)}", chance.choice([HR, *map(shared_with, range(12))])
        if name in held and chance.random() < 0.25:
            await admin.call("DeleteDocument", name=name)
            held, visible = held - {name}, visible - {name}
        else:
            await admin.put(name, access, "text")
            held, visible = held | {name}, visible - {name} if access == HR else visible | {name}
        reader = chance.choice(readers)
        assert await reader.found("text", k=20) == sorted(visible)
        assert reader.node.replica.last_seen(reader.principal).view.size == len(visible)
    async with store.pool("writer") as writer:
        select = "SELECT count(*) FROM restamps WHERE member = 'group:dev'"
        assert 0 < (await writer.fetch(Scope(admin.tenant), select))[0][0] <= 4


async def test_a_hidden_write_never_makes_a_caller_stale(admin, monkeypatch):
    await admin.put("a", DEV, "text")
    kim = admin.user("kim", "dev", clearance=1)
    before = await kim.search("text")
    await admin.put("b", HR, "text")
    await admin.put("c", DEV | {"clearance": 2}, "text")
    await admin.call("DeleteDocument", name="b")
    await admin.load((DEV, [{"occurred_at": "2026-01-01", "event_type": "other"}]))
    monkeypatch.setattr(admin.node.replica, "caught_up", None)
    assert await kim.search("text") == before


async def test_a_replica_behind_the_log_reads_the_label_again(admin, store, monkeypatch):
    monkeypatch.setattr(writing, "KEPT_CHANGES", 2)
    await admin.put("a", EVERYONE, "text")
    await admin.put("b", EVERYONE, "text")
    assert await admin.found("text") == ["a", "b"]
    await admin.call("DeleteDocument", name="a")
    for name in "cde":
        await admin.put(name, EVERYONE, "text")
    assert len(await admin.search("text", k=4)) == 4
    assert await admin.found("text") == ["b", "c", "d", "e"]
    assert admin.node.replica.last_seen(admin.principal).view.size == 4
    assert (await store.rows_of(admin.tenant))["changes"] == 2


async def test_a_label_that_is_emptied_and_used_again_is_not_mistaken_for_its_past(admin):
    await admin.put("old", EVERYONE, "text")
    assert await admin.found("text") == ["old"]
    await admin.call("DeleteDocument", name="old")
    await admin.put("new", EVERYONE, "text")
    await admin.put("newer", EVERYONE, "text")
    assert await admin.found("text") == ["new", "newer"]


async def test_a_catch_up_that_fails_or_is_abandoned_leaves_no_trace(admin, monkeypatch):
    await admin.put("a", EVERYONE, "text")
    await admin.search("text")
    add, read, entered, resume = TenantIndex.add, [], threading.Event(), threading.Event()

    def failing(index, added):
        add(index, added)
        raise MemoryError

    def waiting(index, added):
        entered.set()
        resume.wait(30)
        read.extend(added)
        add(index, added)

    await admin.put("b", EVERYONE, "text")
    monkeypatch.setattr(TenantIndex, "add", failing)
    with pytest.raises(Refusal):
        await admin.search("text")

    monkeypatch.setattr(TenantIndex, "add", waiting)
    abandoned = asyncio.create_task(admin.search("text"))
    await eventually(entered.is_set)
    abandoned.cancel()
    await admin.put("c", EVERYONE, "text")
    following = asyncio.create_task(admin.found("text"))
    await admin.call("ListDocuments")
    resume.set()
    assert await following == ["a", "b", "c"]
    assert admin.node.replica.last_seen(admin.principal).view.size == len(read) == 3


async def test_a_write_whose_connection_dies_leaves_the_old_document(admin, monkeypatch):
    await admin.put("a", EVERYONE, "old one", "old two")

    async def killed(self, label, document):
        await self.connection.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    with monkeypatch.context() as patch, pytest.raises(Refusal, match="cannot be reached"):
        patch.setattr(writing.Writing, "note_change", killed)
        await admin.put("a", HR, "new", replace=True)
    assert sorted(hit.text for hit in await admin.search("old")) == ["old one", "old two"]
    assert (await admin.put("a", HR, "new", replace=True)).outcome == "changed"


async def test_a_replica_starts_loaded_and_frees_what_is_erased_unasked(store, applied):
    async with store.replica() as first:
        admin = Caller(first, "acme")
        await admin.put("a", EVERYONE, "one", "two")
        async with store.replica(index_sweep_seconds=0.02) as second:
            applied.clear()
            assert await admin.on(second).found("one") == ["a"]
            assert applied == [] and second.replica.nbytes > 0
            await admin.call("EraseRetrieval", whole_tenant=True)
            await eventually(lambda: second.replica.nbytes == 0)
            await admin.put("b", EVERYONE, "one")
            assert await admin.on(second).found("one") == ["b"]


@pytest.mark.parametrize("fetched", [1, 3, 5, 15])
async def test_a_replica_starts_with_every_passage_however_the_rows_are_cut(
    admin, store, monkeypatch, fetched
):
    for name, count in {"a": 1, "b": 9, "c": 2, "d": 3}.items():
        await admin.put(name, {"groups": ["dev", name]}, *(f"text {name} {n}" for n in range(count)))
    monkeypatch.setattr(memory, "_FETCHED_ROWS", fetched)
    monkeypatch.setattr(memory, "_SEGMENT_ROWS", 4)
    async with store.replica() as new:
        kim = admin.user("kim", "dev", on=new)
        assert len(await kim.search("text", k=20)) == new.replica.last_seen(kim.principal).view.size == 15


async def test_tenants_beyond_the_budget_load_on_demand(store):
    async with store.replica() as roomy:
        admins = [Caller(roomy, f"tenant-{n}") for n in range(4)]
        for admin in admins:
            await admin.put(admin.tenant, EVERYONE, *(f"text {n}" for n in range(50)))
            await admin.search("text")
        budget = roomy.replica.nbytes * 0.6
        async with store.replica(index_megabytes=budget / 2**20) as small:
            for admin in admins * 2:
                assert await admin.on(small).search("text") == await admin.search("text")
                assert 0 < small.replica.nbytes <= budget


async def test_the_embedder_changes_only_while_no_document_is_stored(store):
    async with store.replica(WordEmbedder(48)) as old:
        admin = Caller(old, "acme")
        await admin.put("a", EVERYONE, "text")
        with pytest.raises(SetupError, match=r"words-48.*words-7.*NEVERWHO_EMBEDDER"):
            async with store.replica(WordEmbedder(7)):
                pass
        await admin.call("DeleteDocument", name="a")
        async with store.replica(WordEmbedder(7)) as new:
            await admin.on(new).put("b", EVERYONE, "text")
            assert await admin.on(new).found("text") == ["b"]
            for call in (admin.put("c", EVERYONE, "text"), admin.search("text")):
                with pytest.raises(Refusal, match="another embedder"):
                    await call
