"""The planner and composer that need no model server.

A question is scanned into tokens (`scanning`, over `lexicon`), read (`reading`), made a plan (`routing`,
`planning`, `conversation`), fetched (`money`, `events`, `among`, `documents`) and put into words (`rows`,
`quoting`, `wording`). Every word is a condition, a filler, a name to try, or reported as not applied.
"""

from neverwho.llm_gateway.builtin.answerer import BuiltinAnswerer
from neverwho.llm_gateway.builtin.composing import compose_results
from neverwho.llm_gateway.builtin.conditions import describe_conditions
from neverwho.llm_gateway.builtin.language import language_of

__all__ = [
    "BuiltinAnswerer",
    "compose_results",
    "describe_conditions",
    "language_of",
]
