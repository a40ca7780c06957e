"""Storing documents and reading them back."""

import asyncio
from unicodedata import normalize

import pytest

from neverwho.common.errors import Refusal
from neverwho.v1.retrieval_admin_pb2 import Access
from tests.retrieval.service.harness import DEV, EVERYONE, HR, Caller, clause

POLICY = (
    {"title": "Purpose", "text": "why this policy exists"},
    clause("1.1", "passwords have twelve characters", "Passwords") | {"page": 2},
    clause("1.1", "passwords are never shared", "Passwords") | {"page": 3},
    clause("2.10.1", "laptops are encrypted", "Laptops"),
    clause("제7조의2", "연차 휴가는 사흘 전에 신청한다", "휴가"),
)


async def reason_of(call):
    with pytest.raises(Refusal) as raised:
        await call
    return raised.value.reason


async def test_a_label_needs_both_the_clearance_and_the_audience(admin):
    labels = {
        "all": EVERYONE,
        "hr": HR | {"clearance": 2},
        "board": EVERYONE | {"clearance": 3},
        "kim": {"users": ["kim"]},
        "shop": {"customers": True},
        "both": {"groups": ["hr", "dev"], "users": ["kim"]},
    }
    for name, access in labels.items():
        await admin.put(name, access, clause("1.1", f"leave policy {name}"))
    expected = [
        (admin, ["all"]),
        (admin.user("kim", "dev", clearance=1), ["all", "both", "kim"]),
        (admin.user("lee", "hr", clearance=1), ["all", "both"]),
        (admin.user("lee", "hr", clearance=2), ["all", "both", "hr"]),
        (admin.user("ceo", "management", clearance=3), ["all", "board"]),
        (admin.user("kim", kind="customer"), ["shop"]),
        (Caller(admin.node, "another", "kim", ("hr",), 9), []),
    ]
    for who, names in expected:
        assert sorted(hit.document for hit in await who.search("leave policy")) == names
        listed = await who.call("ListDocuments")
        assert ([document.name for document in listed.documents], listed.matched_count) == (names, len(names))
        assert [
            passage.document for passage in (await who.call("GetPassages", clause="1.1")).passages
        ] == names
        assert [
            name for name in sorted(labels) if (await who.call("GetOutline", document=name)).found
        ] == names


async def test_what_is_hidden_gets_the_reply_of_what_is_missing(admin):
    await admin.put("pay", HR, clause("4.2", "salary bands"))
    lee, kim = admin.user("lee", "hr"), admin.user("kim")
    [hit] = await lee.search("salary", document="pay")
    assert (await lee.call("GetPassages", passage_ids=[hit.id])).passages[0].text == "salary bands"
    for rpc, hidden, missing in [
        ("GetPassages", {"passage_ids": [hit.id]}, {"passage_ids": ["0" * 16]}),
        ("GetPassages", {"passage_ids": [hit.id]}, {"passage_ids": ["not an id"]}),
        ("GetOutline", {"document": "pay"}, {"document": "none"}),
        ("Search", {"query": "4.2", "document": "pay"}, {"query": "4.2", "document": "none"}),
    ]:
        assert await kim.call(rpc, **hidden) == await kim.call(rpc, **missing)


async def test_the_outline_has_each_code_once_in_reading_order(admin):
    await admin.put("policy.md", EVERYONE, *POLICY, title="Security policy")
    outline = await admin.call("GetOutline", document="policy.md")
    assert [(c.code, c.title, c.page) for c in outline.clauses] == [
        ("1.1", "Passwords", 2),
        ("2.10.1", "Laptops", 0),
        ("제7조의2", "휴가", 0),
    ]
    assert outline.headings == ["Purpose"]
    summary = outline.document
    assert (summary.title, summary.clause_count, summary.passage_count) == ("Security policy", 3, 5)


async def test_a_clause_is_found_by_any_spelling_of_its_code(admin):
    await admin.put("policy.md", EVERYONE, *POLICY)
    await admin.put("notes.md", EVERYONE, *(f"see 2.10.1 and 2.10.1 note {n}" for n in range(80)))
    assert (await admin.search("V2.10.1"))[0].clause == "2.10.1"
    assert (await admin.search("제 7 조의 2 내용은?"))[0].clause == "제7조의2"
    assert [p.page for p in (await admin.call("GetPassages", clause="v1.1")).passages] == [2, 3]


async def test_every_condition_on_passages_narrows(admin):
    await admin.put("a", EVERYONE, *POLICY)
    await admin.put("b", EVERYONE, *POLICY)
    every = [hit.id for hit in await admin.search("policy")]

    async def count(**fields):
        return (await admin.call("GetPassages", **fields)).matched_count

    assert await count(passage_ids=every + every) == 10
    assert await count(passage_ids=every, clause="1.1") == await count(clause="1.1") == 4
    assert await count(passage_ids=every, clause="1.1", document="b") == 2
    assert await count(passage_ids=["junk"], clause="1.1") == await count(clause=" ") == 0
    assert await admin.found("policy", document="b") == ["b"]
    assert await reason_of(admin.call("GetPassages")) == "INVALID_REQUEST"


async def test_pages_cover_a_list_once_across_labels(admin):
    names = [f"doc-{n:02}" for n in range(7)]
    for n, name in enumerate(names):
        await admin.put(name, (EVERYONE, HR, DEV)[n % 3], "text", title=f"100% Plan_{n % 2}")
    who = admin.user("kim", "hr", "dev")
    listed, token = [], ""
    for _ in range(3):
        page = await who.call("ListDocuments", page_size=3, page_token=token)
        listed, token = listed + [document.name for document in page.documents], page.next_page_token
        assert page.matched_count == 7
    assert (listed, token) == (names, "")
    for text, count in {"% PLAN_1": 3, "DOC-0": 7, "%%": 0, "plan_%": 0}.items():
        assert (await who.call("ListDocuments", title=text)).matched_count == count


async def test_scores_are_exact_and_each_ranking_orders_by_its_own(admin):
    texts = [f"alpha {'beta ' * n}gamma{n}" for n in range(30)]
    await admin.put("a", EVERYONE, *texts, "nothing shared")
    embed = admin.node.embedder.embed_query
    dense = await admin.search("alpha", ranking="dense", k=20)
    assert len(dense) == 20 and len(await admin.search("unknown")) == 10
    assert [hit.score for hit in dense] == sorted((hit.score for hit in dense), reverse=True)
    for hit in dense:
        assert hit.dense_score == pytest.approx(float(embed("alpha") @ embed(hit.text)), abs=1e-5)
    assert [hit.text for hit in await admin.search("shared", ranking="keyword")] == ["nothing shared"]


async def test_loading_again_embeds_only_what_changed(admin):
    async def put(access, *texts):
        admin.node.embedder.embedded.clear()
        reply = await admin.put("a", access, *texts, source="here")
        assert reply.embedded_count == len(admin.node.embedder.embedded)
        return reply.outcome, reply.passage_count, reply.embedded_count

    assert await put(EVERYONE, "one", "two", "three") == ("added", 3, 3)
    assert await put(EVERYONE, "one", "two", "three") == ("unchanged", 3, 0)
    assert await put(HR, "one", "two", "three") == ("relabelled", 3, 0)
    assert await put(EVERYONE, "zero", "one", "three") == ("changed", 3, 1)
    hits = await admin.search("three")
    assert sorted(hit.text for hit in hits) == ["one", "three", "zero"]
    assert (hits[0].text, hits[0].dense_score) == ("three", pytest.approx(1))
    assert (await admin.put("b", EVERYONE, "one")).embedded_count == 1


async def test_another_file_of_the_same_name_replaces_only_when_asked(admin):
    await admin.put("a", EVERYONE, "first", source="here")
    await admin.put("b", EVERYONE, "first")
    assert await reason_of(admin.put("a", EVERYONE, "second", source="there")) == "ALREADY_EXISTS"
    assert await reason_of(admin.put("b", EVERYONE, "second")) == "ALREADY_EXISTS"
    assert {hit.text for hit in await admin.search("second")} == {"first"}
    assert (await admin.put("b", EVERYONE, "second", replace=True)).outcome == "changed"
    assert (await admin.put("a", EVERYONE, "first", source="moved")).outcome == "unchanged"
    assert (await admin.put("a", EVERYONE, "second", source="moved")).outcome == "changed"


async def test_of_rivals_for_one_name_exactly_one_wins(admin, other_node):
    admins = [admin, admin.on(other_node)]
    await asyncio.gather(*(admins[n % 2].put("blank", EVERYONE, " ") for n in range(8)))
    puts = [admins[n % 2].put("a", EVERYONE, f"text {n}", source=str(n)) for n in range(8)]
    replies = await asyncio.gather(*puts, return_exceptions=True)
    outcomes = [reply.reason if isinstance(reply, Refusal) else reply.outcome for reply in replies]
    assert sorted(outcomes) == ["ALREADY_EXISTS"] * 7 + ["added"]
    assert [hit.text for hit in await admin.search("text")] == [f"text {outcomes.index('added')}"]


async def test_composed_and_decomposed_hangul_are_one_name(admin):
    await admin.put(normalize("NFD", "규정.md"), EVERYONE, normalize("NFD", "휴가 규정"))
    assert (await admin.put("규정.md", EVERYONE, "휴가 규정")).outcome == "unchanged"
    assert await admin.found("휴가", document=normalize("NFD", "규정.md")) == ["규정.md"]


async def test_a_delete_leaves_nothing(admin, store):
    await admin.put("a", HR, *POLICY)
    await admin.call("RelabelDocument", name="a", access=EVERYONE)
    assert await admin.found("passwords") == ["a"]
    await admin.call("DeleteDocument", name="a")
    assert await admin.found("passwords") == []
    assert await store.rows_of(admin.tenant) == {}
    assert await reason_of(admin.call("DeleteDocument", name="a")) == "NOT_FOUND"
    assert await reason_of(admin.call("RelabelDocument", name="a", access=HR)) == "NOT_FOUND"


async def test_an_empty_audience_is_refused(admin):
    assert await reason_of(admin.put("a", {"clearance": 1}, "text")) == "INVALID_REQUEST"
    await admin.put("a", EVERYONE, "text")
    assert (
        await reason_of(admin.call("RelabelDocument", name="a", access={"clearance": 1})) == "INVALID_REQUEST"
    )
    assert await admin.found("text") == ["a"]


async def test_a_document_without_text_has_no_passages(admin):
    assert (await admin.put("blank", EVERYONE, " ")).passage_count == 0
    assert (await admin.call("GetOutline", document="blank")).found
    assert await admin.search("anything") == await admin.search("anything", document="blank") == []


async def test_an_admin_lists_names_and_labels_and_erases_only_their_tenant(admin, store):
    neighbour = Caller(admin.node, admin.tenant + "-2")
    theirs = await neighbour.put("b", EVERYONE, "one")
    ours = await admin.put("b", HR, "one", "two")
    await admin.put("a", HR, "one")
    await admin.load((HR, [{"occurred_at": "2026-01-01", "event_type": "other"}]))
    assert ours.document_id != theirs.document_id

    [stored] = await admin.call("ListStoredDocuments")
    assert [(d.name, d.access, d.passage_count) for d in stored.documents] == [
        ("a", Access(**HR), 1),
        ("b", Access(**HR), 2),
    ]
    assert stored.documents[1].document_id == ours.document_id
    [use] = (await admin.call("ListLabels")).labels
    assert (use.access, use.document_count, use.event_count) == (Access(**HR), 2, 1)

    lee = admin.user("lee", "hr")
    assert await lee.found("one") == ["a", "b"]
    assert await reason_of(admin.call("EraseRetrieval", whole_tenant=True, host="web")) == "INVALID_REQUEST"
    assert await reason_of(admin.call("EraseRetrieval")) == "INVALID_REQUEST"
    assert (await admin.call("EraseRetrieval", whole_tenant=True)).erased == 3
    assert await store.rows_of(admin.tenant) == {}
    assert (await lee.found("one"), await neighbour.found("one")) == ([], ["b"])
