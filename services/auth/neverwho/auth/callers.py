"""Works out who is calling auth. Each kind of RPC accepts one kind of bearer."""

from collections.abc import Mapping, Sequence

from neverwho.auth import credentials
from neverwho.auth.directory import standing
from neverwho.auth.exchange import intersect
from neverwho.auth.mint import Mint
from neverwho.auth.oidc import Oidc
from neverwho.common.call import Call
from neverwho.common.database import Database
from neverwho.common.errors import Refusal, unauthenticated
from neverwho.common.policy import Caller
from neverwho.common.principal import DEFAULT_TENANT, Principal


class Callers:
    def __init__(
        self, reader: Database, mint: Mint, oidc: Oidc, operator_hashes: Mapping[str, Sequence[str]]
    ) -> None:
        """`operator_hashes` holds the digests of the `operator` and the `verifier` credentials."""
        self._reader = reader
        self._mint = mint
        self._oidc = oidc
        self._operator_hashes = operator_hashes

    async def authenticate(self, call: Call, caller: Caller) -> Principal:
        if caller is Caller.OPERATOR:
            return self._operator(call.bearer)
        if caller is Caller.BACKEND:
            return await self._backend(call.bearer)
        try:
            principal = self._mint.verify(call.bearer, or_gateway=caller is Caller.EXCHANGER)
        except Refusal:
            if caller is not Caller.EXCHANGER:
                raise
            return await self._oidc.for_mcp(call.bearer)
        return await self._current(principal)

    def _operator(self, secret: str) -> Principal:
        for role, hashes in self._operator_hashes.items():
            if any(credentials.matches(secret, stored) for stored in hashes):
                return Principal(DEFAULT_TENANT, role, "operator", "auth", frozenset({role}))
        raise unauthenticated()

    async def _backend(self, secret: str) -> Principal:
        given = credentials.BackendCredential.parse(secret)
        now = await standing(self._reader, given.tenant, credential=given.id)
        if not credentials.matches(secret, now.credential_hash if now else "") or now is None:
            raise unauthenticated()
        scopes = frozenset({now.credential_kind})
        return Principal(given.tenant, given.id, "backend", "auth", scopes, time_zone=now.time_zone)

    async def _current(self, principal: Principal) -> Principal:
        """A token counts for no more than the directory grants at this moment."""
        now = await standing(self._reader, principal.tenant, principal.subject, principal.credential)
        if now is None or (principal.credential and not now.credential_kind):
            raise unauthenticated()
        return intersect(principal, now.entry)
