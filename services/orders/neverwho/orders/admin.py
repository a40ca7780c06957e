"""The admin RPCs: loads, each in one transaction, and erasure."""

from collections.abc import AsyncIterator
from typing import Any

from neverwho.common.call import Call, until_end
from neverwho.common.database import Database, Scope
from neverwho.common.errors import Refusal
from neverwho.common.sql import Query
from neverwho.orders import staging
from neverwho.v1 import orders_admin_pb2 as pb

# Long orders are compressed, and PostgreSQL's own method takes longer than the rest of storing them.
_USE_LZ4 = """SELECT set_config(name, 'lz4', true) FROM pg_settings
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)"""


class OrdersAdminService:
    def __init__(self, writer: Database) -> None:
        self._writer = writer

    async def _load(
        self, load: staging.Load, batches: AsyncIterator[Any], call: Call
    ) -> tuple[int, int, int]:
        """Returns how many were added, changed and unchanged."""
        admin, place = call.principal, 0
        async with self._writer.transaction(Scope(admin.tenant)) as connection:
            await connection.execute(_USE_LZ4)
            await connection.execute(
                f"CREATE TEMPORARY TABLE {load.table} (place bigint, {load.columns}) ON COMMIT DROP"
            )
            async for batch in until_end(batches):
                records = [
                    (at, *load.record(row, admin.time_zone)) for at, row in enumerate(batch.rows, place)
                ]
                await connection.copy_records_to_table(load.table, records=records)
                place += len(records)
            if problem := await connection.fetchval(load.check):
                raise Refusal("INVALID_REQUEST", f"{problem}; nothing was changed")
            ((given, added, changed),) = await connection.fetch(load.merge, admin.tenant)
        return added, changed, given - added - changed

    async def LoadOrders(
        self, batches: AsyncIterator[pb.LoadOrdersRequest], call: Call
    ) -> pb.LoadOrdersResponse:
        added, changed, unchanged = await self._load(staging.ORDERS, batches, call)
        return pb.LoadOrdersResponse(added=added, changed=changed, unchanged=unchanged)

    async def LoadTransactions(
        self, batches: AsyncIterator[pb.LoadTransactionsRequest], call: Call
    ) -> pb.LoadTransactionsResponse:
        added, _, unchanged = await self._load(staging.TRANSACTIONS, batches, call)
        return pb.LoadTransactionsResponse(added=added, unchanged=unchanged)

    async def LoadCustomers(
        self, batches: AsyncIterator[pb.LoadCustomersRequest], call: Call
    ) -> pb.LoadCustomersResponse:
        added, changed, unchanged = await self._load(staging.CUSTOMERS, batches, call)
        return pb.LoadCustomersResponse(added=added, changed=changed, unchanged=unchanged)

    async def EraseOrders(self, request: pb.EraseOrdersRequest, call: Call) -> pb.EraseOrdersResponse:
        if bool(request.owner) == request.whole_tenant:
            raise Refusal("INVALID_REQUEST", "set exactly one of owner and whole_tenant")
        query, erased = Query(), 0
        query.require("tenant = {}", call.principal.tenant)
        query.narrow("owner = {}", request.owner)
        async with self._writer.transaction(Scope(call.principal.tenant)) as connection:
            for table in ("customers", "orders", "transactions"):
                done = await connection.execute(f"DELETE FROM {table} WHERE {query.where}", *query.values)
                erased += int(done.split()[-1])
        return pb.EraseOrdersResponse(erased=erased)
