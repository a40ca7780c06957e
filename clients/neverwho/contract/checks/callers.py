"""Every RPC against every kind of caller."""

import base64
import json
import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from neverwho.common import api
from neverwho.common.principal import Audience
from neverwho.contract import expectations
from neverwho.contract.cases import Case, Cases, expect
from neverwho.contract.expectations import EXPECTED, KNOWN, USER
from neverwho.contract.kit import Kit
from neverwho.contract.reflection import name_of, served
from neverwho.contract.wire import Arguments, encoded, patiently, send
from neverwho.v1.auth_pb2 import ExchangeRequest, PutUsersRequest, UserChange
from neverwho.v1.retrieval_admin_pb2 import PutDocumentRequest

cases = Cases()

_OTHER: dict[Audience, Audience] = {
    "auth": "retrieval",
    "retrieval": "orders",
    "orders": "retrieval",
    "llm_gateway": "auth",
}


def _segment(content: object) -> str:
    return base64.urlsafe_b64encode(json.dumps(content).encode()).decode().rstrip("=")


def _content(segment: str) -> dict[str, object]:
    return dict(json.loads(base64.urlsafe_b64decode(segment + "==")))


class _Bearers:
    """What each kind of caller presents in one tenant. Bad tokens start from the strongest good one."""

    def __init__(self, kit: Kit) -> None:
        self._kit, self._client, self._password = kit, kit.target.client, secrets.token_urlsafe()
        tenant = self.tenant = kit.tenant()
        keeper = UserChange(id=USER, admin=True, password=self._password)
        patiently(tenant.admin.directory.PutUsers, PutUsersRequest(users=[keeper]))
        stored = PutDocumentRequest(**EXPECTED["RetrievalAdminService.PutDocument"].request)  # type: ignore[arg-type]
        patiently(tenant.admin.retrieval_admin.PutDocument, stored)
        self.strongest = patiently(self._client.login, USER, self._password, tenant.name).token
        # The same person, but a backend never vouches for an admin.
        self.user = patiently(self._client.act_for, USER, tenant.directory_credential).token
        self.customer = patiently(tenant.customer, USER).token
        self.verifier = kit.target.credential

    def filled(self, request: Arguments) -> Arguments:
        text = json.dumps(request).replace(expectations.TENANT, self.tenant.name)
        return dict(json.loads(text.replace(expectations.PASSWORD, self._password)))

    def admin(self, audience: Audience) -> str:
        return self.tenant.admin.token("auth" if audience == "llm_gateway" else audience)

    def gateway(self, audience: Audience) -> str:
        token = self.strongest("llm_gateway")
        if audience in ("auth", "llm_gateway"):
            return token
        return self._client.auth(token).Exchange(ExchangeRequest(audiences=[audience])).tokens[0].token

    def unsigned(self, audience: Audience) -> str:
        header, claims, _ = self.strongest(audience).split(".")
        return f"{_segment(_content(header) | {'alg': 'none'})}.{claims}."

    def altered(self, audience: Audience) -> str:
        header, claims, mac = self.strongest(audience).split(".")
        return f"{header}.{_segment(_content(claims) | {'clearance': 9})}.{mac}"

    def resigned(self, audience: Audience, key_of: Audience, age: int) -> str:
        """The same claims, `age` seconds past their end, under one service's key."""
        root_keys = (self._kit.target.lab or self._kit.stack).secrets.root_keys
        from neverwho.auth.signing import derive, sign
        from neverwho.common.keys import KeyRing
        from neverwho.common.tokens import verify

        root, now = KeyRing.parse(root_keys), int(time.time())
        principal = verify(self.strongest(audience), derive(root, audience), audience, now)
        return sign(replace(principal, expires_at=now - age), derive(root, key_of))


# The tokens or credentials that each kind of caller presents to a service.
_CALLERS: dict[str, Callable[[_Bearers, Audience], list[str]]] = {
    "none": lambda bearers, audience: [],
    "malformed": lambda bearers, audience: ["not.a.token"],
    "alg-none": lambda bearers, audience: [bearers.unsigned(audience)],
    "altered-claims": lambda bearers, audience: [bearers.altered(audience)],
    "wrong-audience": lambda bearers, audience: [bearers.strongest(_OTHER[audience])],
    "two-tokens": lambda bearers, audience: [bearers.strongest(audience), bearers.customer(audience)],
    "expired": lambda bearers, audience: [bearers.resigned(audience, audience, 60)],
    "other-services-key": lambda bearers, audience: [bearers.resigned(audience, _OTHER[audience], -60)],
    "user": lambda bearers, audience: [bearers.user(audience)],
    "customer": lambda bearers, audience: [bearers.customer(audience)],
    "gateway": lambda bearers, audience: [bearers.gateway(audience)],
    "admin": lambda bearers, audience: [bearers.admin(audience)],
    "admin-user": lambda bearers, audience: [bearers.strongest(audience)],
    "directory-credential": lambda bearers, audience: [bearers.tenant.directory_credential],
    "customer-credential": lambda bearers, audience: [bearers.tenant.customer_credential],
    "verifier-credential": lambda bearers, audience: [bearers.verifier],
}


@cases("callers.every-rpc-is-expected")
def _(kit: Kit) -> None:
    """The RPCs that the stack serves are exactly those that the kit has an expectation for."""
    serving = {(audience, name_of(method)) for audience, method in served(kit.target.client)}
    names = {name for _, name in serving}
    expect(names <= EXPECTED.keys(), f"no expectation for {', '.join(sorted(names - EXPECTED.keys()))}")
    expect(EXPECTED.keys() <= names, f"stale expectation for {', '.join(sorted(EXPECTED.keys() - names))}")
    known = {(audience, name_of(method)) for audience, method in api.methods()}
    expect(serving == known, f"the stack and this installation differ in {sorted(serving ^ known)}")


def _call_everything(caller: str, kit: Kit) -> None:
    bearers = kit.once(_Bearers, lambda: _Bearers(kit))
    refusals = set()
    for audience, method in api.methods():
        rpc = name_of(method)
        expect(rpc in EXPECTED, f"no expectation for {rpc}")
        expected = EXPECTED[rpc]
        headers = [
            ("authorization", f"Bearer {one}") for one in patiently(_CALLERS[caller], bearers, audience)
        ]
        got = send(
            kit.target.client, audience, method, encoded(method, bearers.filled(expected.request)), headers
        )
        if expected.admitted is None or caller in expected.admitted:
            due = [expected.outcome]
        else:
            due = ["UNAUTHENTICATED", "NOT_ALLOWED"] if caller in KNOWN else ["UNAUTHENTICATED"]
            refusals.add(got.message)
        expect(got.reason in due, f"{rpc} on {audience} gave {got.reason}, not {' or '.join(due)}")
    if caller not in KNOWN:
        expect(refusals == {"unauthenticated"}, f"a refusal gives detail: {sorted(refusals)}")
        # A service that refuses everybody must not pass.
        for rightful in ("admin-user", "directory-credential", "verifier-credential"):
            _checked_once(rightful, kit)


def _checked_once(caller: str, kit: Kit) -> None:
    kit.once(("caller", caller), lambda: _call_everything(caller, kit))


cases.extend(
    Case(
        f"callers.{caller}",
        "This caller reaches its own RPCs and no others."
        if caller in KNOWN
        else "Every RPC that needs a caller refuses this one, with no detail.",
        partial(_checked_once, caller),
    )
    for caller in _CALLERS
)
