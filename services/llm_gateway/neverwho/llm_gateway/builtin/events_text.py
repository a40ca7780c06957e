"""Puts counts of security events into words."""

from collections import Counter
from collections.abc import Sequence

from neverwho.llm_gateway.answering import Language, Result
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.amounts import BOUND_TESTS
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.wording import say, term
from neverwho.v1.retrieval_pb2 import EventGroup, QueryEventsResponse

_DISTINCT = {"distinct", "different", "unique"}


def _months_of(days: Sequence[EventGroup]) -> list[EventGroup]:
    months: Counter[str] = Counter()
    for day in days:
        months[day.key[:7]] += day.count
    return [EventGroup(key=key, count=count) for key, count in months.items()]


def _least(reading: Reading) -> bool:
    return reading.one("rank") == "least" or reading.one("sort") == "smallest"


def _ranked(reading: Reading, groups: Sequence[EventGroup]) -> list[EventGroup]:
    """The leading groups, or the one at the place asked for. Nothing if no ranking was."""
    if not reading.has("rank") and reading.one("sort") not in ("largest", "smallest"):
        return []
    named = [group for group in groups if group.key] or groups
    ranked = sorted(named, key=lambda group: group.count, reverse=not _least(reading))
    place = int(reading.one("nth") or 0)
    return ranked[place - 1 : place] if 0 < place <= len(ranked) else ranked[: int(reading.one("count") or 5)]


def leader(reading: Reading, result: Result, by: str) -> dict[str, str]:
    reply = result.reply
    assert isinstance(reply, QueryEventsResponse)
    if not reply.groups:
        return next(reversed(rows.facts(reply)), {})
    groups = _months_of(reply.groups) if by == "month" else reply.groups
    leading = _ranked(reading, groups)
    return {by: leading[0].key} if leading else {}


def compose(reading: Reading, result: Result, asked_by: str, language: Language) -> list[str]:
    reply, by = result.reply, getattr(result.request, "group_by", "")
    assert isinstance(reply, QueryEventsResponse)
    if not reply.matched_count:
        return [say(language, "events.none"), *rows.conditions(result, language)]
    page = rows.listed(reply, language)
    if not by:
        place = int(reading.one("nth") or 0)
        heading = (
            say(language, "nth", n=place)
            if place == len(page)
            else say(language, f"first.{reading.one('sort')}")
        )
        lines = [f"{heading} {page[-1]}"] if len(page) in (1, place) else rows.bullets(page)
        return [*lines, *rows.conditions(result, language)]
    kind = getattr(result.request, "event_type", "")
    lines = [
        (f"{term(language, kind).capitalize()}: " if kind else "")
        + say(language, "events.count", n=reply.matched_count)
    ]
    groups = list(reply.groups)
    if asked_by == "month" and len(groups) == reply.group_count:
        by, groups = "month", _months_of(groups)
    if reading.has("times"):
        groups = [
            group
            for group in groups
            if BOUND_TESTS[reading.one("times")](group.count, float(reading.one("value")))
        ]
        lines.append(say(language, "events.having", words=reading.words_for("times")[0], n=len(groups)))
    if leading := _ranked(reading, groups):
        # Only the largest groups, or the latest days, came back.
        if len(reply.groups) < reply.group_count and (by == "day" or _least(reading)):
            return [say(language, "groups.too_many", n=reply.group_count), *rows.conditions(result, language)]
        groups = leading
        lines += (
            [say(language, "nth", n=reading.one("nth"))] if reading.has("nth") and len(groups) == 1 else []
        )
    elif (
        asked_by
        and (not reading.has("group") or _DISTINCT & set(reading.words_for("each")))
        and "count" in reading.all("measure")
        and not reading.has("times")
    ):
        named = reply.group_count - any(not group.key for group in reply.groups)
        lines.append(say(language, "groups.count", group=term(language, by), n=named))
    lines += rows.event_groups(groups, by, language) + rows.shown(
        len(reply.groups), reply.group_count, language
    )
    if page and not asked_by and not reading.has("measure", "compare"):
        lines += [
            say(language, "events.rows"),
            *rows.bullets(page),
            *rows.shown(len(page), reply.matched_count, language),
        ]
    return lines + rows.conditions(result, language)
