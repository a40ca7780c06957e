"""What each principal could see when they last searched. Nothing here is shared between principals."""

import time
from collections import OrderedDict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from neverwho.common.database import Scope
from neverwho.retrieval.index import View

_BUDGET_BYTES = 64 * 2**20
_SIGHT_BYTES = 2000
_AUDIENCE_BYTES = 300
_LABEL_BYTES = 250
_LISTING_BYTES = 40

# A member and a clearance: one row of `stamps`.
Audience = tuple[str, int]


class Seen(NamedTuple):
    """The passages that were visible while the principal's stamp had this value."""

    stamp: int
    view: View


class Listing(NamedTuple):
    """An audience's labels while its stamp had this version and mark."""

    version: int
    mark: int
    labels: Sequence[int]


@dataclass
class Sight:
    """It outlives its view, so that after a change only that change's labels are read again."""

    listings: Mapping[Audience, Listing]
    labels: frozenset[int]
    seen: Seen | None = None
    changed: set[int] = field(default_factory=set)  # Those of the labels that memory has changed since.
    used_at: float = field(default_factory=time.monotonic)

    @cached_property
    def nbytes(self) -> int:
        lists = sum(_AUDIENCE_BYTES + _LISTING_BYTES * len(some.labels) for some in self.listings.values())
        return _SIGHT_BYTES + lists + _LABEL_BYTES * len(self.labels)


class Sights:
    def __init__(self) -> None:
        self.nbytes = 0
        # The least recently used first.
        self._sights: OrderedDict[Scope, Sight] = OrderedDict()

    def of(self, scope: Scope) -> Sight:
        """An empty one, if none is remembered."""
        if (sight := self._sights.get(scope)) is None:
            return Sight({}, frozenset())
        self._sights.move_to_end(scope)
        sight.used_at = time.monotonic()
        return sight

    def remember(self, scope: Scope, sight: Sight) -> None:
        self._forget(scope)
        self._sights[scope] = sight
        self.nbytes += sight.nbytes
        while self.nbytes > _BUDGET_BYTES and len(self._sights) > 1:
            self._forget(next(iter(self._sights)))

    def note_changed(self, labels: Set[int]) -> None:
        """Views of these labels are stale, and would keep old segments alive."""
        for scope, sight in list(self._sights.items()):
            if shared := sight.labels & labels:
                sight.seen = None
                sight.changed |= shared
                if len(sight.changed) == len(sight.labels):
                    self._forget(scope)

    def forget_unused(self, since: float) -> None:
        for scope in [scope for scope, sight in self._sights.items() if sight.used_at < since]:
            self._forget(scope)

    def _forget(self, scope: Scope) -> None:
        if sight := self._sights.pop(scope, None):
            self.nbytes -= sight.nbytes
