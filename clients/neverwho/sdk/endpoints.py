"""Where the four services are."""

import os
from dataclasses import dataclass
from pathlib import Path

from neverwho.common.errors import SetupError
from neverwho.common.principal import Audience
from neverwho.sdk.home import Home

VARIABLES: dict[Audience, str] = {
    "auth": "NEVERWHO_AUTH_ADDRESS",
    "retrieval": "NEVERWHO_RETRIEVAL_ADDRESS",
    "orders": "NEVERWHO_ORDERS_ADDRESS",
    "llm_gateway": "NEVERWHO_GATEWAY_ADDRESS",
}


def is_deployed() -> bool:
    """Whether the environment names a deployed stack, and not the local one."""
    return any(os.environ.get(variable) for variable in VARIABLES.values())


def _file(name: str) -> Path | None:
    path = os.environ.get(f"NEVERWHO_{name}_FILE")
    return Path(path) if path else None


@dataclass(frozen=True)
class Endpoints:
    """Addresses as HOST:PORT. Off loopback, or with `ca_file`, connections use TLS."""

    auth: str
    retrieval: str = ""
    orders: str = ""
    llm_gateway: str = ""
    # Without one, the system's certificate authorities are trusted.
    ca_file: Path | None = None
    # A client certificate and its key, for a stack that asks for one.
    cert_file: Path | None = None
    key_file: Path | None = None

    def __post_init__(self) -> None:
        if bool(self.cert_file) != bool(self.key_file):
            raise SetupError(
                "a client certificate needs its key: set NEVERWHO_CERT_FILE and NEVERWHO_KEY_FILE"
            )

    @classmethod
    def find(cls) -> "Endpoints":
        """Those that the environment names, or else the local stack's."""
        if not is_deployed():
            return cls.local(Home())
        addresses: dict[str, str] = {
            name: os.environ.get(variable, "") for name, variable in VARIABLES.items()
        }
        return cls(**addresses, ca_file=_file("CA"), cert_file=_file("CERT"), key_file=_file("KEY"))

    @classmethod
    def local(cls, home: Home) -> "Endpoints":
        state = home.read("stack")
        if not state.get("processes"):
            raise SetupError(f"no stack is running in {home.folder}: run `neverwho up`")
        addresses: dict[str, str] = {name: f"127.0.0.1:{state['ports'][name]}" for name in VARIABLES}
        return cls(**addresses, ca_file=None, cert_file=None, key_file=None)

    @property
    def tls_files(self) -> tuple[Path | None, Path | None, Path | None]:
        return self.ca_file, self.cert_file, self.key_file

    def address(self, audience: Audience) -> str:
        if address := getattr(self, audience):
            return str(address)
        raise SetupError(f"the {audience} service has no address: set {VARIABLES[audience]}")
