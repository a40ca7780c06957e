"""Serves one process's gRPC services, with health and reflection, until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from neverwho.common import api
from neverwho.common.channels import SIZE_OPTIONS
from neverwho.common.errors import SetupError
from neverwho.common.guard import Authenticate, Guard, Recorder
from neverwho.common.logs import log_as_json
from neverwho.common.principal import Audience
from neverwho.common.settings import ServerSettings

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Service:
    audience: Audience
    settings: ServerSettings
    # By the name of each gRPC service: an object with a method `(request, call)` for each RPC.
    handlers: Mapping[str, object]
    authenticate: Authenticate
    recorder: Recorder | None = None


async def start(service: Service) -> tuple[grpc.aio.Server, int]:
    """Returns the running server and its port."""
    # Without this option a second process would silently share a port that is in use.
    server = grpc.aio.server(options=[*SIZE_OPTIONS, ("grpc.so_reuseport", 0)])
    descriptors = [api.SERVICES[name] for name in api.HOSTED[service.audience]]
    for descriptor in descriptors:
        handlers = service.handlers[descriptor.name]
        guarded = {
            method.name: Guard(
                method, getattr(handlers, method.name), service.authenticate, service.recorder
            ).rpc_handler()
            for method in descriptor.methods
        }
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(descriptor.full_name, guarded)])
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    names = [descriptor.full_name for descriptor in descriptors]
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    listen = service.settings.listen
    try:
        port = server.add_insecure_port(listen)
    except RuntimeError:
        raise SetupError(
            f"{listen} is in use or not an address here: free it, or set NEVERWHO_LISTEN"
        ) from None
    await server.start()
    return server, port


def run(audience: Audience, open_service: Callable[[], AbstractAsyncContextManager[Service]]) -> None:
    async def serve() -> None:
        stopping = asyncio.Event()
        async with open_service() as service:
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stopping.set)
            server, port = await start(service)
            _log.info("serving on port %d", port)
            await stopping.wait()
            await server.stop(service.settings.drain_seconds)

    log_as_json(audience)
    uvloop.run(serve())
