"""How many calls a process takes on. Beyond that it refuses at once, and nothing queues without bound."""

from collections.abc import Hashable

from neverwho.common.errors import Refusal
from neverwho.common.principal import Principal
from neverwho.common.rate import RateLimit
from neverwho.common.settings import ServerSettings


class Admission:
    def __init__(self, settings: ServerSettings) -> None:
        self.in_flight = 0
        self._most = settings.concurrent_calls
        self._most_each = settings.concurrent_calls_per_principal
        self._rate = RateLimit(settings.calls_per_second, settings.call_burst)
        self._each: dict[Hashable, int] = {}

    def enter(self) -> "Place":
        if self.in_flight >= self._most:
            raise Refusal("OVERLOADED", "the service is full: wait, then try again")
        self.in_flight += 1
        return Place(self)


class Place:
    """One call's, until the `with` block ends."""

    __slots__ = ("_admission", "_holder")

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._holder: Hashable = None

    def charge(self, principal: Principal) -> None:
        """Counts the call against its principal, whichever of their tokens it came with."""
        admission, holder = self._admission, (principal.tenant, principal.kind, principal.subject)
        held = admission._each.get(holder, 0)
        if held >= admission._most_each:
            raise Refusal("OVERLOADED", "too many requests at once: let some finish, then try again")
        admission._rate.spend(holder)
        admission._each[holder] = held + 1
        self._holder = holder

    def __enter__(self) -> "Place":
        return self

    def __exit__(self, *_: object) -> None:
        admission = self._admission
        admission.in_flight -= 1
        if self._holder and (held := admission._each.pop(self._holder) - 1):
            admission._each[self._holder] = held
