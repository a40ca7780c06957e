"""Login, issuing for trusted backends, and exchange."""

import time
from dataclasses import replace
from typing import cast

from neverwho.auth import exchange
from neverwho.auth.directory import password_of, standing
from neverwho.auth.mint import Mint, described
from neverwho.auth.oidc import Oidc
from neverwho.auth.passwords import Passwords
from neverwho.common.call import Call
from neverwho.common.database import Database
from neverwho.common.errors import Refusal, unauthenticated
from neverwho.common.principal import DEFAULT_TENANT, Audience
from neverwho.common.rate import RateLimit
from neverwho.v1 import auth_pb2 as pb


class AuthService:
    def __init__(
        self, reader: Database, login: Database, mint: Mint, passwords: Passwords, oidc: Oidc
    ) -> None:
        self._reader = reader
        self._login = login
        self._mint = mint
        self._passwords = passwords
        self._oidc = oidc
        # For each name, whether or not it exists: ten wrong passwords, then two a minute.
        self._attempts = RateLimit(per_second=1 / 30, burst=10)

    async def Login(self, request: pb.LoginRequest, call: Call) -> pb.LoginResponse:
        tenant = request.tenant or DEFAULT_TENANT
        self._attempts.spend((tenant, request.user))
        stored_hash, generation = await password_of(self._login, tenant, request.user)
        is_right = await self._passwords.is_right(request.password, stored_hash)
        now = await standing(self._reader, tenant, request.user)
        entry = now.entry if now else None
        if now:
            call.claimed_tenant = tenant
        if entry:
            # An unknown name is not recorded: it may be a password typed in the wrong box.
            call.details.append(f"user={request.user}")
        if not (is_right and now and entry) or entry.disabled or entry.generation != generation:
            raise unauthenticated()
        self._attempts.forget((tenant, request.user))
        principal = exchange.signed_in(tenant, request.user, "user", now.time_zone, int(time.time()))
        principal = call.verified = exchange.with_entry(principal, entry, may_administer=True)
        return pb.LoginResponse(token=self._mint.token(principal), principal=described(principal))

    async def LoginWithOidc(self, request: pb.LoginWithOidcRequest, call: Call) -> pb.LoginWithOidcResponse:
        principal = call.verified = await self._oidc.signed_in(request.id_token)
        return pb.LoginWithOidcResponse(token=self._mint.token(principal), principal=described(principal))

    async def Issue(self, request: pb.IssueRequest, call: Call) -> pb.IssueResponse:
        backend = call.principal
        principal = replace(
            exchange.signed_in(
                backend.tenant, request.subject, "customer", backend.time_zone, int(time.time())
            ),
            credential=backend.subject,
        )
        if "directory" in backend.scopes:
            now = await standing(self._reader, backend.tenant, request.subject)
            if now is None or now.entry is None:
                raise Refusal("UNKNOWN_USER", "the directory has no such user")
            if now.entry.disabled:
                raise Refusal("USER_DISABLED", "the user is disabled")
            principal = exchange.with_entry(replace(principal, kind="user"), now.entry, may_administer=False)
        return pb.IssueResponse(token=self._mint.token(principal), principal=described(principal))

    async def Exchange(self, request: pb.ExchangeRequest, call: Call) -> pb.ExchangeResponse:
        now = int(time.time())
        weaker = [
            exchange.weaken(
                call.principal,
                cast(Audience, audience),
                request.scopes,
                now,
                seconds=request.seconds,
                for_mcp=request.for_mcp,
            )
            for audience in request.audiences
        ]
        call.verified = replace(call.principal, via=weaker[0].via)
        return pb.ExchangeResponse(tokens=map(self._mint.token, weaker), principal=described(weaker[0]))
