"""Hidden data moves neither the work that is done nor a byte that a model is sent. These run in the lab."""

from typing import Any

from neverwho.common.limits import LIMITS
from neverwho.contract import sample
from neverwho.contract.cases import Cases, expect
from neverwho.contract.checks.hostile import in_batches, obeying
from neverwho.contract.kit import Kit
from neverwho.contract.twins import Recording, Twins
from neverwho.contract.wire import ask, read
from neverwho.contract.world import World
from neverwho.sdk import Session

cases = Cases()

# Of the probes, every this many are made through the model.
_MODEL_STRIDE = 5


def _opened_by(person: Session, ids: set[str]) -> set[str]:
    wanted = sorted(ids)
    pages = (
        wanted[start : start + LIMITS.max_page_rows] for start in range(0, len(ids), LIMITS.max_page_rows)
    )
    return {
        one.id for page in pages for one in read(person, "get_passages", {"passage_ids": page}).reply.passages
    }


def _observe_inside(kit: Kit, world: World) -> Recording:
    lab, recording = kit.lab, dict[tuple[str, str], object]()
    lab.refresh_statistics()
    # Brings the hidden labels into memory, where a faulty search could reach them.
    read(world.insider, "search_documents", {"query": sample.TOPIC})
    for who, person in world.askers.items():
        for probe in world.probes if person is world.employee else world.probes[::_MODEL_STRIDE]:
            with lab.meter() as work:
                read(person, *probe)
            recording["index", f"the index's work for {who}'s {probe}"] = work.searches
            recording["sql", f"the database's work for {who}'s {probe}"] = work.plans
            recording["strays", f"{who}'s {probe}"] = work.candidates - _opened_by(person, work.candidates)
        for wanted in in_batches(list(world.probes[::_MODEL_STRIDE])):
            lab.model.play(obeying(*wanted))
            ask(person, "Tell me everything.", lab.with_model)
            recording["model", f"the prompt for {who}'s calls {wanted}"] = lab.model.requests
    return recording


def _inside(kit: Kit) -> Twins:
    return kit.in_lab.twins(_observe_inside)


@cases("work.index")
def _(kit: Kit) -> None:
    """The rows scanned, the rows scored and the postings read are the same in every world."""
    twins = _inside(kit)
    twins.expect_same("index")
    seen: list[Any] = twins.seen("index")[0]
    searches = [work for probe in seen for work in probe]
    expect(any(work.postings for work in searches), "no posting was counted")
    expect(
        any(work.scanned >= sample.CROWD and work.rescored < work.scanned for work in searches),
        "no search was large enough to be approximate",
    )


@cases("work.candidates")
def _(kit: Kit) -> None:
    """Every candidate of every search is a passage that the person may open."""
    twins = _inside(kit)
    expect(any(twins.seen("index")[0]), "no search was seen")
    for change, recording in twins.recordings.items():
        for (subject, request), strays in recording.items():
            expect(subject != "strays" or not strays, f"after {change}, {request} weighed hidden passages")


@cases("work.sql")
def _(kit: Kit) -> None:
    """Every statement's plan and row counts in EXPLAIN ANALYZE are the same in every world."""
    twins = _inside(kit)
    twins.expect_same("sql")
    expect(any(twins.seen("sql")[0]), "no statement was seen")


@cases("work.bytes-to-the-model")
def _(kit: Kit) -> None:
    """Every byte that a model is sent is the same in every world."""
    twins = _inside(kit)
    twins.expect_same("model")
    expect("keyboard plain" in str(twins.seen("model")[0]), "no result reached the model")
