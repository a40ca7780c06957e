"""The ways in which a plan of valid calls can still mislead."""

from collections.abc import Sequence
from typing import Any

from neverwho.common.errors import Refusal
from neverwho.common.narrowing import to_json
from neverwho.llm_gateway.model.arguments import DATE_FIELDS, given_by
from neverwho.llm_gateway.model.figures import MARKUP, links_in
from neverwho.llm_gateway.model.server import Function, ModelFailed
from neverwho.llm_gateway.model.transcript import Attempt, Transcript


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
