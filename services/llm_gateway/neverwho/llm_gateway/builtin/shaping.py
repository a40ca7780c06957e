"""What form the answer takes: a total, some rows, or groups."""

import re
from dataclasses import dataclass
from typing import Literal

from neverwho.llm_gateway.builtin.reading import Reading

MOST_ROWS = 50
_ROWS, _RECENT, _RANKED = 20, 10, 5
_VISITS = re.compile(
    r"\bi (?:go|went|visit)\b|\b(?:visited|been to)\b|(?:most|fewest) (?:payments|purchases|charges|visits)"
    r"|방문|많이 (?:간|갔|가는)",
    re.IGNORECASE,
)
_WHICH_MONTHS = re.compile("(?:which|what) months", re.IGNORECASE)
_ONE_OF = re.compile(r"\b(?:is|was|one|cost) (?:the|my)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Shape:
    form: Literal["total", "rows", "groups"]
    sorts: tuple[str, ...] = ()
    # Rows or groups to show.
    limit: int = MOST_ROWS
    # Show only the row at this place, from 1.
    nth: int = 0
    # "counterparty" and "product" each stand for whichever of the two the records have.
    by: str = ""
    rank: Literal["", "most", "least"] = ""
    # amount, count, quantity, or price, which is a product's amount over its quantity.
    rank_by: str = "amount"
    # The question may as well have been about the rows' total.
    with_total: bool = False


def money_shape(reading: Reading) -> Shape:
    count, nth = int(reading.one("count") or 0), int(reading.one("nth") or 0)
    sorts, measures = tuple(reading.all("sort")), reading.all("measure")
    by_size = [sort for sort in sorts if sort in ("largest", "smallest")]
    rank = reading.one("rank")
    if by := _grouping(reading, bool(by_size)):
        rank = rank or {"largest": "most", "smallest": "least"}.get(by_size[0] if by_size else "", "")
        limit = count or max(nth, _RANKED) if rank or count else MOST_ROWS
        ranked: Literal["", "most", "least"] = "least" if rank == "least" else "most" if rank or count else ""
        return Shape(
            "groups", limit=min(limit, MOST_ROWS), nth=nth, by=by, rank=ranked, rank_by=_rank_by(reading, by)
        )
    if reading.has("compare") and len(reading.periods) > 1 and reading.has("several"):
        return Shape("total")  # "Was May more expensive than April?"
    if rank and not by_size and not reading.has("compare"):
        by_size = ["largest" if rank == "most" else "smallest"]
    # "최근 가장 큰" is the largest; "recently" alone is no period, so it does not cut a total.
    sorts = sorts if reading.has("and") and sorts and not reading.has("several") else tuple(by_size) or sorts
    loose = reading.has("several") and not by_size and not count
    if sorts and not (loose and measures):
        limit = count or nth or _rows_meant(reading, bool(by_size))
        return Shape("rows", sorts, min(limit, MOST_ROWS), nth)
    if nth:
        return Shape("rows", ("oldest",), min(nth, MOST_ROWS), nth)
    asks_for_rows = reading.has("listing", "which", "when", "where", "who", "state", "plural", "count")
    sums = reading.has("compare") or (
        reading.has("spend", "type") and not (asks_for_rows or reading.bounds or reading.has("any"))
    )
    spending = any(word.lower().startswith("spen") for word in reading.words_for("spend")) and not (
        reading.has("when") or (reading.has("listing") and reading.has("back"))
    )
    spending = spending or (bool(reading.names) and "cost me" in reading.text.lower())
    sums = sums or (
        reading.has("sum")
        and not reading.has("listing", "amount", "when")
        and "돈" not in reading.words_for("sum")
    )
    if measures or sums or (spending and not reading.bounds):
        return Shape("total")
    return Shape(
        "rows", limit=min(count or _ROWS, MOST_ROWS), with_total=not reading.has("listing", "state", "when")
    )


def _rows_meant(reading: Reading, by_size: bool) -> int:
    """One for "my largest order" and "which of my orders is the latest"; more for "my largest orders"."""
    if reading.has("several") and not (by_size and reading.has("recently")):
        return _RECENT
    of_goods = {w.lower() for w in reading.words_for("plural")} <= {"items", "products"}
    if (
        not reading.has("plural")
        or (of_goods and reading.has("source"))
        or (reading.has("which", "of") and _ONE_OF.search(reading.text))
    ):
        return 1
    return _RANKED if by_size else _RECENT


def _grouping(reading: Reading, by_size: bool) -> str:
    if reading.has("group"):
        return reading.one("group")
    if (
        len(reading.all("status")) > 1
        and reading.has("and")
        and reading.has("compare", "measure")
        and not reading.excluded_statuses
    ):
        return "status"
    if reading.has("having"):
        return reading.one("dimension")
    if reading.has("trend"):
        return "month"
    if reading.has("single"):
        return ""
    ranked = reading.has("rank")
    single = reading.has("sort") and not (by_size and reading.has("dimension"))
    for dimension in reading.all("dimension"):
        asked = (
            ranked or by_size or reading.has("which", "listing", "each") or "count" in reading.all("measure")
        )
        if dimension in ("month", "day") and (ranked or by_size) and not reading.has("compare"):
            return dimension
        if dimension == "month" and _WHICH_MONTHS.search(reading.text) and not reading.has("sort", "compare"):
            return dimension
        if (
            dimension == "counterparty"
            and (asked or not (reading.names or reading.has("measure")))
            and not single
        ):
            return dimension
        if (
            dimension == "product"
            and (ranked or by_size or (asked and not reading.has("state", "when", "amount")))
            and not single
        ):
            return "" if reading.names and not ranked else dimension
    if single or reading.has("compare"):
        return ""
    if (
        reading.has("where", "who")
        and (reading.has("spend", "transfer", "type") or (ranked and reading.has("who")))
        and (ranked or not reading.bounds)
    ):
        return "counterparty"
    if ranked and reading.has("when"):
        return "month"
    goods = "goods" in reading.all("spend") or "orders" in reading.all("source")
    if (
        ranked
        and not reading.has("count", "plural")
        and not (reading.names and "any" in reading.all("spend"))
        and (reading.has("often") or (reading.has("which", "past") and not reading.has("measure")))
    ):
        return "product" if goods else "counterparty"
    return (
        "counterparty" if reading.has("each") and not reading.has("measure", "period") and not goods else ""
    )


def _rank_by(reading: Reading, by: str) -> str:
    measures = reading.all("measure")
    if by == "product" and reading.has("price"):
        return "price"
    if reading.has("often") or "count" in measures or _VISITS.search(reading.text):
        return "count"
    about_money = (
        "any" in reading.all("spend") or "total" in measures or reading.has("sort", "type", "transfer")
    )
    if "quantity" in measures or (
        by == "product" and reading.has("rank") and not about_money and reading.has("spend", "source")
    ):
        return "quantity"
    return (
        "count" if reading.has("rank") and reading.has("source", "status") and not about_money else "amount"
    )
