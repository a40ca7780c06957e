"""The twin-world test: observe, change only what is hidden, observe again, and compare."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from neverwho.contract.cases import Broken, expect
from neverwho.contract.probes import VALUES, Probe, probes
from neverwho.contract.wire import OK, Arguments
from neverwho.contract.world import World, replies
from neverwho.sdk import Session

# By what it is about, such as a tool's name, and by what was done.
Recording = Mapping[tuple[str, str], object]

_SHOWN = 70


def expect_same(before: Recording, after: Recording, change: str, subject: str | None = None) -> None:
    for key in {**before, **after}:
        if subject in (None, key[0]) and before.get(key) != after.get(key):
            was, now = str(before.get(key)), str(after.get(key))
            alike = sum(takewhile(bool, map(eq, was, now)))
            start = max(0, alike - _SHOWN // 2)
            was, now = was[start : start + _SHOWN], now[start : start + _SHOWN]
            raise Broken(f"after {change}, {key[1]} went from «{was}» to «{now}»")


@dataclass(frozen=True)
class Twins:
    # As the last change left it: with both crowds.
    world: World
    # By the change that came before each.
    recordings: Mapping[str, Recording]

    @classmethod
    def record(cls, world: World, observe: Callable[[World], Recording]) -> "Twins":
        return cls(world, {change: observe(world) for change in world.changes()})

    def seen(self, subject: str) -> list[list[object]]:
        """What was observed about one subject, in each world."""
        return [
            [value for key, value in one.items() if key[0] == subject] for one in self.recordings.values()
        ]

    def expect_same(self, subject: str) -> None:
        first = next(iter(self.recordings.values()))
        for change, recording in self.recordings.items():
            expect_same(first, recording, change, subject)


@contextmanager
def unchanged_for(person: Session, calls: Sequence[tuple[str, Arguments]] = ()) -> Iterator[None]:
    """Fails if the block changes any reply to this person: to these calls or to the kit's own."""
    requests = [*probes(VALUES, 0), *(Probe(*call) for call in calls)]
    before = replies(person, requests)
    for tool, arguments in calls:
        outcome = before[tool, str(Probe(tool, arguments))]
        expect(outcome.reason == OK, f"{tool} was refused with {outcome}")
    expect(any(any(one.replies) for one in before.values()), "this person sees nothing, which proves nothing")
    yield
    expect_same(before, replies(person, requests), "the change")
