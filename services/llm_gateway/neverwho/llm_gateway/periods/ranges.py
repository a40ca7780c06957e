"""The period between two names, as in "3 to 9 June" and "from November to February" alike."""

from dataclasses import replace
from datetime import datetime

from neverwho.llm_gateway.periods.period import DAY, Parts, Period, period_of


def between(left: Parts | None, right: Parts | None, now: datetime) -> Period | None:
    """From the start of one name to the end of the other, each lending what the other leaves out."""
    if left is None or right is None:
        return None
    try:
        start = period_of(_borrow(left, right), now)
        if (
            right.year
            and not left.year
            and start.first
            and start.first > (period_of(right, now).last or start.first)
        ):
            start = period_of(replace(_borrow(left, right), year=right.year - 1), now)
        assert start.first
        ending = _borrow(right, left)
        if ending.day and not ending.months:
            ending = replace(ending, months=(start.first.month, 1))
        if not ending.year and (ending.months or ending.week):
            ending = replace(ending, year=start.first.year)
        end = period_of(ending, now)
        if not right.year and ending.year and right.months and end.last and end.last < start.first:
            end = period_of(replace(ending, year=ending.year + 1), now)
    except (ValueError, OverflowError):
        return None
    if start.since and end.since:
        before = end.since if right.clock is not None else end.before
        return Period.between(start.since, before + DAY if before and before <= start.since else before)
    return Period(start.first, end.last, start.since) if end.last and start.first <= end.last else None


def _borrow(parts: Parts, other: Parts) -> Parts:
    if parts.whole or parts.year or parts.monday:
        return parts
    if parts.months:
        return parts.plus(Parts(year=other.year))
    if parts.day:
        return parts.plus(Parts(year=other.year, months=other.months))
    if parts.weekdays:
        return parts.plus(Parts(monday=other.monday))
    return parts.plus(replace(other, clock=None, whole=None))
