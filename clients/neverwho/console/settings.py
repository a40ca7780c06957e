"""Where the console listens, what people call it, and which provider signs them in."""

import re
from pathlib import Path
from typing import Self

from pydantic import Field, SecretStr, model_validator

from neverwho.common.channels import is_loopback, is_safe_url
from neverwho.common.errors import SetupError
from neverwho.common.settings import Settings

# A scheme, a host that is no wildcard, and perhaps a port.
_ORIGIN = re.compile(r"https?://(?!0\.0\.0\.0|\[::\])([a-z0-9.-]+|\[[0-9a-f:]+\])(:[1-9]\d{0,4})?")


class ConsoleSettings(Settings):
    console_listen: str = Field(
        "127.0.0.1:8640", pattern=r"^.+:\d{1,5}$", description="The address to serve the console on."
    )
    console_url: str = Field("", description="The https URL that people open. Needed off loopback.")
    console_tls_folder: Path | None = Field(
        None, description="A folder with tls.crt and tls.key, for the console to serve TLS itself."
    )
    console_upload_mebibytes: int = Field(50, ge=1, le=500, description="The largest file to upload.")
    tenant: str = Field("", description="The tenant that the sign-in form starts with.")
    oidc_issuer: str = Field("", description="The provider's issuer, as auth has it. Empty means off.")
    oidc_client_id: str = Field("", description="The sign-in client, as auth has it.")
    oidc_client_secret: SecretStr | None = Field(
        None, description="Only for a provider that has no public clients. It opens nothing in neverwho."
    )
    oidc_scopes: str = Field("openid", description="The scopes to ask for, separated by spaces.")

    @property
    def has_oidc(self) -> bool:
        return bool(self.oidc_issuer and self.oidc_client_id)

    @property
    def origin(self) -> str:
        """As a browser writes it. Empty means plain http under any of loopback's names."""
        url = self.console_url or (f"https://{self.console_listen}" if self.console_tls_folder else "")
        url = url.lower().removesuffix("/")
        return url.removesuffix(":443" if url.startswith("https:") else ":80")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (is_loopback(self.console_listen) or self.origin.startswith("https://")):
            raise SetupError(
                "off loopback, passwords need TLS: set NEVERWHO_CONSOLE_URL to the https URL of your proxy, "
                "or set NEVERWHO_CONSOLE_TLS_FOLDER"
            )
        if self.origin and not (_ORIGIN.fullmatch(self.origin) and is_safe_url(self.origin)):
            raise SetupError(
                "the console must know its own name: set NEVERWHO_CONSOLE_URL to an https URL without a path"
            )
        if self.has_oidc and not is_safe_url(self.oidc_issuer):
            raise SetupError("NEVERWHO_OIDC_ISSUER must be an https URL: copy it from the provider")
        return self
