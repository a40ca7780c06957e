"""The tools as a model is offered them, and its arguments as the tools take them.

A model names a period in words, and code computes the dates. All else is the descriptors' own.
"""

import json
from datetime import datetime
from typing import Any

from neverwho.common.errors import Refusal
from neverwho.common.narrowing import TOOLS, Tool, each_once
from neverwho.llm_gateway import periods
from neverwho.llm_gateway.answering import Result
from neverwho.llm_gateway.model.server import Function

DATE_FIELDS = ("date_from", "date_to", "since", "before")
# A model is shown no ids or page tokens, and the default ranking is the best.
_NOT_OFFERED = {*DATE_FIELDS, "page_token", "passage_ids", "ranking"}
# The server enforces these; in a prompt they only take room.
_BOUNDS = {"maxLength", "maxItems", "minimum"}
_PERIOD = {
    "type": "string",
    "description": "The asker's own words, as: last month, 지난주, March 2026, 2026-03-01 to 2026-03-15.",
}


def takes_dates(tool: Tool) -> bool:
    return {"date_from", "date_to"} <= set(tool.method.input_type.fields_by_name)


def offered_tools(*, brief: bool) -> list[dict[str, Any]]:
    """When `brief`, a field that several tools share is described at the first of them only."""
    described: set[str] = set()
    offered = []
    for tool in TOOLS.values():
        schema = tool.schema
        fields = {"period": _PERIOD} if takes_dates(tool) else {}
        hidden = _NOT_OFFERED if takes_dates(tool) else _NOT_OFFERED.difference(DATE_FIELDS)
        fields |= {name: field for name, field in schema["properties"].items() if name not in hidden}
        properties = {}
        for name, field in fields.items():
            properties[name] = _without_bounds(field)
            if brief and name in described:
                del properties[name]["description"]
            described.add(name)
        parameters = {"type": "object", "properties": properties}
        if schema["required"]:
            parameters["required"] = schema["required"]
        function = {"name": tool.name, "description": tool.about, "parameters": parameters}
        offered.append({"type": "function", "function": function})
    return offered


def _without_bounds(schema: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_bounds(value) if key == "items" else value
        for key, value in schema.items()
        if key not in _BOUNDS
    }


def given_by(call: Function) -> dict[str, Any] | None:
    """The call's arguments, or None unless they are one JSON object that names each argument once."""
    try:
        given = call.arguments
        if not isinstance(given, dict):
            given = json.loads(given or "{}", object_pairs_hook=each_once)
        json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return given if isinstance(given, dict) else None


def with_dates(tool: Tool, given: dict[str, Any], now: datetime) -> dict[str, Any]:
    """The arguments with `period` turned into dates. One that cannot be is refused, never dropped."""
    if "period" not in given or not takes_dates(tool):
        return given
    arguments = dict(given)
    words = arguments.pop("period")
    if words in (None, ""):
        return arguments
    if any(arguments.get(name) for name in DATE_FIELDS):
        raise Refusal("INVALID_REQUEST", "give period alone, without dates")
    period = periods.resolve(str(words), now) if len(str(words)) <= 200 else None
    if period is None:
        raise Refusal("INVALID_REQUEST", f"period was not understood. {_PERIOD['description']}")
    takes_moments = "since" in tool.method.input_type.fields_by_name
    if (period.since or period.before) and not takes_moments:
        raise Refusal("INVALID_REQUEST", f"period must be whole days for {tool.name}")
    return arguments | period.arguments(moments=takes_moments)


def dates_of(result: Result) -> list[str]:
    return [value for name in DATE_FIELDS if (value := getattr(result.request, name, ""))]
