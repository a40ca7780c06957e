"""A follow-up and the question before it, as one reading."""

import re
from dataclasses import replace
from datetime import datetime, time

from neverwho.llm_gateway.builtin.money_plan import direction_of
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.tokens import LOGS, MONEY
from neverwho.llm_gateway.periods import Period, resolve

_OPENS_AS_FOLLOW_UP = re.compile(
    r"(?:and|but|ok|okay|so|no,|which (?:ones|had|were|contain\w*|include\w*)|any (?:from|at|with))(?!\w)"
    r"|그리고|아니,? ",
    re.IGNORECASE,
)
# Saying anything of one of these kinds replaces all that was said of that kind.
_MONEY = (*MONEY, "balance")
_OUTCOME = ("event", "outcome", "attempt")
ASKING = (
    "measure", "listing", "sort", "several", "rank", "often", "count", "nth", "when", "where", "who",
    "which", "dimension", "group", "each", "plural", "state", "trend", "single", "sum", "recently", "price",
)  # fmt: skip
ASKS_ANEW = ("measure", "listing", "sort", "rank", "group", "dimension", "when", "where", "who", "trend")
_AS_WELL = re.compile(
    r"\b(?:too|as well|also|plus)\b|[도] ?(?:합|더[하해]|포함|같이)|까지 (?:합|더하)", re.IGNORECASE
)
_DID_ORDER = re.compile(r"many times did i order\b|몇 ?번.{0,2} (?:시[킨켰]|주문 ?[한했])", re.IGNORECASE)
_FROM_THAT_PERIOD = re.compile("next|after|same|다음|같은|동월")
# After one period's total, this can only ask for that of all of them.
_IN_ALL = re.compile(r"(?:and |what about |그럼 )?(?:in total|altogether|전체로?는요?)\W*", re.IGNORECASE)
_IDLE = {"filler", "back", "follow", "and", "particle", "topic", "subject", "role", "of"}
_UNITS = {1: "day", 7: "week", 365: "year", 366: "year"}
_NOT_CARRIED = ("policy", "action", "compare", "back", "follow", "greeting")


def is_marked(reading: Reading) -> bool:
    return reading.has("back", "follow") or bool(_OPENS_AS_FOLLOW_UP.match(reading.text))


def says_no_more(reading: Reading) -> bool:
    """As in "how many times did I go?" and 얼마 썼어?, which have only a verb of their own."""
    own = reading.names or reading.bounds or reading.has("period", "ever", "type", "status", "plural")
    if own or not reading.has("measure") or reading.has("policy", "general"):
        return False
    return bool(_DID_ORDER.search(reading.text)) if reading.has("source") else reading.has("spend")


def merge(old: Reading, new: Reading) -> Reading:
    new_subject = new.has(*_MONEY) and not new.has("back") and any(new.all(t) != old.all(t) for t in _MONEY)
    # A name or status of the old subject does not narrow a new one.
    kept = Reading("") if new_subject and new.has("source", "type") and not says_no_more(new) else old
    if says_no_more(new) and not is_marked(new):
        # The same question again is less the shop: "how much did I spend in total?"
        kept = Reading("") if new.all("measure") == old.all("measure") else replace(kept, statuses=[])
    if _widens(new):
        kept = Reading("", excluded_names=old.names if new.has("rest") else [])
        kept.excluded_statuses = old.statuses if new.has("rest") else []
    # "the cheapest item in it"
    within = new.has("back") and new.has("dimension") and new.has("sort", "rank")
    lost = old.words_for("sort") if within and not old.has("plural", "several", "dimension", "rank") else []
    if new.has("rest") and _widens(new) and (old.bounds or bool(old.names) == bool(old.statuses)):
        lost += new.words_for("rest")
    if new.said.keys() <= _IDLE and new.has("back"):  # It would only get the same answer again.
        lost.append(new.text)
    changed = new.periods or new.names or new.has("step_back") or new_subject
    merged = Reading(
        replaced=old if changed and not new.has("compare") else None,
        text=f"{old.text} {new.text}",
        said=_said(old, new, new_subject=new_subject),
        periods=_periods(old, new),
        names=_names(kept, new),
        excluded_names=[] if new.names else [*kept.excluded_names, *new.excluded_names],
        statuses=new.statuses or [status for status in kept.statuses if status not in new.excluded_statuses],
        excluded_statuses=[s for s in kept.excluded_statuses if s not in new.statuses]
        + new.excluded_statuses,
        bounds=new.bounds or ({} if _widens(new) else old.bounds),
        words=old.words | new.words,
        asides=new.asides if new.names else [*old.asides, *new.asides],
        not_applied=[*old.not_applied, *new.not_applied, *lost],
    )
    if new.has("step_back"):
        return _stepped_back(merged, old, new)
    if _of_both(new) and not merged.has("measure", "sort", "rank", "group", "listing"):
        merged = merged.saying(measure=["total"])
    return _compared(merged, old, new) if new.has("compare") or _of_both(new) else merged


def _of_both(new: Reading) -> bool:
    return new.has("both") and not (new.periods or new.names)


def _widens(new: Reading) -> bool:
    """As in "and all stores?" and 나머지는?, but not "list all of them"."""
    own = new.names or new.periods or new.statuses or new.bounds or new.excluded_names
    return new.has("rest", "whole") and not (own or new.has("listing", "measure", "past", "sort", "rank"))


def _names(old: Reading, new: Reading) -> list[Name]:
    if new.has("sku"):
        return new.names
    if not new.names:
        return [name for name in old.names if name.text not in {n.text for n in new.excluded_names}]
    if _AS_WELL.search(new.text):
        return _beside(old.names, new.names)
    # "On web-01?" does not replace "for root", nor a shop an account.
    kinds = {_kind(name, old) for name in new.names}
    kept = [replace(name, age=name.age + 1) for name in old.names if _kind(name, old) not in kinds]
    return [*kept, *new.names]


def _kind(name: Name, reading: Reading) -> str:
    if reading.has(*LOGS):
        return "host" if name.role in ("host", "on") or re.search(r"\d", name.text) else ""
    return "account" if name.role == "account" else ""


def _said(old: Reading, new: Reading, *, new_subject: bool) -> dict[str, list[str]]:
    dropped = {*_NOT_CARRIED, *(_MONEY if new_subject else ()), *(_OUTCOME if new.has(*_OUTCOME) else ())}
    dropped |= {"period"} if new.has("ever") else set()
    dropped |= {"sku"} if new.names else set()
    dropped |= {"count"} if new.has("nth") else set()  # "the second one"
    # "When was that?" asks more about the same row.
    same_row = old.has("sort") and not (
        old.has("plural", "count") or new.has("sort", "rank", "group", "listing", "plural")
    )
    # "Which month had more?" compares the figure that was asked for.
    same_figure = new.has("compare") and not new.has("measure", "sum", "sort", "rank", *_MONEY)
    if new.has(*ASKS_ANEW) and not (same_row and "count" not in new.all("measure")):
        dropped |= set(ASKING) - ({"measure"} if same_figure else set())
        by_size = {"largest", "smallest"} & set(new.all("sort"))
        of_groups = old.has("group", "rank") and by_size and not new.has(*_MONEY)
        if (new.has("rank") or of_groups) and not new.has("dimension", "where", "who"):
            dropped -= {"dimension"}
    said = {tag: values for tag, values in old.said.items() if tag not in dropped} | new.said
    # After some orders, "which cost the most?" is one of them.
    of_rows = old.has("single") or (old.has("source", "plural") and not old.has("dimension", "where", "who"))
    if of_rows and new.has("rank") and not new.has("dimension", "where", "who", "when", "often", "source"):
        said |= {} if "goods" in new.all("spend") else {"single": [""]}
    return said


def _periods(old: Reading, new: Reading) -> list[Period]:
    words = " ".join(new.words_for("period")).lower()
    if len(old.periods) == 1 and (first := old.periods[0].first) and _FROM_THAT_PERIOD.search(words):
        moved = resolve(words, datetime.combine(first, time()))  # 그 다음 달 is the one after that one.
        return [moved] if moved else new.periods
    if new.periods or new.has("ever") or (_IN_ALL.fullmatch(new.text) and "total" in old.all("measure")):
        return new.periods
    if new.has("compare"):
        return old.periods
    # One month has no rivals.
    unrivalled = "month" in new.all("dimension") and len(old.periods) == 1 and 0 < old.periods[0].days <= 31
    return [] if unrivalled else old.periods


def _stepped_back(merged: Reading, old: Reading, new: Reading) -> Reading:
    """As in "the month before" and "the next one". What cannot be done keeps its tag, and is named."""
    unit = new.one("step_back")
    if unit == "row" and old.has("sort", "rank"):
        return merged.saying(step_back=[], nth=[str(int(old.one("nth") or 1) + 1)])
    if not old.periods or not (first := (period := old.periods[0]).first):
        return merged
    if unit == "row":
        unit = "month" if period.is_a_month else _UNITS.get(period.days, "")
    if not (earlier := resolve(f"1 {unit} ago", datetime.combine(first, time()))):
        return merged
    return replace(merged, periods=[period, earlier] if new.has("compare") else [earlier]).without(
        "step_back"
    )


def _compared(merged: Reading, old: Reading, new: Reading) -> Reading:
    """With what is said now or else, as in "which was higher?", with what was asked before."""
    if len(new.periods) == 1:
        return replace(merged, periods=[*old.periods[:1], *new.periods])
    if len(new.names) == 1:
        return replace(merged, names=_beside(old.names[:1], new.names))
    if not (other := old.replaced) or new.periods or new.names:
        return merged
    if other.periods != merged.periods:
        merged = replace(merged, periods=[*other.periods, *merged.periods])
    if other.names != merged.names:
        merged = replace(merged, names=_beside(other.names, merged.names))
    both_ways = {direction_of(other), direction_of(old)} == {"deposit", "withdrawal"}
    return merged.saying(compare=[], spend=[], type=["both"], measure=["total"]) if both_ways else merged


def _beside(some: list[Name], others: list[Name]) -> list[Name]:
    return [*some, *(replace(name, joined=True) for name in others)]
