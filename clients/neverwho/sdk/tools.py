"""The narrowing tools as plain functions, for a team's own agent."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any, Literal, NamedTuple

from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS
from neverwho.common.narrowing import TOOLS, Tool, to_json
from neverwho.common.principal import NARROW
from neverwho.sdk.client import Client, Session
from neverwho.v1.auth_pb2 import Token

ToolFunction = Callable[..., dict[str, Any]]
_TYPES = {"string": str, "integer": int, "boolean": bool, "object": dict}


class Toolkit(NamedTuple):
    # By name. Each takes keyword arguments and returns JSON.
    functions: dict[str, ToolFunction]
    # In the same order, in the form that OpenAI-compatible servers take as `tools`.
    schemas: list[dict[str, Any]]


def make_tools(token: str | Session, client: Client | None = None) -> Toolkit:
    """The tools of one person: the holder of a token for auth, or a session's.

    No function has a parameter that says who is asking, and the tokens that they call with have the
    scope `narrow` alone. An invalid argument returns `{"error": ...}`, for the model to correct;
    any other failure raises Refusal.
    """
    if isinstance(token, Session):
        session = token

        def renew() -> Token:
            return Token(token=session.token(), audience="auth", expires_in=LIMITS.service_token_seconds)

        narrow = Session(client or session.client, session.token(), scopes=[NARROW], renew=renew)
    else:
        narrow = (client or Client()).resume(token, [NARROW])
    return Toolkit(
        {name: _function_of(tool, narrow) for name, tool in TOOLS.items()},
        [
            {
                "type": "function",
                "function": {"name": name, "description": tool.about, "parameters": tool.schema},
            }
            for name, tool in TOOLS.items()
        ],
    )


def _function_of(tool: Tool, session: Session) -> ToolFunction:
    def function(**arguments: object) -> dict[str, Any]:
        try:
            return to_json(session.call(tool.name, arguments))
        except Refusal as refusal:
            if refusal.reason not in ("INVALID_REQUEST", "INVALID_PAGE_TOKEN"):
                raise
            return {"error": refusal.message}

    schema = tool.schema
    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=_type_of(field))
        if name in schema["required"]
        else Parameter(name, Parameter.KEYWORD_ONLY, annotation=_type_of(field) | None, default=None)
        for name, field in schema["properties"].items()
    ]
    described = "".join(
        f"\n    {name}: {field['description']}" for name, field in schema["properties"].items()
    )
    function.__name__ = function.__qualname__ = tool.name
    function.__doc__ = tool.about + (f"\n\nArgs:{described}" if described else "")
    function.__annotations__ = {one.name: one.annotation for one in parameters} | {"return": dict[str, Any]}
    function.__dict__["__signature__"] = Signature(parameters, return_annotation=dict[str, Any])
    return function


def _type_of(field: dict[str, Any]) -> Any:
    if field["type"] == "array":
        return list[_type_of(field["items"])]  # type: ignore[misc]
    return Literal[tuple(field["enum"])] if "enum" in field else _TYPES[field["type"]]
