"""The rules for making a principal, and for weakening one. Exchange never strengthens."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from neverwho.common.errors import Refusal, unauthenticated
from neverwho.common.limits import LIMITS
from neverwho.common.principal import ADMIN, NARROW, Audience, Kind, Principal


@dataclass(frozen=True)
class Entry:
    """A user, as the directory has them now."""

    groups: frozenset[str]
    clearance: int
    admin: bool
    disabled: bool
    generation: str


def signed_in(
    tenant: str, subject: str, kind: Kind, time_zone: str, now: int, seconds: int = LIMITS.login_token_seconds
) -> Principal:
    """A principal for auth, with no group, no clearance and no admin scope."""
    return Principal(
        tenant=tenant,
        subject=subject,
        kind=kind,
        audience="auth",
        scopes=frozenset({NARROW}),
        time_zone=time_zone,
        expires_at=now + seconds,
        session_ends_at=now + seconds,
    )


def with_entry(principal: Principal, entry: Entry, *, may_administer: bool) -> Principal:
    """Gives a user who has just signed in what the directory grants."""
    scopes = {NARROW, ADMIN} if entry.admin and may_administer else {NARROW}
    return replace(
        principal,
        groups=entry.groups,
        clearance=entry.clearance,
        generation=entry.generation,
        scopes=frozenset(scopes),
    )


def intersect(principal: Principal, entry: Entry | None) -> Principal:
    """The principal, less whatever the directory no longer grants.

    A customer or an operator has nothing to do with a user of the same id. An OIDC user
    needs no entry, but is bound by one from the moment that it exists.
    """
    if principal.kind == "oidc" and not principal.generation:
        if entry is None:
            return principal
        principal = replace(principal, generation=entry.generation)
    elif principal.kind not in ("user", "oidc"):
        return principal
    if entry is None or entry.disabled or entry.generation != principal.generation:
        raise unauthenticated()
    return replace(
        principal,
        groups=principal.groups & entry.groups,
        clearance=min(principal.clearance, entry.clearance),
        scopes=principal.scopes if entry.admin else principal.scopes - {ADMIN},
    )


def weaken(
    principal: Principal,
    audience: Audience,
    scopes: Collection[str],
    now: int,
    *,
    seconds: int,
    for_mcp: bool,
) -> Principal:
    """The principal for another audience, with at most the scopes asked for; none asked keeps all."""
    kept = principal.scopes.intersection(scopes) if scopes else principal.scopes
    via, lifetime = principal.via, LIMITS.service_token_seconds
    if principal.audience == "llm_gateway":
        if audience not in ("retrieval", "orders"):
            raise Refusal("NOT_ALLOWED", "a gateway token buys tokens for retrieval and orders only")
        via = "mcp" if for_mcp else "gateway"
        lifetime = min(seconds or lifetime, LIMITS.question_seconds)
    elif seconds or for_mcp:
        # Only the gateway sends these, so it was shown a token that is not addressed to it.
        raise unauthenticated()
    elif audience == "auth":
        lifetime = principal.expires_at - now
    if "llm_gateway" in (principal.audience, audience):
        kept &= {NARROW}
    if not kept:
        raise Refusal("NOT_ALLOWED", "the token has none of the scopes that this needs")
    expires_at = min(now + lifetime, principal.session_ends_at)
    return replace(principal, audience=audience, scopes=kept, via=via, expires_at=expires_at)
