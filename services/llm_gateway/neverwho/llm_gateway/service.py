"""The gateway process. It holds no key of the stack: auth checks every token for it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from neverwho.common.server import Service
from neverwho.llm_gateway.asking import AnswererFor, Gateway, StreamingGateway
from neverwho.llm_gateway.backends import open_backends
from neverwho.llm_gateway.builtin import BuiltinAnswerer
from neverwho.llm_gateway.settings import GatewaySettings

__all__ = ["GatewaySettings", "open_service"]


@asynccontextmanager
async def open_service(settings: GatewaySettings | None = None) -> AsyncIterator[Service]:
    settings = settings or GatewaySettings.load()
    async with AsyncExitStack() as stack:
        backends = await stack.enter_async_context(open_backends(settings))
        builtin = BuiltinAnswerer()
        answerer_for: AnswererFor = lambda asker, deadline: builtin  # noqa: E731
        # The libraries for models and for MCP are slow to import.
        if settings.model:
            from neverwho.llm_gateway.model.answerer import Model

            model = Model(settings, builtin)
            stack.push_async_callback(model.server.close)
            answerer_for = model.answerer_for
        if settings.mcp_listen:
            from neverwho.llm_gateway.mcp_http import serve_mcp

            await stack.enter_async_context(serve_mcp(settings, backends))
        gateway = (StreamingGateway if settings.model else Gateway)(
            backends, answerer_for, settings.question_seconds
        )
        yield Service("llm_gateway", settings, {"GatewayService": gateway}, gateway.authenticate)
