"""Channels to the services."""

import json
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import grpc

from neverwho.common import api
from neverwho.common.errors import unauthenticated
from neverwho.common.limits import LIMITS

SIZE_OPTIONS = (
    ("grpc.max_receive_message_length", LIMITS.message_bytes),
    ("grpc.max_metadata_size", LIMITS.metadata_bytes),
    ("grpc.absolute_max_metadata_size", LIMITS.metadata_bytes),
)
# These change nothing, so sending one again is safe. A write is never sent again. Nor is a stream here:
# under a retry policy, gRPC leaves one hanging past its deadline if the server dies part-way.
_REPEATABLE = [
    {"service": method.containing_service.full_name, "method": method.name}
    for _, method in api.methods()
    if api.tool_option_of(method).name or method.name in ("Exchange", "Issue", "IssueAdmin")
]
_RETRY = {
    "maxAttempts": 4,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.2s",
    "backoffMultiplier": 3,
    # A draining server cancels the calls that it has received and not yet begun.
    "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
}
_OPTIONS = (
    *SIZE_OPTIONS,
    # Spreads calls over every address of a headless Service.
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.service_config", json.dumps({"methodConfig": [{"name": _REPEATABLE, "retryPolicy": _RETRY}]})),
    # A frozen or vanished server fails its calls within seconds, however long their deadlines are.
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 4000),
    ("grpc.http2.ping_timeout_ms", 4000),
    ("grpc.http2.max_pings_without_data", 0),
    # Despite its name, the time allowed for connecting.
    ("grpc.min_reconnect_backoff_ms", 4000),
)
_LOOPBACK_OPTIONS = (*_OPTIONS, ("grpc.enable_http_proxy", 0))


def is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]")
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def is_safe_url(url: str) -> bool:
    """Whether what is sent there is safe from the network: https, or http on loopback."""
    parts = urlsplit(url)
    return bool(parts.hostname) and (
        parts.scheme == "https" or (parts.scheme == "http" and is_loopback(f"{parts.hostname}:0"))
    )


def _credentials(address: str, *files: Path | None) -> grpc.ChannelCredentials | None:
    """Tokens cross a network only under TLS."""
    if not any(files) and is_loopback(address):
        return None
    return grpc.ssl_channel_credentials(*(file.read_bytes() if file else None for file in files))


def open_channel(
    address: str, ca_file: Path | None = None, cert_file: Path | None = None, key_file: Path | None = None
) -> grpc.Channel:
    # A stream is read on the caller's thread. Otherwise gRPC starts a thread for each.
    options = (*_options(address), ("SingleThreadedUnaryStream", 1))
    if credentials := _credentials(address, ca_file, key_file, cert_file):
        return grpc.secure_channel(address, credentials, options)
    return grpc.insecure_channel(address, options)


def open_async_channel(
    address: str,
    ca_file: Path | None = None,
    cert_file: Path | None = None,
    key_file: Path | None = None,
    *,
    credentials: grpc.ChannelCredentials | None = None,
) -> grpc.aio.Channel:
    if credentials := credentials or _credentials(address, ca_file, key_file, cert_file):
        return grpc.aio.secure_channel(address, credentials, _options(address))
    return grpc.aio.insecure_channel(address, _options(address))


def _options(address: str) -> tuple[tuple[str, int | str], ...]:
    return _LOOPBACK_OPTIONS if is_loopback(address) else _OPTIONS


def call_metadata(bearer: str, request_id: str = "", traceparent: str = "") -> tuple[tuple[str, str], ...]:
    # No token holds other characters, and gRPC would report them as a fault of the service.
    if not (bearer.isascii() and bearer.isprintable()):
        raise unauthenticated()
    metadata: tuple[tuple[str, str], ...] = (("authorization", f"Bearer {bearer}"),)
    if request_id:
        metadata += (("x-request-id", request_id),)
    return (*metadata, ("traceparent", traceparent)) if traceparent else metadata
