"""A model plans and composes; the built-in planner or composer takes over wherever it cannot be trusted."""

import asyncio
import hashlib
import hmac
import json
import logging
from dataclasses import dataclass

from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS
from neverwho.common.narrowing import TOOLS, to_json, tool_named
from neverwho.common.principal import Principal
from neverwho.llm_gateway.answering import Answer, Answerer, Question, Tools
from neverwho.llm_gateway.builtin.stated import is_for_the_builtin_planner
from neverwho.llm_gateway.model.arguments import given_by, offered_tools, with_dates
from neverwho.llm_gateway.model.conditions import check_conditions
from neverwho.llm_gateway.model.grounding import Ungrounded
from neverwho.llm_gateway.model.plans import check_no_new_link, check_repaired
from neverwho.llm_gateway.model.server import Function, ModelFailed, ModelServer, Reply
from neverwho.llm_gateway.model.transcript import Attempt, Prompt, Transcript
from neverwho.llm_gateway.model.writing import composed, written
from neverwho.llm_gateway.settings import GatewaySettings

_log = logging.getLogger(__name__)
# Replies with a refused call that a model may send before it is given up on.
_REPAIRS = 2
# The most of a question's time that is kept back for the built-in path.
_FALLBACK_SECONDS = 5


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
        if is_for_the_builtin_planner(question):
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
            return written(transcript, prompt, reply)
        except Ungrounded as fault:
            _log.info("the built-in composer answers: the model's text had %s", fault)
            return composed(transcript)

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
            check_repaired(refused, reply.calls)
            if not reply.calls or not may_call:
                check_conditions(transcript)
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
            return composed(transcript)


async def _attempt(call: Function, transcript: Transcript, tools: Tools) -> Attempt:
    given = given_by(call)
    name = call.name if call.name in TOOLS else "unknown_tool"
    try:
        tool = tool_named(call.name)
        if given is None:
            raise Refusal("INVALID_REQUEST", "the arguments must be one JSON object, each name once")
        arguments = with_dates(tool, given, transcript.question.now)
        request = tool.request(arguments)
        check_no_new_link(to_json(request, zeros=False), transcript)
        earlier = (
            result for result in transcript.results if (result.tool, result.request) == (name, request)
        )
        return Attempt(name, given, next(earlier, None) or await tools.call(name, arguments))
    except Refusal as refusal:
        if refusal.reason not in ("INVALID_REQUEST", "INVALID_PAGE_TOKEN"):
            raise
        return Attempt(name, given or {}, refusal.message)
