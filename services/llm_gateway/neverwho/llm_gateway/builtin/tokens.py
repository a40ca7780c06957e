"""A piece of a question with what it means."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neverwho.llm_gateway.periods import Period

# The tags that say which records are meant.
MONEY = ("source", "spend", "type", "transfer")
LOGS = ("login", "log", "event", "outcome", "attempt")
RECORDS = (*MONEY, *LOGS)


@dataclass(slots=True)
class Token:
    start: int
    end: int
    # The lexicon's tags, or those of a pattern. An unknown word has the tag `name`.
    tags: Mapping[str, str] = field(default_factory=dict)
    period: Period | None = None

    def __contains__(self, tag: str) -> bool:
        return tag in self.tags
