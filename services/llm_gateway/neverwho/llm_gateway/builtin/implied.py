"""Periods that a question means without naming them."""

from dataclasses import replace
from datetime import datetime, timedelta

from neverwho.llm_gateway import periods
from neverwho.llm_gateway.builtin.reading import Reading

_UNITS = ("day", "week", "month", "quarter", "year")


def _has_another_rival(reading: Reading) -> bool:
    """In "more this month than I usually do", the other side is no period."""
    tokens = [t for t in reading.tokens if t.tags.keys() - {"filler", "particle", "role"}]
    for at, token in enumerate(tokens):
        if "compare" in token and "and" in token:
            rival = tokens[at + 1 :] if reading.text[token.start].isascii() else tokens[max(0, at - 2) : at]
            return not any(each.period for each in rival)
    return False


def with_implied_periods(reading: Reading, now: datetime) -> tuple[Reading, list[str]]:
    """The reading, and any vague word that was given a meaning, which the answer must own up to."""
    if (
        reading.has("compare")
        and len(reading.periods) == 1
        and len(reading.names) < 2
        and len(reading.all("type")) < 2
        and not _has_another_rival(reading)
    ):
        # "More than last month?" compares it with this one, and "up this month?" with the last.
        for unit in _UNITS:
            pair = [periods.resolve(f"{step} {unit}", now) for step in ("this", "last")]
            since = pair[1] and reading.periods[0] == periods.Period(pair[1].first, now.date())
            if (since or reading.periods[0] in pair) and not (reading.has("type") and reading.has("spend")):
                return replace(reading, periods=[period for period in pair if period]), []
    if not reading.has("recently"):
        return reading, []
    # 최근 주문 얼마야? is about the last order.
    if reading.has("source") and reading.all("measure") == ["total"] and not reading.has("plural", "past"):
        return reading.without("several"), []
    figure = reading.has("measure", "group", "rank") or {"largest", "smallest"} & set(reading.all("sort"))
    if not figure or reading.periods or reading.has("count"):
        return reading, []
    sizes = [sort for sort in reading.all("sort") if sort != "newest"]
    recent = periods.Period(now.date() - timedelta(days=30), now.date())
    dated = replace(reading, periods=[recent]).without("several").saying(sort=sizes)
    return dated, reading.words_for("recently")
