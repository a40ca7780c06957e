"""Writes the audit trail. A reply leaves only after its record is committed."""

import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from neverwho.common.api import rule_of
from neverwho.common.call import Call
from neverwho.common.database import Database
from neverwho.common.principal import DEFAULT_TENANT

_INSERT = """
    INSERT INTO audit SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[],
        $5::text[], $6::text[], $7::text[], $8::text[], $9::integer[], $10::text[])"""


@cache
def _audited(descriptor: Descriptor) -> tuple[FieldDescriptor, ...]:
    return tuple(
        field
        for field in descriptor.fields
        if rule_of(field).audited or (field.message_type and _audited(field.message_type))
    )


def _details(message: Any) -> Iterator[str]:
    """The fields that the protos mark as audited, and no others."""
    for field in _audited(message.DESCRIPTOR):
        value = getattr(message, field.name)
        if not (message.HasField(field.name) if field.has_presence else value):
            continue
        for item in value if field.is_repeated else (value,):
            if field.message_type:
                yield from _details(item)
            else:
                yield f"{field.name}={item}".replace("\n", " ")


def _count(reply: Any) -> int:
    for name in ("matched_count", "found", "added", "erased", "passage_count"):
        if hasattr(reply, name):
            return int(getattr(reply, name))
    return len(getattr(reply, "hits", ()))


class Trail:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[tuple[tuple[object, ...], asyncio.Future[None]]] = []
        self._writer: asyncio.Task[None] | None = None

    async def record(self, call: Call, outcome: str, request: Message | None, reply: Message | None) -> None:
        who = call.verified
        details = [line for message in (request, reply) if message is not None for line in _details(message)]
        row = (
            # A token that is not ours names no tenant that we could trust.
            who.tenant if who else call.claimed_tenant or DEFAULT_TENANT,
            datetime.now(UTC),
            call.request_id,
            *((who.subject, who.kind, who.via) if who else ("", "", "direct")),
            call.rpc,
            outcome if getattr(reply, "found", True) else "not_found",
            _count(reply),
            "\n".join(details + call.details),
        )
        committed = asyncio.get_running_loop().create_future()
        self._waiting.append((row, committed))
        if self._writer is None:
            self._writer = asyncio.create_task(self._write())
        await committed

    async def _write(self) -> None:
        """Records that arrive during one commit share the next."""
        while batch := self._waiting:
            self._waiting = []
            failure = None
            try:
                await self._database.execute(_INSERT, *zip(*(row for row, _ in batch), strict=True))
            except Exception as error:
                failure = error
            for _, committed in batch:
                if committed.cancelled():
                    continue
                if failure:
                    committed.set_exception(failure)
                else:
                    committed.set_result(None)
        self._writer = None
