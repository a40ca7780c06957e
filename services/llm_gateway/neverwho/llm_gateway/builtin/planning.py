"""One question's plan, and that of a question which is asked of another's answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from neverwho.llm_gateway.builtin import events
from neverwho.llm_gateway.builtin.merging import ASKING, is_marked, merge
from neverwho.llm_gateway.builtin.money_checks import item_picked
from neverwho.llm_gateway.builtin.nesting import nested, pointer_in, without_guess
from neverwho.llm_gateway.builtin.others import asks_about_someone_else
from neverwho.llm_gateway.builtin.reading import Reading, read
from neverwho.llm_gateway.builtin.remarks import scene_of
from neverwho.llm_gateway.builtin.routing import Topic, topics_of
from neverwho.llm_gateway.builtin.scanning import tidy
from neverwho.llm_gateway.builtin.shaping import money_shape
from neverwho.llm_gateway.builtin.tokens import LOGS, MONEY, RECORDS


@dataclass(frozen=True)
class Plan:
    reading: Reading
    topics: Sequence[Topic]
    # The question goes on from one about somebody else.
    about_another: bool = False
    # The question that this one is asked of: of its rows or, with `field`, of that fact of its first.
    inner: "Plan | None" = None
    field: str = ""


def plan_alone(text: str, now: datetime) -> Plan:
    tidied = tidy(text)
    if not (scene := scene_of(tidied, now)):
        return _plan(read(tidied, now), now, about_another=asks_about_someone_else(text))
    asked = scene.question
    # "My wife says I overspend. How much did I spend in May?" is the asker's own question.
    part = _plan(asked, now, about_another=asks_about_someone_else(asked.text if asked.has("me") else text))
    return replace(part, reading=replace(part.reading, asides=[*scene.background, *part.reading.asides]))


def _plan(reading: Reading, now: datetime, *, about_another: bool) -> Plan:
    whole = Plan(reading, topics_of(reading), about_another)
    if whole.about_another or not of_records(whole):
        return whole
    if parts := nested(reading):
        inner, outer = read(parts.inner, now), read(parts.outer, now)
        if parts.of_a_row:
            first, second = Plan(inner, topics_of(inner)), Plan(outer, topics_of(outer))
            if of_records(first) and of_records(second):
                return replace(second, inner=first, field=parts.field)
        elif parts.field:  # "The top address" is of the records and the period that the rest names.
            records = {tag: reading.all(tag) for tag in RECORDS if not inner.has(*RECORDS)}
            inner = replace(inner, periods=inner.periods or outer.periods).saying(**records)
            return _of_its_leader(replace(whole, reading=inner), outer, parts.field)
        elif asks_of_rows(outer):
            return Plan(outer, whole.topics, inner=replace(whole, reading=inner))
    if plain := without_guess(reading):
        asked = read(plain, now)
        of_months = len(asked.periods) < len(reading.periods) and not asked.has("dimension", "sort", "single")
        return replace(whole, reading=asked.saying(dimension=["month"]) if of_months else asked)
    if picks_rows(reading) and "average" in reading.all("measure") and not reading.has("dimension"):
        return Plan(Reading(reading.text, {"measure": ["average"]}), whole.topics, inner=whole)
    return whole


def of_records(part: Plan) -> bool:
    return list(part.topics) in (["money"], ["events"])


def picks_rows(reading: Reading) -> bool:
    return reading.has("count") and reading.has("sort", "rank")


def asks_of_rows(reading: Reading) -> bool:
    narrows = (
        reading.not_applied or reading.names or reading.excluded_names or reading.bounds or reading.periods
    )
    grouped = set(reading.all("dimension")) - {"product"}
    return bool(narrows or grouped) or reading.has(
        "measure", "sort", "rank", "status", "type", "outcome", "address", "unsupported"
    )


def _of_its_leader(before: Plan, new: Reading, field: str) -> Plan:
    old = before.reading
    ranking = old.has("rank", "dimension")
    if ranking:  # The ranking's own conditions still hold.
        asked = merge(old.without(*ASKING), new)
    else:
        asked = new if new.has(*RECORDS) else new.saying(**{tag: old.all(tag) for tag in RECORDS})
    # "Since the last failed login, what did I spend?" changes the records. Most keep them.
    own = topics_of(new) if new.has(*(MONEY if "events" in before.topics else LOGS)) else []
    return Plan(asked, own if own in (["money"], ["events"]) else before.topics, inner=before, field=field)


def _leading_field(before: Plan) -> str | None:
    """What the answer before ranked; "" if it gave one row, and None if it did neither."""
    old = before.reading
    if "events" in before.topics:
        if old.has("rank"):
            return events.grouping(old) or None
        return "" if old.has("sort") and not old.has("several", "plural", "count", "measure") else None
    shape = money_shape(old)
    if shape.rank:
        return None if old.has("plural", "count") and shape.by in old.all("dimension") else shape.by
    return "" if shape.sorts and (shape.limit == 1 or shape.nth) else None


def pointed(before: Plan, new: Reading, now: datetime) -> Plan | None:
    """The plan of a follow-up about what the answer before found, as against what was asked."""
    field, rest = pointer_in(new.text)
    if new.has("policy") or (before.inner and not before.field):
        return None
    old, ranked = before.reading, _leading_field(before)
    narrows = new.names or new.periods or new.statuses or new.bounds or new.has("type", "source", "outcome")
    of_its_items = new.has("back") or "product" in new.all("dimension")
    one_order = ranked == "" and old.all("source") == ["orders"]
    if one_order and of_its_items and not narrows and (pick := item_picked(new)):
        return replace(before, reading=old.saying(item=[pick], dimension=["product"], single=[""]))
    asks_more = new.has("sort", "rank", "measure", "group", "plural", "step_back", "ever")
    if (
        ranked == ""
        and new.has("where", "who", "when")
        and not (narrows or asks_more)
        and field in ("", "it")
    ):
        return before  # 어디서 쓴 거야? is about that row.
    # After "which account is attacked most?", "from which addresses?" asks about that account.
    of_another = new.has("which", "where") and new.has("dimension") and ranked not in new.all("dimension")
    if ranked and of_another and not (field or new.has("rank", "sort", "group") or is_marked(new)):
        field = "it"
    if not field:
        return None
    named = {"counterparty": old.names, "source_address": old.all("address")}.get(field)
    if ranked is None or named:
        return None
    if ranked and (field == "it" or (field == "counterparty" and "events" in before.topics)):
        field = ranked
    if field == "it" and not ranked and not new.has("sort", "rank", "period", "compare", "step_back"):
        # "Was it delivered?" must not find another that was.
        return before if new.statuses or new.names or new.bounds or new.has("outcome") else None
    if field == "it" or (ranked and field != ranked):
        return None
    return _of_its_leader(before, read(rest, now), field)
