"""Dates and times as people write them, turned into ISO 8601. An offset is kept, never guessed."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cached_property

from neverwho.readers.cells import BadRow, Memo, Undecided, plain, shown

_MONTH_NAMES = (
    "jan january januar jänner|feb february februar|mar march mär märz mrz|apr april|may mai|jun june juni|"
    "jul july juli|aug august|sep sept september|oct october okt oktober|nov november|"
    "dec december dez dezember"
)
MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES.split("|"), 1) for name in names.split()}
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "kst": 9, "jst": 9, "cet": 1, "mez": 1, "cest": 2, "mesz": 2}
_ZONES |= {"est": -5, "edt": -4, "pst": -8, "pdt": -7}
_ORDERS = ("dmy", "mdy", "ymd")

ZONE_IN_NAME = re.compile(r"[ _(\[](utc|gmt|kst)[)\]]?$", re.I)
_WITHOUT_OFFSET = re.compile(r".{10}T[\d:.]+")
_ISO = re.compile(r"20\d\d[-./]\d\d[-./]\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?")
_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son)[a-z]*\.?,? |^(?:mo|di|mi|do|fr|sa|so)\.?,? "
    r"|\([월화수목금토일]\)|[월화수목금토일]요일"
)
_CLOCK = re.compile(
    r"(?:,? (?:at |um )?|t|(?<=\d{4}):)(?P<before>오전|오후|am|pm)? ?(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r"|시(?: ?(?P<ko_minute>\d\d?)분)?(?: ?(?P<ko_second>\d\d?)초)?)"
    r" ?(?P<after>[ap])?(?(after)\.?m\.?)(?: ?uhr)?"
    r" ?(?P<zone>[a-z]{1,4})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[ t]?(\d\d)(\d\d)(\d\d)?(z|[+-]\d{4})?|\.0)?")
_NUMERIC = re.compile(r"(\d{1,4}) ?([-./년 ]) ?(\d\d?) ?[-./월 ] ?(\d{1,4}) ?[.일]?")
_DAY_FIRST = re.compile(r"(?P<d>\d\d?)(?:st|nd|rd|th)?[-./ ]*(?P<m>[a-zä]+)[-.,/ ]*(?P<y>\d{4}|\d\d)")
_MONTH_FIRST = re.compile(r"(?P<m>[a-zä]+)[-./ ]*(?P<d>\d\d?)(?:st|nd|rd|th)?[-,/ ]+(?P<y>\d{4}|\d\d)")
_YEAR_FIRST = re.compile(r"(?P<y>\d{4})[-./ ]*(?P<m>[a-zä]+)[-./ ]*(?P<d>\d\d?)")


class Dates:
    """The dates of one file. `column` yields them all, should the order of day and month need deciding.

    `name` is the column's, which may state the zone of its times: "Created (UTC)".
    """

    def __init__(
        self, order: str | None, column: Callable[[], Iterable[str]], language: str = "", name: str = ""
    ) -> None:
        self._given = order
        zone = ZONE_IN_NAME.search(name)
        self._offset = f"{_ZONES[zone[1].lower()]:+03}:00" if zone else ""
        self._column = column
        self._language = language
        # An empty cell gives "".
        self.iso = Memo(self._iso)

    def at(self, day: str, clock: str) -> str:
        """For files that keep the time of day in a column of its own."""
        moment, clock = self.iso[day], plain(clock)
        if not moment or not clock or moment[10:] not in ("", "T00:00:00"):
            return moment
        if re.fullmatch(r"\d{5,6}|\d{4}", clock):
            clock = ":".join(re.findall("..", clock.zfill(6) if len(clock) == 5 else clock))
        return self.iso[clock if re.match(r"\d{4}\D", clock) else f"{moment[:10]} {clock}"]

    def _iso(self, cell: str) -> str:
        if not plain(cell):
            return ""
        readings = _readings(cell)
        if readings and "" not in readings:
            readings = {order: readings[order] for order in self._orders if order in readings}
        found = set(readings.values())
        if not found:
            order = f" in the order {self._given}" if self._given else ""
            raise BadRow(f"{shown(cell)} is not a date{order}")
        if len(found) > 1:
            days = " or ".join(sorted(moment[:10] for moment in found))
            raise Undecided(f"{shown(cell)} could be {days}; give --date-order {'|'.join(readings)}")
        moment = found.pop()
        return moment + self._offset if self._offset and _WITHOUT_OFFSET.fullmatch(moment) else moment

    @cached_property
    def _orders(self) -> list[str]:
        """The orders in which every date of the file can be read."""
        if self._given:
            return [self._given]
        orders, witness, dotted = list(_ORDERS), "", True
        possible, years = Memo(_readings), {order: set[str]() for order in _ORDERS}
        for cell in self._column():
            if (readings := possible[cell]) and "" not in readings:
                for order, moment in readings.items():
                    years[order].add(moment[:4])
                left = [order for order in orders if order in readings]
                if not left:
                    raise Undecided(
                        f"{shown(witness)} and {shown(cell)} put day and month in different orders; "
                        "correct one, or give --date-order dmy|mdy|ymd"
                    )
                if left != orders:
                    orders, witness = left, cell
                dotted = dotted and "." in cell.strip()[:3]
        native = {"de": "dmy" if dotted else "", "ko": "ymd"}.get(self._language, "")
        if native in orders:
            return [native]
        # Read year first, the days of one year would be many years, all on one day of the month.
        if len(years["ymd"]) > 4 and any(len(years[order]) == 1 for order in orders):
            return [order for order in orders if order != "ymd"]
        return orders


def _readings(cell: str) -> dict[str, str]:
    """What a cell means in each order of day, month and year; under "" if the order is evident."""
    if len(cell) > 100:
        return {}
    if _ISO.fullmatch(cell):  # The usual case, and the quickest.
        try:
            return {"": datetime.fromisoformat(f"{cell[:4]}-{cell[5:7]}-{cell[8:]}").isoformat()}
        except ValueError:
            return {}
    value = " ".join(_WEEKDAY.sub(" ", plain(cell).lower()).split())
    try:
        if compact := _COMPACT.fullmatch(value):
            year, month, day, hour, minute, second, zone = compact.groups("")
            value = f"{year}-{month}-{day}" + (f" {hour}:{minute}:{second or '00'}{zone}" if hour else "")
        elif re.fullmatch(r"[12]\d{9}(\d{3}){0,3}(\.\d+)?", value):
            digits = value.replace(".", "").ljust(16, "0")
            moment = datetime.fromtimestamp(int(digits[:10]), UTC)
            return {"": moment.replace(microsecond=int(digits[10:16])).isoformat()}
        elif re.fullmatch(r"[3-5]\d{4}([.,]\d+)?", value):  # A spreadsheet's count of days.
            seconds = round(float(value.replace(",", ".")) * 86400)
            moment = datetime(1899, 12, 30) + timedelta(seconds=seconds)
            return {"": moment.isoformat().removesuffix("T00:00:00")}
        clock = ""
        if found := _CLOCK.search(value):
            value, clock = value[: found.start()].rstrip(), "T" + _clock(found).isoformat()
    except ValueError:
        return {}
    return {order: day + clock for order, parts in _layouts(value).items() if (day := _day(*parts))}


def _layouts(value: str) -> dict[str, tuple[str, str, str]]:
    if numeric := _NUMERIC.fullmatch(value):
        first, mark, middle, last = numeric.groups()
        if len(first) == 4 or mark == "년":
            return {"": (first, middle, last)}
        return {"dmy": (last, middle, first), "mdy": (last, first, middle), "ymd": (first, middle, last)}
    for pattern in (_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST):
        if (named := pattern.fullmatch(value)) and named["m"] in MONTHS:
            return {"": (named["y"], str(MONTHS[named["m"]]), named["d"])}
    return {}


def _day(year: str, month: str, day: str) -> str:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900
    if len(day) > 2 or not 1900 <= number < 2200:
        return ""
    try:
        return date(number, int(month), int(day)).isoformat()
    except ValueError:
        return ""


def _clock(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if half := found["before"] or found["after"]:
        afternoon = half in ("오후", "pm", "p")
        if hour > 12 and not afternoon:
            raise ValueError
        hour = hour if hour > 12 else hour % 12 + 12 * afternoon
    zone = None
    if found["zone"] and found["zone"] not in _ZONES:
        raise ValueError
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(-offset if found["sign"] == "-" else offset)
    elif found["zone"]:
        zone = timezone(timedelta(hours=_ZONES[found["zone"]]))
    minute = int(found["minute"] or found["ko_minute"] or 0)
    second = int(found["second"] or found["ko_second"] or 0)
    return time(hour, minute, second, int((found["part"] or "").ljust(6, "0")[:6]), zone)
