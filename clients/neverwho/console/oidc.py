"""Signing in through an OpenID Connect provider: the authorization code flow, with PKCE.

The console only fetches the ID token. auth verifies it, and decides what it is worth.
"""

import hashlib
import hmac
import json
import logging
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any
from urllib.parse import quote

import httpx2
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from neverwho.common.channels import is_safe_url
from neverwho.common.errors import Refusal, unauthenticated
from neverwho.console import cookies, web
from neverwho.console.settings import ConsoleSettings

CALLBACK = "/oidc/callback"
_FLOW_SECONDS = 600
_PROVIDER_FAULTS = (httpx2.HTTPError, httpx2.InvalidURL, ValueError, LookupError, TypeError)
_log = logging.getLogger(__name__)


def _digest(text: str) -> str:
    return urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


def _is_bound(value: object, purpose: str, verifier: str) -> bool:
    """The state and the nonce derive from the PKCE verifier, which only this browser's cookie holds."""
    return hmac.compare_digest(_digest(ascii(value)), _digest(ascii(_digest(f"{purpose} {verifier}"))))


def _http(settings: ConsoleSettings) -> httpx2.AsyncClient:
    # Plain http is loopback, which no proxy should see.
    return httpx2.AsyncClient(trust_env=settings.oidc_issuer.startswith("https:"), timeout=10)


async def _endpoint(http: httpx2.AsyncClient, settings: ConsoleSettings, name: str) -> str:
    discovery = f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration"
    provider = (await http.get(discovery)).raise_for_status().json()
    if provider["issuer"] != settings.oidc_issuer or not is_safe_url(provider[name]):
        raise ValueError(f"the provider has another issuer than NEVERWHO_OIDC_ISSUER, or no https {name}")
    return str(provider[name])


def _failed(request: Request, error: Exception) -> Response:
    """Back to the sign-in page. The cause travels in a cookie, so that no link can put words there."""
    if not isinstance(error, Refusal):
        _log.error("the sign-in provider failed: %r", error)
        error = Refusal("UNAVAILABLE", "the sign-in provider failed: see the console's log")
    response = RedirectResponse("/", 303)
    cookies.write(request, response, "failure", quote(f"{error.reason} {error.message}", ""), seconds=60)
    return response


async def begin(request: Request) -> Response:
    settings, verifier = web.settings_of(request), secrets.token_urlsafe(48)
    asked = {
        "response_type": "code",
        "client_id": settings.oidc_client_id,
        "redirect_uri": request.state.origin + CALLBACK,
        "scope": settings.oidc_scopes,
        "state": _digest(f"state {verifier}"),
        "nonce": _digest(f"nonce {verifier}"),
        "code_challenge": _digest(verifier),
        "code_challenge_method": "S256",
    }
    try:
        async with _http(settings) as http:
            url = httpx2.URL(await _endpoint(http, settings, "authorization_endpoint"))
    except _PROVIDER_FAULTS as error:
        return _failed(request, error)
    response = RedirectResponse(str(url.copy_merge_params(asked)), 303)
    # Lax, since it must come back with the provider's redirect.
    cookies.write(request, response, "flow", verifier, seconds=_FLOW_SECONDS, same_site="lax")
    return response


async def _redeem(request: Request, code: str, verifier: str) -> str:
    settings = web.settings_of(request)
    grant = {
        "grant_type": "authorization_code",
        "code": code,
        "code_verifier": verifier,
        "client_id": settings.oidc_client_id,
        "redirect_uri": request.state.origin + CALLBACK,
    }
    if settings.oidc_client_secret:
        grant["client_secret"] = settings.oidc_client_secret.get_secret_value()
    async with _http(settings) as http:
        reply = await http.post(await _endpoint(http, settings, "token_endpoint"), data=grant)
    if reply.is_error:
        raise ValueError(f"the token endpoint answered {reply.status_code}: {reply.text:.200}")
    return str(reply.json()["id_token"])


def _claims(id_token: str) -> dict[str, Any]:
    return dict(json.loads(urlsafe_b64decode(id_token.split(".")[1] + "==")))


async def _token(request: Request) -> str:
    """Returns the person's token for auth, or raises.

    1. This browser began this sign-in.
    2. The provider trades the code, under the PKCE verifier.
    3. The ID token was made for this sign-in.
    4. auth accepts it.
    """
    verifier, answer = cookies.read(request, "flow"), request.query_params
    # 1.
    if not (verifier and _is_bound(answer.get("state"), "state", verifier)):
        raise unauthenticated()
    if "code" not in answer:
        raise Refusal("NOT_ALLOWED", "the provider did not sign you in: try again, or ask its administrator")
    # 2.
    id_token = await _redeem(request, answer["code"], verifier)
    # 3.
    if not _is_bound(_claims(id_token).get("nonce"), "nonce", verifier):
        raise unauthenticated()
    # 4.
    return await (await web.client_of(request).login_with_oidc(id_token)).token()


async def finish(request: Request) -> Response:
    response: Response = RedirectResponse("/", 303)
    try:
        cookies.keep_token(request, response, await _token(request))
    except (Refusal, *_PROVIDER_FAULTS) as error:
        response = _failed(request, error)
    cookies.write(request, response, "flow", "")
    return response
