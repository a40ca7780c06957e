"""Puts the orders service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from neverwho.common.server import Service
from neverwho.common.settings import StoreSettings
from neverwho.common.storage import open_storage
from neverwho.common.token_check import TokenCheck
from neverwho.orders.admin import OrdersAdminService
from neverwho.orders.reads import OrdersService


@asynccontextmanager
async def open_service(settings: StoreSettings | None = None) -> AsyncIterator[Service]:
    settings = settings or StoreSettings.load()
    tokens = TokenCheck("orders", settings.key_ring())
    async with open_storage("orders", settings) as storage:
        handlers = {
            "OrdersService": OrdersService(storage.pools["reader"], tokens),
            "OrdersAdminService": OrdersAdminService(storage.pools["writer"]),
            "AuditService": storage.audit_service,
        }
        yield Service("orders", settings, handlers, tokens.authenticate, storage.trail, tokens.use)
