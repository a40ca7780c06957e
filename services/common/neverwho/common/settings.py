"""Settings, from environment variables that begin with NEVERWHO_."""

from typing import Any, Self

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from neverwho.common.errors import SetupError
from neverwho.common.keys import KeyRing


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="NEVERWHO_", env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls, **given: Any) -> Self:
        try:
            return cls(**given)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            name = f"NEVERWHO_{str(first['loc'][0]).upper()}" if first["loc"] else "a setting"
            problem = "is not set" if first["type"] == "missing" else f"is not valid ({first['msg']})"
            raise SetupError(f"{name} {problem}: see docs/reference.md") from None


class ServerSettings(Settings):
    listen: str = Field("127.0.0.1:50051", description="The address to serve gRPC on.")
    drain_seconds: float = Field(10, ge=0, description="How long calls may finish after SIGTERM.")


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

    def key_ring(self) -> KeyRing:
        return KeyRing.parse(self.keys.get_secret_value())
