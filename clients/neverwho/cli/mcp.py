"""mcp."""

import asyncio
from collections.abc import Mapping
from typing import Any

import click
from google.protobuf.message import Message
from mcp.server.stdio import stdio_server

from neverwho.cli import connect
from neverwho.common.narrowing import Tool
from neverwho.llm_gateway.mcp_tools import make_server
from neverwho.sdk import Session
from neverwho.v1.auth_pb2 import ExchangeRequest


@click.command()
@connect.person_options
def mcp() -> None:
    """Serve one person's tools over MCP, on standard input and output."""
    asyncio.run(_serve(connect.person()))


async def _serve(person: Session) -> None:
    async def read(context: Any, tool: Tool, arguments: Mapping[str, object]) -> Message:
        reply: Message = await asyncio.to_thread(_call, person, tool, arguments)
        return reply

    server = make_server(read)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _call(person: Session, tool: Tool, arguments: Mapping[str, object]) -> Any:
    """As over HTTP: every call is exchanged, so it is narrow, current and recorded as MCP's."""
    request = ExchangeRequest(audiences=[tool.audience], for_mcp=True)
    (token,) = person.client.auth(person.token("llm_gateway")).Exchange(request).tokens
    return Session.holding(person.client, token).call(tool.name, arguments)
