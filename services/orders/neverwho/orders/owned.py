"""The parts that every read of an owner's rows shares."""

from typing import Protocol

from neverwho.common.database import Row
from neverwho.common.folding import fold
from neverwho.common.paging import Page
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.orders.money import parsed


def owned_by(principal: Principal) -> Query:
    """Where every read starts. The token sets this scope, and a request can only add conditions."""
    query = Query()
    query.require("tenant = {} AND owner = {}", principal.tenant, principal.subject)
    return query


class AmountFilter(Protocol):
    amount_min: str
    amount_max: str
    amount_over: str
    amount_under: str
    currency: str


def narrow_amount(query: Query, column: str, wanted: AmountFilter) -> None:
    query.narrow(column + " >= {}", parsed(wanted.amount_min))
    query.narrow(column + " <= {}", parsed(wanted.amount_max))
    query.narrow(column + " > {}", parsed(wanted.amount_over))
    query.narrow(column + " < {}", parsed(wanted.amount_under))
    query.narrow("currency = {}", wanted.currency)


def holds_any(query: Query, column: str, texts: list[str]) -> str:
    """A condition: the folded column holds one of the texts."""
    return "(" + " OR ".join(f"strpos({column}, {query.bind(fold(text))}) > 0" for text in texts) + ")"


def sorted_by(sort: str, time: str, amount: str) -> str:
    return {
        "newest": f"{time} DESC, id DESC",
        "oldest": f"{time}, id",
        "largest": f"{amount} DESC, {time} DESC, id DESC",
        "smallest": f"{amount}, {time} DESC, id DESC",
    }[sort or "newest"]


def month_of(query: Query, column: str, zone: str) -> str:
    return f"date_trunc('month', {column} AT TIME ZONE {query.bind(zone)})"


def month_name(month: str) -> str:
    return f"coalesce(to_char({month}, 'YYYY-MM'), '')"


def totals_and_groups(query: Query, totals: str, groups: str | None, order: str, page: Page) -> str:
    """One statement for the totals and a page of groups, whose rows have `group_count` above zero."""
    select = f"(SELECT *, 0 AS group_count FROM ({totals}) totals)"
    if groups is None:
        return select
    return f"""{select} UNION ALL (
        SELECT *, count(*) OVER () AS group_count FROM ({groups}) groups
        ORDER BY {order}, key COLLATE "C", currency
        LIMIT {query.bind(page.size)} OFFSET {query.bind(page.offset)})"""


def split_page(rows: list[Row]) -> tuple[int, list[Row]]:
    """Of `Query.paged`: how many match, and the page's rows."""
    return rows[0]["matched"], rows if rows[0]["listed"] else []


def split_groups(rows: list[Row]) -> tuple[list[Row], list[Row], int]:
    groups = [row for row in rows if row["group_count"]]
    # Sorted in SQL, the totals would have two plans, and statistics that hidden rows move would choose.
    totals = sorted((row for row in rows if not row["group_count"]), key=lambda row: row["currency"])
    return totals, groups, groups[0]["group_count"] if groups else 0
