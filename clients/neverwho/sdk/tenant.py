"""A tenant under a program's control: for tests, evaluations and samples."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from neverwho.sdk.client import Client, Session
from neverwho.v1 import auth_pb2


class Tenant:
    def __init__(self, client: Client, operator_credential: str, name: str) -> None:
        self.client = client
        self.name = name
        self.admin = client.admin(operator_credential, name)

    def _credential(self, kind: str) -> str:
        return self.admin.directory.CreateCredential(auth_pb2.CreateCredentialRequest(kind=kind)).secret

    @cached_property
    def directory_credential(self) -> str:
        return self._credential("directory")

    @cached_property
    def customer_credential(self) -> str:
        return self._credential("customer")

    def user(self, user_id: str, groups: Iterable[str] = (), clearance: int = 0) -> Session:
        """Adds or changes a directory user, and acts for them."""
        change = auth_pb2.UserChange(id=user_id, groups=auth_pb2.Groups(names=groups), clearance=clearance)
        self.admin.directory.PutUsers(auth_pb2.PutUsersRequest(users=[change]))
        return self.client.act_for(user_id, self.directory_credential)

    def customer(self, customer_id: str) -> Session:
        return self.client.act_for(customer_id, self.customer_credential)


@contextmanager
def throwaway_tenant(client: Client, credential: str, time_zone: str = "Asia/Seoul") -> Iterator[Tenant]:
    """A new `verify-*` tenant, deleted afterwards. A verifier credential is enough."""
    name = f"verify-{secrets.token_hex(8)}"
    client.operator(credential).CreateTenant(auth_pb2.CreateTenantRequest(name=name, time_zone=time_zone))
    try:
        yield Tenant(client, credential, name)
    finally:
        client.delete_tenant(credential, name)
