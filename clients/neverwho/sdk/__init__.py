"""The Python SDK."""

from neverwho.common.errors import Refusal, SetupError
from neverwho.sdk.answers import Answer
from neverwho.sdk.async_client import AsyncClient, AsyncSession
from neverwho.sdk.client import Client, Session
from neverwho.sdk.endpoints import Endpoints
from neverwho.sdk.loading import batches
from neverwho.sdk.tenant import Tenant, throwaway_tenant
from neverwho.sdk.tools import Toolkit, make_tools

__all__ = [
    "Answer",
    "AsyncClient",
    "AsyncSession",
    "Client",
    "Endpoints",
    "Refusal",
    "Session",
    "SetupError",
    "Tenant",
    "Toolkit",
    "batches",
    "make_tools",
    "throwaway_tenant",
]
