"""The stack under test."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from neverwho.common.errors import SetupError
from neverwho.sdk import Client
from neverwho.sdk.endpoints import is_deployed

if TYPE_CHECKING:
    from neverwho.contract.lab import Lab
    from neverwho.local.stack import Stack


@dataclass(frozen=True, repr=False)
class Target:
    client: Client
    # Reaches tenants named verify-* and no others.
    credential: str
    # At most one is set. With neither, the target is a deployment, known only by its addresses.
    stack: "Stack | None" = None
    lab: "Lab | None" = None

    @classmethod
    def find(cls) -> "Target":
        """The deployment that the environment names, or else the local stack."""
        client = Client()
        if is_deployed():
            if credential := os.environ.get("NEVERWHO_VERIFIER_CREDENTIAL"):
                return cls(client, credential)
            raise SetupError("this needs a verifier's credential: set NEVERWHO_VERIFIER_CREDENTIAL")
        from neverwho.local.stack import Stack

        stack = Stack()
        return cls(client, stack.secrets.verifier_credential, stack)
