"""A session's tokens, and when each is due for renewal."""

import math
import time

from neverwho.common.limits import LIMITS
from neverwho.v1.auth_pb2 import Token


class Wallet:
    def __init__(self, signed_in: str, *, renewable: bool) -> None:
        self._renewable = renewable
        self._tokens: dict[str, tuple[str, float]] = {}
        self.keep(Token(token=signed_in, audience="auth", expires_in=LIMITS.service_token_seconds))

    def keep(self, token: Token) -> str:
        # Exchange cannot add a promotion, so a sign-in that can be repeated is, as often as the rest.
        due = time.time() + 0.75 * min(token.expires_in, LIMITS.service_token_seconds)
        is_only_sign_in = token.audience == "auth" and not self._renewable
        self._tokens[token.audience] = (token.token, math.inf if is_only_sign_in else due)
        return token.token

    def fresh(self, audience: str) -> str | None:
        token, due = self._tokens.get(audience, ("", 0.0))
        return token if time.time() < due else None
