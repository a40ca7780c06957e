"""A log's entries, from syslog text, journald JSON, JSON Lines or a table."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from neverwho.readers.amounts import rough
from neverwho.readers.cells import Memo, Undecided, plain
from neverwho.readers.columns import Match, Vocabulary, check_fields
from neverwho.readers.errors import ReadError
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.records import MAX_TITLE_ROWS, Records
from neverwho.readers.syslog import Entry, parse_line, unwrapped
from neverwho.readers.tables import flatten, is_workbook
from neverwho.readers.text import TextFile

EVENTS = Vocabulary(
    "events",
    {
        "date": "realtimetimestamp occurredat timestamp datetime eventtime timegenerated timecreated "
        "dateandtime published createdat ts date "
        "발생일시 발생시각 일시 날짜 일자 접속일시 zeitstempel zeitpunkt datum time "
        "발생시간 시각 시간 zeit",
        "host": "hostname host computer server machine device 호스트 호스트명 서버 서버명 장비 rechner "
        "machinename computername",
        "program": "syslogidentifier program appname app application processname process service ident comm "
        "프로그램 프로세스 서비스 programm dienst",
        "pid": "pid syslogpid procid processid processpid",
        "message": "message msg log text description details detail content 메시지 내용 설명 nachricht "
        "meldung displaymessage raw",
        "time": "time 발생시간 시각 시간 uhrzeit zeit",
        "event_type": "eventtype event eventaction eventname type action 이벤트유형 이벤트 유형 구분 "
        "ereignis typ eventid",
        "outcome": "outcome eventoutcome result status success 결과 상태 ergebnis 성공여부 "
        "responseelementsconsolelogin",
        "login_name": "loginname username user login account userid 계정 사용자 사용자명 사용자id 아이디 "
        "benutzer benutzername useridentityusername actoralternateid userprincipalname",
        "source_address": "sourceaddress sourceip srcip clientip remoteip remoteaddr ipaddress ip src rhost "
        "출발지ip 접속ip 출발지 ip주소 ipadresse quellip sourceipaddress clientipaddress",
        "repeats": "count eventcount repeats repeatcount occurrences 횟수 건수 발생횟수 anzahl",
    },
    required=[["date"], ["message", "event_type", "outcome"]],
    patterns=[
        ("date", r"(?:log|login|logon|access|event|로그인|로그|접속)(?:date|time|timestamp|일시|시간|시각)"),
        ("outcome", r"\w*(?:result|status|outcome|결과|성공여부)"),
    ],
    dialects=[("timecreated", "id", "eventid")],
)
_LOGINS = re.compile("login|logon|signin|로그인|접속")


class Log:
    """Can be read more than once. A line that is not understood is an entry with only a message."""

    def __init__(self, path: Path, options: ReadOptions, report: Report) -> None:
        self._options, self._report = options, report
        self._fields = Memo(self._json_fields)
        self._records: Records | None = None
        try:
            check_fields(EVENTS, options.columns)
        except Undecided as error:
            raise ReadError(f"{path}: {error}") from None
        first_entry = None
        if not is_workbook(path):
            self._text = TextFile(path, options.encoding, lenient=True)
            head = list(islice(self._lines(), MAX_TITLE_ROWS))
            first_entry = next((line for line, entry in head if entry.date), None)
            if not head or first_entry == head[0][0]:
                return
        # What comes first decides, since a message can be made to look like a header or a log line.
        found = Report()
        try:
            is_table = Records(path, options, found, EVENTS).header_line < (first_entry or 1 << 62)
        except ReadError as error:
            if first_entry is None:
                raise ReadError(f"{error} (it is not syslog or JSON Lines with times either)") from None
            is_table = False
        if is_table:
            self._records = Records(path, options, report, EVENTS)

    @property
    def language(self) -> str:
        return self._records.language if self._records else ""

    def entries(self) -> Iterator[tuple[int, Entry]]:
        if self._records:
            # A table of logins says so once, in a column's name.
            records = self._records
            names = "".join(map(records.key, ("outcome", "date", "source_address")))
            of_logins = "event_type" not in records and _LOGINS.search(names)
            for number, cells in records.rows(*Entry._fields):
                entry = _entry(cells, records.key("outcome"))
                yield number, entry._replace(event_type="login") if of_logins else entry
            return
        for line in self._lines():
            self._report.lines += 1
            yield line

    def dates(self) -> Iterator[str]:
        if self._records:
            return map(str.strip, self._records.column("date"))
        return (entry.date for _, entry in self._lines() if entry.date)

    @property
    def is_table(self) -> bool:
        return self._records is not None

    def _lines(self) -> Iterator[tuple[int, Entry]]:
        number = 0
        for block in self._text.blocks():
            # Mail and web pages make spaces non-breaking.
            block = block.replace("\xa0", " ")
            # A lone CR ends no line in a file that has LFs: it could start a forged one.
            for line in block.removesuffix("\n").split("\n" if number or "\n" in block else "\r"):
                number += 1
                if line := line.rstrip():
                    entry = self._from_json(line) if line[0] == "{" else parse_line(line)
                    yield number, entry or Entry("", "", "", "", line)

    def _from_json(self, line: str) -> Entry | None:
        try:
            record = json.loads(line)
            if isinstance(raw := record.get("MESSAGE"), list) and all(isinstance(b, int) for b in raw):
                record["MESSAGE"] = bytes(raw).decode(errors="replace")  # How journald writes binary.
            cells = flatten(record)
        except (ValueError, RecursionError):
            return None
        keys = self._fields[tuple(cells)]
        entry = _entry(tuple(cells[key] if key else "" for key in keys), keys[Entry._fields.index("outcome")])
        return entry if entry.message else entry._replace(message=line)

    def _json_fields(self, keys: tuple[str, ...]) -> list[str]:
        index = Match(keys, EVENTS, self._options.columns).index
        for field, place in index.items():
            self._report.columns.setdefault(field, keys[place])
        return [keys[index[field]] if field in index else "" for field in Entry._fields]


def _entry(cells: tuple[str, ...], outcome_name: str) -> Entry:
    date, host, program, pid, message, time, kind, outcome, login, address, repeats = map(str.strip, cells)
    # Elsewhere, 0 may be the code of a success.
    if outcome_name in ("success", "성공여부") and (number := rough(outcome)) is not None:
        outcome = "true" if number else "false"
    entry = Entry(
        plain(date), plain(host), program, pid, message, time, kind, outcome, login, plain(address), repeats
    )
    return unwrapped(entry)
