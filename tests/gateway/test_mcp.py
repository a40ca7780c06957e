"""Both transports, with the official client."""

import asyncio
import json
import os
import socket
import sys

import httpx2
import pytest
from mcp import Client as McpClient
from mcp import MCPError, StdioServerParameters
from mcp.client.oauth import BearerAuth, BrowserAuth

from neverwho.common.narrowing import TOOLS
from neverwho.llm_gateway.service import GatewaySettings, open_service
from neverwho.local.processes import any_port
from neverwho.sdk import SetupError
from neverwho.v1.audit_pb2 import ListRecordsRequest
from neverwho.v1.auth_pb2 import PutUsersRequest, UserChange
from tests.support.oidc import Provider
from tests.support.replicas import replica

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="module")
def url(stack, provider):
    listen = f"127.0.0.1:{any_port()}"
    url = f"http://{listen}/mcp"
    mcp = {"mcp_listen": listen, "mcp_scopes": "openid", "oidc_issuer": provider.issuer}
    with (
        replica(stack, "auth", **provider.settings, mcp_url=url) as auth,
        replica(stack, "llm_gateway", auth_address=auth, **mcp),
    ):
        yield url


def post(url, token="", **headers):
    headers |= {"accept": "application/json, text/event-stream"}
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    return httpx2.post(url, json=LIST, headers=headers, trust_env=False, timeout=30)


async def check_tools(mcp):
    """As customer or user C001."""
    listed = (await mcp.list_tools()).tools
    assert {tool.name: tool.input_schema for tool in listed} == {name: t.schema for name, t in TOOLS.items()}
    total = await mcp.call_tool("summarize_orders", {"date_to": "2026-05-31"})
    assert total.structured_content["totals"][0]["net"] == "42000"
    assert json.loads(total.content[0].text) == total.structured_content
    theirs, nobodys = [await mcp.call_tool("get_order", {"order_id": number}) for number in ("B-9", "B-8")]
    assert theirs == nobodys
    assert theirs.structured_content == {"found": False}
    widened = await mcp.call_tool("list_orders", {"customer_id": "C013"})
    assert widened.is_error
    assert "no argument 'customer_id'" in widened.content[0].text
    with pytest.raises(MCPError):
        await mcp.call_tool("EraseOrders", {})


def ways_in(tenant, subject):
    pages = tenant.admin.audit("orders").ListRecords(ListRecordsRequest())
    return {record.via for page in pages for record in page.records if record.subject == subject}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tools_over_http(url, provider, world, mode):
    async with McpClient(url, auth=BearerAuth(provider.token("C001", url, org=world.name)), mode=mode) as mcp:
        await check_tools(mcp)
    assert ways_in(world, "C001") == {"mcp"}


async def test_the_tools_over_stdio(world):
    arguments = ["-m", "neverwho.cli", "mcp", "--as", "C001", "--tenant", world.name]
    async with McpClient(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as mcp:
        await check_tools(mcp)
    assert ways_in(world, "C001") == {"mcp"}


async def test_a_client_finds_the_provider_and_signs_in_by_itself(url, provider, world):
    provider.add_user("C001", org=world.name)

    def approve(address):
        with httpx2.Client(trust_env=False, follow_redirects=True) as browser:
            browser.post(browser.get(address).url, data={"sub": "C001"})

    async def open_url(address):
        browsing.append(asyncio.create_task(asyncio.to_thread(approve, address)))

    browsing = []
    async with asyncio.timeout(60), McpClient(url, auth=BrowserAuth("test", open_url=open_url)) as mcp:
        assert (await mcp.call_tool("list_orders", {})).structured_content["matched_count"] == 3
    await asyncio.gather(*browsing)


def test_the_challenge_leads_to_metadata_that_names_the_provider(url, provider):
    metadata_url = url.replace("/mcp", "/.well-known/oauth-protected-resource/mcp")
    refused = post(url)
    assert refused.status_code == 401
    assert refused.headers["www-authenticate"] == f'Bearer resource_metadata="{metadata_url}", scope="openid"'
    metadata = httpx2.get(metadata_url, trust_env=False).json()
    assert (metadata["resource"], metadata["authorization_servers"]) == (url, [provider.issuer])


def test_only_a_token_addressed_to_this_server_gets_in(url, provider, world):
    me = world.customer("C001")
    for token in (provider.token("C001", url, org=world.name), me.token("llm_gateway")):
        assert post(url, token).status_code == 200
        assert post(f"{url}?access_token={token}").status_code == 401
        assert post(url, token, origin="https://evil.example").status_code == 403
    others = [provider.token("C001", org=world.name), provider.token("C001", f"{url}2", org=world.name)]
    for token in (*others, me.token("auth"), me.token("orders"), world.customer_credential, "x"):
        refused = post(url, token)
        assert refused.status_code == 401
        assert 'error="invalid_token"' in refused.headers["www-authenticate"]


def test_disabling_a_user_holds_at_the_next_request(url, provider, tenant):
    token = provider.token("u-1", url, org=tenant.name)
    assert post(url, token).status_code == 200
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id="u-1", disabled=True)]))
    assert post(url, token).status_code == 401


def test_many_groups_fit_and_too_many_are_explained(url, provider, tenant):
    groups = [f"{number:064}" for number in range(1000)]
    assert post(url, provider.token("u-1", url, org=tenant.name, groups=groups)).status_code == 200
    refused = post(url, provider.token("u-1", url, org=tenant.name, hasgroups=True))
    assert refused.status_code == 403
    assert "too many" in refused.json()["error_description"]


async def test_callers_at_once_each_get_their_own(url, provider, world):
    async def counts(subject):
        async with McpClient(url, auth=BearerAuth(provider.token(subject, url, org=world.name))) as mcp:
            replies = await asyncio.gather(*(mcp.call_tool("list_orders", {}) for _ in range(8)))
        return {reply.structured_content["matched_count"] for reply in replies}

    assert await asyncio.gather(counts("C001"), counts("C013")) == [{3}, {1}]


async def test_it_fails_closed_without_auth_and_refuses_a_port_in_use():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{unused.getsockname()[1]}"
        addresses = dict.fromkeys(("auth_address", "retrieval_address", "orders_address"), nowhere)
        settings = GatewaySettings(**addresses, mcp_listen=f"127.0.0.1:{any_port()}")
        async with open_service(settings):
            assert (
                await asyncio.to_thread(post, f"http://{settings.mcp_listen}/mcp", "x")
            ).status_code == 503
            with pytest.raises(SetupError, match="in use"):
                async with open_service(settings):
                    pass
    with pytest.raises(SetupError, match="needs TLS"):
        GatewaySettings(**addresses, mcp_listen="0.0.0.0:8080")
