"""The narrowing tools as an MCP server, for either transport."""

import json
from collections.abc import Awaitable, Callable, Mapping
from importlib.metadata import version
from typing import Any

import mcp_types as types
from google.protobuf.message import Message
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from neverwho.common.errors import Refusal
from neverwho.common.narrowing import TOOLS, Tool, to_json

# Makes one call for whoever the transport says is asking.
Read = Callable[[ServerRequestContext[Any], Tool, Mapping[str, object]], Awaitable[Message]]

_INSTRUCTIONS = (
    "These tools read the signed-in person's own records and the documents that they may see. "
    "No tool takes a user or customer id. Take totals and counts from the tools; do not add up rows."
)


def make_server(read: Read) -> Server[Any]:
    reads_only = types.ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
    listed = [
        types.Tool(name=tool.name, description=tool.about, input_schema=tool.schema, annotations=reads_only)
        for tool in TOOLS.values()
    ]

    async def list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"there is no such tool; the tools are {', '.join(TOOLS)}")
        try:
            reply = to_json(await read(context, TOOLS[params.name], params.arguments or {}))
        except Refusal as refusal:
            why = types.TextContent(text=f"{refusal.reason}: {refusal.message}")
            return types.CallToolResult(content=[why], is_error=True)
        text = types.TextContent(text=json.dumps(reply, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=reply)

    return Server(
        "neverwho",
        version=version("neverwho"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
