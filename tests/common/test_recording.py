"""A reply leaves only after a record of that very reply is committed, whatever its handler began ahead."""

import asyncio

import asyncpg
import grpc
import pytest

from neverwho.common import server
from neverwho.common.channels import call_metadata
from neverwho.common.settings import StoreSettings
from neverwho.orders.service import open_service
from neverwho.sdk.audit import merged_records
from neverwho.v1.audit_pb2 import RecordFilter
from neverwho.v1.orders_pb2 import GetOrderRequest, GetOrderResponse
from neverwho.v1.orders_pb2_grpc import OrdersServiceStub
from tests.orders.rows import order, transaction


def recorded(tenant, rpc):
    found = merged_records(tenant.admin, RecordFilter(rpc=rpc))
    return [(each.outcome, each.count, list(each.details)) for each in found]


def test_a_read_has_one_record_with_the_ids_of_its_reply(tenant):
    tenant.admin.load_orders([order("ann", number, total="5") for number in "123"])
    tenant.admin.load_transactions([transaction("ann", "2026-06-01", amount) for amount in (1, 2, 3)])
    ann = tenant.customer("ann")
    ann.call("get_order", {"order_id": "#2"})
    ann.call("list_orders", {"page_size": 2})
    ann.call("list_orders", {"statuses": ["paid"]})
    listed = ann.call("list_transactions", {"page_size": 2}).transactions
    assert recorded(tenant, "GetOrder") == [("ok", 1, ["order_id=2"])]
    assert recorded(tenant, "ListOrders") == [("ok", 0, []), ("ok", 3, ["order_id=3", "order_id=2"])]
    assert recorded(tenant, "ListTransactions") == [("ok", 3, [f"id={each.id}" for each in listed])]


@pytest.fixture
async def get_order(stack, tenant, monkeypatch):
    """Calls a service whose handler outlines the order asked for, and then replies with order 7."""

    async def handler(request, call):
        await call.record_ahead(GetOrderResponse(found=True, order={"order_id": request.order_id}))
        return GetOrderResponse(found=True, order={"order_id": "7"})

    for name, value in (stack.environment("orders") | {"NEVERWHO_LISTEN": "127.0.0.1:0"}).items():
        monkeypatch.setenv(name, value)
    metadata = call_metadata(tenant.customer("ann").token("orders"))
    async with open_service(StoreSettings.load()) as service:
        service.handlers["OrdersService"].GetOrder = handler
        running, port = await server.start(service)
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            stub = OrdersServiceStub(channel)
            yield lambda number: stub.GetOrder(GetOrderRequest(order_id=number), metadata=metadata)
        await running.stop(0)


async def test_a_reply_that_differs_from_its_outline_is_recorded_too(tenant, get_order):
    await get_order("1")
    assert ("ok", 1, ["order_id=7"]) in recorded(tenant, "GetOrder")


async def test_a_reply_waits_for_the_record_that_was_begun_ahead(stack, tenant, get_order):
    owner = await asyncpg.connect(stack.owner_url)
    blocked = "SELECT true FROM pg_locks WHERE relation = 'orders.audit'::regclass AND NOT granted"
    async with asyncio.timeout(20), owner.transaction():
        await owner.execute("LOCK orders.audit")
        call = get_order("7")
        while not await owner.fetchval(blocked):
            await owner.execute("SELECT pg_sleep(0.01)")
        await asyncio.sleep(0.1)
        assert not call.done()
    await owner.close()
    assert (await call).order.order_id == "7"
    assert recorded(tenant, "GetOrder") == [("ok", 1, ["order_id=7"])]
