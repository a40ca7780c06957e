"""All that the demo's console is given. None of it reaches beyond the sample tenant."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from neverwho.sdk import Tenant
from neverwho.v1 import auth_pb2 as pb

ADMIN = "admin"


@dataclass(frozen=True)
class SampleKeys:
    tenant: str
    directory_credential: str
    customer_credential: str
    admin_password: str


@contextmanager
def sample_keys(tenant: Tenant) -> Iterator[SampleKeys]:
    """They stop working afterwards."""
    directory, password = tenant.admin.directory, secrets.token_urlsafe(24)
    admin = pb.UserChange(id=ADMIN, admin=True, disabled=False, password=password)
    directory.PutUsers(pb.PutUsersRequest(users=[admin]))
    made = [
        directory.CreateCredential(pb.CreateCredentialRequest(kind=kind, note="the demo's console"))
        for kind in ("directory", "customer")
    ]
    try:
        yield SampleKeys(tenant.name, made[0].secret, made[1].secret, password)
    finally:
        for one in made:
            directory.RevokeCredential(pb.RevokeCredentialRequest(id=one.credential.id))
        directory.PutUsers(pb.PutUsersRequest(users=[pb.UserChange(id=ADMIN, password="")]))
