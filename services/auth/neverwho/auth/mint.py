"""auth's keys: it checks tokens for itself and for the gateway, and signs for all four."""

import time
from contextlib import suppress
from typing import get_args

from neverwho.auth.signing import derive, sign
from neverwho.common.errors import Refusal
from neverwho.common.keys import KeyRing
from neverwho.common.principal import Audience, Principal
from neverwho.common.token_check import TokenCheck
from neverwho.v1 import auth_pb2 as pb


class Mint:
    def __init__(self, root: KeyRing) -> None:
        self.use(root)

    def use(self, root: KeyRing) -> None:
        self._rings = {audience: derive(root, audience) for audience in get_args(Audience)}
        self._own = TokenCheck("auth", self._rings["auth"])
        self._gateway = TokenCheck("llm_gateway", self._rings["llm_gateway"])

    def verify(self, token: str, *, or_gateway: bool) -> Principal:
        if not or_gateway:
            return self._own.verify(token)
        if not self._gateway.remembers(token):
            with suppress(Refusal):
                return self._own.verify(token)
        return self._gateway.verify(token)

    def token(self, principal: Principal) -> pb.Token:
        return pb.Token(
            token=sign(principal, self._rings[principal.audience]),
            audience=principal.audience,
            expires_in=max(0, principal.expires_at - int(time.time())),
        )


def described(principal: Principal) -> pb.Principal:
    return pb.Principal(
        tenant=principal.tenant,
        subject=principal.subject,
        kind=principal.kind,
        groups=sorted(principal.groups),
        clearance=principal.clearance,
        scopes=sorted(principal.scopes),
        time_zone=principal.time_zone,
    )
