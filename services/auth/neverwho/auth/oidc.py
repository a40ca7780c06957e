"""Trades an OpenID Connect provider's token for a principal. Its audience decides what it buys."""

import time
from dataclasses import replace
from typing import Any

import jwt

from neverwho.auth.directory import standing
from neverwho.auth.exchange import intersect
from neverwho.auth.oidc_claims import principal_of
from neverwho.auth.oidc_keys import ProviderKeys, public_key
from neverwho.auth.oidc_settings import OidcSettings
from neverwho.common.database import Database
from neverwho.common.errors import Refusal, unauthenticated
from neverwho.common.limits import LIMITS
from neverwho.common.principal import ADMIN, Principal

# Asymmetric only: with an HMAC, whoever can read the provider's public key could sign.
_ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
# How far the provider's clock may run ahead of ours.
_AHEAD_SECONDS = 60
_MALFORMED = (jwt.PyJWTError, TypeError, ValueError, OverflowError, RecursionError)


class Oidc:
    def __init__(self, settings: OidcSettings, reader: Database) -> None:
        self._settings = settings
        self._reader = reader
        self.keys = ProviderKeys(settings.oidc_issuer)

    async def signed_in(self, id_token: str) -> Principal:
        """A principal for auth, from a token addressed to the sign-in client."""
        settings = self._settings
        claims = await self._verified(id_token, settings.oidc_client_id)
        audiences = {claims["aud"]} if isinstance(claims["aud"], str) else set(claims["aud"])
        # A token that was shown to the MCP server, or made for another client, signs nobody in.
        if settings.mcp_audience in audiences or (
            len(audiences) > 1 and claims.get("azp") != settings.oidc_client_id
        ):
            raise unauthenticated()
        until = int(time.time()) + settings.oidc_session_seconds
        return await self._in_directory(principal_of(claims, settings, "auth", until))

    async def for_mcp(self, access_token: str) -> Principal:
        """A principal like a gateway token's, from a token addressed to the MCP server."""
        claims = await self._verified(access_token, self._settings.mcp_audience)
        return await self._in_directory(
            principal_of(claims, self._settings, "llm_gateway", int(claims["exp"]))
        )

    async def _in_directory(self, principal: Principal) -> Principal:
        now = await standing(self._reader, principal.tenant, principal.subject)
        if now is None:
            raise Refusal("NOT_ALLOWED", "the token's tenant does not exist: ask an operator to create it")
        # Only the directory makes an admin, and only of somebody who signs in.
        is_admin = now.entry is not None and now.entry.admin and principal.audience == "auth"
        scopes = principal.scopes | {ADMIN} if is_admin else principal.scopes
        return intersect(replace(principal, time_zone=now.time_zone, scopes=scopes), now.entry)

    async def _verified(self, token: str, audience: str) -> dict[str, Any]:
        """Returns the token's claims, or raises the one error that has no detail.

        1. The algorithm is asymmetric. A token of another issuer causes no fetch.
        2. One of the provider's keys signed it. A key that the token itself carries or points to is ignored.
        3. The issuer and the audience are the configured ones.
        4. It has begun and has not expired.
        5. It is not a logout or security event token.
        """
        try:
            # 1.
            unverified = jwt.decode_complete(token, options={"verify_signature": False})
            algorithm, key_id = unverified["header"].get("alg"), unverified["header"].get("kid")
            issuer = unverified["payload"].get("iss")
            if (
                not (audience and issuer)
                or algorithm not in _ALGORITHMS
                or issuer != self._settings.oidc_issuer
            ):
                raise unauthenticated()
            # 2. The provider may have a key that is newer than the cache.
            key = _signer_of(token, algorithm, await self.keys.named(key_id))
            key = key or _signer_of(token, algorithm, await self.keys.named(key_id, again=True))
            if key is None:
                raise unauthenticated()
            # 3. and 4.
            claims = jwt.decode(
                token,
                key,
                [algorithm],
                {"require": ["exp", "iss", "aud"], "enforce_minimum_key_length": True},
                audience=audience,
                issuer=self._settings.oidc_issuer,
                leeway=_AHEAD_SECONDS,
            )
            # 4. and 5.
            if time.time() >= int(claims["exp"]) + LIMITS.clock_skew_seconds or "events" in claims:
                raise unauthenticated()
            return claims
        except _MALFORMED:
            raise unauthenticated() from None


def _signer_of(token: str, algorithm: str, keys: list[dict[str, Any]]) -> jwt.PyJWK | None:
    for jwk in keys:
        try:
            key = public_key(jwk, algorithm)
            jwt.PyJWS().decode(token, key, [algorithm])
        except _MALFORMED:
            continue
        return key
    return None
