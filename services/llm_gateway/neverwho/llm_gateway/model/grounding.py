"""Whether a model's text rests on the results that it was shown.

This catches a figure that was invented, added up, rounded or put in another currency. It cannot
catch a true figure under a wrong name, which is why code states the conditions below every answer.
"""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import count
from typing import Any
from unicodedata import category

from neverwho.llm_gateway.answering import citation_of
from neverwho.llm_gateway.model.figures import COUNT, MARKUP, Day, Figure, Number, figures_in
from neverwho.v1.gateway_pb2 import Citation
from neverwho.v1.retrieval_pb2 import Passage

_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CITATION = re.compile(r"[\[【]\^?(\d{1,3}(?:, ?\d{1,3}){0,19})[\]】]")
_LIST_NUMBER = re.compile(r"^ {0,3}(\d\d?)[.)] ", re.MULTILINE)
# Digits in these fields are a name, not an amount.
_NAMES = ("_id", "clause", "code", "sku", "account", "reference", "key", "product", "counterparty", "memo")


class Ungrounded(Exception):
    """Names the kind of thing that the results do not bear out, never the thing."""


class Evidence:
    def __init__(self, shown: Iterable[Mapping[str, Any]], dates: Iterable[str] = ()) -> None:
        """`dates` are the ends of the periods that were applied."""
        self._known: set[Figure] = set()
        for view in (*shown, *dates):
            self._learn(view, "", "")

    def __contains__(self, figure: Figure) -> bool:
        return figure in self._known

    def _learn(self, value: Any, name: str, currency: str) -> None:
        if isinstance(value, Mapping):
            for inner_name, inner in value.items():
                self._learn(inner, inner_name, value.get("currency", currency))
        elif isinstance(value, list):
            for item in value:
                self._learn(item, name, currency)
        elif isinstance(value, bool) or name == "cite":
            return
        elif _DECIMAL.fullmatch(str(value)):
            counts = isinstance(value, int) or name.endswith("quantity")
            unit = "" if name.endswith((*_NAMES, "page")) else COUNT if counts else currency
            self._add(Number(Decimal(str(value).removeprefix("-")), unit))
        else:
            for figure in figures_in(str(value)):
                self._add(figure)
                # Prose counts in many words: "5 failures" may be retold as "5 attempts".
                if isinstance(figure, Number) and not figure.unit and name == "text":
                    self._add(Number(figure.value, COUNT))

    def _add(self, figure: Figure) -> None:
        """With it, all that says less: an amount without its currency, a date without its year."""
        self._known.add(figure)
        if isinstance(figure, Number):
            self._known.add(Number(figure.value))
        elif isinstance(figure, Day):
            year, month, day = figure
            self._known |= {Day(None, month, day), Day(year, month, None), Day(None, month, None)}
            if year:
                self._known |= {Day(year, None, None), Number(Decimal(year))}


def checked(
    text: str, evidence: Evidence, passages: Mapping[int, Passage], periods: Iterable[str] = ()
) -> tuple[str, list[Citation]]:
    """Returns the text, with its citations numbered from 1, or raises.

    `periods` are names of periods that code resolved and applied, which the text may repeat.
    """
    # What cannot be seen could split a figure or a link, or drive a terminal.
    text = "".join(letter for letter in text if letter in "\n\t" or category(letter)[0] != "C")
    if MARKUP.search(text):
        raise Ungrounded("a link, an image or HTML")
    claims = _without_list_numbers(_CITATION.sub("|", text))
    for period in periods:
        if not period.isdecimal():
            claims = re.sub(rf"(?<![\d,.]){re.escape(period)}(?![,.]?\d)", "|", claims, flags=re.IGNORECASE)
    if not all(figure in evidence for figure in figures_in(claims)):
        raise Ungrounded("a figure, date, code or link that is not in the results")
    cited: dict[int, Citation] = {}

    def renumber(match: re.Match[str]) -> str:
        numbers = [int(number) for number in match[1].split(",")]
        for number in numbers:
            if number not in passages:
                raise Ungrounded("a citation of a passage that is not in the results")
            cited.setdefault(number, citation_of(len(cited) + 1, passages[number]))
        return "".join(f"[{cited[number].number}]" for number in numbers)

    return _CITATION.sub(renumber, text), list(cited.values())


def _without_list_numbers(text: str) -> str:
    """Only 1, 2, 3 in turn number a list. Any other number at the head of a line is a claim."""
    turn = count(1)
    return _LIST_NUMBER.sub(lambda match: "" if int(match[1]) == next(turn) else match[0], text)
