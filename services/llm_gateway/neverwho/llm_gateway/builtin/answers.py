"""Answers that say what was not applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from neverwho.llm_gateway.answering import Answer, Language
from neverwho.llm_gateway.builtin.wording import quoted, say


class Unanswerable(Exception):
    """These parts of the question cannot be applied. `key` is the phrase that says why."""

    def __init__(self, parts: Sequence[str], key: str = "not_applied") -> None:
        self.parts, self.key = parts, key


@dataclass(frozen=True)
class Led(Answer):
    """An answer with the facts of its first row or group, which the next question may point at."""

    first: Mapping[str, str] = field(default_factory=dict)


def declined(parts: Sequence[str], language: Language, key: str = "not_applied") -> Answer:
    """Names the parts, and gives no figure."""
    parts = list(dict.fromkeys(parts))
    return Answer(say(language, key, parts=", ".join(map(quoted, parts))), not_applied=parts)


def qualified(answer: Answer, parts: Sequence[str], language: Language, key: str = "partly") -> Answer:
    """Says first that the answer leaves these parts out."""
    if not parts:
        return answer
    warning = declined(parts, language, key)
    return replace(
        answer, text=f"{warning.text}\n{answer.text}", not_applied=[*warning.not_applied, *answer.not_applied]
    )


def joined(answers: Sequence[Answer]) -> Answer:
    """One after the other. At most one of them cites."""
    if len(answers) == 1:
        return answers[0]
    return Answer(
        "\n\n".join(dict.fromkeys(answer.text for answer in answers)),
        answers[0].matched_count,
        [citation for answer in answers for citation in answer.citations],
        list(dict.fromkeys(part for answer in answers for part in answer.not_applied)),
    )
