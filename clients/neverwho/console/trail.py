"""The audit trail of the three services, newest first."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neverwho.common.narrowing import to_json
from neverwho.console import web
from neverwho.sdk import Client
from neverwho.sdk.audit import merged_records
from neverwho.v1.audit_pb2 import Record, RecordFilter

# What every page view and every admin's list leaves behind.
_ROUTINE = frozenset(
    {"Exchange", "Issue", "ListRecords", "CountRecords", "ListUsers", "ListLabels", "ListStoredDocuments"}
)
_MOST_DETAILS = 200


class _Wanted(web.Form):
    filter: dict[str, Any] = Field(default_factory=dict)
    limit: int = Field(50, ge=1, le=1000)
    without_routine: bool = False


def matching(request: Request, wanted: RecordFilter) -> Iterator[Record]:
    """It blocks, so read it in a thread."""
    client: Client = request.app.state.blocking_client
    return merged_records(client.resume(web.token_of(request)), wanted)


def _is_routine(record: Record) -> bool:
    return record.rpc in _ROUTINE and record.outcome == "ok" and record.via == "direct"


def _shown(record: Record) -> dict[str, Any]:
    """An import of 100,000 users is one record."""
    left_out = len(record.details[_MOST_DETAILS:])
    del record.details[_MOST_DETAILS:]
    return to_json(record) | {"details_left_out": left_out}


async def records(request: Request) -> Response:
    wanted = await web.form_of(request, _Wanted)
    conditions = web.parse_message(wanted.filter, RecordFilter)

    def newest() -> list[dict[str, Any]]:
        found = matching(request, conditions)
        kept = (record for record in found if not (wanted.without_routine and _is_routine(record)))
        return [_shown(record) for record in islice(kept, wanted.limit + 1)]

    rows = await run_in_threadpool(newest)
    return JSONResponse({"records": rows[: wanted.limit], "has_more": len(rows) > wanted.limit})
