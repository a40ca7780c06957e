"""The tools, with a count of the calls that a question has left."""

import asyncio
from collections.abc import Iterable, Mapping

from neverwho.common.limits import LIMITS
from neverwho.llm_gateway.answering import Result, Tools


class OutOfCalls(Exception):
    """The question asks for more than its calls can fetch."""


class Calls:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._made: list[tuple[Result, Mapping[str, object]]] = []
        self.left = LIMITS.tool_calls_per_question

    async def make(self, tool: str, arguments: Mapping[str, object]) -> Result:
        """Empty arguments are left out, and a call that was made before is not made again."""
        arguments = {name: value for name, value in arguments.items() if value}
        for result, given in self._made:
            if result.tool == tool and given == arguments:
                return result
        if not self.left:
            raise OutOfCalls
        self.left -= 1
        result = await self._tools.call(tool, arguments)
        self._made.append((result, arguments))
        return result

    async def make_all(self, wanted: Iterable[tuple[str, Mapping[str, object]]]) -> list[Result]:
        """At the same time."""
        calls = [self.make(*call) for call in wanted]
        return [await calls[0]] if len(calls) == 1 else await asyncio.gather(*calls)
