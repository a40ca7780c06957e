"""The API as its descriptors give it: services, methods and field rules."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Any, cast

from google.protobuf import message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message

import neverwho.v1
from neverwho.common.principal import Audience
from neverwho.v1 import options_pb2

SERVICES: dict[str, ServiceDescriptor] = {
    name: service
    for module in pkgutil.iter_modules(neverwho.v1.__path__)
    if module.name.endswith("_pb2")
    for name, service in import_module(f"neverwho.v1.{module.name}").DESCRIPTOR.services_by_name.items()
}

# The gRPC services that each process serves.
HOSTED: dict[Audience, tuple[str, ...]] = {
    "auth": ("AuthService", "DirectoryService", "OperatorService", "AuditService"),
    "retrieval": ("RetrievalService", "RetrievalAdminService", "AuditService"),
    "orders": ("OrdersService", "OrdersAdminService", "AuditService"),
    "llm_gateway": ("GatewayService",),
}


def methods() -> Iterator[tuple[Audience, MethodDescriptor]]:
    for audience, names in HOSTED.items():
        for name in names:
            for method in SERVICES[name].methods:
                yield audience, method


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def class_of(descriptor: Descriptor) -> type[Message]:
    return message_factory.GetMessageClass(descriptor)


def rule_of(field: FieldDescriptor) -> options_pb2.Rule:
    return cast(options_pb2.Rule, cast(Any, field.GetOptions()).Extensions[options_pb2.rule])


def tool_option_of(method: MethodDescriptor) -> options_pb2.Tool:
    """Its name is empty unless the method is marked as narrowing."""
    return cast(options_pb2.Tool, cast(Any, method.GetOptions()).Extensions[options_pb2.narrowing])
