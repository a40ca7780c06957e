"""The answer to a question that a model planned: its text if that holds up, or the built-in composer's."""

import re
from dataclasses import replace

from neverwho.llm_gateway import builtin
from neverwho.llm_gateway.answering import Answer, Question, Result
from neverwho.llm_gateway.builtin.rows import matched
from neverwho.llm_gateway.builtin.wording import one_line, say
from neverwho.llm_gateway.model.arguments import dates_of
from neverwho.llm_gateway.model.grounding import Evidence, Ungrounded, checked
from neverwho.llm_gateway.model.server import Reply
from neverwho.llm_gateway.model.transcript import Prompt, Transcript, passages_of

_LONGEST_TEXT = 8000
_NO_CONDITIONS = {"en": "none (all records)", "ko": "없음(전체 내역)"}
_SOURCES = {
    "orders": {"en": "orders", "ko": "주문"},
    "transactions": {"en": "transactions", "ko": "거래"},
    "events": {"en": "events", "ko": "이벤트"},
}


def composed(transcript: Transcript) -> Answer:
    question = transcript.question
    answer = builtin.compose_results(question, transcript.results)
    # That composer states conditions where there are any.
    unconditioned = [
        _conditions_of(result, question)
        for result in transcript.results
        if passages_of(result) is None
        and not builtin.describe_conditions(result.tool, result.request, question.language)
    ]
    return replace(answer, text="\n".join(filter(None, (answer.text, *unconditioned))), planner="model")


def written(transcript: Transcript, prompt: Prompt, reply: Reply) -> Answer:
    """The model's text if all of it can be checked, with the conditions and sources stated by code."""
    language, results = transcript.question.language, transcript.results
    if reply.calls or reply.finish_reason == "length" or len(reply.text) > _LONGEST_TEXT:
        raise Ungrounded("no end")
    if not any(map(matched, results)):
        raise Ungrounded("nothing to rest on")
    if not re.search("[가-힣]" if language == "ko" else "[A-Za-z]", reply.text) or '{"' in reply.text:
        raise Ungrounded("no prose in the question's language")
    applied = (a.given for attempts in transcript.rounds for a in attempts if isinstance(a.outcome, Result))
    text, citations = checked(
        reply.text,
        Evidence(prompt.shown, [date for result in results for date in dates_of(result)]),
        prompt.passages,
        [str(given["period"]) for given in applied if given.get("period")],
    )
    records = [result for result in results if passages_of(result) is None]
    if not citations and not any(map(matched, records)):
        raise Ungrounded("no citation")
    notes = [line for result in records if (line := _conditions_of(result, transcript.question))]
    for cited in citations:
        source = one_line(f"{cited.clause} {cited.title}")
        notes.append(f"[{cited.number}] " + ", ".join(filter(None, (one_line(cited.document), source))))
    return Answer(
        "\n\n".join(filter(None, (text, "\n".join(notes)))),
        next(filter(None, map(matched, records)), len(citations)),
        citations,
        planner="model",
        composer="model",
    )


def _conditions_of(result: Result, question: Question) -> str:
    """Says so too where there were none: a total of everything must not pass for a narrower one."""
    language = question.language
    if not result.request.DESCRIPTOR.fields:
        return ""
    conditions = builtin.describe_conditions(result.tool, result.request, language)
    source = _SOURCES.get(result.tool.rpartition("_")[2], {}).get(language)
    words = filter(None, (source, *(conditions or [_NO_CONDITIONS[language]])))
    return say(language, "conditions", conditions="; ".join(words))
