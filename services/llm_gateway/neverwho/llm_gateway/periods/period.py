"""A period, and the calendar arithmetic that makes one from the parts of its name."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    """First and last day, both included. None is an open end, as in "before March"."""

    first: date | None
    last: date | None
    # Set when the period is finer than days: from `since`, included, to `before`, not included.
    since: datetime | None = None
    before: datetime | None = None

    @classmethod
    def between(cls, since: datetime | None, before: datetime | None) -> "Period":
        last = (before - timedelta(seconds=1)).date() if before else None
        return cls(since.date() if since else None, last, since, before)

    @property
    def days(self) -> int:
        """0 if an end is open."""
        return (self.last - self.first).days + 1 if self.first and self.last else 0

    @property
    def is_a_month(self) -> bool:
        first = self.first
        return first is not None and first.day == 1 and self.last == add_months(first, 1) - DAY

    def overlaps(self, other: "Period") -> bool:
        start, end = self.first or date.min, self.last or date.max
        return start <= (other.last or date.max) and (other.first or date.min) <= end

    def arguments(self, *, moments: bool = False) -> dict[str, str]:
        """The period as a tool's arguments. Only `query_events` takes moments."""
        if moments and (self.since or self.before):
            ends = {"since": self.since, "before": self.before}
            return {name: end.strftime("%Y-%m-%dT%H:%M:%S") for name, end in ends.items() if end}
        days = {"date_from": self.first, "date_to": self.last}
        return {name: day.isoformat() for name, day in days.items() if day}


@dataclass
class Parts:
    """What a name says. "the last week of July" has a month and a week, and no year."""

    year: int | None = None
    # The first month and the number of months: June is (6, 1), the second half (7, 6).
    months: tuple[int, int] | None = None
    day: int | None = None
    # Of the month or year; -1 is the last.
    week: int | None = None
    monday: date | None = None
    # The first weekday and the number of days: the weekend is (5, 2).
    weekdays: tuple[int, int] | None = None
    # Early, middle, late: 0, 1, 2.
    third: int | None = None
    # From the day's midnight: a night is (18, 30).
    hours: tuple[float, float] | None = None
    clock: float | None = None
    # "last June" and "last Friday" are over; "June" and "Friday" may be running.
    over: bool | None = None
    # "the week of" a day.
    whole_week: bool | None = None
    # So many days and months at the start, or if negative at the end: "the last 3 days of May".
    edge: tuple[int, int] | None = None
    # So many days and months from a day: "two weeks starting 20 May".
    length: tuple[int, int] | None = None
    # The first or second half, 0 or 1.
    half: int | None = None
    whole: Period | None = None

    def said(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def plus(self, other: "Parts") -> "Parts":
        """These parts, and the other's where these are silent."""
        return Parts(**other.said() | self.said())  # type: ignore[arg-type]


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def period_of(parts: Parts, now: datetime) -> Period:
    """The latest period of that name that has begun. Raises ValueError if the calendar has none."""
    if parts.whole:
        return parts.whole
    first, last = _days(parts, now.date())
    if parts.half is not None:
        middle = first + 15 * DAY if (last - first).days < 31 else add_months(first, 6)
        if not first < middle <= last:
            raise ValueError("only a month or a year has halves")
        first, last = (middle, last) if parts.half else (first, middle - DAY)
    if span := parts.edge or parts.length:
        days, months = span
        if days + months > 0:
            last = add_months(first, months) + (days - 1) * DAY
        else:
            first = add_months(last + DAY, months) + days * DAY
    if parts.whole_week:
        return Period(monday_of(first), monday_of(first) + 6 * DAY)
    if parts.hours is None and parts.clock is None:
        return Period(first, last)
    start, end = parts.hours or (0, 24)
    if parts.clock is not None:
        start = next((hour for hour in (parts.clock + 12 * n for n in range(3)) if hour >= start), start)
        end = start + 1
    if first != last:
        raise ValueError("a time of day needs one day")
    midnight = datetime.combine(first, time(), now.tzinfo)
    return Period.between(midnight + timedelta(hours=start), midnight + timedelta(hours=end))


def _days(parts: Parts, today: date) -> tuple[date, date]:
    if parts.year is not None or parts.monday is not None:
        return _in_year(parts, parts.year or today.year)
    if parts.months:
        tries = (replace(parts, year=today.year - back) for back in range(9))
    elif parts.day is not None or (parts.week is not None and parts.week <= 5):
        months = (add_months(today, -back) for back in range(4))
        tries = (replace(parts, year=month.year, months=(month.month, 1)) for month in months)
    elif parts.weekdays:
        tries = (replace(parts, monday=monday_of(today) - 7 * back * DAY) for back in range(2))
    elif parts.week is not None:
        tries = (replace(parts, year=today.year - back) for back in range(2))
    else:
        return today, today
    for attempt in tries:
        try:
            first, last = _days(attempt, today)
        except ValueError:  # 29 February, the 31st
            continue
        if last < today if parts.over else first <= today:
            return first, last
    raise ValueError("no such day")


def _in_year(parts: Parts, year: int) -> tuple[date, date]:
    month, length = parts.months or (1, 12)
    if parts.day is not None:
        if length != 1:
            raise ValueError("a day needs a month")
        return (date(year, month, parts.day),) * 2
    first = date(year, month, 1)
    last = add_months(first, length) - DAY
    monday = parts.monday
    if parts.week is not None:
        # A week belongs to the month or year that holds its Thursday.
        monday = (
            monday_of(last - 3 * DAY) if parts.week < 0 else monday_of(first + (7 * parts.week - 4) * DAY)
        )
    if monday:
        first, last = monday, monday + 6 * DAY
    if parts.weekdays:
        if not monday:
            raise ValueError("a weekday needs a week")
        first += parts.weekdays[0] * DAY
        last = first + (parts.weekdays[1] - 1) * DAY
    if parts.third is None:
        return first, last
    if monday:
        cuts = [first, first + 2 * DAY, first + 4 * DAY]
    elif length == 1:
        cuts = [first, first + 10 * DAY, first + 20 * DAY]
    else:
        cuts = [add_months(first, length // 3 * n) for n in range(3)]
    return cuts[parts.third], [*cuts, last + DAY][parts.third + 1] - DAY
