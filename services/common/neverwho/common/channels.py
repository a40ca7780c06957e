"""Channels to the services."""

from ipaddress import ip_address
from pathlib import Path

import grpc

from neverwho.common.limits import LIMITS

SIZE_OPTIONS = (
    ("grpc.max_receive_message_length", LIMITS.message_bytes),
    ("grpc.max_metadata_size", LIMITS.metadata_bytes),
    ("grpc.absolute_max_metadata_size", LIMITS.metadata_bytes),
)
_OPTIONS = (
    *SIZE_OPTIONS,
    # Spreads calls over every address of a headless Service.
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)
_LOOPBACK_OPTIONS = (*_OPTIONS, ("grpc.enable_http_proxy", 0))


def is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]")
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _credentials(address: str, ca_file: Path | None) -> grpc.ChannelCredentials | None:
    """Tokens cross a network only under TLS."""
    if ca_file is None and is_loopback(address):
        return None
    return grpc.ssl_channel_credentials(ca_file.read_bytes() if ca_file else None)


def open_channel(address: str, ca_file: Path | None = None) -> grpc.Channel:
    if credentials := _credentials(address, ca_file):
        return grpc.secure_channel(address, credentials, _OPTIONS)
    return grpc.insecure_channel(address, _LOOPBACK_OPTIONS)


def open_async_channel(address: str, ca_file: Path | None = None) -> grpc.aio.Channel:
    if credentials := _credentials(address, ca_file):
        return grpc.aio.secure_channel(address, credentials, _OPTIONS)
    return grpc.aio.insecure_channel(address, _LOOPBACK_OPTIONS)


def call_metadata(bearer: str, request_id: str = "") -> tuple[tuple[str, str], ...]:
    authorization = ("authorization", f"Bearer {bearer}")
    return (authorization, ("x-request-id", request_id)) if request_id else (authorization,)
