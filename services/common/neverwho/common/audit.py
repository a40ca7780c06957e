"""Writes the audit trail. A reply leaves only after its record is committed."""

import asyncio
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from neverwho.common.api import rule_of
from neverwho.common.call import Call
from neverwho.common.database import Database
from neverwho.common.principal import DEFAULT_TENANT

_INSERT = """INSERT INTO audit (tenant, request_id, subject, kind, via, rpc, outcome, count, details, at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"""


class _Audited(NamedTuple):
    name: str
    is_list: bool
    has_presence: bool
    # For a message: its own audited fields.
    within: "tuple[_Audited, ...]"


@cache
def _audited(descriptor: Descriptor) -> tuple[_Audited, ...]:
    """The fields that the protos mark as audited, and no others."""
    return tuple(
        _Audited(field.name, field.is_repeated, field.has_presence, within)
        for field in descriptor.fields
        if (within := _audited(field.message_type) if field.message_type else ()) or rule_of(field).audited
    )


def _add_details(message: Any, fields: tuple[_Audited, ...], details: list[str]) -> None:
    for name, is_list, has_presence, within in fields:
        value = getattr(message, name)
        if message.HasField(name) if has_presence else value:
            for item in value if is_list else (value,):
                if within:
                    _add_details(item, within, details)
                else:
                    details.append(f"{name}={item}".replace("\n", " "))


def details_of(*messages: Message | None) -> list[str]:
    details: list[str] = []
    for message in messages:
        if message is not None:
            _add_details(message, _audited(message.DESCRIPTOR), details)
    return details


@cache
def _counted(descriptor: Descriptor) -> str:
    names = ("found", "matched_count", "added", "erased", "passage_count", "hits")
    return next((name for name in names if name in descriptor.fields_by_name), "")


def _outcome_and_count(outcome: str, reply: Message | None) -> tuple[str, int]:
    if reply is None or not (name := _counted(reply.DESCRIPTOR)):
        return outcome, 0
    count = len(getattr(reply, name)) if name == "hits" else int(getattr(reply, name))
    return "not_found" if name == "found" and not count else outcome, count


class Trail:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loop = asyncio.get_running_loop()
        self._waiting: list[tuple[tuple[object, ...], asyncio.Future[None]]] = []
        self._writer: asyncio.Task[None] | None = None

    def record(
        self, call: Call, outcome: str, request: Message | None, reply: Message | None
    ) -> asyncio.Future[None]:
        """Done once it is committed. A call that has begun the same record does not write it twice."""
        who, details = call.verified, "\n".join(details_of(request, reply) + call.details)
        # A token that is not ours names no tenant that we could trust.
        tenant = who.tenant if who else call.claimed_tenant or DEFAULT_TENANT
        caller = (who.subject, who.kind, who.via) if who else ("", "", "direct")
        facts = (tenant, call.request_id, *caller, call.rpc, *_outcome_and_count(outcome, reply), details)
        committed = call.records.get(facts)
        if committed is None:
            committed = call.records[facts] = self._loop.create_future()
            self._waiting.append(((*facts, datetime.now(UTC)), committed))
            self._writer = self._writer or self._loop.create_task(self._write())
        return committed

    async def _write(self) -> None:
        """Records that arrive during one commit share the next."""
        while batch := self._waiting:
            self._waiting = []
            failure = None
            try:
                await self._database.execute_each(_INSERT, [row for row, _ in batch])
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
