"""The gateway's settings. There is no key ring and no database among them."""

from pydantic import Field, SecretStr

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
    mcp_listen: str = Field("", description="HOST:PORT to serve MCP on, at /mcp. Empty means off.")
