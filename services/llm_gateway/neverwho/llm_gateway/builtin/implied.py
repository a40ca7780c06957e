"""Periods that a question means without naming them."""

from dataclasses import replace
from datetime import datetime

from neverwho.llm_gateway import periods
from neverwho.llm_gateway.builtin.reading import Reading

_UNITS = ("day", "week", "month", "quarter", "year")


def with_implied_periods(reading: Reading, now: datetime) -> tuple[Reading, list[str]]:
    """The reading, and any vague word that was given a meaning, which the answer must own up to."""
    if (
        reading.has("compare")
        and len(reading.periods) == 1
        and len(reading.names) < 2
        and len(reading.all("type")) < 2
    ):
        # "More than last month?" compares it with this one, and "up this month?" with the last.
        for unit in _UNITS:
            pair = [periods.resolve(f"{step} {unit}", now) for step in ("this", "last")]
            since = pair[1] and reading.periods[0] == periods.Period(pair[1].first, now.date())
            if (since or reading.periods[0] in pair) and not (reading.has("type") and reading.has("spend")):
                return replace(reading, periods=[period for period in pair if period]), []
    figure = reading.has("measure", "group", "rank") or {"largest", "smallest"} & set(reading.all("sort"))
    recent = periods.resolve("past 30 days", now)
    singular = (
        reading.has("source")
        and not reading.has("plural")
        and reading.all("measure") == ["total"]
        and not reading.has("past")
    )
    if (
        recent
        and reading.has("recently")
        and figure
        and not (reading.periods or reading.has("count") or singular)
    ):
        said = {tag: values for tag, values in reading.said.items() if tag not in ("sort", "several")}
        sizes = [sort for sort in reading.all("sort") if sort != "newest"]
        return replace(
            reading, periods=[recent], said=said | ({"sort": sizes} if sizes else {})
        ), reading.words_for("recently")
    if reading.has("recently") and singular:
        return replace(
            reading, said={tag: values for tag, values in reading.said.items() if tag != "several"}
        ), []
    return reading, []
