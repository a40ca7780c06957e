"""A piece of a question with what it means."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neverwho.llm_gateway.periods import Period


@dataclass(slots=True)
class Token:
    start: int
    end: int
    # The lexicon's tags, or those of a pattern. An unknown word has the tag `name`.
    tags: Mapping[str, str] = field(default_factory=dict)
    period: Period | None = None

    def __contains__(self, tag: str) -> bool:
        return tag in self.tags
