"""The tools, with a count of the calls that a question has left."""

from collections.abc import Mapping

from neverwho.llm_gateway.answering import Result, Tools

MOST_CALLS = 8


class OutOfCalls(Exception):
    """The question asks for more than its calls can fetch."""


class Calls:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self.left = MOST_CALLS

    async def make(self, tool: str, arguments: Mapping[str, object]) -> Result:
        if not self.left:
            raise OutOfCalls
        self.left -= 1
        return await self._tools.call(tool, {name: value for name, value in arguments.items() if value})
