"""The dashboard's figures. Each is counted from the audit trail, and nothing else is kept."""

import asyncio
import heapq
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neverwho.common.narrowing import TOOLS
from neverwho.common.principal import ADMIN
from neverwho.console import trail, web
from neverwho.sdk.audit import AUDITED
from neverwho.v1.audit_pb2 import CountRecordsRequest, Record, RecordCount, RecordFilter

_LOOKUPS = frozenset(tool.method.name for tool in TOOLS.values())
# A run is this many empty lookups by one person, each at most this long after the one before.
RUN_LOOKUPS, RUN_GAP = 3, timedelta(minutes=5)
_RUNS_LISTED = 20


class _Wanted(web.Form):
    days: int = Field(14, ge=1, le=90)


@dataclass
class Run:
    subject: str
    kind: str
    first: str
    last: str
    lookups: int = 0


def _figures(count: RecordCount) -> dict[str, int]:
    went_well = count.outcome == "ok"
    return {
        # The gateway exchanges once for each question.
        "questions": count.calls * (went_well and count.rpc == "Exchange" and count.via == "gateway"),
        "passages": count.rows * (went_well and count.rpc == "GetPassages"),
        "refused": count.calls * (count.outcome == "unauthenticated"),
        "not_found": count.calls * (count.outcome == "not_found" and count.rpc in _LOOKUPS),
    }


def runs_in(newest_first: Iterable[Record]) -> Iterator[Run]:
    going: dict[tuple[str, str], Run] = {}
    for record in newest_first:
        who = (record.subject, record.kind)
        run = going.get(who)
        if run is None or datetime.fromisoformat(run.first) - datetime.fromisoformat(record.at) > RUN_GAP:
            if run and run.lookups >= RUN_LOOKUPS:
                yield run
            run = going[who] = Run(*who, record.at, record.at)
        run.first = record.at
        run.lookups += 1
    yield from (run for run in going.values() if run.lookups >= RUN_LOOKUPS)


async def dashboard(request: Request) -> Response:
    who, admin = await web.principal_of(request, ADMIN), web.session_of(request)
    length = (await web.form_of(request, _Wanted)).days
    today = datetime.now(ZoneInfo(who.time_zone)).date()
    days = [str(today - timedelta(back)) for back in reversed(range(length))]
    period = RecordFilter(since=days[0], before=str(today + timedelta(1)))

    def find_runs() -> list[Run]:
        empty = trail.matching(request, RecordFilter(since=days[0], outcome="not_found"))
        return list(runs_in(record for record in empty if record.rpc in _LOOKUPS))

    replies = await asyncio.gather(
        *(admin.audit(service).CountRecords(CountRecordsRequest(filter=period)) for service in AUDITED)
    )
    series = {name: dict.fromkeys(days, 0) for name in _figures(RecordCount())}
    for count in (count for reply in replies for count in reply.counts):
        for name, figure in _figures(count).items():
            series[name][count.day] += figure
    runs = await run_in_threadpool(find_runs)
    longest = heapq.nlargest(_RUNS_LISTED, runs, key=lambda run: (run.lookups, run.last))
    return JSONResponse(
        {
            "days": days,
            "series": {name: list(by_day.values()) for name, by_day in series.items()},
            "run_count": len(runs),
            "runs": [asdict(run) for run in longest],
            "run_rule": {"lookups": RUN_LOOKUPS, "minutes": RUN_GAP.seconds // 60},
        }
    )
