"""`Ask`: one question, from its tokens to its last message."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from google.protobuf.message import Message

from neverwho.common.call import Call
from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS
from neverwho.common.narrowing import Tool, to_json, tool_named
from neverwho.common.policy import Caller
from neverwho.common.principal import Principal
from neverwho.llm_gateway import builtin
from neverwho.llm_gateway.answering import Answer, Answerer, Language, Question, Result
from neverwho.llm_gateway.backends import Backends
from neverwho.llm_gateway.builtin.rows import matched
from neverwho.v1.gateway_pb2 import AskRequest, AskResponse, Step, Summary

# Makes the answerer for one asker, who must be answered by a deadline on the event loop's clock.
AnswererFor = Callable[[Principal, float], Answerer]


@dataclass
class _BoundTools:
    """The tools of one question. An answerer names a tool and its conditions; the tokens stay here."""

    _backends: Backends
    _call: Call
    _deadline: float
    _made: list[asyncio.Task[Result]] = field(default_factory=list)
    # The same calls, and None once there will be no more.
    _begun: asyncio.Queue[asyncio.Task[Result] | None] = field(default_factory=asyncio.Queue)

    async def call(self, tool: str, arguments: Mapping[str, object]) -> Result:
        named = tool_named(tool)
        request = named.request(arguments)
        if len(self._made) == (most := LIMITS.tool_calls_per_question):
            raise Refusal("INVALID_REQUEST", f"the question needs more than {most} look-ups: ask it in parts")
        task = asyncio.create_task(self._read(named, request))
        self._made.append(task)
        self._begun.put_nowait(task)
        return await task

    async def _read(self, tool: Tool, request: Message) -> Result:
        seconds = self._deadline - asyncio.get_running_loop().time()
        return Result(tool.name, request, await self._backends.read(tool, request, self._call, seconds))

    async def results(self) -> AsyncIterator[Result]:
        """In the order the calls began, so that no reply depends on which was quicker."""
        while task := await self._begun.get():
            if not task.done():
                await asyncio.wait([task])
            if not (task.cancelled() or task.exception()):
                yield task.result()

    def close(self) -> None:
        for task in self._made:
            task.cancel()
        self._begun.put_nowait(None)


@dataclass(frozen=True)
class Gateway:
    backends: Backends
    answerer_for: AnswererFor
    question_seconds: int
    # Worth it for a model. The built-in answerer takes less time than the messages would.
    sends_steps_early: bool = False

    async def authenticate(self, call: Call, caller: Caller) -> Principal:
        return await self.backends.exchange(call, max(1, math.ceil(self._seconds_for(call))))

    async def Ask(self, request: AskRequest, call: Call) -> AsyncIterator[AskResponse]:
        question = _question_of(request, call.principal)
        deadline = asyncio.get_running_loop().time() + self._seconds_for(call)
        tools = _BoundTools(self.backends, call, deadline)
        answering = self._answer(question, call.principal, tools, deadline)
        last = AskResponse()
        if self.sends_steps_early:
            task = asyncio.create_task(answering)
            try:
                async for result in tools.results():
                    yield AskResponse(steps=[_step_of(result, question.language)])
                answer = await task
            finally:
                task.cancel()
        else:
            answer = await answering
            last.steps.extend([_step_of(result, question.language) async for result in tools.results()])
        last.text = answer.text
        last.citations.extend(answer.citations)
        last.summary.CopyFrom(
            Summary(
                matched_count=answer.matched_count,
                planner=answer.planner,
                composer=answer.composer,
                not_applied=answer.not_applied,
                language=question.language,
            )
        )
        yield last

    async def _answer(self, question: Question, asker: Principal, tools: _BoundTools, by: float) -> Answer:
        try:
            async with asyncio.timeout_at(by):
                return await self.answerer_for(asker, by).answer(question, tools)
        except TimeoutError:
            raise Refusal("DEADLINE_EXCEEDED", "the question ran out of time") from None
        finally:
            tools.close()

    def _seconds_for(self, call: Call) -> float:
        return self.question_seconds if call.timeout is None else min(call.timeout, self.question_seconds)


def _question_of(request: AskRequest, asker: Principal) -> Question:
    zone = ZoneInfo(asker.time_zone)
    if not request.today:
        now = datetime.now(zone)
    elif "1900" <= request.today < "9000":
        now = datetime.combine(date.fromisoformat(request.today), time(23, 59, 59), zone)
    else:
        raise Refusal("INVALID_REQUEST", "today must be in the years 1900 to 8999")
    language = builtin.language_of(request.question, request.history)
    return Question(request.question, language, now, request.history)


def _step_of(result: Result, language: Language) -> Step:
    step = Step(
        tool=result.tool,
        matched_count=matched(result),
        conditions=builtin.describe_conditions(result.tool, result.request, language),
    )
    step.arguments.SetInParent()
    step.arguments.update(to_json(result.request, zeros=False))
    return step
