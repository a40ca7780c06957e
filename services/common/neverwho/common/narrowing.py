"""The tools that a model may call, derived from the descriptors and from nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.message import Message

from neverwho.common import api
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.principal import Audience
from neverwho.common.validation import validate
from neverwho.v1 import options_pb2

# The only fields that a narrowing request may have. Add one only if it can do
# nothing but remove, order or group rows that the caller may already see.
REVIEWED_FIELDS = frozenset(
    {
        *("sort", "group_by", "group_sort", "page_size", "page_token", "k", "ranking"),
        *("date_from", "date_to", "since", "before"),
        *("amount_min", "amount_max", "amount_over", "amount_under", "currency"),
        *("order_id", "statuses", "exclude_statuses", "products", "exclude_products", "exclude_items"),
        *("type", "counterparties", "exclude_counterparties", "account"),
        *("query", "document", "passage_ids", "clause", "title"),
        *("event_type", "host", "source_address", "login_name", "text"),
    }
)

_SHAPES = {
    options_pb2.FORMAT_DATE: "YYYY-MM-DD.",
    options_pb2.FORMAT_TIME: "ISO 8601.",
    options_pb2.FORMAT_DECIMAL: "A plain decimal, as 1234.50.",
}


def check_narrowing(request: Descriptor) -> None:
    """Raises unless every field, at any depth, is reviewed, closed and bounded."""
    for field in request.fields:
        inner, rule = field.message_type, api.rule_of(field)
        if field.name not in REVIEWED_FIELDS:
            problem = "is not a reviewed narrowing field; if it only narrows, add it to REVIEWED_FIELDS"
        elif inner and (inner.GetOptions().map_entry or inner.file.package == "google.protobuf"):
            problem = "is a map, Struct or Any, which could carry anything; give it named fields"
        elif (field.is_repeated and not rule.max_items) or not (inner or _is_bounded(field, rule)):
            problem = "has no limit; declare one in its (rule)"
        else:
            if inner:
                check_narrowing(inner)
            continue
        raise SetupError(f"{field.full_name} {problem}")


def _is_bounded(field: FieldDescriptor, rule: options_pb2.Rule) -> bool:
    if field.type == field.TYPE_STRING:
        return bool(rule.max_length or rule.choices or rule.format in (*_SHAPES, options_pb2.FORMAT_CURRENCY))
    return field.type == field.TYPE_BOOL or (field.type == field.TYPE_UINT32 and rule.max > 0)


def _field_schema(field: FieldDescriptor) -> dict[str, Any]:
    rule = api.rule_of(field)
    schema: dict[str, Any]
    if field.message_type:
        schema = _schema(field.message_type)
    elif field.type == field.TYPE_BOOL:
        schema = {"type": "boolean"}
    elif field.type == field.TYPE_UINT32:
        schema = {"type": "integer", "minimum": 0, "maximum": rule.max}
    elif rule.choices:
        schema = {"type": "string", "enum": list(rule.choices)}
    else:
        schema = {"type": "string"} | ({"maxLength": rule.max_length} if rule.max_length else {})
    if field.is_repeated:
        schema = {"type": "array", "items": schema, "maxItems": rule.max_items}
    return schema | {"description": f"{rule.about} {_SHAPES.get(rule.format, '')}".strip()}


def _schema(request: Descriptor) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {field.name: _field_schema(field) for field in request.fields},
        "required": [field.name for field in request.fields if api.rule_of(field).required],
        "additionalProperties": False,
    }


def _as_declared(value: object, field: FieldDescriptor) -> object:
    """Reads 5000 and 5000.0 as "5000" where text is declared, and one item as a list of one."""

    def item(one: object) -> object:
        if isinstance(one, bool) or not isinstance(one, int | float | Decimal):
            return one
        # Protobuf refuses a float with a fraction, but would cut a Decimal's off.
        return str(one).removesuffix(".0") if field.type == field.TYPE_STRING else float(one)

    if field.is_repeated and value is not None:
        return [item(one) for one in (value if isinstance(value, list | tuple) else [value])]
    return item(value)


@dataclass(frozen=True)
class Tool:
    name: str
    about: str
    audience: Audience
    method: MethodDescriptor

    @property
    def schema(self) -> dict[str, Any]:
        return _schema(self.method.input_type)

    @cached_property
    def _fields(self) -> dict[str, FieldDescriptor]:
        return dict(self.method.input_type.fields_by_name)

    def request(self, arguments: Mapping[str, object]) -> Message:
        """Builds the request. A bad argument is refused, never dropped: that would widen the query."""
        fields = self._fields
        if unknown := [name for name in arguments if name not in fields]:
            known = ", ".join(fields) or "none"
            raise Refusal(
                "INVALID_REQUEST", f"{self.name} has no argument {unknown[0]!r:.60}; it takes {known}"
            )
        request = api.class_of(self.method.input_type)()
        for name, value in arguments.items():
            try:
                json_format.ParseDict({name: _as_declared(value, fields[name])}, request)
            except (json_format.ParseError, TypeError, ValueError, OverflowError):
                kind = _field_schema(fields[name])["type"]
                raise Refusal("INVALID_REQUEST", f"{name} must be a valid {kind}") from None
        validate(request)
        return request


def _tools() -> dict[str, Tool]:
    tools = {}
    for audience, method in api.methods():
        if (option := api.tool_option_of(method)).name:
            check_narrowing(method.input_type)
            tools[option.name] = Tool(option.name, option.about, audience, method)
    return tools


# Checked on import, so no process that offers tools starts with a bad one.
TOOLS = _tools()


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise Refusal("INVALID_REQUEST", f"there is no tool {name!r:.60}; the tools are {', '.join(TOOLS)}")
    return TOOLS[name]


def each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`, which would drop the first of two arguments with one name."""
    if len(named := dict(pairs)) != len(pairs):
        raise ValueError("an argument is given twice")
    return named


def to_json(message: Message, *, zeros: bool = True) -> dict[str, Any]:
    """A message with its proto field names and, unless told otherwise, its zero values."""
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=zeros, preserving_proto_field_name=True
    )
