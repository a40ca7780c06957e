"""One process: what it refuses to start with, overload, deadlines and draining."""

import asyncio
import signal
import socket
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

import asyncpg
import pytest

from neverwho.common.errors import SetupError
from neverwho.common.server import serving
from neverwho.common.settings import StoreSettings
from neverwho.llm_gateway.settings import GatewaySettings
from neverwho.local.processes import any_port
from neverwho.local.stack import is_serving
from neverwho.operations.secrets_folder import SecretsFolder
from neverwho.orders.service import open_service
from neverwho.sdk import AsyncClient, Client, Refusal, Session
from neverwho.v1.auth_pb2 import Token
from neverwho.v1.gateway_pb2 import AskRequest
from tests.platform.shop import order
from tests.platform.traffic import eventually

GET = ("get_order", {"order_id": "A-1"})


def settings_of(stack, **changes):
    given = {
        name.removeprefix("NEVERWHO_").lower(): value for name, value in stack.environment("orders").items()
    }
    return StoreSettings.load(**given | {"listen": "127.0.0.1:0"} | changes)


@asynccontextmanager
async def orders(stack, **changes):
    """Serves orders in this process, and yields the stack's endpoints with it in place."""
    async with open_service(settings_of(stack, **changes)) as service, serving(service) as port:
        yield replace(stack.endpoints, orders=f"127.0.0.1:{port}")


@asynccontextmanager
async def customers(endpoints, tenant, *names):
    async with AsyncClient(endpoints) as client:
        yield [await client.act_for(name, tenant.customer_credential) for name in names]


async def reason_of(call):
    try:
        await call
    except Refusal as refusal:
        return refusal.reason
    return "ok"


@asynccontextmanager
async def orders_locked(stack):
    """Every read of orders waits. Yields a function that returns once that many are waiting."""

    async def waiting(count):
        async with asyncio.timeout(60):
            while await owner.fetchval("SELECT count(*) FROM pg_locks WHERE NOT granted") != count:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    owner = await asyncpg.connect(stack.owner_url)
    try:
        await owner.execute("BEGIN; LOCK orders.orders")
        yield waiting
    finally:
        await owner.close()


@pytest.fixture
def secrets(tmp_path):
    SecretsFolder(tmp_path / "secrets").create("", b"", "neverwho", ())
    return tmp_path / "secrets"


@pytest.mark.parametrize(
    "listen", ["0.0.0.0:50051", "[::]:50051", "192.0.2.1:50051", "orders:50051", ":50051"]
)
def test_off_loopback_there_is_no_start_without_tls(stack, listen):
    with pytest.raises(SetupError, match="NEVERWHO_TLS_FOLDER"):
        settings_of(stack, listen=listen)


def test_nor_is_there_for_mcp_or_for_a_peer_port(stack):
    addresses = {f"{name}_address": "127.0.0.1:1" for name in ("auth", "retrieval", "orders")}
    with pytest.raises(SetupError, match="NEVERWHO_TLS_FOLDER"):
        GatewaySettings.load(**addresses, mcp_listen="0.0.0.0:8443", mcp_url="https://mcp.example.com/mcp")
    with pytest.raises(SetupError, match="NEVERWHO_TLS_FOLDER"):
        settings_of(stack, peer_listen="127.0.0.1:50052")


@pytest.mark.parametrize("keys", ["00" * 32, "0123456789abcdef", "change me"])
async def test_a_weak_key_is_refused(stack, keys):
    with pytest.raises(SetupError, match="a key is"):
        async with orders(stack, keys=keys):
            pass


async def test_a_certificate_without_its_key_is_refused(stack, secrets):
    (secrets / "auth-tls" / "tls.key").replace(secrets / "orders-tls" / "tls.key")
    for folder, cause in (("orders-tls", "do not match"), ("auth-tls", "cannot be read")):
        with pytest.raises(SetupError, match=cause):
            async with orders(stack, tls_folder=secrets / folder):
                pass


@pytest.mark.parametrize("setting", ["listen", "health_listen", "metrics_listen"])
async def test_a_port_in_use_is_an_error_even_if_its_holder_would_share(stack, setting):
    with (
        socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder,
        pytest.raises(SetupError, match=f"in use .* NEVERWHO_{setting.upper()}"),
    ):
        async with orders(stack, **{setting: f"127.0.0.1:{holder.getsockname()[1]}"}):
            pass


async def get_over_tls(endpoints, token, **files):
    with Client(replace(endpoints, **files)) as client:
        session = Session.holding(client, Token(token=token, audience="orders", expires_in=60))
        return await reason_of(asyncio.to_thread(session.call, *GET))


async def test_clients_can_be_made_to_show_a_certificate(stack, tenant, secrets, tmp_path):
    SecretsFolder(theirs := tmp_path / "theirs").create("", b"", "neverwho", ())
    async with orders(
        stack, tls_folder=secrets / "orders-tls", tls_client_ca_file=theirs / "ca.crt"
    ) as endpoints:
        get = partial(
            get_over_tls, endpoints, tenant.customer("C001").token("orders"), ca_file=secrets / "ca.crt"
        )
        assert await get() == "UNAVAILABLE"
        for issuer, outcome in ((secrets, "UNAVAILABLE"), (theirs, "ok")):
            holder = issuer / "gateway-tls"
            assert await get(cert_file=holder / "tls.crt", key_file=holder / "tls.key") == outcome


async def test_damaged_files_leave_the_last_good_keys_and_certificate(stack, tenant, secrets, caplog):
    keys = secrets / "orders" / "NEVERWHO_KEYS"
    keys.write_text(stack.environment("orders")["NEVERWHO_KEYS"] + "\n")
    changes = {"secrets_folder": keys.parent, "tls_folder": secrets / "orders-tls", "reload_seconds": 0.02}
    async with orders(stack, **changes) as endpoints:
        keys.write_text("")
        (secrets / "orders-tls" / "tls.key").write_text("half a key")
        await asyncio.to_thread(eventually, lambda: "kept the last good NEVERWHO_KEYS" in caplog.text)
        token = tenant.customer("C001").token("orders")
        assert await get_over_tls(endpoints, token, ca_file=secrets / "ca.crt") == "ok"


async def test_one_principals_rate_is_limited_across_tokens_and_anothers_is_not(stack, tenant):
    async with (
        orders(stack, calls_per_second=0.001, call_burst=3) as endpoints,
        customers(endpoints, tenant, "C001", "C001", "C002") as (me, me_again, other),
    ):
        assert [await reason_of(me.call(*GET)) for _ in range(4)] == ["ok", "ok", "ok", "OVERLOADED"]
        assert await reason_of(me_again.call(*GET)) == "OVERLOADED"
        assert await reason_of(other.call(*GET)) == "ok"


async def test_a_full_queue_refuses_at_once_and_one_principal_cannot_fill_it(stack, tenant):
    async with (
        orders(stack, concurrent_calls=3, concurrent_calls_per_principal=2) as endpoints,
        customers(endpoints, tenant, "C001", "C002", "C003") as (greedy, second, third),
    ):
        for _ in range(2):
            async with orders_locked(stack) as waiting:
                held = [asyncio.create_task(reason_of(greedy.call(*GET))) for _ in range(2)]
                await waiting(2)
                assert await reason_of(greedy.call(*GET)) == "OVERLOADED"
                held.append(asyncio.create_task(reason_of(second.call(*GET))))
                await waiting(3)
                assert await reason_of(third.call(*GET)) == "OVERLOADED"
            assert await asyncio.gather(*held) == ["ok"] * 3


async def test_a_questions_deadline_reaches_postgresql(stack, tenant):
    async def ask(me):
        return [reply async for reply in me.gateway.Ask(AskRequest(question="Show my orders"), timeout=10)]

    async with customers(stack.endpoints, tenant, "C001") as (me,), orders_locked(stack) as waiting:
        asking = asyncio.create_task(reason_of(ask(me)))
        await waiting(1)
        assert await asking == "DEADLINE_EXCEEDED"
        await waiting(0)


async def test_sigterm_finishes_the_calls_in_flight_and_takes_no_more(stack, tenant):
    tenant.admin.load_orders([order("C001", "A-1")])
    address, health = (f"127.0.0.1:{any_port()}" for _ in range(2))
    variables = {"NEVERWHO_LISTEN": address, "NEVERWHO_HEALTH_LISTEN": health, "NEVERWHO_DRAIN_SECONDS": "60"}
    process = stack.spawn("orders", stack.log(address), variables)
    try:
        process.wait_until(partial(is_serving, health), "orders", stack.log(address), 120)
        async with customers(replace(stack.endpoints, orders=address), tenant, "C001") as (me,):
            async with orders_locked(stack) as waiting:
                in_flight = asyncio.create_task(me.call(*GET))
                await waiting(1)
                for gone in (health, address):
                    process.send(signal.SIGTERM)
                    eventually(lambda gone=gone: not is_serving(gone))
                assert await reason_of(me.call(*GET)) == "UNAVAILABLE"
            assert (await in_flight).found
        eventually(lambda: not process.is_running(), 30)
    finally:
        process.stop()
    assert "Traceback" not in stack.log(address).read_text()
