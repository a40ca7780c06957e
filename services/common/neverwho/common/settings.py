"""Settings, from environment variables that begin with NEVERWHO_."""

import os
from pathlib import Path
from typing import Any, Self

from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from neverwho.common.channels import is_loopback
from neverwho.common.errors import SetupError
from neverwho.common.keys import KeyRing
from neverwho.common.mounted import Mounted

_ADDRESS_OR_OFF = r"^(.+:\d+)?$"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="NEVERWHO_", env_ignore_empty=True, frozen=True)

    secrets_folder: Path | None = Field(
        None, description="A folder of files named as these variables, for those that are not set."
    )

    @classmethod
    def load(cls, **given: Any) -> Self:
        if folder := os.environ.get("NEVERWHO_SECRETS_FOLDER"):
            if not Path(folder).is_dir():
                raise SetupError(f"NEVERWHO_SECRETS_FOLDER names {folder}, which is no folder: mount it")
            given["_secrets_dir"] = folder
        try:
            return cls(**given)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            name = f"NEVERWHO_{str(first['loc'][0]).upper()}" if first["loc"] else "a setting"
            problem = "is not set" if first["type"] == "missing" else f"is not valid ({first['msg']})"
            raise SetupError(f"{name} {problem}: see docs/reference.md") from None


class ServerSettings(Settings):
    listen: str = Field("127.0.0.1:50051", description="The address to serve gRPC on.")
    peer_listen: str = Field(
        "", pattern=_ADDRESS_OR_OFF, description="A second address, for the gateway, under mutual TLS."
    )
    health_listen: str = Field(
        "", pattern=_ADDRESS_OR_OFF, description="An address for gRPC health alone, without TLS."
    )
    metrics_listen: str = Field("", pattern=_ADDRESS_OR_OFF, description="An address for Prometheus.")
    tls_folder: Path | None = Field(
        None, description="A folder with tls.crt, tls.key and ca.crt. Required off loopback."
    )
    tls_client_ca_file: Path | None = Field(
        None, description="If set, clients too need a certificate, from one of these authorities."
    )
    reload_seconds: float = Field(5, gt=0, description="How often keys and certificates are read again.")
    drain_seconds: float = Field(10, ge=0, description="How long calls may finish after SIGTERM.")
    connection_seconds: float = Field(
        300, gt=0, le=86400, description="The age at which a client is asked to connect again."
    )
    calls_per_second: float = Field(5000, gt=0, description="For each principal, on each replica.")
    call_burst: int = Field(50_000, ge=1, description="The calls that a principal can save up.")
    concurrent_calls: int = Field(2048, ge=1, description="The most calls running or waiting in a replica.")
    concurrent_calls_per_principal: int = Field(512, ge=1, description="One principal's share of those.")

    @model_validator(mode="after")
    def _check_tls(self) -> Self:
        if self.tls_folder is None:
            if not is_loopback(self.listen):
                raise SetupError(
                    f"{self.listen} is not loopback, and tokens cross a network only under TLS: "
                    "set NEVERWHO_TLS_FOLDER"
                )
            if self.peer_listen or self.tls_client_ca_file:
                raise SetupError("mutual TLS needs this service's own certificate: set NEVERWHO_TLS_FOLDER")
        return self

    def mounted_keys(self) -> Mounted[KeyRing] | None:
        """The key ring, where it comes from a file and so can change."""
        return None


class StoreSettings(ServerSettings):
    keys: SecretStr = Field(
        description="Keys in hex, separated by commas; the first signs. auth has the root ring, "
        "retrieval and orders each the ring derived for it. There is no default."
    )
    database_url: str = Field(description="postgresql://HOST:PORT/DATABASE, without a user.")
    database_secret: SecretStr = Field(
        min_length=32, description="The passwords of this service's database roles derive from it."
    )
    database_connections: int = Field(8, ge=1, description="The most connections for each role.")
    database_patience_seconds: float = Field(
        4, gt=0, description="How long the database may be silent before calls fail."
    )

    def key_ring(self) -> KeyRing:
        return KeyRing.parse(self.keys.get_secret_value())

    def mounted_keys(self) -> Mounted[KeyRing] | None:
        if self.secrets_folder is None or os.environ.get("NEVERWHO_KEYS"):
            return None
        file = self.secrets_folder / "NEVERWHO_KEYS"
        return Mounted([file], lambda content: KeyRing.parse(content.decode(errors="replace")))
