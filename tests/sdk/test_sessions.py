import asyncio
import time

import pytest

from neverwho.local.processes import any_port
from neverwho.sdk import AsyncClient, Client, Endpoints, Refusal, batches, wallet
from neverwho.v1.orders_admin_pb2 import LoadOrdersRequest
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from tests.orders.rows import order


def test_a_session_renews_its_tokens_and_so_learns_of_a_promotion(tenant, monkeypatch):
    tenant.admin.put_document(
        Document(name="pay", sections=[Section(text="Pay bands")]), Access(groups=["hr"])
    )
    session = tenant.user("ann")
    first = session.token("retrieval")
    tenant.user("ann", ["hr"])
    assert (session.token("retrieval"), len(session.search("pay"))) == (first, 0)
    later = time.time() + 50
    monkeypatch.setattr(wallet.time, "time", lambda: later)
    assert len(session.search("pay")) == 1


async def test_the_async_client_loads_asks_and_refuses(stack, tenant):
    async with AsyncClient(stack.endpoints) as client:
        admin = await client.admin(stack.secrets.verifier_credential, tenant.name)
        rows = [order(f"C{n}", f"HR{n}000", ("Mug", 1, 1000 + n)) for n in range(5)]
        assert (await admin.orders_admin.LoadOrders(batches(LoadOrdersRequest, rows))).added == 5
        sessions = [await client.act_for(f"C{n}", tenant.customer_credential) for n in range(5)]
        answers = await asyncio.gather(*(session.ask("Show my orders") for session in sessions))
        assert all(
            f"HR{n}000" in answer.text and answer.matched_count == 1 for n, answer in enumerate(answers)
        )
        assert not (await sessions[0].call("get_order", {"order_id": "HR1000"})).found
        assert await sessions[0].search("mug") == []
        with pytest.raises(Refusal) as refused:
            await client.resume("forged").ask("Show my orders")
        assert refused.value.reason == "UNAUTHENTICATED"


def test_a_stopped_service_is_named():
    with (
        Client(Endpoints(f"127.0.0.1:{any_port()}")) as client,
        pytest.raises(Refusal, match="auth service") as refused,
    ):
        client.act_for("ann", "credential")
    assert refused.value.reason == "UNAVAILABLE"


@pytest.mark.parametrize("credential", ["pasted\n", "비밀"])
def test_a_credential_that_no_header_can_hold_is_a_wrong_one(client, credential):
    with pytest.raises(Refusal) as refused:
        client.act_for("ann", credential)
    assert refused.value.reason == "UNAUTHENTICATED"
