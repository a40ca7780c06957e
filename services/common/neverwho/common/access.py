"""The access rule: a label admits whoever has its clearance and is in its audience.

Audiences and principals are both written as sets of members, so that being in an
audience is an overlap of two sets, here and in SQL alike.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from neverwho.common.errors import Refusal
from neverwho.common.principal import Principal
from neverwho.v1.retrieval_admin_pb2 import Access

_EVERYONE = "everyone"
_CUSTOMERS = "customers"
_GROUP = "group:"
_USER = "user:"


def _named(groups: Iterable[str], users: Iterable[str]) -> set[str]:
    return {_GROUP + group for group in groups} | {_USER + user for user in users}


@lru_cache(maxsize=1024)
def members_of(principal: Principal) -> frozenset[str]:
    """What the principal counts as. An outside customer is never a user or in a group."""
    if principal.kind == "customer":
        return frozenset({_CUSTOMERS})
    if principal.kind in ("user", "oidc"):
        return frozenset({_EVERYONE} | _named(principal.groups, [principal.subject]))
    return frozenset()


@dataclass(frozen=True, slots=True)
class Label:
    clearance: int
    members: frozenset[str]

    @classmethod
    def of(cls, access: Access) -> "Label":
        members = _named(access.groups, access.users)
        if access.everyone:
            members.add(_EVERYONE)
        if access.customers:
            members.add(_CUSTOMERS)
        if not members:
            raise Refusal(
                "INVALID_REQUEST", "access names nobody: give everyone, customers, a group or a user"
            )
        return cls(access.clearance, frozenset(members))

    def admits(self, principal: Principal) -> bool:
        return principal.clearance >= self.clearance and not self.members.isdisjoint(members_of(principal))

    def to_access(self) -> Access:
        def names(prefix: str) -> list[str]:
            return sorted(member.removeprefix(prefix) for member in self.members if member.startswith(prefix))

        return Access(
            everyone=_EVERYONE in self.members,
            customers=_CUSTOMERS in self.members,
            groups=names(_GROUP),
            users=names(_USER),
            clearance=self.clearance,
        )
