"""Cuts rows into the messages of a streaming load."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from functools import partial
from typing import Any, Generic, TypeVar, cast

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_ROWS = 2000
_BYTES = 2**19


class _Batch(Generic[M]):
    """The message that is being filled."""

    def __init__(self, request_type: type[M], fields: dict[str, Any]) -> None:
        self._make = partial(cast(Any, request_type), **fields)
        self._row_type = type(self._make().rows.add())
        self._message, self._size = self._make(), 0

    def fill(self, row: Message) -> bool:
        """Adds the row, and says whether that made it full."""
        if type(row) is not self._row_type:
            raise TypeError(f"each row must be an {self._row_type.__name__}, not {type(row).__name__}")
        rows = self._message.rows
        rows.append(row)
        self._size += row.ByteSize()
        return self._size >= _BYTES or len(rows) == _ROWS

    def take(self, *, end: bool = False) -> M:
        self._message.end = end
        taken: M = self._message
        self._message, self._size = self._make(), 0
        return taken


def batches(
    request_type: type[M], rows: Iterable[Message], *, end: bool = True, **fields: Any
) -> Iterator[M]:
    """The load commits at `end`, which is sent only if `rows` runs out without an error."""
    batch = _Batch(request_type, fields)
    for row in rows:
        if batch.fill(row):
            yield batch.take()
    yield batch.take(end=end)


async def async_batches(
    request_type: type[M], rows: Iterable[Message] | AsyncIterable[Message], **fields: Any
) -> AsyncIterator[M]:
    """A whole load, from rows that may have to be awaited."""
    if not isinstance(rows, AsyncIterable):
        for message in batches(request_type, rows, **fields):
            yield message
        return
    batch = _Batch(request_type, fields)
    async for row in rows:
        if batch.fill(row):
            yield batch.take()
    yield batch.take(end=True)
