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
from neverwho.llm_gateway.answering import Answerer, Language, Question, Result
from neverwho.llm_gateway.backends import Backends
from neverwho.llm_gateway.builtin.rows import matched
from neverwho.v1.gateway_pb2 import AskRequest, AskResponse, Step, Summary

# Makes the answerer for one asker, who must be answered by a deadline on the event loop's clock.
AnswererFor = Callable[[Principal, float], Answerer]
# Is told of each tool call as it begins.
_Notify = Callable[[asyncio.Task[Result]], None]


@dataclass
class _BoundTools:
    """The tools of one question. An answerer names a tool and its conditions; the tokens stay here."""

    _backends: Backends
    _call: Call
    _deadline: float
    _notify: _Notify
    _made: list[asyncio.Task[Result]] = field(default_factory=list)

    async def call(self, tool: str, arguments: Mapping[str, object]) -> Result:
        named = tool_named(tool)
        request = named.request(arguments)
        if len(self._made) == (most := LIMITS.tool_calls_per_question):
            raise Refusal("INVALID_REQUEST", f"the question needs more than {most} look-ups: ask it in parts")
        task = asyncio.create_task(self._read(named, request))
        self._made.append(task)
        self._notify(task)
        return await task

    async def _read(self, tool: Tool, request: Message) -> Result:
        seconds = self._deadline - asyncio.get_running_loop().time()
        return Result(tool.name, request, await self._backends.read(tool, request, self._call, seconds))

    def close(self) -> None:
        for task in self._made:
            task.cancel()


@dataclass(frozen=True)
class _Asking:
    """Steps are given in the order their calls began, so that no reply depends on which was quicker."""

    backends: Backends
    answerer_for: AnswererFor
    question_seconds: int

    async def authenticate(self, call: Call, caller: Caller) -> Principal:
        return await self.backends.exchange(call, max(1, math.ceil(self._seconds_for(call))))

    async def _answer(self, question: Question, call: Call, notify: _Notify) -> AskResponse:
        """The last message, without its steps."""
        deadline = asyncio.get_running_loop().time() + self._seconds_for(call)
        tools = _BoundTools(self.backends, call, deadline, notify)
        try:
            async with asyncio.timeout_at(deadline):
                answer = await self.answerer_for(call.principal, deadline).answer(question, tools)
        except TimeoutError:
            raise Refusal("DEADLINE_EXCEEDED", "the question ran out of time") from None
        finally:
            tools.close()
        summary = Summary(
            matched_count=answer.matched_count,
            planner=answer.planner,
            composer=answer.composer,
            not_applied=answer.not_applied,
            language=question.language,
        )
        return AskResponse(text=answer.text, citations=answer.citations, summary=summary)

    def _seconds_for(self, call: Call) -> float:
        return self.question_seconds if call.timeout is None else min(call.timeout, self.question_seconds)


class Gateway(_Asking):
    """Answers in one message. The built-in answerer takes less time than more messages would."""

    async def Ask(self, request: AskRequest, call: Call) -> AskResponse:
        question, begun = _question_of(request, call.principal), list[asyncio.Task[Result]]()
        reply = await self._answer(question, call, begun.append)
        reply.steps.extend(_step_of(task.result(), question.language) for task in begun if _succeeded(task))
        return reply


class StreamingGateway(_Asking):
    """Sends each step as it ends, which is worth it for a model."""

    async def Ask(self, request: AskRequest, call: Call) -> AsyncIterator[AskResponse]:
        question, begun = _question_of(request, call.principal), asyncio.Queue[asyncio.Task[Result] | None]()
        answering = asyncio.create_task(self._answer(question, call, begun.put_nowait))
        answering.add_done_callback(lambda _: begun.put_nowait(None))
        try:
            while task := await begun.get():
                await asyncio.wait([task])
                if _succeeded(task):
                    yield AskResponse(steps=[_step_of(task.result(), question.language)])
            yield await answering
        finally:
            answering.cancel()


def _succeeded(task: asyncio.Task[Result]) -> bool:
    return task.done() and not (task.cancelled() or task.exception())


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
