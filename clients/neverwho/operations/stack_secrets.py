"""A stack's secrets, and the share of them that each process gets."""

import secrets
from dataclasses import dataclass, field

from neverwho.auth import credentials
from neverwho.auth.signing import derive
from neverwho.common.database import JOBS
from neverwho.common.keys import KeyRing
from neverwho.common.principal import Audience


@dataclass(frozen=True, repr=False)
class StackSecrets:
    """Made afresh unless given."""

    root_keys: str = field(default_factory=lambda: secrets.token_hex(32))
    operator_credential: str = field(default_factory=credentials.new_operator_credential)
    verifier_credential: str = field(default_factory=credentials.new_operator_credential)
    database_secrets: dict[str, str] = field(
        default_factory=lambda: {name: secrets.token_hex(32) for name in JOBS}
    )
    # For the database's owner, where the database is ours to make.
    owner_password: str = field(default_factory=lambda: secrets.token_hex(32))

    def environment(self, service: Audience) -> dict[str, str]:
        if service == "llm_gateway":
            return {}
        root = KeyRing.parse(self.root_keys)
        environment = {
            "NEVERWHO_KEYS": (root if service == "auth" else derive(root, service)).dump(),
            "NEVERWHO_DATABASE_SECRET": self.database_secrets[service],
        }
        if service == "auth":
            environment["NEVERWHO_OPERATOR_HASHES"] = credentials.digest(self.operator_credential)
            environment["NEVERWHO_VERIFIER_HASHES"] = credentials.digest(self.verifier_credential)
        return environment
