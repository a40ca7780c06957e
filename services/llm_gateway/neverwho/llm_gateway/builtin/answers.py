"""Answers that say what was not applied."""

from collections.abc import Sequence
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Language
from neverwho.llm_gateway.builtin.wording import quoted, say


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
