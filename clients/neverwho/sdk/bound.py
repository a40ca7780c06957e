"""Channels for generated stubs, on which each call carries a fresh token and fails as a Refusal."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import grpc

from neverwho.common.channels import call_metadata
from neverwho.common.status import is_refusal, refusal_of


class _Attempt:
    """One call, which as a context fails with a Refusal.

    gRPC would swallow an error raised by a stream of requests, so it is kept here.
    """

    def __init__(self, service: str) -> None:
        self._service = service
        self._failure: BaseException | None = None
        # For a stream of replies, until its first one.
        self.restarts = 2

    def restart_or_raise(self, error: Any) -> None:
        """A draining replica drops the calls that it has not begun. Streams only read."""
        was_dropped = error.code() in (grpc.StatusCode.CANCELLED, grpc.StatusCode.UNAVAILABLE)
        if not (self.restarts and was_dropped) or is_refusal(error):
            raise error
        self.restarts -= 1

    def watched(self, requests: Any) -> Iterator[Any]:
        try:
            yield from requests
        except (Exception, SystemExit) as error:
            # The stream stops short of `end`, so the service changes nothing.
            self._failure = error

    async def watched_async(self, requests: Any) -> AsyncIterator[Any]:
        try:
            async for request in requests:
                yield request
        except (Exception, SystemExit) as error:
            self._failure = error

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not isinstance(error, grpc.RpcError):
            return
        if self._failure is None:
            raise refusal_of(error, self._service) from None
        context = self._failure.__context__
        try:
            raise self._failure
        finally:
            # The caller's own error keeps the chain that it was raised with.
            self._failure.__context__ = context


@dataclass(frozen=True)
class _Bound:
    channel: Any
    service: str
    timeout: float | None

    def _method(self, shape: str, path: str, **coding: Any) -> Callable[..., Any]:
        if shape == "stream_unary":
            # A load's messages may be encoded already.
            encode = coding["request_serializer"]
            coding["request_serializer"] = lambda given: given if isinstance(given, bytes) else encode(given)
        method = getattr(self.channel, shape)(path, **coding)
        invoke = self._stream if shape == "unary_stream" else self._reply

        def call(request: Any, timeout: float | None = self.timeout, metadata: Any = ()) -> Any:
            attempt = _Attempt(self.service)
            if shape == "stream_unary":
                watch = attempt.watched_async if hasattr(request, "__aiter__") else attempt.watched
                request = watch(request)
            return invoke(
                lambda bearer: method(request, timeout=timeout, metadata=(*call_metadata(bearer), *metadata)),
                attempt,
            )

        return call

    unary_unary = partialmethod(_method, "unary_unary")
    unary_stream = partialmethod(_method, "unary_stream")
    stream_unary = partialmethod(_method, "stream_unary")

    def _reply(self, start: Callable[[str], Any], attempt: _Attempt) -> Any:
        raise NotImplementedError

    def _stream(self, start: Callable[[str], Any], attempt: _Attempt) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class BoundChannel(_Bound):
    bearer: Callable[[], str]

    def _reply(self, start: Callable[[str], Any], attempt: _Attempt) -> Any:
        with attempt:
            return start(self.bearer())

    def _stream(self, start: Callable[[str], Any], attempt: _Attempt) -> Iterator[Any]:
        while True:
            call = start(self.bearer())
            with attempt:
                try:
                    for reply in call:
                        attempt.restarts = 0
                        yield reply
                    return
                except grpc.RpcError as error:
                    attempt.restart_or_raise(error)
                finally:
                    call.cancel()


@dataclass(frozen=True)
class AsyncBoundChannel(_Bound):
    bearer: Callable[[], Awaitable[str]]

    async def _reply(self, start: Callable[[str], Any], attempt: _Attempt) -> Any:
        with attempt:
            return await start(await self.bearer())

    async def _stream(self, start: Callable[[str], Any], attempt: _Attempt) -> AsyncIterator[Any]:
        while True:
            call = start(await self.bearer())
            with attempt:
                try:
                    async for reply in call:
                        attempt.restarts = 0
                        yield reply
                    return
                except grpc.RpcError as error:
                    attempt.restart_or_raise(error)
                finally:
                    call.cancel()
