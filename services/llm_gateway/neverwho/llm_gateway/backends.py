"""The gateway's calls: to auth for narrow tokens, and to the narrowing RPCs. It can make no others."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import cast

import grpc
from google.protobuf.message import Message

from neverwho.common import api
from neverwho.common.call import Call
from neverwho.common.channels import call_metadata, open_async_channel
from neverwho.common.errors import Refusal, unauthenticated
from neverwho.common.narrowing import TOOLS, Tool
from neverwho.common.principal import NARROW, Kind, Principal
from neverwho.common.status import refusal_of
from neverwho.common.tls import Identity, mounted_identity
from neverwho.llm_gateway.settings import GatewaySettings
from neverwho.v1.auth_pb2 import ExchangeRequest, ExchangeResponse
from neverwho.v1.auth_pb2_grpc import AuthServiceStub

_AUDIENCES = ("retrieval", "orders")
# With auth silent, a question fails this soon and not at its deadline.
_EXCHANGE_SECONDS = 10


class Backends:
    def use(self, channels: Mapping[str, grpc.aio.Channel]) -> None:
        self._auth = AuthServiceStub(channels["auth"])
        self._methods = {
            tool.name: channels[tool.audience].unary_unary(
                api.path_of(tool.method),
                api.class_of(tool.method.input_type).SerializeToString,
                api.class_of(tool.method.output_type).FromString,
            )
            for tool in TOOLS.values()
        }

    async def exchange(self, call: Call, seconds: int, *, for_mcp: bool = False) -> Principal:
        """Has auth check the bearer, and leaves the narrow tokens that it buys in `call.delegated`."""
        if not call.bearer:
            raise unauthenticated()
        request = ExchangeRequest(audiences=_AUDIENCES, scopes=[NARROW], seconds=seconds, for_mcp=for_mcp)
        try:
            reply: ExchangeResponse = await self._auth.Exchange(
                request,
                metadata=call_metadata(call.bearer, call.request_id, call.traceparent),
                timeout=min(seconds, _EXCHANGE_SECONDS),
            )
        except grpc.RpcError as error:
            refusal = refusal_of(error, "auth")
            if refusal.reason == "DEADLINE_EXCEEDED" and seconds > _EXCHANGE_SECONDS:
                refusal = Refusal("UNAVAILABLE", refusal.message)
            raise refusal from error
        call.delegated = {token.audience: token.token for token in reply.tokens}
        who = reply.principal
        return Principal(
            tenant=who.tenant,
            subject=who.subject,
            kind=cast(Kind, who.kind),
            audience="llm_gateway",
            scopes=frozenset(who.scopes),
            groups=frozenset(who.groups),
            clearance=who.clearance,
            time_zone=who.time_zone or "UTC",
        )

    async def read(self, tool: Tool, request: Message, call: Call, seconds: float) -> Message:
        """One narrowing RPC, under the token that `exchange` bought. Cancelling it cancels the RPC."""
        metadata = call_metadata(call.delegated[tool.audience], call.request_id, call.traceparent)
        try:
            return await self._methods[tool.name](request, metadata=metadata, timeout=seconds)
        except grpc.RpcError as error:
            raise refusal_of(error, tool.audience) from error


@asynccontextmanager
async def open_backends(settings: GatewaySettings) -> AsyncIterator[Backends]:
    addresses = {
        "auth": settings.auth_address,
        "retrieval": settings.retrieval_address,
        "orders": settings.orders_address,
    }
    backends = Backends()
    current: dict[str, grpc.aio.Channel] = {}
    retiring: set[asyncio.Task[None]] = set()

    async def close(channels: list[grpc.aio.Channel], after: float) -> None:
        try:
            await asyncio.sleep(after)
        finally:
            await asyncio.gather(*(channel.close() for channel in channels))

    def connect(identity: Identity | None) -> None:
        """A channel keeps its certificate for life. The old ones stay until their questions have ended."""
        if current:
            retiring.add(task := asyncio.create_task(close([*current.values()], settings.question_seconds)))
            task.add_done_callback(retiring.discard)
        credentials = identity.channel_credentials() if identity else None
        current.update(
            {name: open_async_channel(at, credentials=credentials) for name, at in addresses.items()}
        )
        backends.use(current)

    async with AsyncExitStack() as stack:
        stack.push_async_callback(lambda: close([*current.values()], 0))
        if settings.tls_folder:
            stack.enter_context(
                mounted_identity(settings.tls_folder).followed(connect, settings.reload_seconds)
            )
        else:
            connect(None)
        yield backends
