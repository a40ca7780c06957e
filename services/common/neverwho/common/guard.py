"""What surrounds every handler: look up, authenticate, admit, validate, handle, record."""

import logging
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import cached_property, partial
from inspect import iscoroutinefunction
from typing import Any, NoReturn, Protocol

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message

from neverwho.common import api, policy
from neverwho.common.admission import Admission, Place
from neverwho.common.call import Call
from neverwho.common.errors import Refusal
from neverwho.common.policy import Caller
from neverwho.common.principal import Principal
from neverwho.common.settings import ServerSettings
from neverwho.common.status import CODES, trailers_of
from neverwho.common.validation import validate

_log = logging.getLogger(__name__)
_REQUEST_ID = re.compile(r"[A-Za-z0-9-]{8,64}")
_TRACEPARENT = re.compile(r"00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}")

Context = grpc.aio.ServicerContext[bytes, Message]
Authenticate = Callable[[Call, Caller], Awaitable[Principal]]


class Recorder(Protocol):
    def record(
        self, call: Call, outcome: str, request: Message | None, reply: Message | None
    ) -> Awaitable[None]: ...


class Observer(Protocol):
    def begin(self, call: Call) -> Callable[[str], None]:
        """Returns what to call with the outcome: ok, cancelled, or a refusal's reason in lower case."""


def _call_of(rpc: str, context: Context) -> Call:
    bearers, request_id, traceparent = [], "", ""
    for key, value in context.invocation_metadata() or ():
        if key == "authorization":
            bearers.append(str(value))
        elif key == "x-request-id" and _REQUEST_ID.fullmatch(str(value)):
            request_id = str(value)
        elif key == "traceparent" and _TRACEPARENT.fullmatch(str(value)):
            traceparent = str(value)
    # Of two tokens, a proxy and a service might each believe another.
    scheme, _, bearer = (bearers[0] if len(bearers) == 1 else "").partition(" ")
    bearer = bearer if scheme.lower() == "bearer" else ""
    request_id = request_id or os.urandom(12).hex()
    return Call(rpc, request_id, bearer, context.time_remaining(), traceparent=traceparent)


def _refusal_for(error: Exception) -> Refusal:
    return error if isinstance(error, Refusal) else Refusal("INTERNAL", "internal error")


@dataclass(frozen=True)
class Guard:
    method: MethodDescriptor
    handler: Callable[[Any, Call], Any]
    authenticate: Authenticate
    recorder: Recorder | None
    admission: Admission = field(default_factory=lambda: Admission(ServerSettings.model_construct()))
    observers: Sequence[Observer] = ()

    @cached_property
    def _names(self) -> tuple[str, str]:
        """The service's and the method's. A descriptor is slow to ask."""
        return self.method.containing_service.name, self.method.name

    @cached_property
    def _request_class(self) -> type[Message]:
        return api.class_of(self.method.input_type)

    def rpc_handler(self) -> "grpc.RpcMethodHandler[bytes, Message]":
        """Requests arrive as bytes, so that nothing is parsed for a caller who is not admitted."""
        serialize = api.class_of(self.method.output_type).SerializeToString
        # On the wire a stream of one message is a single reply, which takes one send in place of three.
        if self.method.server_streaming and not iscoroutinefunction(self.handler):
            return grpc.unary_stream_rpc_method_handler(self._stream, None, serialize)
        if self.method.client_streaming:
            return grpc.stream_unary_rpc_method_handler(self._reply, None, serialize)
        return grpc.unary_unary_rpc_method_handler(self._reply, None, serialize)

    async def _reply(self, data: Any, context: Context) -> Message:
        call, request = _call_of(self.method.name, context), None
        ends, outcome = [observer.begin(call) for observer in self.observers], "cancelled"
        try:
            with self.admission.enter() as place:
                try:
                    await self._admit(call, place)
                    if self.method.client_streaming:
                        reply: Message = await self.handler(self._parse_each(data), call)
                    else:
                        request = self._parse(data)
                        if self.recorder:
                            call.record = partial(self.recorder.record, call, "ok", request)
                        reply = await self.handler(request, call)
                    await self._record(call, "ok", request, reply)
                except Exception as error:
                    await self._record_refusal(error, call, request)
                    raise
            outcome = "ok"
            return reply
        except Exception as error:
            outcome = _refusal_for(error).reason.lower()
            await _abort(error, context)
        finally:
            call.record = None  # It refers to the call, which would otherwise wait for the collector.
            for end in ends:
                end(outcome)

    async def _stream(self, data: bytes, context: Context) -> AsyncIterator[Message]:
        call, request = _call_of(self.method.name, context), None
        ends, outcome = [observer.begin(call) for observer in self.observers], "cancelled"
        try:
            with self.admission.enter() as place:
                try:
                    await self._admit(call, place)
                    request = self._parse(data)
                    await self._record(call, "ok", request, None)
                    async with aclosing(self.handler(request, call)) as replies:
                        async for reply in replies:
                            yield reply
                except Exception as error:
                    await self._record_refusal(error, call, request)
                    raise
            outcome = "ok"
        except Exception as error:
            outcome = _refusal_for(error).reason.lower()
            await _abort(error, context)
        finally:
            for end in ends:
                end(outcome)

    async def _admit(self, call: Call, place: Place) -> None:
        caller = policy.caller_for(*self._names)
        if caller is not Caller.ANYONE:
            call.verified = await self.authenticate(call, caller)
            place.charge(call.principal)
            policy.admit(call.principal, caller)

    async def _parse_each(self, stream: AsyncIterator[bytes]) -> AsyncIterator[Message]:
        rows = 0
        async for data in stream:
            request = self._parse(data, rows)
            rows += len(getattr(request, "rows", ()))
            yield request

    def _parse(self, data: bytes, rows_before: int = 0) -> Message:
        try:
            request = self._request_class.FromString(data)
        except DecodeError:
            raise Refusal("INVALID_REQUEST", f"the request is not a {self.method.input_type.name}") from None
        validate(request, rows_before)
        return request

    async def _record(self, call: Call, outcome: str, request: Message | None, reply: Message | None) -> None:
        if self.recorder:
            await self.recorder.record(call, outcome, request, reply)

    async def _record_refusal(self, error: Exception, call: Call, request: Message | None) -> None:
        where = {"rpc": call.rpc, "request_id": call.request_id}
        refusal = _refusal_for(error)
        if refusal.reason == "INTERNAL":
            _log.error(refusal.message, exc_info=error, extra=where)
        if refusal.reason not in ("UNAVAILABLE", "OVERLOADED"):
            try:
                await self._record(call, refusal.reason.lower(), request, None)
            except Exception:
                _log.exception("a refusal was not recorded", extra=where)


async def _abort(error: Exception, context: Context) -> NoReturn:
    refusal = _refusal_for(error)
    await context.abort(CODES[refusal.reason], refusal.message, trailers_of(refusal))
