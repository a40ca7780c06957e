"""Checks a token. Only auth has the code that signs one."""

import jwt

from neverwho.common.errors import unauthenticated
from neverwho.common.keys import KeyRing
from neverwho.common.limits import LIMITS
from neverwho.common.principal import Audience, Principal

ALGORITHM = "HS256"
ISSUER = "neverwho"


def verify(token: str, ring: KeyRing, audience: Audience, now: float) -> Principal:
    """Returns the token's principal, or raises the one error that has no detail.

    1. The key id names a key of this audience's ring.
    2. The algorithm is HS256, and the MAC is right, compared in constant time.
    3. The issuer is neverwho and the audience is this one.
    4. Every claim is there.
    5. It has not expired.
    """
    try:
        # 1.
        key = ring.find(jwt.get_unverified_header(token).get("kid"))
        if key is None:
            raise unauthenticated()
        # 2. and 3.
        claims = jwt.decode(
            token,
            jwt.Key.from_secret(key, ALGORITHM),
            [ALGORITHM],
            {"verify_exp": False, "strict_aud": True},
            audience=audience,
            issuer=ISSUER,
        )
        # 4.
        principal = Principal(
            tenant=claims["tenant"],
            subject=claims["sub"],
            kind=claims["kind"],
            audience=audience,
            scopes=frozenset(claims["scopes"]),
            groups=frozenset(claims["groups"]),
            clearance=claims["clearance"],
            time_zone=claims["zone"],
            via=claims["via"],
            expires_at=claims["exp"],
            session_ends_at=claims["ends"],
            credential=claims["credential"],
            generation=claims["generation"],
        )
        # 5.
        return unexpired(principal, now)
    except (jwt.InvalidTokenError, KeyError, TypeError, ValueError, RecursionError):
        raise unauthenticated() from None


def unexpired(principal: Principal, now: float) -> Principal:
    if now >= principal.expires_at + LIMITS.clock_skew_seconds:
        raise unauthenticated()
    return principal
