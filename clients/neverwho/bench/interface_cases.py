"""The same tool through each way in, against a generated gRPC stub."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from mcp import Client as McpClient
from mcp import StdioServerParameters
from mcp.client.oauth import BearerAuth

from neverwho.bench.order_cases import CUSTOMER, fill_small
from neverwho.bench.rig import Rig
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import Timing, measure
from neverwho.common import api
from neverwho.common.channels import call_metadata
from neverwho.common.narrowing import TOOLS
from neverwho.local.processes import any_port
from neverwho.local.stack import is_serving
from neverwho.sdk import AsyncClient, Session

_CALLS: dict[str, dict[str, Any]] = {
    "get_order": {"order_id": "100007"},
    "list_transactions": {"page_size": 50},
    "search_documents": {"query": "When is a refund paid?"},
}


@contextmanager
def _mcp_url(rig: Rig) -> Iterator[str]:
    address, listen, log = f"127.0.0.1:{any_port()}", f"127.0.0.1:{any_port()}", rig.stack.log("mcp")
    gateway = rig.stack.spawn("llm_gateway", log, {"NEVERWHO_LISTEN": address, "NEVERWHO_MCP_LISTEN": listen})
    try:
        gateway.wait_until(partial(is_serving, address), "the MCP server", log, 120)
        yield f"http://{listen}/mcp"
    finally:
        gateway.stop()


async def _measure(call: Callable[[], Awaitable[Any]], calls: int) -> Timing:
    samples = []
    for _ in range(calls + 3):
        start = time.perf_counter()
        reply = await call()
        samples.append((time.perf_counter() - start) * 1000)
        if getattr(reply, "is_error", False):
            raise AssertionError(f"a timed call failed: {reply.content}")
    return Timing.of(samples[3:])


async def _awaited(rig: Rig, session: Session, url: str, tool: str, calls: int) -> dict[str, Timing]:
    command = ["-m", "neverwho.cli", "mcp", "--as", CUSTOMER]
    child = StdioServerParameters(command=sys.executable, args=command, env=rig.command_environment())
    async with (
        AsyncClient(rig.stack.endpoints) as client,
        McpClient(child) as over_stdio,
        McpClient(url, auth=BearerAuth(session.token("llm_gateway"))) as over_http,
    ):
        ways: dict[str, Callable[..., Awaitable[Any]]] = {
            "async SDK": client.resume(session.token()).call,
            "MCP over HTTP": over_http.call_tool,
            "MCP over stdio": over_stdio.call_tool,
        }
        return {way: await _measure(partial(call, tool, _CALLS[tool]), calls) for way, call in ways.items()}


def _tool_rows(rig: Rig, session: Session, url: str, name: str, calls: int) -> Iterator[Row]:
    tool, arguments = TOOLS[name], _CALLS[name]
    request, metadata = tool.request(arguments), call_metadata(session.token(tool.audience))
    stub = session.client.channel(tool.audience).unary_unary(
        api.path_of(tool.method),
        type(request).SerializeToString,
        api.class_of(tool.method.output_type).FromString,
    )
    bare = measure(lambda _: stub(request, metadata=metadata), range(calls))
    command = partial(rig.python, "-m", "neverwho.cli", "call", name, json.dumps(arguments), "--as", CUSTOMER)
    times = {
        "SDK": measure(lambda _: session.call(name, arguments), range(calls)),
        **asyncio.run(_awaited(rig, session, url, name, calls)),
        "neverwho call": measure(lambda _: command(), range(max(1, calls // 30)), warm_up=1),
    }
    for way, timing in times.items():
        yield compare(f"{name}, {way}", timing, "gRPC stub", bare)


def interface_rows(rig: Rig, calls: int) -> Iterator[Row]:
    fill_small(rig)
    with _mcp_url(rig) as url:
        for name in _CALLS:
            yield from _tool_rows(rig, rig.tenant.customer(CUSTOMER), url, name, calls)
