"""Serves one process's gRPC services, with health, reflection and telemetry, until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from neverwho.common import api
from neverwho.common.admission import Admission
from neverwho.common.channels import SIZE_OPTIONS
from neverwho.common.errors import port_in_use
from neverwho.common.guard import Authenticate, Guard, Observer, Recorder
from neverwho.common.keys import KeyRing
from neverwho.common.logs import log_as_json
from neverwho.common.principal import Audience
from neverwho.common.settings import ServerSettings
from neverwho.common.tls import mounted_identity, server_credentials

_log = logging.getLogger(__name__)

OPTIONS = (
    *SIZE_OPTIONS,
    # Without this option a second process would silently share a port that is in use.
    ("grpc.so_reuseport", 0),
    # Allows clients' pings, and ends the load of a client that has vanished.
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.keepalive_time_ms", 30_000),
    # gRPC's own queue cancels what does not fit. Admission refuses sooner, and with a reason.
    ("grpc.server.max_pending_requests", 10_000),
    ("grpc.server.max_pending_requests_hard_limit", 20_000),
)
_TRACE_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@dataclass(frozen=True)
class Service:
    audience: Audience
    settings: ServerSettings
    # By the name of each gRPC service: an object with a method `(request, call)` for each RPC.
    handlers: Mapping[str, object]
    authenticate: Authenticate
    recorder: Recorder | None = None
    # Called with the key ring whenever its file changes.
    use_keys: Callable[[KeyRing], None] = lambda ring: None


def _bind(
    server: grpc.aio.Server, address: str, variable: str, credentials: grpc.ServerCredentials | None = None
) -> int:
    try:
        return (
            server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
        )
    except RuntimeError:
        raise port_in_use(address, variable) from None


def _listen(server: grpc.aio.Server, settings: ServerSettings) -> int:
    if settings.tls_folder is None:
        return _bind(server, settings.listen, "NEVERWHO_LISTEN")
    if settings.peer_listen:
        for_peers = server_credentials(mounted_identity(settings.tls_folder), mutual=True)
        _bind(server, settings.peer_listen, "NEVERWHO_PEER_LISTEN", for_peers)
    identity = mounted_identity(settings.tls_folder, settings.tls_client_ca_file)
    for_clients = server_credentials(identity, mutual=settings.tls_client_ca_file is not None)
    return _bind(server, settings.listen, "NEVERWHO_LISTEN", for_clients)


async def start(
    service: Service, admission: Admission | None = None, observers: Sequence[Observer] = ()
) -> tuple[grpc.aio.Server, int]:
    """Returns the running server and its port."""
    settings = service.settings
    admission = admission or Admission(settings)
    # A client that connects again finds new replicas and new certificates. Its calls in flight finish first.
    age = ("grpc.max_connection_age_ms", int(settings.connection_seconds * 1000))
    server = grpc.aio.server(options=[*OPTIONS, age])
    descriptors = [api.SERVICES[name] for name in api.HOSTED[service.audience]]
    for descriptor in descriptors:
        handlers = service.handlers[descriptor.name]
        guarded = {
            method.name: Guard(
                method,
                getattr(handlers, method.name),
                service.authenticate,
                service.recorder,
                admission,
                observers,
            ).rpc_handler()
            for method in descriptor.methods
        }
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(descriptor.full_name, guarded)])
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    names = [descriptor.full_name for descriptor in descriptors]
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    port = _listen(server, settings)
    await server.start()
    return server, port


async def _start_health(address: str, status: health.aio.HealthServicer) -> grpc.aio.Server:
    """Kubernetes' probes cannot speak TLS, so this port serves nothing else."""
    server = grpc.aio.server(options=[("grpc.so_reuseport", 0)])
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    _bind(server, address, "NEVERWHO_HEALTH_LISTEN")
    await server.start()
    return server


@asynccontextmanager
async def serving(service: Service) -> AsyncIterator[int]:
    """Yields the port. Leaving the block drains. Telemetry is imported only if it is asked for."""
    settings, admission = service.settings, Admission(service.settings)
    observers: list[Observer] = []
    keys = settings.mounted_keys()
    async with AsyncExitStack() as stack:
        if keys:
            stack.enter_context(keys.followed(service.use_keys, settings.reload_seconds))
        if settings.metrics_listen:
            from neverwho.common.metrics import Metrics

            observers.append(metrics := Metrics(admission))
            stack.enter_context(metrics.served(settings.metrics_listen))
            if keys:
                stack.enter_context(keys.followed(metrics.note_keys, settings.reload_seconds))
        if any(map(os.environ.get, _TRACE_VARIABLES)):
            from neverwho.common.traces import Traces

            observers.append(stack.enter_context(closing(Traces(service.audience))))
        server, port = await start(service, admission, observers)
        status = health.aio.HealthServicer()
        try:
            if settings.health_listen:
                stack.push_async_callback((await _start_health(settings.health_listen, status)).stop, 0)
            yield port
        finally:
            await status.enter_graceful_shutdown()
            await server.stop(settings.drain_seconds)


def run(audience: Audience, open_service: Callable[[], AbstractAsyncContextManager[Service]]) -> None:
    async def serve() -> None:
        async with open_service() as service, serving(service) as port:
            # What start-up made lives for good. Collections would walk it, in the middle of calls.
            gc.freeze()
            _log.info("serving on port %d", port)
            try:
                await asyncio.Future()
            finally:
                _log.info("draining")

    async def until_signalled() -> None:
        task = asyncio.create_task(serve())
        for number in (signal.SIGTERM, signal.SIGINT):
            # The first signal starts the drain, or ends a slow start. Another does not cut the drain short.
            asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        with suppress(asyncio.CancelledError):
            await task

    log_as_json(audience)
    uvloop.run(until_signalled())
