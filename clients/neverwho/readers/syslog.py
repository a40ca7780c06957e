"""Syslog lines (RFC 3164, RFC 5424 and rsyslog's default), and the years that RFC 3164 leaves out."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from neverwho.readers.cells import BadRow, shown
from neverwho.readers.dates import MONTHS


class Entry(NamedTuple):
    """One record of a log, in any format. All but the time may be empty."""

    date: str
    host: str
    program: str
    pid: str
    message: str
    time: str = ""
    event_type: str = ""
    outcome: str = ""
    login_name: str = ""
    source_address: str = ""
    repeats: str = ""


_YEARLESS = r"([A-Za-zä]{3}) {1,2}(\d\d?) (\d\d:\d\d:\d\d(?:\.\d{1,9})?)"
_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?"
_DATED = r"[A-Za-z]{3} {1,2}\d\d? \d{4} \d\d:\d\d:\d\d"
_FULL = r"[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d:\d\d [A-Z]{3,4}"  # journalctl -o short-full
_RFC_5424 = re.compile(
    rf"(?:\d+ )?(?:<\d{{1,3}}>)?1 ({_ISO}|-) (\S+) (\S+) (\S+) \S+ "
    r'(-|(?:\[(?:[^"\]]|"(?:[^"\\]|\\.)*+")*+\])++)(?: (.*))?'
)
_RFC_3164 = re.compile(
    rf"(?:<\d{{1,3}}>)?(?P<date>{_YEARLESS}|{_ISO}|{_DATED}|{_FULL}) +(?:(?P<host>[\w.:-]*\w) +)?"
    r"(?:(?:[a-z\d]+\.(?:emerg|alert|crit|err|warn|warning|notice|info|debug) )?"
    r"(?P<program>[^\s:\[]{1,100})(?:\[(?P<pid>\d+)\])?:(?: |$)(?:\[ID \d+ [a-z\d]+\.[a-z]+\] )?)?"
    r"(?P<message>.*)"
)
YEARLESS = re.compile(_YEARLESS)
_TAGGED = re.compile(r"([\w./()-]{1,100})\[(\d+)\]: (.*)")


def parse_line(line: str) -> Entry | None:
    if found := _RFC_3164.fullmatch(line):
        date, host, program, pid, message = found.group("date", "host", "program", "pid", "message")
        if host == "last" and message.startswith("message repeated"):
            host, message = "", f"last {message}"
        return (
            Entry(date, host or "", program or "", pid or "", message) if host or program or message else None
        )
    if found := _RFC_5424.fullmatch(line):
        date, host, program, pid, data, message = ("" if part == "-" else part for part in found.groups(""))
        return Entry(date, host, program, pid, message or data)
    return None


def unwrapped(entry: Entry) -> Entry:
    """A collector that names no program may have kept the whole syslog line as the message, or its end."""
    if entry.program:
        return entry
    if tagged := _TAGGED.fullmatch(entry.message):
        return entry._replace(program=tagged[1], pid=tagged[2], message=tagged[3])
    if (inner := parse_line(entry.message)) and inner.program:
        return entry._replace(program=inner.program, pid=inner.pid, message=inner.message)
    return entry


class Years:
    """Dates a log's yearless times, which must be given to `date` in the file's order.

    `stamps` yields all of the file's times. Without `first_year`, the years are the
    latest that put none of them in the future.
    """

    def __init__(self, first_year: int | None, stamps: Callable[[], Iterable[str]], now: datetime) -> None:
        self._given, self._stamps = first_year, stamps
        # The log's zone is not known, and the earliest one is 14 hours ahead.
        self._latest = now.astimezone(UTC) + timedelta(hours=14)
        self._turns = _Turns()

    def date(self, stamp: re.Match[str]) -> str:
        if (month := MONTHS.get(stamp[1].lower())) is None:
            raise BadRow(f"{shown(stamp[0])} is not a date")
        year = self.first + self._turns.at(month)
        try:
            return datetime.fromisoformat(f"{year}-{month:02}-{stamp[2]:0>2}T{stamp[3]}").isoformat()
        except ValueError:
            raise BadRow(f"{shown(stamp[0])} is not a time in {year} (see --year)") from None

    @cached_property
    def first(self) -> int:
        if self._given is not None:
            return self._given
        turns, last, leap_turn = _Turns(), (0, 0, 0, ""), None
        for cell in self._stamps():
            if (stamp := YEARLESS.fullmatch(cell)) and (month := MONTHS.get(stamp[1].lower())):
                moment = (turns.at(month), month, int(stamp[2]), stamp[3])
                last = max(last, moment)
                leap_turn = moment[0] if moment[1:3] == (2, 29) else leap_turn
        now = self._latest
        year = now.year - last[0] - (last[1:] > (now.month, now.day, f"{now:%H:%M:%S}"))
        return year if leap_turn is None else year - (year + leap_turn) % 4


class _Turns:
    """Counts New Years. A small step back is only a line out of order."""

    def __init__(self) -> None:
        self._month = self._count = 0

    def at(self, month: int) -> int:
        if self._month:
            self._count += (self._month - month >= 6) - (month - self._month == 11)
        self._month = month
        return self._count
