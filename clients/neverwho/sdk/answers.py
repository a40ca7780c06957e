"""A question, and its streamed answer put together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from neverwho.common.api import rule_of
from neverwho.v1.gateway_pb2 import AskRequest, AskResponse, Citation, Step, Summary, Turn

_TURNS = rule_of(AskRequest.DESCRIPTOR.fields_by_name["history"]).max_items
_TURN_CHARACTERS = rule_of(Turn.DESCRIPTOR.fields_by_name["answer"]).max_length


@dataclass(frozen=True)
class Answer:
    question: str
    text: str
    steps: Sequence[Step]
    citations: Sequence[Citation]
    summary: Summary

    @classmethod
    def of(cls, question: str, replies: Iterable[AskResponse]) -> "Answer":
        whole = AskResponse()
        for reply in replies:
            whole.MergeFrom(reply)
        return cls(question, whole.text, list(whole.steps), list(whole.citations), whole.summary)

    @property
    def matched_count(self) -> int:
        return self.summary.matched_count


def ask_request(question: str, history: Sequence[Answer] = (), today: date | str | None = None) -> AskRequest:
    turns = [Turn(question=past.question, answer=past.text[:_TURN_CHARACTERS]) for past in history[-_TURNS:]]
    return AskRequest(question=question, history=turns, today=str(today or ""))
