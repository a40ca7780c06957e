"""Which language to answer in."""

import re
from collections.abc import Sequence

from neverwho.llm_gateway.answering import Language
from neverwho.v1.gateway_pb2 import Turn

_KOREAN_WORD = re.compile(r"[가-힣]+")
# An English sentence may name a Korean shop, but it has its own grammar.
_ENGLISH_GRAMMAR = re.compile(
    r"\b(?:how|what|which|when|where|who|why|did|do|does|is|are|was|the|my|i|me|show|list|at|in|on|of|and"
    r"|for)\b",
    re.IGNORECASE | re.ASCII,
)
_ENGLISH_WORD = re.compile(r"(?<![\w-])[A-Za-z]{2,}(?![\w-])")


def language_of(text: str, history: Sequence[Turn] = ()) -> Language:
    """The question's language; for a bare number or code, that of the conversation."""
    for words in (text, *(turn.question for turn in reversed(history))):
        if korean := _KOREAN_WORD.findall(words):
            grammar = len(_ENGLISH_GRAMMAR.findall(words))
            return "en" if grammar >= max(2, len(korean)) or grammar == len(korean) == 1 else "ko"
        if _ENGLISH_WORD.search(words):
            return "en"
    return "en"
