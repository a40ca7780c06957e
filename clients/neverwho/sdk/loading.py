"""Cuts rows into the messages of a streaming load."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_ROWS = 2000
_BYTES = 2**19


def batches(
    request_type: type[M], rows: Iterable[Message], *, end: bool = True, **fields: Any
) -> Iterator[M]:
    """The load commits at `end`, which is sent only if `rows` runs out without an error."""
    make: Any = request_type
    batch: list[Message] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += row.ByteSize()
        if len(batch) == _ROWS or size >= _BYTES:
            yield make(rows=batch, **fields)
            batch, size = [], 0
    yield make(rows=batch, end=end, **fields)
