"""Follow-ups. The gateway keeps no state, so the history's questions are read again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time

from neverwho.llm_gateway.answering import Question
from neverwho.llm_gateway.builtin import events
from neverwho.llm_gateway.builtin.nesting import nested, pointer_in, without_guess
from neverwho.llm_gateway.builtin.others import asks_about_someone_else
from neverwho.llm_gateway.builtin.reading import MONEY, RECORDS, Reading, read
from neverwho.llm_gateway.builtin.routing import Topic, topics_of
from neverwho.llm_gateway.builtin.scanning import tidy
from neverwho.llm_gateway.builtin.shaping import money_shape
from neverwho.llm_gateway.periods import Period, resolve

# How far back a follow-up reaches, in turns, and the characters of a turn that is still read.
_MOST_TURNS, _LONGEST_TURN = 8, 400
_NEXT_QUESTION = re.compile(
    r"(?<=\?) +(?=\w)|,? (?=and (?:what(?! about)|how(?! about)|which|when|where|who)\b)"
    r"|(?<=[고요어줘]),? (?=그리고 )",
    re.IGNORECASE,
)
_MOST_QUESTIONS = 3
_OPENS_AS_FOLLOW_UP = re.compile(r"(?:and|but|ok|okay|so)\b|그리고", re.IGNORECASE)
_WHICH_ONE = re.compile(r"which (?:one|was|is|cost|did)\b", re.IGNORECASE)
_SUBJECTS = ("source", "spend", "type", "transfer", "balance", "profile", "login", "log", "event", "order_id")
# Saying anything of one of these kinds replaces all that was said of that kind.
_MONEY = (*MONEY, "balance")
_OUTCOME = ("event", "outcome", "attempt")
_ASKING = (
    "measure", "listing", "sort", "several", "rank", "often", "count", "nth", "when", "where", "who",
    "which", "dimension", "group", "each", "plural", "state", "trend", "single", "sum", "recently", "price",
)  # fmt: skip
_ASKS_ANEW = ("measure", "listing", "sort", "rank", "group", "dimension", "when", "where", "who", "trend")
_NOT_CARRIED = ("policy", "action", "compare", "back", "follow", "greeting")


@dataclass(frozen=True)
class Plan:
    reading: Reading
    topics: Sequence[Topic]
    # The question goes on from one about somebody else.
    about_another: bool = False
    # The question that this one is asked of: of its rows or, with `field`, of that fact of its first.
    inner: "Plan | None" = None
    field: str = ""


def plans_of(question: Question) -> list[Plan]:
    """One plan, or one for each of several questions asked at once."""
    earlier = [turn.question for turn in question.history]
    pieces = _NEXT_QUESTION.split(question.text)
    if 1 < len(pieces) <= _MOST_QUESTIONS and not asks_about_someone_else(question):
        plans = [
            _plan(piece, [*earlier, *pieces[:index]], question.now) for index, piece in enumerate(pieces)
        ]
        plans = [part for part in plans if "help" not in part.topics or part.about_another]
        if len(plans) == 2 and [*plans[0].topics, "documents"] == list(plans[1].topics):
            return plans[1:]  # The second asks for the rules on the first, and repeats it.
        if len(plans) == 2 and not pieces[1].endswith("?") and _only_narrows(pieces[1], question.now):
            return plans[1:]
        if len(plans) > 1 and sum("documents" in part.topics for part in plans) <= 1:
            return plans
    return [_plan(question.text, earlier, question.now)]


def _only_narrows(text: str, now: datetime) -> bool:
    """As the end of "How much did I spend? In May, I mean"."""
    reading = read(tidy(text), now)
    return not (reading.has(*_SUBJECTS, *_ASKS_ANEW, "policy", "general", "and") or _is_marked(reading))


def _plan(text: str, earlier: Sequence[str], now: datetime) -> Plan:
    """What `text` asks, given the questions before it, oldest first."""
    chain = [_alone(text, now)]
    for turn in reversed(earlier[-_MOST_TURNS:]):
        last = chain[-1]
        if len(turn) > _LONGEST_TURN or not (_leans_on_history(last) or "help" in last.topics):
            break
        chain.append(_alone(turn, now))
    before = None
    for alone in reversed(chain):
        result = _after(before, alone, now)
        # A greeting between two questions does not part them.
        before = before if "help" in result.topics and not result.about_another else result
    return result


def _alone(text: str, now: datetime) -> Plan:
    reading = read(tidy(text), now)
    whole = Plan(reading, topics_of(reading), asks_about_someone_else(text))
    if whole.about_another or not _of_records(whole):
        return whole
    if parts := nested(reading):
        inner, outer = read(parts.inner, now), read(parts.outer, now)
        if parts.field == "since":
            first, second = Plan(inner, topics_of(inner)), Plan(outer, topics_of(outer))
            if _of_records(first) and _of_records(second):
                return replace(second, inner=first, field="since")
        elif parts.field:  # "The top address" is of the records and the period that the rest names.
            records = {tag: reading.all(tag) for tag in RECORDS if not inner.has(*RECORDS)}
            inner = replace(inner, periods=inner.periods or outer.periods).saying(**records)
            return _of_its_leader(replace(whole, reading=inner), outer, parts.field)
        elif _asks_of_rows(outer):
            return Plan(outer, whole.topics, inner=replace(whole, reading=inner))
    if plain := without_guess(reading):
        return replace(whole, reading=read(plain, now))
    if _picks_rows(reading) and "average" in reading.all("measure") and not reading.has("dimension"):
        return Plan(Reading(reading.text, {"measure": ["average"]}), whole.topics, inner=whole)
    return whole


def _of_records(part: Plan) -> bool:
    return list(part.topics) in (["money"], ["events"])


def _picks_rows(reading: Reading) -> bool:
    return reading.has("count") and reading.has("sort", "rank")


def _asks_of_rows(reading: Reading) -> bool:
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
        asked = _merge(old.without(*_ASKING), new)
    else:
        asked = new if new.has(*RECORDS) else new.saying(**{tag: old.all(tag) for tag in RECORDS})
    own = topics_of(new) if new.has(*RECORDS) else []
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


def _pointing(before: Plan, new: Reading, now: datetime) -> Plan | None:
    """The plan of a follow-up about what the answer before found, as against what was asked."""
    field, rest = pointer_in(new.text)
    if not field or new.has("policy") or (before.inner and not before.field):
        return None
    old, ranked = before.reading, _leading_field(before)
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


def _after(before: Plan | None, alone: Plan, now: datetime) -> Plan:
    if before is None or alone.about_another or not _leans_on_history(alone):
        return alone
    if before.about_another:
        own = alone.reading.has("me") or ("documents" in alone.topics and not _is_marked(alone.reading))
        return alone if own else before
    if not _of_records(before):
        return _follow(before, alone)
    if pointing := _pointing(before, alone.reading, now):
        return pointing
    new, followed = alone.reading, _follow(before, alone)
    if followed is alone or followed.topics != before.topics:
        return followed
    picked = before.inner if before.inner and not before.field else before
    if _picks_rows(picked.reading) and _asks_of_rows(new) and _stays_among(picked.reading, new):
        return Plan(new if picked is before else followed.reading, before.topics, inner=picked)
    if not before.inner:
        return followed
    if new.periods and not new.has("back"):  # "And last month?" asks it all again.
        inner = replace(before.inner, reading=replace(before.inner.reading, periods=new.periods))
        return replace(before, inner=inner) if not before.field else followed
    if before.field:
        return replace(before, reading=followed.reading)
    return _follow(before.inner, alone) if new.has("count") else replace(before, reading=followed.reading)


def _stays_among(old: Reading, new: Reading) -> bool:
    """After "my last 5 orders", a total or "the largest" is of those five; "and from Uber?" is not."""
    if new.has("ever") or (new.has("count", "period", "compare") and not new.has("back")):
        return False
    if old.has("dimension", "where", "who"):  # No more can be asked of the top three merchants.
        return new.has("measure") or (new.has("back") and not new.has("sort", "rank"))
    opposite = new.has("sort") and not new.has("back", "which") and new.has("plural")
    return new.has("back", "measure", "sort", "rank", "which", "any") and not opposite


def _breaks_down(reading: Reading) -> bool:
    return reading.has("rank", "group", "who", "where") and reading.has("spend", "transfer", "type")


def _picks_one(reading: Reading) -> bool:
    """As in "which was the biggest payment?", of those just spoken of."""
    anew = reading.names or reading.has("period", "ever", "my", "source", "type", "login", "event", "policy")
    return bool(_WHICH_ONE.match(reading.text)) and not anew


def _is_marked(reading: Reading) -> bool:
    return reading.has("back", "follow") or bool(_OPENS_AS_FOLLOW_UP.match(reading.text))


def _is_fragment(reading: Reading) -> bool:
    """As in 출금은? and 쿠팡은요?"""
    return bool(re.search(r"(?:[은는]|[간온쓴산] ?건)요?\W*$", reading.text)) and reading.text.count(" ") < 3


def _says_no_more(reading: Reading) -> bool:
    """As in "how many times did I go?" and 얼마 썼어?, which have only a verb of their own."""
    own = (
        reading.names or reading.bounds or reading.has("period", "ever", "source", "type", "status", "plural")
    )
    return reading.has("spend") and reading.has("measure") and not (own or reading.has("policy", "general"))


def _leans_on_history(alone: Plan) -> bool:
    reading = alone.reading
    if alone.inner:
        return False
    if reading.has("greeting") and len(reading.said) <= 2:
        return False
    if _breaks_down(reading) and not (reading.names or reading.has("period", "ever")):
        return True  # "Where did I spend the most?" stays in the month that was being discussed.
    return (
        _is_marked(reading)
        or _picks_one(reading)
        or _is_fragment(reading)
        or _says_no_more(reading)
        or pointer_in(reading.text)[0] not in ("", "it")
        or not reading.has(*_SUBJECTS, "policy", "documents", "clause")
        or (
            reading.has("policy")
            and not reading.names
            and not reading.has(*_SUBJECTS, "status", "general", "clause")
        )
    )


def _follow(before: Plan, alone: Plan) -> Plan:
    new, old = alone.reading, before.reading
    marked = _is_marked(new) or _is_fragment(new)
    if new.has("order_id", "profile", "clause", "documents", "outline"):
        return alone
    if "events" in before.topics and new.has("policy") and not new.has("source", "spend", "status"):
        return Plan(_merge(old, new), ["events", "documents"]) if len(new.names) < 2 else alone
    if list(before.topics) == ["documents"]:
        if old.has("outcome", "event") and new.periods and not new.has("policy", "source", "spend", "type"):
            return Plan(_merge(replace(old, names=[]), new), ["events"])  # "How many did we have today?"
        if "documents" in alone.topics and marked and len(new.text) < 60:
            return Plan(replace(new, text=f"{old.text} {new.text}", phrase=None), ["documents"])
        return alone
    # A fresh question with no subject that is known here: "How many days of leave do we get?"
    if new.has("policy", "general") or (
        new.names and not marked and new.has("which", "measure", "when", "who", "where")
    ):
        return alone
    if "order" in before.topics:
        if re.fullmatch(
            r"[a-z]{0,5}-?\d{3,}", " ".join([*(n.text for n in new.names), *new.all("count")]), re.IGNORECASE
        ):
            return Plan(
                Reading(new.text, {"order_id": [n.text for n in new.names] or new.all("count")}), ["order"]
            )
        same_order = not new.names and not new.has("period", "sort", "plural", "type")
        return before if same_order else alone
    if "money" in before.topics and _picks_one(new):
        new, marked = replace(new, said=new.said | {"back": [""]}), True
    merged = _merge(old, new)
    if "events" in before.topics and not new.has("source", "spend", "type"):
        return Plan(merged, ["events"])
    if "money" in alone.topics and _breaks_down(new) and not marked:
        periods = old.periods if "money" in before.topics and len(old.periods) == 1 else []
        return replace(alone, reading=replace(new, periods=new.periods or periods))
    if "money" in before.topics and "events" not in alone.topics:
        # "그럼 주문은 몇 건이야?" keeps the period; a whole new question without a mark does not get here.
        return Plan(merged, ["money"])
    return alone


def _unit_of(period: Period) -> str:
    days = (period.last - period.first).days + 1 if period.first and period.last else 0
    return {1: "day", 7: "week", 365: "year", 366: "year"}.get(days, "month" if period.is_a_month else "row")


def _merge(old: Reading, new: Reading) -> Reading:
    dropped = set(_NOT_CARRIED)
    new_subject = (
        new.has(*_MONEY) and not new.has("back") and any(new.all(tag) != old.all(tag) for tag in _MONEY)
    )
    if new_subject:
        dropped.update(_MONEY)
    # "When was that?" asks more about the same row.
    same_row = (
        old.has("sort")
        and not old.has("plural", "count")
        and not new.has("sort", "rank", "group", "listing", "plural")
    )
    # "the cheapest item in it"
    within = new.has("back") and new.has("dimension") and new.has("sort", "rank") and old.has("sort")
    lost = old.words_for("sort") if within and not old.has("plural", "several", "dimension", "rank") else []
    if new.has(*_ASKS_ANEW) and not (same_row and "count" not in new.all("measure")):
        dropped.update(_ASKING)
        of_groups = (
            old.has("group", "rank")
            and {"largest", "smallest"} & set(new.all("sort"))
            and not new.has(*_MONEY)
        )
        if (new.has("rank") or of_groups) and not new.has("dimension", "where", "who"):
            dropped -= {"dimension"}
    if new.has(*_OUTCOME):
        dropped.update(_OUTCOME)
    if new.has("ever"):
        dropped.add("period")
    said = {tag: values for tag, values in old.said.items() if tag not in dropped} | new.said
    # After some orders, "which cost the most?" is one of them.
    of_rows = old.has("single") or (old.has("source", "plural") and not old.has("dimension", "where", "who"))
    if of_rows and new.has("rank") and not new.has("dimension", "where", "who", "when", "often", "source"):
        said |= {} if "goods" in new.all("spend") else {"single": [""]}
    # A name or status of the old subject does not narrow a new one.
    narrowed = Reading("") if new_subject and new.has("source", "type") else old
    periods = new.periods or ([] if new.has("ever") else old.periods)
    if "month" in new.all("dimension") and not new.periods and len(periods) == 1:
        first, last = periods[0].first, periods[0].last
        periods = [] if first and last and (last - first).days < 31 else periods  # One month has no rivals.
    if _says_no_more(new) and new.all("measure") == old.all("measure") and not _is_marked(new):
        narrowed = Reading("")  # The same question again, less the shop: "how much did I spend in total?"
    names = new.names or [
        name for name in narrowed.names if name.text not in {n.text for n in new.excluded_names}
    ]
    unit = said.pop("step_back", [""])[0]
    if unit == "row" and not old.has("sort", "rank") and len(old.periods) == 1:
        unit = _unit_of(old.periods[0])
    if new.has("nth") and not new.has("count"):  # "the second one"
        said.pop("count", None)
    if unit == "row" and old.has("sort", "rank"):
        said["nth"] = [str(int(old.one("nth") or 1) + 1)]
    elif unit and unit != "row" and old.periods and (first := old.periods[0].first):
        earlier = resolve(f"1 {unit} ago", datetime.combine(first, time()))
        periods = [*(old.periods[:1] if new.has("compare") else []), *([earlier] if earlier else [])]
    elif unit:
        said["step_back"] = [unit]
    if new.has("compare") and len(new.periods) == 1:
        periods = [*old.periods[:1], *new.periods]
    elif new.has("compare") and len(new.names) == 1:
        names = [*old.names[:1], replace(new.names[0], joined=True)]
    elif new.has("compare") and old.replaced and not (new.periods or new.names or unit):
        periods = [*old.replaced.periods, *periods] if old.replaced.periods != periods else periods
        if {*old.replaced.all("type"), *old.all("type")} == {"deposit", "withdrawal"}:
            said = {tag: values for tag, values in said.items() if tag != "compare"} | {"type": ["both"]}
        if old.replaced.names != names:
            names = [*old.replaced.names, *(replace(name, joined=True) for name in names)]
    return Reading(
        replaced=old
        if (new.periods or new.names or unit or new_subject) and not new.has("compare")
        else None,
        text=f"{old.text} {new.text}",
        said=said,
        periods=periods,
        names=names,
        excluded_names=[] if new.names else [*narrowed.excluded_names, *new.excluded_names],
        statuses=new.statuses
        or [status for status in narrowed.statuses if status not in new.excluded_statuses],
        excluded_statuses=[s for s in narrowed.excluded_statuses if s not in new.statuses]
        + new.excluded_statuses,
        bounds=new.bounds or old.bounds,
        words=old.words | new.words,
        not_applied=[*old.not_applied, *new.not_applied, *lost],
    )
