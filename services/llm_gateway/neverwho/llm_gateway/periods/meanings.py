"""What the name of a period means: its parts, from a match and the present moment."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from neverwho.llm_gateway.periods.period import DAY, Parts, Period, add_months, monday_of, period_of
from neverwho.llm_gateway.periods.words import (
    COUNTS,
    MONTHS,
    SEASONS,
    SOUTHERN_ZONES,
    STEPS,
    UNITS,
    value_of,
)

Match = re.Match[str]


def of_day(day: date) -> Parts:
    return Parts(year=day.year, months=(day.month, 1), day=day.day)


def stepped(unit: str, steps: int, now: datetime) -> Parts:
    """The calendar day, week, month, quarter or year so many from the present one."""
    minutes, days, months = UNITS[unit]
    if minutes:
        return rolling(-steps, unit, now)
    if days == 1:
        return of_day(now.date() + steps * DAY)
    if days:
        return Parts(monday=monday_of(now.date() + steps * days * DAY))
    then = add_months(now.date(), steps * months)
    if months >= 12:
        return Parts(year=then.year)
    return Parts(year=then.year, months=((then.month - 1) // months * months + 1, months))


def rolling(count: int, unit: str, now: datetime) -> Parts:
    """From so long ago until now; ahead for a negative count."""
    minutes, days, months = UNITS[unit]
    if minutes:
        since = now - timedelta(minutes=count * minutes)
        return Parts(whole=Period(since.date(), now.date(), since))
    then = add_months(now.date(), -count * months) - count * days * DAY
    return Parts(whole=Period(then, now.date()) if count > 0 else Period(now.date() + DAY, then))


def numeric(match: Match, _: datetime) -> Parts:
    """6/20 and 6/20/2026. The month comes first unless it cannot be one."""
    month, day = int(match[1]), int(match[2])
    if month > 12:
        month, day = day, month
    return Parts(year=int(match[3]) if match[3] else None, months=(month, 1), day=day)


def short_year(match: Match, now: datetime) -> Parts:
    """6/20/26. One that may as well start with its year, as 26/06/20, is unclear."""
    if int(match[1]) > 12 and int(match[1]) <= now.year % 100:
        raise ValueError(f"{match[0]} has two readings")
    return replace(numeric(match, now), year=2000 + int(match[3]))


def two_months(match: Match, _: datetime) -> Parts:
    if int(match[2]) != int(match[1]) + 1:
        raise ValueError(f"{match[0]} is not one period")
    return Parts(months=(int(match[1]), 2))


def clock(hour: str, minute: str | None, half: str | None) -> Parts:
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    return Parts(clock=hours + int(minute or 0) / 60)


def clock_before_another(match: Match, _: datetime) -> Parts:
    """The 2 of "2 to 4 pm" is in the afternoon, and the 9 of "9 to 5 pm" is not."""
    half = match[4]
    if half and int(match[1]) % 12 > int(match[3]) % 12:
        half = "am" if half == "pm" else "pm"
    return clock(match[1], match[2], half if int(match[1]) <= 12 else None)


def of_month(name: str, day: str | None = None) -> Parts:
    return Parts(months=(MONTHS[name], 1), day=int(day) if day else None)


def lately(match: Match, now: datetime) -> Parts:
    """The "last" or "this" of "last June" and "this Friday"."""
    step = value_of(STEPS, match[1])
    if step < 0:
        return Parts(over=True)
    return stepped("week" if match[2] else "year", step, now)


def part_of_year(match: Match, _: datetime) -> Parts:
    length = 3 if match[2] == "q" else 6
    return Parts(year=int(match[1]), months=((int(match[3]) - 1) * length + 1, length))


def quarter_of_year(match: Match, _: datetime) -> Parts:
    return Parts(year=2000 + int(match[3]), months=(3 * int(match[1] or match[2]) - 2, 3))


def so_far(match: Match, now: datetime) -> Parts:
    return Parts(whole=Period(period_of(stepped(match[1], 0, now), now).first, now.date()))


def unclear(match: Match, _: datetime) -> Parts:
    raise ValueError(f"{match[0]} depends on another period")


def span(count: str, unit: str, sign: int) -> tuple[int, int]:
    _, days, months = UNITS[unit]
    return sign * value_of(COUNTS, count) * days, sign * value_of(COUNTS, count) * months


def season(match: Match, now: datetime) -> Parts:
    south = str(now.tzinfo).startswith(SOUTHERN_ZONES)
    month = (SEASONS[match[2] or match[4]] * 3 + 6 * south + 2) % 12 + 1
    return Parts(months=(month, 3), over=(match[1] or match[3]) in ("last", "지난") or None)


def decade(match: Match, _: datetime) -> Parts:
    year = int(match[1]) if len(match[1]) == 4 else 1900 + int(match[1])
    return Parts(whole=Period(date(year, 1, 1), date(year + 9, 12, 31)))
