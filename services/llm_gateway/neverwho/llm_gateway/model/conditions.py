"""Holds a model's calls to the conditions that the built-in planner reads in the question."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from neverwho.common.folding import fold
from neverwho.common.narrowing import TOOLS, to_json
from neverwho.llm_gateway.builtin.stated import Stated, order_numbers_in, stated_in
from neverwho.llm_gateway.model.arguments import DATE_FIELDS, takes_dates
from neverwho.llm_gateway.model.server import ModelFailed
from neverwho.llm_gateway.model.transcript import Transcript

_NAMES = ("products", "counterparties", "account", "text")
_WHOLE_NAMES = ("host", "source_address", "login_name")
_EXCLUSIONS = ("exclude_products", "exclude_items", "exclude_counterparties")
_BOUNDS = ("amount_min", "amount_max", "amount_over", "amount_under")
# A call's arguments, with its `tool` and `today`.
Call = dict[str, Any]


def check_conditions(transcript: Transcript) -> None:
    """Raises unless, for each thing asked about, one call applied all of its conditions with their values."""
    if not transcript.results:
        raise ModelFailed("the model called no tool")
    question = transcript.question
    calls = [
        to_json(result.request, zeros=False) | {"tool": result.tool, "today": question.now.date().isoformat()}
        for result in transcript.results
    ]
    opened = {_plain(call["order_id"]) for call in calls if "order_id" in call}
    if not opened >= set(map(_plain, order_numbers_in(question))):
        raise ModelFailed("the model did not look up the question's order")
    queries = [call for call in calls if takes_dates(TOOLS[call["tool"]])]
    for stated in stated_in(question) if queries else ():
        left = queries
        for condition, applies in _CHECKS.items():
            if not (left := [call for call in left if applies(call, stated)]):
                raise ModelFailed(f"the model left out or changed the question's {condition}")


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _period(call: Call, stated: Stated) -> bool:
    given = {name: call[name] for name in DATE_FIELDS if name in call}
    if not stated.period:
        return not (given and stated.is_whole)
    wanted = stated.period.arguments(moments=call["tool"] == "query_events")
    ours, theirs = (
        (days.get("date_from", ""), min(days.get("date_to", "9"), call["today"])) for days in (wanted, given)
    )
    if wanted.keys() & {"since", "before"} or given.keys() & {"since", "before"}:
        return wanted == given
    is_a_group = call.get("group_by") == "month" and stated.period.is_a_month
    return ours == theirs or (is_a_group and theirs[0] <= ours[0] and ours[1] <= theirs[1])


def _texts(call: Call, fields: Sequence[str]) -> list[str]:
    values = (call.get(field, []) for field in fields)
    return [_plain(text) for value in values for text in ([value] if isinstance(value, str) else value)]


def _finds(texts: Sequence[str], spellings: Sequence[str]) -> bool:
    """A text holds the name, or is a word of it: "mouse" for "wireless mouse"."""
    return any(
        _plain(name) in text or text in map(_plain, name.split()) for text in texts for name in spellings
    )


def _names(call: Call, stated: Stated) -> bool:
    texts, whole = _texts(call, _NAMES), [fold(call.get(field, "")) for field in _WHOLE_NAMES]
    return all(_finds(texts, name) or any(fold(one) in whole for one in name) for name in stated.names)


def _exclusions(call: Call, stated: Stated) -> bool:
    return all(_finds(_texts(call, _EXCLUSIONS), name) for name in stated.excluded_names)


def _amounts(call: Call, stated: Stated) -> bool:
    given = {bound: Decimal(call[bound]) for bound in _BOUNDS if bound in call}
    return not stated.bounds or given == {bound: Decimal(value) for bound, value in stated.bounds.items()}


def _statuses(call: Call, stated: Stated) -> bool:
    kept, dropped = set(call.get("statuses", ())), set(call.get("exclude_statuses", ()))
    if call.get("group_by") == "status" and not (kept or dropped):
        return True
    if call["tool"].endswith("_transactions") and "refunded" in stated.statuses:
        return bool(call.get("type") == "deposit" and call.get("counterparties"))
    wanted = not stated.statuses or (bool(kept & set(stated.statuses)) and kept <= set(stated.any_status))
    unwanted = set(stated.excluded_statuses)
    return wanted and (not unwanted or bool(dropped & unwanted) or bool(kept and not kept & unwanted))


def _type(call: Call, stated: Stated) -> bool:
    given = call.get("type") or call.get("event_type")
    if call["tool"].endswith("_orders"):
        return stated.type in ("", "withdrawal") or bool(stated.statuses)
    apart = call["tool"] == "summarize_transactions" or call.get("group_by") == "event_type"
    return stated.type in ("", given) or (apart and not given)


def _sort(call: Call, stated: Stated) -> bool:
    return not stated.sort or (
        not call["tool"].startswith("summarize") and call.get("sort", "newest") == stated.sort
    )


def _adds_nothing(call: Call, stated: Stated) -> bool:
    """No kind of condition that the question lacks. A stated name may be widened: "coffee" to its shops."""
    unstated = [
        *(() if stated.bounds else _BOUNDS),
        *(() if stated.hints or stated.names else (*_NAMES, *_WHOLE_NAMES)),
        *(() if stated.hints or stated.excluded_names else _EXCLUSIONS),
        *(() if stated.hints else ("statuses", "exclude_statuses")),
    ]
    return not (stated.is_whole and any(call.get(field) for field in unstated))


_CHECKS: dict[str, Callable[[Call, Stated], bool]] = {
    "period": _period,
    "name": _names,
    "exclusion": _exclusions,
    "amount": _amounts,
    "status": _statuses,
    "type": _type,
    "sort": _sort,
    "scope": _adds_nothing,
}
