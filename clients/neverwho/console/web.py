"""What the handlers share: the caller's session, request bodies, and refusals as JSON."""

from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neverwho.common.errors import Reason, Refusal, unauthenticated
from neverwho.common.validation import validate
from neverwho.console import cookies
from neverwho.console.settings import ConsoleSettings
from neverwho.sdk import AsyncClient, AsyncSession
from neverwho.v1.auth_pb2 import ExchangeRequest, Principal

M = TypeVar("M", bound=Message)
F = TypeVar("F", bound="Form")

_STATUS: dict[Reason, int] = {
    "UNAUTHENTICATED": 401,
    "NOT_ALLOWED": 403,
    "USER_DISABLED": 403,
    "NOT_FOUND": 404,
    "UNKNOWN_USER": 404,
    "ALREADY_EXISTS": 409,
    "OVERLOADED": 429,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}


class Form(BaseModel):
    """A request that only the console knows. Those of the API are its own messages."""

    model_config = ConfigDict(extra="forbid", strict=True)


def settings_of(request: Request) -> ConsoleSettings:
    settings: ConsoleSettings = request.app.state.settings
    return settings


def client_of(request: Request) -> AsyncClient:
    client: AsyncClient = request.app.state.client
    return client


def token_of(request: Request) -> str:
    if token := cookies.token_of(request):
        return token
    raise unauthenticated()


def session_of(request: Request) -> AsyncSession:
    """A new one for each request, so disabling or demoting a user holds at their next click."""
    return client_of(request).resume(token_of(request))


async def principal_of(request: Request, *scopes: str) -> Principal:
    """The caller as auth sees them now. It refuses one who has none of the scopes."""
    exchange = ExchangeRequest(audiences=["auth"], scopes=scopes)
    return (await client_of(request).auth(token_of(request)).Exchange(exchange)).principal


def parse_object(text: str | bytes) -> dict[str, Any]:
    try:
        fields = from_json(text)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise Refusal("INVALID_REQUEST", "the request is not a JSON object")
    return fields


def parse_message(fields: dict[str, Any], kind: type[M]) -> M:
    try:
        message = json_format.ParseDict(fields, kind())
    except (json_format.ParseError, TypeError, ValueError, OverflowError):
        raise Refusal("INVALID_REQUEST", f"the request is not a valid {kind.__name__}") from None
    validate(message)
    return message


def parse_form(text: str | bytes, kind: type[F]) -> F:
    try:
        return kind.model_validate_json(text)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the request"
        raise Refusal("INVALID_REQUEST", f"{field:.60} is not valid: {first['msg']}") from None


async def message_of(request: Request, kind: type[M]) -> M:
    return parse_message(parse_object(await request.body()), kind)


async def form_of(request: Request, kind: type[F]) -> F:
    return parse_form(await request.body(), kind)


def described(refusal: Refusal) -> dict[str, Any]:
    return {"error": {"reason": refusal.reason, "message": refusal.message}}


async def refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    response = JSONResponse(described(refusal), _STATUS.get(refusal.reason, 400))
    if refusal.reason == "UNAUTHENTICATED":
        cookies.keep_token(request, response, "")
    return response


async def abandoned(request: Request, error: Exception) -> Response:
    """A tab was closed in the middle of an upload, which is no fault to log."""
    return Response(status_code=400)
