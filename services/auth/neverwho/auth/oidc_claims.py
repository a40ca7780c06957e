"""Turns a provider's verified claims into a principal. A claim that is unclear is refused, never guessed."""

import re
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

from neverwho.auth.oidc_settings import MOST_CLEARANCE, OidcSettings
from neverwho.common.api import rule_of
from neverwho.common.errors import Refusal
from neverwho.common.principal import NARROW, Audience, Principal
from neverwho.common.validation import validate
from neverwho.v1 import auth_pb2 as pb

_GROUPS = rule_of(pb.Groups.DESCRIPTOR.fields_by_name["names"])
_EMAIL = re.compile(r"@[^@.]+\.\w")


def principal_of(
    claims: Mapping[str, Any], settings: OidcSettings, audience: Audience, until: int
) -> Principal:
    """It has the scope `narrow` alone: no claim makes an admin."""
    groups = _groups(claims, settings.oidc_groups_claim)
    by_group = (settings.oidc_group_clearances.get(group, 0) for group in groups)
    return Principal(
        tenant=_tenant(claims, settings),
        subject=_subject(claims, settings.oidc_subject_claim),
        kind="oidc",
        audience=audience,
        scopes=frozenset({NARROW}),
        # No label can name a longer one.
        groups=frozenset(group for group in groups if len(group) <= _GROUPS.max_length),
        clearance=max([_clearance(claims, settings.oidc_clearance_claim), *by_group]),
        expires_at=until,
        session_ends_at=until,
    )


def _refused(problem: str) -> Refusal:
    """The signature was good, so its holder may be told what is wrong."""
    return Refusal("NOT_ALLOWED", problem)


def _claim(claims: Mapping[str, Any], name: str) -> Any:
    """By its whole name, which may be a URL, or else by path, as realm_access.roles."""
    if name in claims:
        return claims[name]
    outer, dot, rest = name.partition(".")
    return _claim(claims[outer], rest) if dot and isinstance(claims.get(outer), dict) else None


def _subject(claims: Mapping[str, Any], name: str) -> str:
    try:
        request = pb.IssueRequest(subject=_claim(claims, name))
        validate(request)
    except (Refusal, TypeError, ValueError):
        raise _refused(f"the token has no usable {name} claim: check NEVERWHO_OIDC_SUBJECT_CLAIM") from None
    if _EMAIL.search(request.subject):
        raise _refused(
            f"the {name} claim is an e-mail address, which can pass to another person: "
            "set NEVERWHO_OIDC_SUBJECT_CLAIM to a stable id, as oid or uid"
        )
    return request.subject


def _tenant(claims: Mapping[str, Any], settings: OidcSettings) -> str:
    if not (name := settings.oidc_tenant_claim):
        return settings.oidc_tenant
    try:
        request = pb.CreateTenantRequest(name=_claim(claims, name))
        validate(request)
    except (Refusal, TypeError, ValueError):
        raise _refused(
            f"the token's {name} claim is not a tenant's name: check the provider's mapping"
        ) from None
    return request.name


def _groups(claims: Mapping[str, Any], name: str) -> set[str]:
    given = _claim(claims, name)
    left_out = name in (claims.get("_claim_names") or ()) or (name == "groups" and claims.get("hasgroups"))
    if left_out:
        raise _refused(
            "the provider left the groups out of the token because there are too many: "
            "have it send only the groups assigned to this application, or use app roles"
        )
    groups = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(groups, list) or not all(isinstance(group, str) for group in groups):
        raise _refused(f"the token's {name} claim is not a list of names: check NEVERWHO_OIDC_GROUPS_CLAIM")
    if len(groups) > _GROUPS.max_items:
        raise _refused(f"the token has more than {_GROUPS.max_items:,} groups: have the provider filter them")
    return {normalize("NFC", group) for group in groups}


def _clearance(claims: Mapping[str, Any], name: str) -> int:
    given = _claim(claims, name) if name else None
    if given is None:
        return 0
    if not re.fullmatch(r"[0-9]{1,4}", str(given)) or int(given) > MOST_CLEARANCE:
        raise _refused(f"the token's {name} claim is not a whole number up to {MOST_CLEARANCE:,}: correct it")
    return int(given)
