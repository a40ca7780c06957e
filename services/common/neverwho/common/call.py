"""What a handler knows about the call that it serves."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from google.protobuf.message import Message

from neverwho.common.errors import Refusal, unauthenticated
from neverwho.common.principal import Principal


@dataclass(slots=True)
class Call:
    # The method's name, as GetOrder.
    rpc: str
    request_id: str
    bearer: str = field(repr=False)
    # Seconds that were left when it arrived, if the caller set a deadline.
    timeout: float | None = None
    verified: Principal | None = None
    # The gateway's: the narrow tokens that the bearer bought, by audience.
    delegated: dict[str, str] = field(default_factory=dict, repr=False)
    # Whose trail records the call when there is no principal, as after a failed login.
    claimed_tenant: str = ""
    # For the audit trail, beside the request's and the reply's audited fields.
    details: list[str] = field(default_factory=list)
    # The W3C trace context that calls made for this one carry.
    traceparent: str = ""
    # The guard's: begins the audit record of a reply.
    record: Callable[[Message], object] | None = field(default=None, repr=False)
    # The trail's: the commits that were begun, by what they say.
    records: dict[object, asyncio.Future[None]] = field(default_factory=dict, repr=False)

    async def record_ahead(self, outline: Message) -> None:
        """Lets the audit record commit while a long reply is built. `outline` has its count and its ids.

        This only saves time: the guard still waits for a record of the reply itself.
        """
        if self.record:
            self.record(outline)
            await asyncio.sleep(0)

    @property
    def principal(self) -> Principal:
        if self.verified is None:
            raise unauthenticated()
        return self.verified


class _Batch(Protocol):
    end: bool


B = TypeVar("B", bound=_Batch)


async def until_end(batches: AsyncIterator[B]) -> AsyncIterator[B]:
    """Yields a load's messages, and raises unless the last, and only the last, says `end`."""
    ended = False
    async for batch in batches:
        if ended:
            raise Refusal("INVALID_REQUEST", "a message came after `end`; nothing was changed")
        ended = batch.end
        yield batch
    if not ended:
        raise Refusal("INVALID_REQUEST", "the load broke off before `end`; nothing was changed")
