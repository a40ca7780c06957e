"""The provider's signing keys: found by discovery, cached, and fetched again when they roll over."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from typing import Any

import jwt

from neverwho.common.channels import is_safe_url
from neverwho.common.errors import Refusal, SetupError

_log = logging.getLogger(__name__)
# A key that the provider withdraws is trusted this much longer; while it cannot be reached, that much.
FRESH_SECONDS, STALE_SECONDS = 300, 6 * 3600
# The least time between two fetches, however many unknown keys are presented.
_PAUSE_SECONDS = 1.0
_FETCH_SECONDS = 4


class ProviderKeys:
    def __init__(self, issuer: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._issuer = issuer
        self._clock = clock
        self._keys: list[dict[str, Any]] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetching: asyncio.Task[None] | None = None

    async def named(self, key_id: str | None, *, again: bool = False) -> list[dict[str, Any]]:
        """The keys with this id, or all of them for None. `again` asks the provider first."""
        age = self._clock() - self._fetched_at
        if again or age > FRESH_SECONDS:
            is_down = self._tried_at > self._fetched_at
            if self._fetching is None or self._fetching.done():
                self._fetching = asyncio.create_task(self._refresh())
            # Nobody whose key is known waits for a provider that is known to be down.
            if again or not is_down or age > STALE_SECONDS:
                await asyncio.shield(self._fetching)
        if self._clock() - self._fetched_at > STALE_SECONDS:
            raise Refusal("UNAVAILABLE", "the sign-in provider's keys cannot be fetched: see auth's log")
        return [key for key in self._keys if key_id in (None, key.get("kid"))]

    async def _refresh(self) -> None:
        """Callers share one fetch and wait their turn for it, so a rollover fails no request."""
        await asyncio.sleep(max(0, self._tried_at + _PAUSE_SECONDS - self._clock()))
        try:
            async with asyncio.timeout(_FETCH_SECONDS):
                self._keys = await self._fetch()
            self._fetched_at = self._tried_at = self._clock()
            return
        except SetupError as error:
            _log.error("%s", error)
        except Exception:
            _log.exception("the keys of NEVERWHO_OIDC_ISSUER were not fetched")
        self._tried_at = self._clock()

    async def _fetch(self) -> list[dict[str, Any]]:
        import httpx2  # Slow to import, and most starts have no provider.

        # Plain http is loopback, which no proxy should see.
        async with httpx2.AsyncClient(trust_env=self._issuer.startswith("https:")) as http:
            discovery = f"{self._issuer.rstrip('/')}/.well-known/openid-configuration"
            provider = (await http.get(discovery)).raise_for_status().json()
            if provider["issuer"] != self._issuer:
                raise SetupError(
                    f"the provider calls itself {provider['issuer']!r}: correct NEVERWHO_OIDC_ISSUER"
                )
            if not is_safe_url(provider["jwks_uri"]):
                raise SetupError("the provider's jwks_uri is not https: correct it there")
            keys = (await http.get(provider["jwks_uri"])).raise_for_status().json()["keys"]
        return [key for key in keys if key.get("use", "sig") == "sig" and key.get("kty") != "oct"]


def public_key(jwk: dict[str, Any], algorithm: str) -> jwt.PyJWK:
    """Raises PyJWTError unless the key is for this algorithm."""
    if jwk.get("alg", algorithm) != algorithm:
        raise jwt.InvalidKeyError("the key is for another algorithm")
    return jwt.PyJWK(jwk, algorithm)
