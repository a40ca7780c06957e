"""Follow-ups. The gateway keeps no state, so the history's questions are read again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from neverwho.llm_gateway.answering import Question
from neverwho.llm_gateway.builtin.merging import ASKS_ANEW, is_marked, merge, says_no_more
from neverwho.llm_gateway.builtin.money_checks import item_picked
from neverwho.llm_gateway.builtin.nesting import pointer_in
from neverwho.llm_gateway.builtin.others import asks_about_someone_else
from neverwho.llm_gateway.builtin.planning import (
    Plan,
    asks_of_rows,
    of_records,
    picks_rows,
    plan_alone,
    pointed,
)
from neverwho.llm_gateway.builtin.reading import Reading, read
from neverwho.llm_gateway.builtin.remarks import scene_of
from neverwho.llm_gateway.builtin.scanning import tidy
from neverwho.llm_gateway.builtin.tokens import RECORDS

# How far back a follow-up reaches, in turns, and the characters of a turn that is still read.
_MOST_TURNS, _LONGEST_TURN = 8, 400
_NEXT_QUESTION = re.compile(
    r"(?<=\?) +(?=\w)|,? (?=and (?:what(?! about)|how(?! about)|which|when|where|who)\b)"
    r"|(?<=[고요어줘]),? (?=그리고 )",
    re.IGNORECASE,
)
_MOST_QUESTIONS = 3
_WHICH_ONE = re.compile(r"which (?:one|was|is|cost|did)\b", re.IGNORECASE)
_STANDS_ALONE = ("me", "period", "ever", "whole", "status", "state", "listing", "policy", "general")
_OF_RULES = ("policy", "general", "documents", "clause", "outline", "which", "measure", "when", "listing")
_SUBJECTS = ("source", "spend", "type", "transfer", "balance", "profile", "login", "log", "event", "order_id")


def plans_of(question: Question) -> list[Plan]:
    """One plan, or one for each of several questions asked at once."""
    earlier = [turn.question for turn in question.history]
    pieces = _NEXT_QUESTION.split(question.text)
    several = 1 < len(pieces) <= _MOST_QUESTIONS and not scene_of(tidy(question.text), question.now)
    if several and not asks_about_someone_else(question.text):
        plans = [
            _plan(piece, [*earlier, *pieces[:index]], question.now) for index, piece in enumerate(pieces)
        ]
        plans = [part for part in plans if "help" not in part.topics or part.about_another]
        if len(plans) == 2 and [*plans[0].topics, "documents"] == list(plans[1].topics):
            return plans[1:]  # The second asks for the rules on the first, and repeats it.
        if len(plans) == 2 and not pieces[-1].endswith("?"):
            first, remark = plans[0], plans[1].reading
            if plans[1].topics == first.topics and _only_narrows(pieces[-1], question.now):
                return plans[1:]
            idle = list(plans[1].topics) == ["documents"] != list(first.topics)
            idle = idle or ("order" in first.topics and not remark.has("order_id", "sort", "profile"))
            if idle and not remark.has(*_OF_RULES):
                # "Where is order 1001? It is a present."
                asides = [*first.reading.asides, *(name.text for name in remark.names)]
                return [replace(first, reading=replace(first.reading, asides=asides))]
        if len(plans) > 1 and sum("documents" in part.topics for part in plans) <= 1:
            return plans if "?" in pieces[0] else [_in_the_period_of(plans[-1], part) for part in plans]
    return [_plan(question.text, earlier, question.now)]


def _in_the_period_of(last: Plan, part: Plan) -> Plan:
    """April is of both halves of "how much came in and how much went out in April?"."""
    own, other = part.reading, last.reading
    alike = part.topics == last.topics and own.has("measure") and other.has("measure")
    if not alike or part.inner or own.periods or own.has("ever", "sort") or not other.periods:
        return part
    return replace(part, reading=replace(own, periods=other.periods))


def _only_narrows(text: str, now: datetime) -> bool:
    """As the end of "How much did I spend? In May, I mean"."""
    reading = read(tidy(text), now)
    return not (reading.has(*_SUBJECTS, *ASKS_ANEW, "policy", "general", "and") or is_marked(reading))


def _plan(text: str, earlier: Sequence[str], now: datetime) -> Plan:
    """What `text` asks, given the questions before it, oldest first."""
    chain = [plan_alone(text, now)]
    for turn in reversed(earlier[-_MOST_TURNS:]):
        last = chain[-1]
        if len(turn) > _LONGEST_TURN or not (_leans_on_history(last) or "help" in last.topics):
            break
        chain.append(plan_alone(turn, now))
    before = None
    for alone in reversed(chain):
        result = _after(before, alone, now)
        # A greeting between two questions does not part them.
        before = before if "help" in result.topics and not result.about_another else result
    return result


def _after(before: Plan | None, alone: Plan, now: datetime) -> Plan:
    if before is None or alone.about_another or not _leans_on_history(alone):
        return alone
    if before.about_another:
        own = alone.reading.has("me") or ("documents" in alone.topics and not is_marked(alone.reading))
        return alone if own else before
    if not of_records(before):
        return _follow(before, alone)
    asked = alone.reading
    if "events" in before.topics and asked.has("account") and not (asked.names or asked.has("dimension")):
        alone = replace(alone, reading=asked.saying(dimension=["login_name"]))  # "Which accounts?"
    if pointing := pointed(before, alone.reading, now):
        return pointing
    new, followed = alone.reading, _follow(before, alone)
    if followed is alone or followed.topics != before.topics:
        return followed
    picked = before.inner if before.inner and not before.field else before
    if picks_rows(picked.reading) and asks_of_rows(new) and _stays_among(picked.reading, new):
        return Plan(new if picked is before else followed.reading, before.topics, inner=picked)
    if not before.inner:
        return followed
    if new.periods and before.field in ("day", "month", "since"):
        return followed
    if new.periods and new.has(*ASKS_ANEW) and not before.field:
        return _follow(before.inner, alone)
    if new.periods or (new.has("count") and not before.field):  # "And last month?" asks it all again.
        inner = replace(before.inner, reading=merge(before.inner.reading, new))
        return replace(before, inner=inner, reading=followed.reading if before.field else before.reading)
    return replace(before, reading=followed.reading)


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


def _is_fragment(reading: Reading) -> bool:
    """As in 출금은?, 수입은 얼마야 and "biggest purchase?": too short to start afresh."""
    spaces = reading.text.count(" ")
    if spaces < 3 and re.search(r"(?:[은는]|[간온쓴산] ?건)요?\W*$", reading.text):
        return True
    anew = reading.names or reading.has(*_STANDS_ALONE) or "newest" in reading.all("sort")
    elliptic = reading.text.isascii() or not spaces or reading.has("topic")
    return spaces < 4 and elliptic and not anew and reading.has(*RECORDS)


def _leans_on_history(alone: Plan) -> bool:
    reading = alone.reading
    if alone.inner:
        return False
    if reading.has("greeting") and len(reading.said) <= 2:
        return False
    if _breaks_down(reading) and not (reading.names or reading.has("period", "ever")):
        return True  # "Where did I spend the most?" stays in the month that was being discussed.
    return (
        is_marked(reading)
        or _picks_one(reading)
        or _is_fragment(reading)
        or says_no_more(reading)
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
    marked = is_marked(new) or _is_fragment(new)
    if new.has("order_id", "profile", "clause", "documents", "outline"):
        return alone
    if "events" in before.topics and new.has("policy") and not new.has("source", "spend", "status"):
        return Plan(merge(old, new), ["events", "documents"]) if len(new.names) < 2 else alone
    if list(before.topics) == ["documents"]:
        if old.has("outcome", "event") and new.periods and not new.has("policy", "source", "spend", "type"):
            return Plan(merge(replace(old, names=[]), new), ["events"])  # "How many did we have today?"
        if "documents" in alone.topics and marked and len(new.text) < 60:
            return Plan(replace(new, text=f"{old.text} {new.text}", phrase=None), ["documents"])
        return alone
    # A fresh question with no subject that is known here: "How many days of leave do we get?"
    asks_of_a_name = new.names and not marked and new.has("which", "measure", "when", "who", "where")
    if "events" in before.topics and new.has("past") and {n.role for n in new.names} <= {"for", "on", "from"}:
        asks_of_a_name = asks_of_a_name and new.has(*RECORDS, "me")  # "How many were for root?"
    if new.has("policy", "general") or (asks_of_a_name and alone.topics != before.topics):
        return alone
    if "order" in before.topics:
        if re.fullmatch(
            r"[a-z]{0,5}-?\d{3,}", " ".join([*(n.text for n in new.names), *new.all("count")]), re.IGNORECASE
        ):
            return Plan(
                Reading(new.text, {"order_id": [n.text for n in new.names] or new.all("count")}), ["order"]
            )
        if (pick := item_picked(new)) and not new.has("period", "source", "type"):
            return replace(before, reading=old.saying(sort=[pick]))
        same_order = not new.names and not new.has("period", "sort", "plural", "type")
        return before if same_order else alone
    if "money" in before.topics and _picks_one(new):
        new, marked = new.saying(back=[""]), True
    merged = merge(old, new)
    if "events" in before.topics and not new.has("source", "spend", "type"):
        return Plan(merged, ["events"])
    if "money" in alone.topics and _breaks_down(new) and not marked:
        periods = old.periods if "money" in before.topics and len(old.periods) == 1 else []
        return replace(alone, reading=replace(new, periods=new.periods or periods))
    if "money" in before.topics and "events" not in alone.topics:
        # "그럼 주문은 몇 건이야?" keeps the period; a whole new question without a mark does not get here.
        return Plan(merged, ["money"])
    return alone
