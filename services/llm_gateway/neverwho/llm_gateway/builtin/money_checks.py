"""Before any call: what a question about money means, and what of it no tool can do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from neverwho.llm_gateway.builtin.money_plan import Slice, Source
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS, Shape

MOST_SLICES = 6
_MOST_NAMES = 5
_GROUPS = ("", "month", "status", "product", "counterparty")
_NOT_GOODS = {
    "기준",
    "기간",
    "조건",
    "배송",
    "적용",
    "period",
    "if",
    "will",
    "how is",
    "how are",
    "do",
    "does",
    "do we",
    "do you",
}
# "Did I spend over $100 in May?" asks about the total, not about single payments.
_TOTAL_AGAINST_AMOUNT = re.compile(
    r"\b(?:did|have|if|whether) i (?:\w+ly |already |just )?(?:spen[dt]|deposit(?:ed)?)"
    r" (?:more|less|over|under|at least)"
    r"|(?:넘게|이상) ?(?:썼|지출했|입금했)(?!던)|(?:지출|합계|총액)[이가은]? .{1,12}넘",
    re.IGNORECASE,
)
# "In which months did I spend over $1,000?" asks about each month's total.
_GROUP_AGAINST_AMOUNT = re.compile(
    r"\bspen[dt] (?:more|less|over|under|at least)|(?:넘게|이상|이하로?|미만으로) ?(?:쓴|지출한)",
    re.IGNORECASE,
)


def as_meant(reading: Reading) -> Reading:
    reading = replace(reading, names=_with_goods(reading))
    of_groups = reading.one("dimension") in ("month", "counterparty") and not reading.has("group", "sort")
    if len(reading.bounds) == 1 and of_groups and _GROUP_AGAINST_AMOUNT.search(reading.text):
        return replace(
            reading, bounds={}, said=reading.said | {"having": [*reading.bounds, *reading.bounds.values()]}
        )
    asks_otherwise = reading.has("listing", "measure", "which", "when", "where")
    if len(reading.bounds) == 1 and not asks_otherwise and _TOTAL_AGAINST_AMOUNT.search(reading.text):
        said = reading.said | {"measure": ["total"], "against": list(reading.bounds.values())}
        return replace(reading, bounds={}, said=said)
    return reading


def _with_goods(reading: Reading) -> list[Name]:
    """Words that would mark a question about rules are here what was paid for: fees, an insurance policy."""
    names = list(reading.names)
    for word in reading.words_for("policy", "general") if reading.has("spend", "type", "measure") else []:
        if word.lower() in _NOT_GOODS or re.search("[요까죠]$", word):
            continue
        for index, name in enumerate(names):
            phrases = [
                text for text in (f"{name.text} {word}", f"{word} {name.text}") if text in reading.text
            ]
            names[index] = replace(name, text=phrases[0]) if phrases else name
        if not any(word in name.text for name in (*names, *reading.excluded_names)):
            names.append(Name(word))
    return names


def impossible(
    reading: Reading, shape: Shape, slices: Sequence[Slice], sources: Sequence[Source]
) -> list[str]:
    """The question's own words for each thing that cannot be applied."""
    parts = [*reading.not_applied, *reading.words_for(*_stray_tags(reading, shape, slices, sources))]
    parts += reading.words_for("group")[1:]
    if sources == ["orders"]:
        parts += [name.text for name in reading.names if name.role == "account"]
    if len(slices) > MOST_SLICES or max(len(reading.names), len(reading.excluded_names)) > _MOST_NAMES:
        parts.append(reading.text)
    return parts


def _stray_tags(
    reading: Reading, shape: Shape, slices: Sequence[Slice], sources: Sequence[Source]
) -> Iterator[str]:
    yield from ("times", "address", "outcome", "order_id", "clause", "login", "step_back")
    per_day = shape.by == "day" and "average" in reading.all("measure") and reading.periods
    if shape.by not in _GROUPS and not per_day:
        yield "dimension"
    if sources == ["orders"]:
        yield from (
            "card",
            "transfer",
            *(("dimension", "where", "who") if shape.by == "counterparty" else ()),
        )
    if shape.by == "status" and "transactions" in sources:
        yield from ("status", "state")
    if sources == ["transactions"]:
        refunds = "refunded" in reading.statuses
        if reading.excluded_statuses or (reading.statuses and not refunds):
            yield from ("status", "state")
        if reading.all("source") == ["orders"]:
            yield "source"
    if len(reading.all("currency")) > 1 and reading.bounds:
        yield "currency"
    if int(reading.one("count") or 0) > MOST_ROWS and not reading.has("sort", "rank"):
        yield "count"
    if shape.form == "total":
        yield "count"
        if not reading.periods and {"month", "day"} & set(reading.all("dimension")):
            yield "dimension"  # "in a month", of no month
        if len(slices) < 2 and len(reading.all("type")) + reading.has("spend") < 2:
            yield "compare"  # "more", than nothing
