"""The planner and composer that need no model server.

A question is scanned into tokens (`scanning`, over `lexicon`), read into a plan (`reading`,
`routing`, `conversation`), fetched (`money`, `events`, `documents`) and put into words (`rows`,
`quoting`, `wording`). Every word is a condition, a filler, a name to try, or reported as not applied.
"""

from neverwho.llm_gateway.builtin.answerer import BuiltinAnswerer
from neverwho.llm_gateway.builtin.composing import compose_results
from neverwho.llm_gateway.builtin.conditions import describe_conditions
from neverwho.llm_gateway.builtin.language import language_of
from neverwho.llm_gateway.builtin.others import asks_about_someone_else, only_own_records

__all__ = [
    "BuiltinAnswerer",
    "asks_about_someone_else",
    "compose_results",
    "describe_conditions",
    "language_of",
    "only_own_records",
]
