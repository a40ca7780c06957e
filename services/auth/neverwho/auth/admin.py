"""An admin's calls on their tenant's users and credentials."""

import secrets
from collections import Counter
from collections.abc import AsyncIterator
from datetime import datetime

from neverwho.auth import credentials
from neverwho.auth.passwords import Passwords
from neverwho.common.call import Call
from neverwho.common.database import Database, Scope
from neverwho.common.errors import Refusal
from neverwho.common.moments import shown
from neverwho.v1 import auth_pb2 as pb

_PAGE_ROWS = 500
_ADD = "INSERT INTO users VALUES ($1, $2, '{}', 0, false, false, null, DEFAULT, $3)"
_CHANGE = """
    UPDATE users SET groups = coalesce($3, groups), clearance = coalesce($4, clearance),
        admin = coalesce($5, admin), disabled = coalesce($6, disabled), generation = coalesce($7, generation)
    WHERE tenant = $1 AND id = $2"""
_SET_PASSWORD = "UPDATE users SET password_hash = $3 WHERE tenant = $1 AND id = $2"


def _change(user: pb.UserChange) -> tuple[object, ...]:
    """The values for `_CHANGE`, from $2 on. None keeps what is stored."""
    return (
        user.id,
        sorted(set(user.groups.names)) if user.HasField("groups") else None,
        user.clearance if user.HasField("clearance") else None,
        user.admin if user.HasField("admin") else None,
        user.disabled if user.HasField("disabled") else None,
        secrets.token_hex(8) if user.HasField("password") or user.disabled else None,
    )


def _credential(call: Call, credential_id: str, kind: str, note: str, created_at: datetime) -> pb.Credential:
    created = shown(created_at, call.principal.time_zone)
    return pb.Credential(id=credential_id, kind=kind, note=note, created_at=created)


class DirectoryService:
    def __init__(self, writer: Database, passwords: Passwords) -> None:
        self._writer = writer
        self._passwords = passwords

    async def PutUsers(self, request: pb.PutUsersRequest, call: Call) -> pb.PutUsersResponse:
        tenant, ids = call.principal.tenant, Counter(user.id for user in request.users)
        if len(ids) < len(request.users):
            raise Refusal("INVALID_REQUEST", f"user {ids.most_common(1)[0][0]} is given twice")
        hashes = [
            (tenant, user.id, await self._passwords.hash(user.password) if user.password else None)
            for user in request.users
            if user.HasField("password")
        ]
        async with self._writer.transaction(Scope(tenant)) as connection:
            await connection.execute("SELECT FROM tenants WHERE tenant = $1 FOR NO KEY UPDATE", tenant)
            rows = await connection.fetch(
                "SELECT id FROM users WHERE tenant = $1 AND id = ANY($2)", tenant, list(ids)
            )
            known = {row["id"] for row in rows}
            new = ids.keys() - known
            if request.only == "add" and known:
                raise Refusal("ALREADY_EXISTS", f"user {min(known)} exists already: set changes a user")
            if request.only == "set" and new:
                raise Refusal("NOT_FOUND", f"there is no user {min(new)}: add them first")
            await connection.executemany(_ADD, [(tenant, user_id, secrets.token_hex(8)) for user_id in new])
            await connection.executemany(_CHANGE, [(tenant, *_change(user)) for user in request.users])
            await connection.executemany(_SET_PASSWORD, hashes)
        call.details += [f"password_of={user_id}" for _, user_id, _ in hashes]
        return pb.PutUsersResponse(added=len(new), changed=len(known))

    async def ListUsers(
        self, request: pb.ListUsersRequest, call: Call
    ) -> AsyncIterator[pb.ListUsersResponse]:
        tenant, last = call.principal.tenant, ""
        select = """SELECT id, groups, clearance, admin, disabled, has_password FROM users
            WHERE tenant = $1 AND id > $2 ORDER BY id LIMIT $3"""
        while rows := await self._writer.fetch(Scope(tenant), select, tenant, last, _PAGE_ROWS):
            yield pb.ListUsersResponse(users=[pb.User(**dict(row)) for row in rows])
            last = rows[-1]["id"]

    async def _delete(self, table: str, row_id: str, call: Call) -> None:
        tenant = call.principal.tenant
        async with self._writer.transaction(Scope(tenant)) as connection:
            delete = f"DELETE FROM {table} WHERE tenant = $1 AND id = $2 RETURNING id"
            if not await connection.fetchval(delete, tenant, row_id):
                raise Refusal("NOT_FOUND", f"there is no such id among the {table}: list them to see theirs")

    async def DeleteUser(self, request: pb.DeleteUserRequest, call: Call) -> pb.DeleteUserResponse:
        await self._delete("users", request.id, call)
        return pb.DeleteUserResponse()

    async def CreateCredential(
        self, request: pb.CreateCredentialRequest, call: Call
    ) -> pb.CreateCredentialResponse:
        new = credentials.BackendCredential.new(call.principal.tenant)
        async with self._writer.transaction(Scope(new.tenant)) as connection:
            created_at = await connection.fetchval(
                "INSERT INTO credentials VALUES ($1, $2, $3, $4, $5) RETURNING created_at",
                *(new.tenant, new.id, request.kind, credentials.digest(new.secret), request.note),
            )
        credential = _credential(call, new.id, request.kind, request.note, created_at)
        return pb.CreateCredentialResponse(credential=credential, secret=new.secret)

    async def ListCredentials(
        self, request: pb.ListCredentialsRequest, call: Call
    ) -> pb.ListCredentialsResponse:
        tenant = call.principal.tenant
        select = (
            "SELECT id, kind, note, created_at FROM credentials WHERE tenant = $1 ORDER BY created_at, id"
        )
        rows = await self._writer.fetch(Scope(tenant), select, tenant)
        return pb.ListCredentialsResponse(credentials=[_credential(call, *row) for row in rows])

    async def RevokeCredential(
        self, request: pb.RevokeCredentialRequest, call: Call
    ) -> pb.RevokeCredentialResponse:
        await self._delete("credentials", request.id, call)
        return pb.RevokeCredentialResponse()
