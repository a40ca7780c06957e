"""Security events from logs."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from neverwho.readers.amounts import rough
from neverwho.readers.attempts import Told, count_once
from neverwho.readers.cells import BadRow, Memo, Undecided, fold
from neverwho.readers.dates import Dates
from neverwho.readers.errors import ReadError
from neverwho.readers.log_messages import Meaning, meaning
from neverwho.readers.logs import Log
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.records import refuse
from neverwho.readers.syslog import YEARLESS, Entry, Years
from neverwho.v1.retrieval_pb2 import Event

# "message repeated N times" adds at most this many events for a line, and for a file.
MAX_REPEATS = 10_000
MAX_REPEATS_IN_FILE = 1_000_000
_MAX_HOSTS = 10_000

_REPEATED = re.compile(r"message repeated (\d{1,18}) times?: \[ ?(.*)\]", re.S)
_LAST_REPEATED = re.compile(r"(?:--- )?last message repeated (\d{1,18}) times?(?: ---)?")
_LOGIN = r"(login|logon|logn|signin|auth|password|sessionstart|로그인|인증|접속|anmeld)"
_FAILED = r"(fail|denied|false|unsucce|reject|error|invalid(?!at)|wrong|실패|오류|거부|불일치|fehl|abgelehnt)"
_SUCCEEDED = r"(succe|accepted|ok$|true|성공|정상|erfolg)"
_OUTCOMES = {"y": "true", "yes": "true", "ja": "true", "n": "false", "no": "false", "nein": "false"}
# Found in a record's own type and outcome, folded. The first wins. The numbers are Windows' event ids.
_STATED_TYPES = {
    event_type: re.compile(pattern)
    for event_type, pattern in {
        "other": r"^other$",
        "invalid_user": r"(invalid|unknown)user",
        "account_change": rf"^(?!.*{_FAILED}).*?((account|user|password)(change|add|creat|delet|modif|reset)"
        r"|(계정|비밀번호)(변경|생성|삭제))",
        "auth_failure": rf"{_LOGIN}.*{_FAILED}|{_FAILED}.*{_LOGIN}|^4625(?!\d)",
        "session_open": r"session(open|start)",
        "auth_success": rf"{_LOGIN}.*{_SUCCEEDED}|{_SUCCEEDED}.*{_LOGIN}|^4624(?!\d)",
        "session_close": r"session(close|end)|logout|logoff|로그아웃|abmeld",
        "privilege_use": rf"^(?!.*{_FAILED}).*?(privilege|sudo|권한(상승|사용))",
        "firewall_block": r"(firewall|fw)(block|drop|deny)|방화벽차단",
    }.items()
}


def read_events(
    path: Path, options: ReadOptions, report: Report, *, now: datetime | None = None
) -> Iterator[Event]:
    """Every line becomes an event. One with no time of its own takes the time and host of the one before."""
    if options.year is not None and not 1970 <= options.year < 2200:
        raise ReadError(f"--year {options.year} is not a year of a log; give four digits, as 2026")
    spare, types = MAX_REPEATS_IN_FILE, set()
    for told in count_once(_read(path, options, report, now or datetime.now(UTC))):
        types.add(told.event.event_type)
        yield told.event
        if told.count > 1:
            extra = min(told.count - 1, MAX_REPEATS - 1, spare)
            spare -= extra
            if extra < told.count - 1:
                report.note(
                    f"Repeats past {MAX_REPEATS:,} a line or {MAX_REPEATS_IN_FILE:,} a file were left out."
                )
            yield from (Event.FromString(told.event.SerializeToString()) for _ in range(extra))
    if not types:
        report.note(f"{path} holds no events.")
    elif types == {"other"}:
        report.note(f"No line of {path} was recognised as a login or the like: all have the type other.")


def _read(path: Path, options: ReadOptions, report: Report, now: datetime) -> Iterator[Told]:
    log = Log(path, options, report)
    dates = Dates(options.date_order, log.dates, log.language)
    years = Years(options.year, log.dates, now)
    stated_types = Memo(_stated_type)
    moment = host = ""
    undated: list[Entry] = []  # Lines above the first time.
    latest: dict[str, Entry] = {}  # By host.
    dated_any = False
    for line, entry in log.entries():
        try:
            if stamp := YEARLESS.fullmatch(entry.date):
                moment = years.date(stamp)
                if not dated_any and options.year is None:
                    report.note(f"The log has no years. It was read from {years.first} on; see --year.")
                dated_any = True
            elif entry.date:
                moment = dates.at(entry.date, entry.time)
            elif log.is_table:
                raise BadRow("it has no time")
            else:
                report.note(f"Lines of {path} that start with no known time were kept as plain events.")
        except (BadRow, Undecided) as error:
            # A leap day in the wrong year is the user's to settle, not a garbled line.
            leap_day = entry.date.lower().startswith("feb 29")
            if log.is_table or isinstance(error, Undecided) or leap_day or not moment:
                refuse(path, line, error, report, skip=options.skip_bad_rows)
                continue
            report.note("A line whose time is not valid took the time of the line before.")
            entry = entry._replace(message=f"{entry.date} {entry.message}", event_type="other")
        if not moment:
            undated.append(entry)
            continue
        if entry.host or (entry.date and not _LAST_REPEATED.fullmatch(entry.message)):
            host = entry.host
        for each in (*undated, entry):
            count = max(1, int(rough(each.repeats) or 1)) if each.repeats else 1
            if repeated := _REPEATED.fullmatch(each.message):
                count, each = int(repeated[1]), each._replace(message=repeated[2])
            elif (repeated := _LAST_REPEATED.fullmatch(each.message)) and host in latest:
                count, each = int(repeated[1]), latest[host]
            if len(latest) > _MAX_HOSTS:
                latest.clear()
            latest[host] = each
            yield _tell(each, moment, host, count, stated_types[each.event_type, each.outcome])
        undated.clear()


def _stated_type(cells: tuple[str, str]) -> str:
    kind, outcome = (fold(cell[:200]) for cell in cells)
    key = kind + _OUTCOMES.get(outcome, outcome)
    return next((name for name, found in _STATED_TYPES.items() if found.search(key)), "")


def _tell(entry: Entry, moment: str, host: str, count: int, stated_type: str) -> Told:
    # A line that was not understood may be the tail of another, and so anybody's words.
    meant = meaning(entry.program, entry.message) if entry.date or entry.program else Meaning("other")
    event = Event(
        occurred_at=moment,
        event_type=stated_type or meant.event_type,
        host=host[:256],
        program=entry.program[:256],
        login_name=(entry.login_name or meant.login_name)[:256],
        source_address=(entry.source_address or meant.source_address)[:256],
        message=(entry.message or f"{entry.event_type} {entry.outcome}".strip())[:65536],
    )
    return Told(event, count, entry.pid, meant)
