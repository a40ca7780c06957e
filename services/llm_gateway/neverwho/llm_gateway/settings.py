"""The gateway's settings. There is no key ring and no database among them."""

from typing import Self

from pydantic import Field, SecretStr, model_validator

from neverwho.common.channels import is_loopback
from neverwho.common.errors import SetupError
from neverwho.common.limits import LIMITS
from neverwho.common.settings import ServerSettings


class GatewaySettings(ServerSettings):
    auth_address: str = Field(description="HOST:PORT of auth.")
    retrieval_address: str = Field(description="HOST:PORT of retrieval.")
    orders_address: str = Field(description="HOST:PORT of orders.")
    question_seconds: int = Field(
        120, ge=1, le=LIMITS.question_seconds, description="The longest that one question may take."
    )
    model: str = Field("", description="A chat model's name. Empty means the built-in planner and composer.")
    model_url: str = Field(
        "http://127.0.0.1:11434/v1",
        pattern=r"^https?://",
        description="An OpenAI-compatible server. The default is Ollama's address.",
    )
    model_key: SecretStr = Field(SecretStr(""), description="The model server's API key, if it wants one.")
    model_context: int = Field(4096, ge=4096, description="The tokens that the model server's context holds.")
    model_seconds: float = Field(45, gt=0, description="The longest wait for one reply of the model.")
    mcp_listen: str = Field(
        "", pattern=r"^(.+:\d+)?$", description="HOST:PORT to serve MCP on. Empty means off."
    )
    mcp_url: str = Field(
        "",
        pattern=r"^(https?://[^\s\"?#]+)?$",
        description="MCP's public URL. The default is http://HOST:PORT/mcp.",
    )
    mcp_scopes: str = Field(
        "", description="Scopes that MCP clients should ask the provider for, if it needs any."
    )
    oidc_issuer: str = Field("", description="The provider that MCP clients are sent to for a token.")

    @model_validator(mode="after")
    def _check_mcp(self) -> Self:
        if self.mcp_listen and not is_loopback(self.mcp_listen):
            if not self.mcp_url.startswith("https://"):
                raise SetupError("MCP beyond loopback needs TLS: set NEVERWHO_MCP_URL to its https URL")
            if not self.tls_folder:
                raise SetupError("MCP beyond loopback needs TLS: set NEVERWHO_TLS_FOLDER")
        return self
