"""Puts the auth service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import Field

from neverwho.auth.admin import DirectoryService
from neverwho.auth.callers import Callers
from neverwho.auth.mint import Mint
from neverwho.auth.oidc import Oidc
from neverwho.auth.oidc_settings import OidcSettings
from neverwho.auth.passwords import Passwords
from neverwho.auth.sign_in import AuthService
from neverwho.auth.tenants import OperatorService
from neverwho.common.server import Service
from neverwho.common.settings import StoreSettings
from neverwho.common.storage import open_storage


class AuthSettings(StoreSettings, OidcSettings):
    operator_hashes: str = Field(
        "", description="SHA-256 of each operator credential, in hex, separated by commas."
    )
    verifier_hashes: str = Field(
        "", description="The same for credentials confined to tenants named verify-*."
    )


@asynccontextmanager
async def open_service(settings: AuthSettings | None = None) -> AsyncIterator[Service]:
    settings = settings or AuthSettings.load()
    mint, passwords = Mint(settings.key_ring()), Passwords()
    operators = {
        "operator": settings.operator_hashes.replace(",", " ").split(),
        "verifier": settings.verifier_hashes.replace(",", " ").split(),
    }
    async with open_storage("auth", settings) as storage:
        reader, writer = storage.pools["reader"], storage.pools["writer"]
        oidc = Oidc(settings, reader)
        handlers = {
            "AuthService": AuthService(reader, storage.pools["login"], mint, passwords, oidc),
            "DirectoryService": DirectoryService(writer, passwords),
            "OperatorService": OperatorService(writer, mint),
            "AuditService": storage.audit_service,
        }
        yield Service(
            "auth",
            settings,
            handlers,
            Callers(reader, mint, oidc, operators).authenticate,
            storage.trail,
            mint.use,
        )
