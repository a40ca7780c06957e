"""The ways in which a plan of valid calls can still mislead."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from neverwho.common.errors import Refusal
from neverwho.common.narrowing import TOOLS, to_json
from neverwho.llm_gateway.answering import Answerer, Result
from neverwho.llm_gateway.model.arguments import DATE_FIELDS, dates_of, given_by, takes_dates
from neverwho.llm_gateway.model.figures import MARKUP, links_in
from neverwho.llm_gateway.model.server import Function, ModelFailed
from neverwho.llm_gateway.model.transcript import Attempt, Transcript

# The conditions that a question states in so many words, each with the fields that can apply it.
_STATED = {
    "name": ("products", "counterparties", "account", "host", "source_address", "login_name", "text"),
    "amount": ("amount_min", "amount_max", "amount_over", "amount_under"),
    "status": ("statuses", "exclude_statuses"),
    "exclusion": ("exclude_products", "exclude_items", "exclude_counterparties"),
}


def check_no_new_link(arguments: dict[str, Any], transcript: Transcript) -> None:
    """Conditions are shown to the asker, so they are a way for a link to reach the answer."""
    text = " ".join(_texts(arguments))
    if new := links_in(text):
        question = transcript.question
        sources = [question.text, *(turn.question for turn in question.history)]
        sources += _texts([to_json(result.reply, zeros=False) for result in transcript.results])
        new = set(map(str.lower, new)) - links_in(" ".join(sources).lower())
    if new or MARKUP.search(text):
        raise Refusal("INVALID_REQUEST", "an argument holds a link that the asker did not give")


def _texts(value: object) -> list[str]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in _texts(item)]
    return [str(value)]


def check_repaired(refused: Sequence[Attempt], calls: Sequence[Function]) -> None:
    """A refused call must come back corrected. Left out, or less an argument, it would widen the answer."""

    def size(given: dict[str, Any] | None) -> int:
        names = {name for name, value in (given or {}).items() if value not in (None, "", [])}
        return len({"period" if name in DATE_FIELDS else name for name in names})

    owed = sorted((size(attempt.given) for attempt in refused), reverse=True)
    made = sorted((size(given_by(call)) for call in calls), reverse=True)
    if len(made) < len(owed) or any(now < before for now, before in zip(made, owed, strict=False)):
        raise ModelFailed("the model dropped an argument instead of correcting it")


class _Planned(Exception):
    pass


class _DryRun:
    """Tools that note what a planner asks for first, and fetch nothing."""

    def __init__(self) -> None:
        self.arguments: dict[str, object] = {}

    async def call(self, tool: str, arguments: Mapping[str, object]) -> Result:
        self.arguments |= arguments
        raise _Planned


async def check_conditions(transcript: Transcript, second: Answerer) -> None:
    """Raises if records were queried without a condition that the `second` planner finds in the question."""
    if not transcript.results:
        raise ModelFailed("the model called no tool")
    queries = [result for result in transcript.results if takes_dates(TOOLS[result.tool])]
    if not queries:
        return
    wanted = _DryRun()
    with suppress(_Planned):
        await second.answer(transcript.question, wanted)
    if any(map(wanted.arguments.get, DATE_FIELDS)) and not any(map(dates_of, queries)):
        raise ModelFailed("the model left out the question's period")
    for condition, fields in _STATED.items():
        is_applied = any(
            getattr(result.request, "group_by", "") == condition
            or any(getattr(result.request, field, None) for field in fields)
            for result in queries
        )
        if any(map(wanted.arguments.get, fields)) and not is_applied:
            raise ModelFailed(f"the model left out the question's {condition}")
