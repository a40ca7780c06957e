"""Who is asking."""

from dataclasses import dataclass
from typing import Literal

DEFAULT_TENANT = "default"

Audience = Literal["auth", "retrieval", "orders", "llm_gateway"]
# A `backend` is a credential presented to auth. No token is ever signed for one.
Kind = Literal["user", "oidc", "customer", "operator", "backend"]
Via = Literal["direct", "gateway", "mcp"]

NARROW = "narrow"
ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class Principal:
    tenant: str
    subject: str
    kind: Kind
    audience: Audience
    scopes: frozenset[str]
    groups: frozenset[str] = frozenset()
    clearance: int = 0
    time_zone: str = "UTC"
    via: Via = "direct"
    # Seconds since the epoch: the end of this token, and of the sign-in that it came from.
    expires_at: int = 0
    session_ends_at: int = 0
    # What exchange checks again: the id of the issuing credential, and the user's
    # generation, which a new password or a re-created user changes.
    credential: str = ""
    generation: str = ""
