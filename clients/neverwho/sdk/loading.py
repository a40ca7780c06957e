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
    batch, size = make(**fields), 0
    for row in rows:
        # Quicker than measuring the row and then copying it.
        size += batch.rows.add().MergeFromString(row.SerializeToString())
        if size >= _BYTES or len(batch.rows) == _ROWS:
            yield batch
            batch, size = make(**fields), 0
    batch.end = end
    yield batch
