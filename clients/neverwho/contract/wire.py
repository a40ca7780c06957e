"""Calls as they cross the wire: bytes out, bytes or a refusal back."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import grpc
from google.protobuf import json_format, text_format
from google.protobuf.descriptor import MethodDescriptor

from neverwho.common import api
from neverwho.common.channels import call_metadata
from neverwho.common.errors import Refusal
from neverwho.common.narrowing import TOOLS
from neverwho.common.principal import Audience
from neverwho.common.status import refusal_of
from neverwho.contract.cases import Broken
from neverwho.sdk import Answer, Client, Session
from neverwho.sdk.answers import ask_request
from neverwho.sdk.stubs import ASK_SECONDS

T = TypeVar("T")

Arguments = Mapping[str, object]
Headers = Sequence[tuple[str, str]]

OK = "OK"
TODAY = "2026-06-30"
ASK = api.SERVICES["GatewayService"].methods_by_name["Ask"]

_PAUSES = (0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30)


@dataclass(frozen=True)
class Outcome:
    """Two are equal if the same bytes came back."""

    method: MethodDescriptor = field(compare=False, repr=False)
    replies: tuple[bytes, ...] = ()
    reason: str = OK
    message: str = ""

    @property
    def messages(self) -> list[Any]:
        """Fails the check if the call was refused."""
        if self.reason != OK:
            raise Broken(f"{self.method.name} was refused with {self}")
        return [api.class_of(self.method.output_type).FromString(reply) for reply in self.replies]

    @property
    def reply(self) -> Any:
        return self.messages[0]

    @property
    def answer(self) -> Answer:
        return Answer.of("", self.messages)

    def holds(self, text: str) -> bool:
        return text in self.message or any(text.encode() in reply for reply in self.replies)

    def __str__(self) -> str:
        if self.reason != OK:
            return f"{self.reason} ({self.message})"
        lines = (text_format.MessageToString(one, as_one_line=True, as_utf8=True) for one in self.messages)
        return " ".join(lines) or "an empty reply"


def left_to_a_model(answer: Answer) -> bool:
    """A deployment's own model may choose other calls or words each time, and that breaks no promise."""
    return "model" in (answer.summary.planner, answer.summary.composer)


def patiently(call: Callable[..., T], *arguments: Any, **named: Any) -> T:
    """Waits out a rate limit."""
    for pause in _PAUSES:
        try:
            return call(*arguments, **named)
        except Refusal as refusal:
            if refusal.reason != "OVERLOADED":
                raise
        time.sleep(pause)
    return call(*arguments, **named)


def encoded(method: MethodDescriptor, arguments: Arguments) -> bytes:
    """Unchecked, since what the server refuses is part of the test."""
    return json_format.ParseDict(dict(arguments), api.class_of(method.input_type)()).SerializeToString()


def send(
    client: Client, audience: Audience, method: MethodDescriptor, request: bytes, headers: Headers
) -> Outcome:
    channel: Any = client.channel(audience)

    def attempt() -> tuple[bytes, ...]:
        shape = channel.unary_stream if method.server_streaming else channel.unary_unary
        try:
            replies = shape(api.path_of(method))(request, metadata=tuple(headers), timeout=ASK_SECONDS)
            return tuple(replies) if method.server_streaming else (replies,)
        except grpc.RpcError as error:
            raise refusal_of(error, audience) from None

    try:
        return Outcome(method, patiently(attempt))
    except Refusal as refusal:
        return Outcome(method, reason=refusal.reason, message=refusal.message)


def signed(person: Session, audience: Audience) -> Headers:
    return call_metadata(patiently(person.token, audience))


def read(
    person: Session, tool: str, arguments: Arguments, extra: bytes = b"", headers: Headers = ()
) -> Outcome:
    """Calls one tool. `extra` goes on the end of the request."""
    audience, method = TOOLS[tool].audience, TOOLS[tool].method
    request = encoded(method, arguments) + extra
    return send(person.client, audience, method, request, (*signed(person, audience), *headers))


def ask(person: Session, question: str, through: Client | None = None, headers: Headers = ()) -> Outcome:
    """`through` reaches another gateway than the person's own."""
    request = ask_request(question, today=TODAY).SerializeToString()
    sent = (*signed(person, "llm_gateway"), *headers)
    return send(through or person.client, "llm_gateway", ASK, request, sent)
