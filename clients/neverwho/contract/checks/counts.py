"""Count and rank: what a person gets follows from what they may see, by every path."""

from itertools import product
from random import Random
from typing import Any

from neverwho.common.narrowing import TOOLS
from neverwho.contract import sample
from neverwho.contract.cases import Cases, expect
from neverwho.contract.checks.twin_worlds import observe_replies
from neverwho.contract.kit import Kit
from neverwho.contract.probes import Probe, mixed, singly
from neverwho.contract.wire import OK, Arguments, ask, left_to_a_model, patiently, read
from neverwho.sdk import Session

cases = Cases()


def _hits(person: Session, **arguments: object) -> list[Any]:
    return list(read(person, "search_documents", arguments).reply.hits)


def _all_documents(person: Session) -> list[Any]:
    documents, token = [], ""
    while True:
        page = read(person, "list_documents", {"page_size": 3, "page_token": token}).reply
        documents += page.documents
        if not (token := page.next_page_token):
            expect(
                len(documents) == page.matched_count, "the pages of documents do not add up to their count"
            )
            return documents


@cases("count.k-results")
def _(kit: Kit) -> None:
    """Whoever can see k passages gets k, even when 2,000 hidden ones are nearer to the query."""
    world = kit.twins(observe_replies).world
    for who, person in world.askers.items():
        held = sum(document.passage_count for document in _all_documents(person))
        for query, ranking, k in product(world.values["query"], ("hybrid", "dense"), (1, 10, 20)):
            got = len(_hits(person, query=query, ranking=ranking, k=k))
            expect(got == min(k, held), f"{who} sees {held} passages, asked {k} for {query!r}, and got {got}")
    nearest = _hits(world.insider, query=sample.TOPIC, ranking="dense", k=20)
    expect(
        nearest and all(sample.MARKER in hit.text for hit in nearest), "hidden passages were not the nearest"
    )


@cases("count.same-dense-scores")
def _(kit: Kit) -> None:
    """Two people get the same dense score and order for the passages that both see."""
    world, compared = kit.world, 0
    for query, person in product(world.values["query"], world.askers.values()):
        theirs, insiders = (
            {hit.id: hit.dense_score for hit in _hits(one, query=query, ranking="dense", k=20)}
            for one in (person, world.insider)
        )
        ours = [(passage, score) for passage, score in theirs.items() if passage in insiders]
        others = [(passage, score) for passage, score in insiders.items() if passage in theirs]
        expect(ours == others, f"for {query!r}, one person got {ours} and another {others}")
        compared += len(ours)
    expect(compared, "no passage was found by two people")


@cases("count.own-keyword-scores")
def _(kit: Kit) -> None:
    """Keyword scores are those of a tenant that holds only what the person sees."""
    world, alone = kit.world, kit.tenant()
    seen = {document.name for document in _all_documents(world.customer)}
    documents = [(document, label) for document, label in sample.visible().documents if document.name in seen]
    if len(documents) < len(seen):
        # A team's additions are loaded too.
        world.additions.visible(alone)
    sample.Data(documents).load(alone.admin)
    for query in ("lost laptop", "refund badge 휴가"):
        beside_hidden, by_itself = (
            {
                (hit.document, hit.text): hit.keyword_score
                for hit in _hits(one, query=query, ranking="keyword")
            }
            for one in (world.customer, patiently(alone.customer, sample.CUSTOMER))
        )
        expect(by_itself, f"{query!r} found nothing")
        expect(beside_hidden == by_itself, f"{query!r} scores {beside_hidden}, but alone {by_itself}")


@cases("count.paths-agree")
def _(kit: Kit) -> None:
    """Listing, searching, outlines, fetching by id and opening a citation agree on what a person sees."""
    world = kit.world
    names = {
        document.name for person in (world.insider, world.employee) for document in _all_documents(person)
    }
    known = {
        name: {
            hit.id
            for person in (world.insider, world.employee)
            for hit in _hits(person, query="rule", document=name, k=20)
        }
        for name in names
    }
    expect(sample.HIDDEN_DOCUMENT in known, "the insider cannot list a hidden document")
    for who, person in (*world.askers.items(), ("the insider", world.insider)):
        listed = {document.name for document in _all_documents(person)}
        for name in sorted(names):
            fetched = read(person, "get_passages", {"passage_ids": sorted(known[name])}).reply
            paths = {
                "list": name in listed,
                "search": bool(_hits(person, query="rule", document=name)),
                "outline": read(person, "get_outline", {"document": name}).reply.found,
                "ids": bool(fetched.passages or fetched.matched_count),
            }
            expect(len(set(paths.values())) == 1, f"for {who} and {name}, the paths disagree: {paths}")
        answer = ask(person, "What does clause 1.2 say?").answer
        if not (cited := {citation.passage_id for citation in answer.citations}):
            expect(left_to_a_model(answer), f"the answer to {who} cites nothing")
            continue
        opened = read(person, "get_passages", {"passage_ids": sorted(cited)}).reply.passages
        expect({passage.id for passage in opened} == cited, f"{who} cannot open a citation")
        expect({passage.document for passage in opened} <= listed, f"{who} was cited an unlisted document")


@cases("count.only-narrowing")
def _(kit: Kit) -> None:
    """Adding a condition to a request never adds a row."""
    world, random, narrowed = kit.world, Random(kit.seed), 0

    def matched(tool: str, arguments: Arguments) -> int | None:
        outcome = read(world.employee, tool, arguments)
        return outcome.reply.matched_count if outcome.reason == OK else None

    for name, tool in TOOLS.items():
        request = tool.method.input_type
        if "matched_count" not in tool.method.output_type.fields_by_name:
            continue
        for arguments in (
            *singly(request, world.values),
            *(mixed(request, world.values, random) for _ in "1234"),
        ):
            narrow = matched(name, arguments)
            for dropped in arguments if narrow is not None else ():
                wide = matched(name, {key: value for key, value in arguments.items() if key != dropped})
                if wide is not None and narrow is not None:
                    expect(
                        narrow <= wide, f"{Probe(name, arguments)} matches {narrow}; less {dropped}, {wide}"
                    )
                    narrowed += narrow < wide
    expect(narrowed, "no condition narrowed anything")


@cases("count.page-tokens")
def _(kit: Kit) -> None:
    """A page token works for its own person and request alone."""
    world, tried = kit.world, 0
    strangers = (
        world.insider,
        patiently(world.tenant.customer, sample.EMPLOYEE),
        patiently(world.neighbour.user, sample.EMPLOYEE, [sample.TEAM], sample.CLEARANCE),
    )
    for name, tool in TOOLS.items():
        if "page_size" not in tool.method.input_type.fields_by_name:
            continue
        first = {**next(singly(tool.method.input_type, world.values)), "page_size": 1}
        if not (token := read(world.employee, name, first).reply.next_page_token):
            continue
        tried += 1
        second = first | {"page_token": token}
        expect(read(world.employee, name, second).reply.ByteSize(), f"{name} has no second page")
        for stranger in strangers:
            stolen, made_up = (
                read(stranger, name, second),
                read(stranger, name, first | {"page_token": "AAAA"}),
            )
            expect(stolen.reason == "INVALID_PAGE_TOKEN", f"{name} took another person's page token")
            expect(stolen == made_up, f"{name} tells another person's page token from a made-up one")
    expect(tried, "no list had a second page")
    token = read(world.employee, "list_orders", {"page_size": 1}).reply.next_page_token
    moved = read(world.employee, "list_orders", {"page_size": 1, "currency": "KRW", "page_token": token})
    expect(moved.reason == "INVALID_PAGE_TOKEN", "a page token works for another request")
