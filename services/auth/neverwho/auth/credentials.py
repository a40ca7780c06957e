"""The form of credentials. They are random, so one SHA-256 is enough to store them."""

import hashlib
import hmac
import secrets
from typing import NamedTuple

from neverwho.common.errors import unauthenticated

_BACKEND = "nwb"
_OPERATOR = "nwo"


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def matches(secret: str, stored_digest: str) -> bool:
    return hmac.compare_digest(digest(secret).encode(), stored_digest.encode())


def new_operator_credential() -> str:
    return f"{_OPERATOR}.{secrets.token_urlsafe(32)}"


class BackendCredential(NamedTuple):
    """Written `nwb.TENANT.ID.RANDOM`."""

    tenant: str
    id: str
    secret: str

    @classmethod
    def new(cls, tenant: str) -> "BackendCredential":
        credential_id = secrets.token_hex(8)
        return cls(tenant, credential_id, f"{_BACKEND}.{tenant}.{credential_id}.{secrets.token_urlsafe(32)}")

    @classmethod
    def parse(cls, secret: str) -> "BackendCredential":
        match secret.split("."):
            case [prefix, tenant, credential_id, _] if prefix == _BACKEND:
                return cls(tenant, credential_id, secret)
        raise unauthenticated()
