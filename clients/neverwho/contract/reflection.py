"""The RPCs that a running stack says it serves, which may be more than this installation knows."""

from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from neverwho.common.principal import Audience
from neverwho.sdk import Client
from neverwho.sdk.endpoints import VARIABLES


def name_of(method: MethodDescriptor) -> str:
    return f"{method.containing_service.name}.{method.name}"


def served(client: Client) -> list[tuple[Audience, MethodDescriptor]]:
    """All but gRPC's own health and reflection."""
    methods = []
    for audience in VARIABLES:
        database = ProtoReflectionDescriptorDatabase(client.channel(audience))
        pool: Any = DescriptorPool(database)
        for service in database.get_services():
            if not service.startswith("grpc."):
                methods += [(audience, method) for method in pool.FindServiceByName(service).methods]
    return methods
