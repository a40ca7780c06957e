"""Cuts rows into the messages of a streaming load. Each row is encoded only once."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar, cast

from google.protobuf.message import Message

from neverwho.common.framing import frame

M = TypeVar("M", bound=Message)

_ROWS = 2000
_BYTES = 2**19


class _Batch:
    """The message that is being filled."""

    def __init__(self, request_type: type[Message], fields: dict[str, Any]) -> None:
        self._make = partial(cast(Any, request_type), **fields)
        self._row_type = type(self._make().rows.add())
        self._number = request_type.DESCRIPTOR.fields_by_name["rows"].number
        self._parts: list[bytes] = []
        self._size = 0

    def fill(self, row: Message | bytes) -> bool:
        """Adds the row, and says whether that made it full."""
        if not isinstance(row, bytes):
            if type(row) is not self._row_type:
                raise TypeError(f"each row must be an {self._row_type.__name__}, not {type(row).__name__}")
            row = row.SerializeToString()
        self._parts += frame(self._number, len(row)), row
        self._size += len(row)
        return self._size >= _BYTES or len(self._parts) == 2 * _ROWS

    def take(self, *, end: bool = False) -> bytes:
        parts, self._parts, self._size = self._parts, [], 0
        return b"".join([*parts, self._make(end=end).SerializeToString()])


def encoded_batches(
    request_type: type[M], rows: Iterable[Message | bytes], *, end: bool = True, **fields: Any
) -> Iterator[Any]:
    """`batches`, as bytes, which a session's stubs send as they are. A row may be encoded already."""
    batch = _Batch(request_type, fields)
    for row in rows:
        if batch.fill(row):
            yield batch.take()
    yield batch.take(end=end)


def batches(
    request_type: type[M], rows: Iterable[Message], *, end: bool = True, **fields: Any
) -> Iterator[M]:
    """The load commits at `end`, which is sent only if `rows` runs out without an error."""
    return map(request_type.FromString, encoded_batches(request_type, rows, end=end, **fields))


async def async_batches(
    request_type: type[M], rows: Iterable[Message] | AsyncIterable[Message], **fields: Any
) -> AsyncIterator[Any]:
    """A whole load, encoded, from rows that may have to be awaited."""
    if not isinstance(rows, AsyncIterable):
        for message in encoded_batches(request_type, rows, **fields):
            yield message
        return
    batch = _Batch(request_type, fields)
    async for row in rows:
        if batch.fill(row):
            yield batch.take()
    yield batch.take(end=True)
