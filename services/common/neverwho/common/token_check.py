"""A service's check of bearer tokens, which parses each good token once."""

import hashlib
import time

from neverwho.common import tokens
from neverwho.common.call import Call
from neverwho.common.keys import KeyRing
from neverwho.common.policy import Caller
from neverwho.common.principal import Audience, Principal

_REMEMBERED = 4096


def _digest(token: str) -> bytes:
    return hashlib.blake2b(token.encode()).digest()


class TokenCheck:
    def __init__(self, audience: Audience, ring: KeyRing) -> None:
        self.audience: Audience = audience
        self.use(ring)

    def use(self, ring: KeyRing) -> None:
        self.ring = ring
        # Keyed by digest, so that a look-up compares no part of a token.
        self._verified: dict[bytes, Principal] = {}

    def remembers(self, token: str) -> bool:
        return _digest(token) in self._verified

    def verify(self, token: str) -> Principal:
        now, digest = time.time(), _digest(token)
        if principal := self._verified.get(digest):
            return tokens.unexpired(principal, now)
        principal = tokens.verify(token, self.ring, self.audience, now)
        if len(self._verified) >= _REMEMBERED:
            self._verified.clear()
        self._verified[digest] = principal
        return principal

    async def authenticate(self, call: Call, caller: Caller) -> Principal:
        return self.verify(call.bearer)
