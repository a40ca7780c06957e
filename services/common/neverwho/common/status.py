"""Refusals as gRPC statuses, and back."""

from typing import cast, get_args

import grpc
from google.rpc import error_details_pb2, status_pb2

from neverwho.common.errors import Reason, Refusal

_DETAILS = "grpc-status-details-bin"

CODES: dict[Reason, grpc.StatusCode] = {
    "UNAUTHENTICATED": grpc.StatusCode.UNAUTHENTICATED,
    "NOT_ALLOWED": grpc.StatusCode.PERMISSION_DENIED,
    "INVALID_REQUEST": grpc.StatusCode.INVALID_ARGUMENT,
    "INVALID_PAGE_TOKEN": grpc.StatusCode.INVALID_ARGUMENT,
    "NOT_FOUND": grpc.StatusCode.NOT_FOUND,
    "ALREADY_EXISTS": grpc.StatusCode.ALREADY_EXISTS,
    "UNKNOWN_USER": grpc.StatusCode.NOT_FOUND,
    "USER_DISABLED": grpc.StatusCode.PERMISSION_DENIED,
    "OVERLOADED": grpc.StatusCode.RESOURCE_EXHAUSTED,
    "UNAVAILABLE": grpc.StatusCode.UNAVAILABLE,
    "DEADLINE_EXCEEDED": grpc.StatusCode.DEADLINE_EXCEEDED,
    "INTERNAL": grpc.StatusCode.INTERNAL,
}


def trailers_of(refusal: Refusal) -> tuple[tuple[str, bytes]]:
    status = status_pb2.Status(code=CODES[refusal.reason].value[0], message=refusal.message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=refusal.reason, domain="neverwho"))
    return ((_DETAILS, status.SerializeToString()),)


def is_refusal(error: grpc.RpcError) -> bool:
    """Whether a service sent this, and not gRPC itself."""
    trailers = cast(tuple[tuple[str, bytes], ...], cast(grpc.Call, error).trailing_metadata() or ())
    return any(key == _DETAILS for key, _ in trailers)


def refusal_of(error: grpc.RpcError, service: str) -> Refusal:
    """The refusal that a service sent or, where none answered, one that says so."""
    call = cast(grpc.Call, error)
    trailers = cast(tuple[tuple[str, bytes], ...], call.trailing_metadata() or ())
    for key, value in trailers:
        if key == _DETAILS:
            status, info = status_pb2.Status.FromString(value), error_details_pb2.ErrorInfo()
            if any(detail.Unpack(info) for detail in status.details) and info.reason in get_args(Reason):
                return Refusal(cast(Reason, info.reason), status.message)
    match call.code():
        case grpc.StatusCode.UNAVAILABLE | grpc.StatusCode.CANCELLED:
            return Refusal("UNAVAILABLE", f"the {service} service cannot be reached")
        case grpc.StatusCode.DEADLINE_EXCEEDED:
            return Refusal("DEADLINE_EXCEEDED", f"the {service} service did not answer in time")
        case grpc.StatusCode.RESOURCE_EXHAUSTED:
            return Refusal("OVERLOADED", f"the {service} service is full, or the request is too large")
        case code:
            return Refusal("INTERNAL", f"the call to the {service} service failed with {code.name}")
