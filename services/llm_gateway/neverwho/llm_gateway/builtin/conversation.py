"""Follow-ups. The gateway keeps no state, so the history's questions are read again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time

from neverwho.llm_gateway.builtin.others import asks_about_someone_else
from neverwho.llm_gateway.builtin.reading import Reading, read
from neverwho.llm_gateway.builtin.routing import Topic, topics_of
from neverwho.llm_gateway.builtin.scanning import tidy
from neverwho.llm_gateway.periods import resolve

# How far back a follow-up reaches, in turns, and the characters of a turn that is still read.
_MOST_TURNS, _LONGEST_TURN = 8, 400
_OPENS_AS_FOLLOW_UP = re.compile(r"(?:and|but|ok|okay|so)\b|그리고", re.IGNORECASE)
_WHICH_ONE = re.compile(r"which (?:one|was|is|cost|did)\b", re.IGNORECASE)
_SUBJECTS = ("source", "spend", "type", "transfer", "balance", "profile", "login", "log", "event", "order_id")
# Saying anything of one of these kinds replaces all that was said of that kind.
_KINDS = (
    ("source", "spend", "type", "transfer", "balance"),
    ("measure", "listing", "sort", "several", "rank", "often", "count", "nth", "when", "where",
    "who",
     "which", "dimension", "group", "each", "plural", "state", "trend", "single", "sum", "recently"),
    ("event", "outcome", "attempt"),
)  # fmt: skip
_ASKS_ANEW = ("measure", "listing", "sort", "rank", "group", "dimension", "when", "where", "who", "trend")
_NOT_CARRIED = ("policy", "action", "compare", "back", "follow", "greeting")


@dataclass(frozen=True)
class Plan:
    reading: Reading
    topics: Sequence[Topic]
    # The question goes on from one about somebody else.
    about_another: bool = False


def plan(text: str, earlier: Sequence[str], now: datetime) -> Plan:
    """What `text` asks, given the questions before it, oldest first."""
    chain = [_alone(text, now)]
    for turn in reversed(earlier[-_MOST_TURNS:]):
        last = chain[-1]
        if len(turn) > _LONGEST_TURN or not (_leans_on_history(last.reading) or "help" in last.topics):
            break
        chain.append(_alone(turn, now))
    before = None
    for alone in reversed(chain):
        result = _after(before, alone)
        # A greeting between two questions does not part them.
        before = before if "help" in result.topics and not result.about_another else result
    return result


def _alone(text: str, now: datetime) -> Plan:
    reading = read(tidy(text), now)
    return Plan(reading, topics_of(reading), asks_about_someone_else(text))


def _after(before: Plan | None, alone: Plan) -> Plan:
    if before is None or alone.about_another or not _leans_on_history(alone.reading):
        return alone
    if before.about_another:
        own = alone.reading.has("me") or ("documents" in alone.topics and not _is_marked(alone.reading))
        return alone if own else before
    return _follow(before, alone)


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


def _leans_on_history(reading: Reading) -> bool:
    if reading.has("greeting") and len(reading.said) <= 2:
        return False
    if _breaks_down(reading) and not (reading.names or reading.has("period", "ever")):
        return True  # "Where did I spend the most?" stays in the month that was being discussed.
    return (
        _is_marked(reading)
        or _picks_one(reading)
        or _is_fragment(reading)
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


def _of_those_rows(old: Reading, new: Reading) -> bool:
    """After "my last 5 orders", a total or "the largest" is of those five."""
    asks_anew = new.has("count", "period", "ever", "group", "dimension", "where", "who")
    return old.has("count") and new.has("measure", "sort", "rank") and not asks_anew


def _rows_lost(old: Reading, new: Reading) -> list[str]:
    """The words that picked some rows, if the follow-up asks of those rows what no tool can."""
    narrows = new.statuses or new.excluded_statuses or new.names or new.excluded_names or new.bounds
    by_time = {"newest", "oldest"}
    if old.has("count"):
        resorted = by_time & set(new.all("sort")) and not by_time & set(old.all("sort"))
        unsummed = new.has("measure") and old.has("dimension", "where", "who")
        regrouped = new.has("dimension") and new.all("dimension") != old.all("dimension")
        lost = (
            ((narrows or regrouped) and new.has("back"))
            or (regrouped and new.has("rank") and old.has("sort"))
            or (_of_those_rows(old, new) and (resorted or unsummed))
        )
    else:  # "the cheapest item in it"
        lost = (
            new.has("back")
            and new.has("dimension")
            and new.has("sort", "rank")
            and not old.has("plural", "several", "dimension", "rank")
        )
    return old.words_for("sort", "count") if lost else []


def _merge(old: Reading, new: Reading) -> Reading:
    dropped = set(_NOT_CARRIED)
    subject, asking, outcome = _KINDS
    new_subject = (
        new.has(*subject) and not new.has("back") and any(new.all(tag) != old.all(tag) for tag in subject)
    )
    if new_subject:
        dropped.update(subject)
    # "When was that?" asks more about the same row.
    same_row = (
        old.has("sort")
        and not old.has("plural", "count")
        and not new.has("sort", "rank", "group", "listing", "plural")
    )
    lost = _rows_lost(old, new) if not new_subject else []
    if (
        not (new_subject or lost)
        and old.has("sort", "rank")
        and _of_those_rows(old, new)
        and (new.has("measure") or {"newest", "oldest"} & set(old.all("sort")))
    ):
        dropped.update(set(asking) - {"sort", "count", "rank", "plural"})
        new = replace(
            new,
            said=new.said | {"sort": list(dict.fromkeys([*old.all("sort"), *new.all("sort")]))},
            words=new.words | {"sort": old.words_for("sort") + new.words_for("sort")},
        )
    elif new.has(*_ASKS_ANEW) and not (same_row and "count" not in new.all("measure")):
        dropped.update(asking)
        of_groups = (
            old.has("group", "rank")
            and {"largest", "smallest"} & set(new.all("sort"))
            and not new.has(*subject)
        )
        if (new.has("rank") or of_groups) and not new.has("dimension", "where", "who"):
            dropped -= {"dimension"}
    if new.has(*outcome):
        dropped.update(outcome)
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
    names = new.names or [
        name for name in narrowed.names if name.text not in {n.text for n in new.excluded_names}
    ]
    unit = said.pop("step_back", [""])[0]
    if unit == "row" and old.has("sort"):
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
        if old.replaced.names != names:
            names = [*old.replaced.names, *(replace(name, joined=True) for name in names)]
    return Reading(
        replaced=old if (new.periods or new.names or unit) and not new.has("compare") else None,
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
