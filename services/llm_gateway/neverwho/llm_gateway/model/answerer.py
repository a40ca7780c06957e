"""A model plans and composes; the built-in planner or composer takes over wherever it cannot be trusted."""

import asyncio
import hashlib
import hmac
import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS
from neverwho.common.narrowing import TOOLS, to_json, tool_named
from neverwho.common.principal import Principal
from neverwho.llm_gateway import builtin, periods
from neverwho.llm_gateway.answering import Answer, Answerer, Question, Result, Tools
from neverwho.llm_gateway.builtin.rows import matched
from neverwho.llm_gateway.builtin.wording import one_line, say
from neverwho.llm_gateway.model.arguments import DATE_FIELDS, given_by, offered_tools, takes_dates, with_dates
from neverwho.llm_gateway.model.figures import MARKUP, links_in
from neverwho.llm_gateway.model.grounding import Evidence, Ungrounded, checked
from neverwho.llm_gateway.model.server import Function, ModelFailed, ModelServer, Reply
from neverwho.llm_gateway.model.transcript import Attempt, Prompt, Transcript, passages_of
from neverwho.llm_gateway.settings import GatewaySettings

_log = logging.getLogger(__name__)
# Replies with a refused call that a model may send before it is given up on.
_REPAIRS = 2
# The most of a question's time that is kept back for the built-in path.
_FALLBACK_SECONDS = 5
_LONGEST_TEXT = 8000
_NO_CONDITIONS = {"en": "none (all records)", "ko": "없음(전체 내역)"}
_SOURCES = {
    "orders": {"en": "orders", "ko": "주문"},
    "transactions": {"en": "transactions", "ko": "거래"},
    "events": {"en": "events", "ko": "이벤트"},
}


class Model:
    """What all questions share."""

    def __init__(self, settings: GatewaySettings, fallback: Answerer) -> None:
        self.server = ModelServer(settings)
        self.fallback = fallback
        self.context_tokens = settings.model_context
        self.tools = offered_tools(brief=settings.model_context < 8192)
        self._secret = settings.model_key.get_secret_value().encode()

    def answerer_for(self, asker: Principal, deadline: float) -> Answerer:
        # With the asker's rights in it, nothing cached before a demotion is reachable after it.
        who = json.dumps([asker.tenant, asker.kind, asker.subject, sorted(asker.groups), asker.clearance])
        salt = hmac.new(self._secret, who.encode(), hashlib.sha256).hexdigest()
        return _ModelAnswerer(self, salt, deadline)


@dataclass(frozen=True)
class _ModelAnswerer:
    model: Model
    salt: str
    deadline: float

    async def answer(self, question: Question, tools: Tools) -> Answer:
        if builtin.asks_about_someone_else(question):
            return await self.model.fallback.answer(question, tools)
        transcript = Transcript(question, self.salt, self.model.tools, self.model.context_tokens)
        left = self.deadline - asyncio.get_running_loop().time()
        try:
            async with asyncio.timeout(left - min(_FALLBACK_SECONDS, left / 3)):
                prompt, reply = await self._plan(transcript, tools)
        except (ModelFailed, TimeoutError) as failure:
            _log.warning("the built-in planner answers: %s", str(failure) or "the model ran out of time")
            return await self._without_model(transcript, tools)
        try:
            return _written(transcript, prompt, reply)
        except Ungrounded as fault:
            _log.info("the built-in composer answers: the model's text had %s", fault)
            return _composed(transcript)

    async def _plan(self, transcript: Transcript, tools: Tools) -> tuple[Prompt, Reply]:
        """Runs the model's calls until it writes its answer. Returns that, and what it was written from."""
        allowance = iter(range(LIMITS.model_calls_per_question))
        refused: list[Attempt] = []
        repairs, may_call = 0, True
        while True:
            prompt = transcript.prompt(may_call=may_call)
            reply = await self.model.server.reply(prompt.body, self.salt, allowance)
            if len(reply.calls) > LIMITS.tool_calls_per_question:
                raise ModelFailed("the model asked for too many calls")
            _check_repaired(refused, reply.calls)
            if not reply.calls or not may_call:
                _check_plan(transcript)
                return prompt, reply
            known = len(transcript.results)
            attempts: list[Attempt] = []
            transcript.rounds.append(attempts)
            for call in reply.calls:
                attempts.append(await _attempt(call, transcript, tools))
            refused = [attempt for attempt in attempts if isinstance(attempt.outcome, str)]
            repairs += bool(refused)
            if repairs > _REPAIRS:
                raise ModelFailed("the model's calls were not valid")
            # A model that only repeats itself is asked to write.
            may_call = bool(refused) or known < len(transcript.results) < LIMITS.tool_calls_per_question

    async def _without_model(self, transcript: Transcript, tools: Tools) -> Answer:
        try:
            return await self.model.fallback.answer(transcript.question, tools)
        except Refusal as refusal:
            # The model used up the question's calls. What they fetched is given with its conditions.
            if refusal.reason != "INVALID_REQUEST" or not transcript.results:
                raise
            return _composed(transcript)


async def _attempt(call: Function, transcript: Transcript, tools: Tools) -> Attempt:
    given = given_by(call)
    name = call.name if call.name in TOOLS else "unknown_tool"
    try:
        tool = tool_named(call.name)
        if given is None:
            raise Refusal("INVALID_REQUEST", "the arguments must be one JSON object, each name once")
        arguments = with_dates(tool, given, transcript.question.now)
        request = tool.request(arguments)
        _check_no_new_link(to_json(request, zeros=False), transcript)
        earlier = (
            result for result in transcript.results if (result.tool, result.request) == (name, request)
        )
        return Attempt(name, given, next(earlier, None) or await tools.call(name, arguments))
    except Refusal as refusal:
        if refusal.reason not in ("INVALID_REQUEST", "INVALID_PAGE_TOKEN"):
            raise
        return Attempt(name, given or {}, refusal.message)


def _check_no_new_link(arguments: dict[str, Any], transcript: Transcript) -> None:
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


def _check_repaired(refused: Sequence[Attempt], calls: Sequence[Function]) -> None:
    """A refused call must come back corrected. Left out, or less an argument, it would widen the answer."""

    def size(given: dict[str, Any] | None) -> int:
        names = {name for name, value in (given or {}).items() if value not in (None, "", [])}
        return len({"period" if name in DATE_FIELDS else name for name in names})

    owed = sorted((size(attempt.given) for attempt in refused), reverse=True)
    made = sorted((size(given_by(call)) for call in calls), reverse=True)
    if len(made) < len(owed) or any(now < before for now, before in zip(made, owed, strict=False)):
        raise ModelFailed("the model dropped an argument instead of correcting it")


def _check_plan(transcript: Transcript) -> None:
    question = transcript.question
    if not transcript.results:
        raise ModelFailed("the model called no tool")
    dated = [result for result in transcript.results if takes_dates(TOOLS[result.tool])]
    if dated and not any(map(_dates_of, dated)) and periods.find(question.text, question.now):
        raise ModelFailed("the model left out the question's period")


def _dates_of(result: Result) -> list[str]:
    return [value for name in DATE_FIELDS if (value := getattr(result.request, name, ""))]


def _composed(transcript: Transcript) -> Answer:
    return replace(builtin.compose_results(transcript.question, transcript.results), planner="model")


def _written(transcript: Transcript, prompt: Prompt, reply: Reply) -> Answer:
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
        Evidence(prompt.shown, [date for result in results for date in _dates_of(result)]),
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
