"""Tools that check and record each call, and reply as for a person with no data unless told otherwise."""

from datetime import datetime
from zoneinfo import ZoneInfo

from neverwho.common.narrowing import tool_named
from neverwho.llm_gateway import builtin
from neverwho.llm_gateway.answering import Question, Result
from neverwho.v1 import orders_pb2, retrieval_pb2
from neverwho.v1.gateway_pb2 import Turn

NOW = datetime(2026, 6, 25, 15, tzinfo=ZoneInfo("Asia/Seoul"))


def question(text, *earlier):
    history = [Turn(question=turn) for turn in earlier]
    return Question(text, builtin.language_of(text, history), NOW, history)


def result(tool, arguments=None, **reply):
    request = tool_named(tool).request(arguments or {})
    name = request.DESCRIPTOR.name.replace("Request", "Response")
    kind = getattr(orders_pb2, name, None) or getattr(retrieval_pb2, name)
    return Result(tool, request, kind(**reply))


class Recorder:
    def __init__(self, **replies):
        self.replies = replies
        self.calls = []

    async def call(self, tool, arguments):
        self.calls.append((tool, dict(arguments)))
        return result(tool, arguments, **self.replies.get(tool, {}))


async def ask(text, *earlier, **replies):
    tools = Recorder(**replies)
    return await builtin.BuiltinAnswerer().answer(question(text, *earlier), tools), tools.calls
