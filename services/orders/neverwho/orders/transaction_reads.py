"""Reads of the caller's deposits and withdrawals."""

from typing import Any

from neverwho.common.call import Call
from neverwho.common.database import Database, Row, Scope
from neverwho.common.folding import fold
from neverwho.common.moments import shown
from neverwho.common.paging import Page
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.orders import money, owned
from neverwho.v1 import orders_pb2 as pb

_COLUMNS = "id, occurred_at, type, amount, currency, counterparty, memo, account, reference"


def _matching(
    principal: Principal, wanted: pb.ListTransactionsRequest | pb.SummarizeTransactionsRequest
) -> Query:
    query = owned.owned_by(principal)
    query.narrow("type = {}", wanted.type)
    query.narrow_days("occurred_at", wanted.date_from, wanted.date_to, principal.time_zone)
    query.narrow("strpos(folded_account, {}) > 0", fold(wanted.account))
    owned.narrow_amount(query, "amount", wanted)
    if wanted.counterparties:
        query.require(owned.holds_any(query, "folded_text", list(wanted.counterparties)))
    if wanted.exclude_counterparties:
        query.require("NOT " + owned.holds_any(query, "folded_text", list(wanted.exclude_counterparties)))
    return query


def _transaction(row: Row, zone: str) -> Any:
    """A Transaction's fields, from which protobuf builds a reply faster than from a message."""
    fields = dict(row)
    del fields["matched"], fields["listed"]
    fields["occurred_at"] = shown(row["occurred_at"], zone)
    fields["amount"] = money.amount(row["amount"], row["currency"])
    return fields


async def list_transactions(
    reader: Database, call: Call, request: pb.ListTransactionsRequest, page: Page
) -> pb.ListTransactionsResponse:
    principal = call.principal
    query = _matching(principal, request)
    order = owned.sorted_by(request.sort, "occurred_at", "amount")
    select = query.paged(_COLUMNS, "transactions", order, page)
    matched, rows = owned.split_page(await reader.fetch(Scope.of(principal), select, *query.values))
    ids: list[Any] = [{"id": row["id"]} for row in rows]
    await call.record_ahead(pb.ListTransactionsResponse(transactions=ids, matched_count=matched))
    return pb.ListTransactionsResponse(
        transactions=[_transaction(row, principal.time_zone) for row in rows],
        matched_count=matched,
        next_page_token=page.next_token(matched),
    )


def _sums(key: str) -> str:
    """Of `parts`, in which the one pass over the rows has left few."""
    return f"""SELECT {key} COLLATE "C" AS key, currency, sum(count)::bigint AS count,
            coalesce(sum(count) FILTER (WHERE type = 'deposit'), 0)::bigint AS deposit_count,
            coalesce(sum(amount) FILTER (WHERE type = 'deposit'), 0) AS deposits,
            coalesce(sum(amount) FILTER (WHERE type = 'withdrawal'), 0) AS withdrawals,
            sum(CASE type WHEN 'deposit' THEN amount ELSE -amount END) AS net,
            sum(amount) * 1.000000000000 / sum(count) AS average
        FROM parts GROUP BY 1, 2"""


def _total(row: Row) -> pb.TransactionTotal:
    currency = row["currency"]
    return pb.TransactionTotal(
        key=row["key"],
        currency=currency,
        count=row["count"],
        deposit_count=row["deposit_count"],
        withdrawal_count=row["count"] - row["deposit_count"],
        average=money.rounded(row["average"], currency),
        **{name: money.amount(row[name], currency) for name in ("deposits", "withdrawals", "net")},
    )


async def summarize_transactions(
    reader: Database, principal: Principal, request: pb.SummarizeTransactionsRequest, page: Page
) -> pb.SummarizeTransactionsResponse:
    query = _matching(principal, request)
    alike, groups, order = "null::text", None, "deposits + withdrawals DESC"
    if request.group_by == "month":
        alike = owned.month_of(query, "occurred_at", principal.time_zone)
        groups = _sums(owned.month_name("alike"))
        order = order if request.group_sort else "key DESC"
    elif request.group_by:
        alike, groups = "counterparty", _sums("alike")
    if request.group_sort == "count":
        order = "count DESC"
    select = f"""WITH parts AS MATERIALIZED (
            SELECT {alike} AS alike, currency, type, count(*), sum(amount) AS amount
            FROM transactions WHERE {query.where} GROUP BY 1, 2, 3)
        {owned.totals_and_groups(query, _sums("''"), groups, order, page)}"""
    totals, listed, group_count = owned.split_groups(
        await reader.fetch(Scope.of(principal), select, *query.values)
    )
    return pb.SummarizeTransactionsResponse(
        matched_count=sum(row["count"] for row in totals),
        totals=map(_total, totals),
        groups=map(_total, listed),
        group_count=group_count,
        next_page_token=page.next_token(group_count),
    )
