"""An operator's calls on tenants."""

import time
from dataclasses import replace
from functools import cache
from zoneinfo import available_timezones

from neverwho.auth.directory import standing
from neverwho.auth.exchange import signed_in
from neverwho.auth.mint import Mint, described
from neverwho.common.call import Call
from neverwho.common.database import Connection, Database, Scope
from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS
from neverwho.common.principal import ADMIN, DEFAULT_TENANT, Principal
from neverwho.v1 import auth_pb2 as pb

_VERIFY_PREFIX = "verify-"
_time_zones = cache(available_timezones)


def _prefix_of(operator: Principal) -> str:
    return "" if "operator" in operator.scopes else _VERIFY_PREFIX


def _reachable(tenant: str, operator: Principal) -> str:
    if not tenant.startswith(_prefix_of(operator)):
        raise Refusal("NOT_ALLOWED", f"this credential reaches only tenants named {_VERIFY_PREFIX}*")
    return tenant


def _no_such_tenant() -> Refusal:
    return Refusal("NOT_FOUND", "there is no such tenant: create it first")


async def create_tenant(connection: Connection, name: str, time_zone: str) -> bool:
    """False if the name is, or ever was, taken."""
    if time_zone not in _time_zones():
        raise Refusal("INVALID_REQUEST", "the time zone must be an IANA name, as Asia/Seoul")
    insert = "INSERT INTO auth.tenants VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true"
    return bool(await connection.fetchval(insert, name, time_zone))


class OperatorService:
    def __init__(self, writer: Database, mint: Mint) -> None:
        self._writer = writer
        self._mint = mint

    async def CreateTenant(self, request: pb.CreateTenantRequest, call: Call) -> pb.CreateTenantResponse:
        name = _reachable(request.name, call.principal)
        async with self._writer.transaction(Scope(name)) as connection:
            if not await create_tenant(connection, name, request.time_zone or "UTC"):
                raise Refusal("ALREADY_EXISTS", "a tenant has, or once had, that name: choose another")
        return pb.CreateTenantResponse()

    async def ListTenants(self, request: pb.ListTenantsRequest, call: Call) -> pb.ListTenantsResponse:
        select = (
            "SELECT tenant, time_zone FROM tenants WHERE starts_with(tenant, $1) AND NOT deleted ORDER BY 1"
        )
        rows = await self._writer.fetch(Scope(""), select, _prefix_of(call.principal))
        return pb.ListTenantsResponse(tenants=[pb.Tenant(name=name, time_zone=zone) for name, zone in rows])

    async def DeleteTenant(self, request: pb.DeleteTenantRequest, call: Call) -> pb.DeleteTenantResponse:
        name = _reachable(request.name, call.principal)
        if name == DEFAULT_TENANT:
            raise Refusal("INVALID_REQUEST", "the default tenant cannot be deleted: erase its data instead")
        async with self._writer.transaction(Scope(name)) as connection:
            update = "UPDATE tenants SET deleted = true WHERE tenant = $1 AND NOT deleted RETURNING true"
            if not await connection.fetchval(update, name):
                raise _no_such_tenant()
            for table in ("users", "credentials"):
                await connection.execute(f"DELETE FROM {table} WHERE tenant = $1", name)
        return pb.DeleteTenantResponse()

    async def IssueAdmin(self, request: pb.IssueAdminRequest, call: Call) -> pb.IssueAdminResponse:
        name = _reachable(request.tenant or DEFAULT_TENANT, call.principal)
        tenant = await standing(self._writer, name)
        if tenant is None:
            raise _no_such_tenant()
        principal = signed_in(
            name,
            call.principal.subject,
            "operator",
            tenant.time_zone,
            int(time.time()),
            LIMITS.operator_token_seconds,
        )
        # Recorded in the trail of the tenant that was entered.
        principal = call.verified = replace(principal, scopes=frozenset({ADMIN}))
        return pb.IssueAdminResponse(token=self._mint.token(principal), principal=described(principal))
