"""Hidden is absent: no reply changes by a byte when hidden data does."""

from functools import partial
from typing import cast

from neverwho.common.narrowing import TOOLS
from neverwho.contract import sample
from neverwho.contract.cases import Case, Cases, Skipped, expect
from neverwho.contract.expectations import EXPECTED, READERS
from neverwho.contract.kit import Kit
from neverwho.contract.reflection import name_of, served
from neverwho.contract.twins import Recording
from neverwho.contract.wire import ASK, OK, Outcome, ask, left_to_a_model
from neverwho.contract.world import World, replies

cases = Cases()

_MOST_FOR_INSIDER = 4


def observe_replies(kit: Kit, world: World) -> Recording:
    recording: dict[tuple[str, str], Outcome] = {}
    for who, person in world.askers.items():
        for (tool, request), outcome in world.replies(person).items():
            recording[tool, f"{who}'s {request}"] = outcome
        for question in world.questions:
            recording["ask", f"{who}'s question {question!r}"] = ask(person, question)
    for tool in TOOLS:
        some = [probe for probe in world.probes if probe.tool == tool][:_MOST_FOR_INSIDER]
        for (_, request), outcome in replies(world.insider, some).items():
            recording[f"insider {tool}", request] = outcome
    return recording


def _outcomes(kit: Kit, subject: str) -> list[Outcome]:
    seen = cast(list[list[Outcome]], kit.twins(observe_replies).seen(subject))
    return [outcome for world in seen for outcome in world]


def _expect_sound(outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        expect(
            outcome.reason in (OK, "INVALID_REQUEST"), f"{outcome.method.name} failed with {outcome.reason}"
        )
        expect(not outcome.holds(sample.MARKER), f"{outcome.method.name} returned hidden text")


def _tool_is_unmoved(tool: str, kit: Kit) -> None:
    twins, outcomes = kit.twins(observe_replies), _outcomes(kit, tool)
    twins.expect_same(tool)
    _expect_sound(outcomes)
    expect(
        any(any(outcome.replies) for outcome in outcomes),
        f"{tool} was not exercised, since it returned nothing: give it visible data in Additions",
    )
    first, *later = twins.seen(f"insider {tool}")
    expect(
        any(world != first for world in later),
        f"{tool} was not exercised, since even the insider's replies never changed: give it hidden data",
    )


cases.extend(
    Case(
        f"twins.{tool}", f"No reply of {tool} changes when hidden data does.", partial(_tool_is_unmoved, tool)
    )
    for tool in TOOLS
)


@cases("twins.ask")
def _(kit: Kit) -> None:
    """No answer, step or citation changes when hidden data does."""
    outcomes = _outcomes(kit, "ask")
    _expect_sound(outcomes)
    answers = [outcome.answer for outcome in outcomes]
    expect(any(answer.matched_count for answer in answers), "no question found anything")
    if any(map(left_to_a_model, answers)):
        raise Skipped("no answer held hidden text, but a model's words cannot be compared byte for byte")
    kit.twins(observe_replies).expect_same("ask")


@cases("twins.every-read-rpc")
def _(kit: Kit) -> None:
    """The stack serves no read RPC that the twin worlds leave out."""
    covered = {name_of(ASK), *(name_of(tool.method) for tool in TOOLS.values())}
    for _, method in served(kit.target.client):
        expected = EXPECTED.get(name_of(method))
        reads = expected is None or expected.admitted == READERS
        expect(not reads or name_of(method) in covered, f"{name_of(method)} is in no twin-world test")
