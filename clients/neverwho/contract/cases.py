"""What a check is, and how one fails."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from neverwho.contract.kit import Kit


class Broken(AssertionError):
    """The promise does not hold, or the check could not show that it does."""


class Skipped(Exception):
    """The check cannot run against this target. The message says why."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


@dataclass(frozen=True)
class Case:
    name: str
    # What holds if it passes.
    about: str
    check: Callable[["Kit"], None]


class Cases(list[Case]):
    """Decorates checks. Each one's docstring says what it shows."""

    def __call__(self, name: str) -> Callable[[Callable[["Kit"], None]], None]:
        return lambda check: self.append(Case(name, (check.__doc__ or "").partition("\n")[0], check))
