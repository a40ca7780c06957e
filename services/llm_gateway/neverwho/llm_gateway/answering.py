"""What planners and composers share. A question goes plan, fetch, compose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from google.protobuf.message import Message

from neverwho.v1.gateway_pb2 import Citation, Turn
from neverwho.v1.retrieval_pb2 import Passage

Language = Literal["ko", "en"]


@dataclass(frozen=True)
class Question:
    text: str
    language: Language
    # In the tenant's time zone.
    now: datetime
    # Oldest first. Untrusted.
    history: Sequence[Turn] = ()


@dataclass(frozen=True)
class Result:
    """One tool call that was made, and what came back."""

    tool: str
    request: Message
    reply: Message


class Tools(Protocol):
    """The narrowing tools, closed over the asker's tokens."""

    async def call(self, tool: str, arguments: Mapping[str, object]) -> Result:
        """Raises Refusal for an unknown tool, an invalid argument or one call too many."""


@dataclass(frozen=True)
class Answer:
    text: str
    matched_count: int = 0
    citations: Sequence[Citation] = ()
    # Parts of the question that could not be applied; `text` names them too.
    not_applied: Sequence[str] = ()
    planner: Literal["builtin", "model"] = "builtin"
    composer: Literal["builtin", "model"] = "builtin"


def citation_of(number: int, passage: Passage) -> Citation:
    return Citation(
        number=number,
        passage_id=passage.id,
        document=passage.document,
        clause=passage.clause,
        title=passage.title,
        page=passage.page,
    )


class Answerer(Protocol):
    """A planner and a composer."""

    async def answer(self, question: Question, tools: Tools) -> Answer: ...
