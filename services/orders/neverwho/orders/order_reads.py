"""Reads of the caller's orders."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

from neverwho.common.call import Call
from neverwho.common.database import Database, Row, Scope
from neverwho.common.folding import fold
from neverwho.common.moments import shown
from neverwho.common.paging import Page
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.orders import money, owned
from neverwho.orders.money import places_of, plain
from neverwho.v1 import orders_pb2 as pb

_LISTED_ITEMS = 5
_COLUMNS = "id, ordered_at, status, status_text, currency, total, refunded, items"
_ITEMS = "jsonb_array_elements(items) item"
# The items that the request's product conditions keep, when it has none.
_ALL_ITEMS = "true"

# A credit note is negative already, so only a positive order can have anything to give back.
_GIVEN_BACK = """CASE WHEN total <= 0 THEN 0
    WHEN status = 'cancelled' THEN total
    WHEN refunded <> 0 THEN least(abs(refunded), total)
    WHEN status IN ('returned', 'refunded') THEN total ELSE 0 END"""


def lookup_key(order_id: str) -> str:
    return "".join(filter(str.isalnum, fold(order_id)))


def _order(row: Row, zone: str) -> Any:
    """An Order's fields. Protobuf builds a reply from these much faster than from messages."""
    order_id, ordered_at, status, status_text, currency, total, refunded, items, item_count, *_ = row
    places = places_of(currency)
    return {
        "order_id": order_id,
        "ordered_at": shown(ordered_at, zone),
        "status": status,
        "status_text": status_text,
        "currency": currency,
        "total": plain(total, places),
        "refunded": plain(refunded, places),
        "items": [
            {"product": product, "sku": sku, "quantity": plain(quantity), "amount": plain(amount, places)}
            for product, sku, quantity, amount, _ in from_json(items, cache_strings=False)
        ],
        "item_count": item_count,
    }


def _outline(row: Row) -> Any:
    """What the audit record says of an order."""
    return {"order_id": row["id"]}


def _order_columns(items: str) -> str:
    return f"""id, ordered_at, status, status_text, currency, total::text, refunded::text, {items},
        jsonb_array_length(items)"""


async def get_order(reader: Database, call: Call, order_id: str) -> pb.GetOrderResponse:
    principal = call.principal
    query = owned.owned_by(principal)
    query.require("lookup = {}", lookup_key(order_id))
    select = f"SELECT {_order_columns('items')} FROM orders WHERE {query.where}"
    rows = await reader.fetch(Scope.of(principal), select, *query.values)
    if len(rows) > 1:
        # The caller has both 1-23 and 12-3: only the exact number tells them apart.
        rows = [row for row in rows if row["id"] == order_id]
    if not rows:
        return pb.GetOrderResponse(found=False)
    await call.record_ahead(pb.GetOrderResponse(found=True, order=_outline(rows[0])))
    return pb.GetOrderResponse(found=True, order=_order(rows[0], principal.time_zone))


def _is_any(query: Query, texts: Sequence[str]) -> str:
    """A condition: the name of `item` holds one of the texts, or its SKU is one."""
    named = owned.holds_any(query, "item->>4", list(texts))
    return f"({named} OR lower(item->>1) = ANY({query.bind([text.lower() for text in texts])}))"


def _matching(
    principal: Principal, wanted: pb.ListOrdersRequest | pb.SummarizeOrdersRequest
) -> tuple[Query, str]:
    """The matching orders, and the condition on `item` that picks their matching items."""
    query = owned.owned_by(principal)
    query.narrow("status = ANY({})", list(wanted.statuses))
    query.narrow("status <> ALL({})", list(wanted.exclude_statuses))
    query.narrow_days("ordered_at", wanted.date_from, wanted.date_to, principal.time_zone)
    owned.narrow_amount(query, "total", wanted)
    if wanted.exclude_products:
        unwanted = _is_any(query, wanted.exclude_products)
        query.require(f"NOT EXISTS (SELECT FROM {_ITEMS} WHERE {unwanted})")
    conditions = []
    if wanted.products:
        conditions.append(_is_any(query, wanted.products))
    if wanted.exclude_items:
        conditions.append("NOT " + _is_any(query, wanted.exclude_items))
    kept = " AND ".join(conditions) or _ALL_ITEMS
    if conditions:
        query.require(f"EXISTS (SELECT FROM {_ITEMS} WHERE {kept})")
    return query, kept


async def list_orders(
    reader: Database, call: Call, request: pb.ListOrdersRequest, page: Page
) -> pb.ListOrdersResponse:
    principal = call.principal
    query, kept = _matching(principal, request)
    # Undated orders come last in either direction.
    order = owned.sorted_by(request.sort, "ordered_at IS NULL, ordered_at", "total")
    # An order's matching items come first, so that a row shows why it is listed.
    first_items = f"""(SELECT coalesce(jsonb_agg(item), '[]') FROM (
        SELECT item FROM jsonb_array_elements(items) WITH ORDINALITY AS numbered(item, place)
        ORDER BY NOT ({kept}), place LIMIT {_LISTED_ITEMS}) listed)"""
    if kept == _ALL_ITEMS:
        first_items = f"jsonb_path_query_array(items, '$[0 to {_LISTED_ITEMS - 1}]')"
    select = f"""SELECT {_order_columns(first_items)}, matched, listed
        FROM ({query.paged(_COLUMNS, "orders", order, page)}) paged"""
    matched, rows = owned.split_page(await reader.fetch(Scope.of(principal), select, *query.values))
    await call.record_ahead(pb.ListOrdersResponse(orders=map(_outline, rows), matched_count=matched))
    return pb.ListOrdersResponse(
        orders=[_order(row, principal.time_zone) for row in rows],
        matched_count=matched,
        next_page_token=page.next_token(matched),
    )


def _whole_sum(number: str) -> str:
    """Null if any part is unknown: a sum of the known parts would pass for the whole."""
    return f"CASE WHEN count({number}) = count(*) THEN sum({number}) END"


def _sums(key: str, source: str) -> str:
    return f"""SELECT {key} COLLATE "C" AS key, currency, count(*) AS count, {_whole_sum("total")} AS net,
            sum(given_back) AS given_back, {_whole_sum("total - given_back")} AS spent,
            {_whole_sum("total")} * 1.000000000000 / count(*) AS average,
            {_whole_sum("item_amount")} AS item_amount, {_whole_sum("item_quantity")} AS item_quantity
        FROM ({source}) matched GROUP BY 1, 2"""


def _total(row: Row) -> pb.OrderTotal:
    currency = row["currency"]
    return pb.OrderTotal(
        key=row["key"],
        currency=currency,
        count=row["count"],
        average=money.rounded(row["average"], currency),
        item_quantity=plain(row["item_quantity"]),
        **{name: money.amount(row[name], currency) for name in ("net", "given_back", "spent", "item_amount")},
    )


async def summarize_orders(
    reader: Database, principal: Principal, request: pb.SummarizeOrdersRequest, page: Page
) -> pb.SummarizeOrdersResponse:
    query, kept = _matching(principal, request)
    item_sums = f"""SELECT {_whole_sum("(item->>3)::numeric")} AS item_amount,
        {_whole_sum("(item->>2)::numeric")} AS item_quantity"""
    needs_items = kept != _ALL_ITEMS or request.group_sort == "quantity"
    of_order = f"{item_sums} FROM {_ITEMS} WHERE {kept}"
    if not needs_items:
        of_order = "SELECT null::numeric AS item_amount, null::numeric AS item_quantity"
    orders = f"""SELECT currency, status, ordered_at, total, {_GIVEN_BACK} AS given_back, sums.*
        FROM orders, LATERAL ({of_order}) sums WHERE {query.where}"""
    groups = None
    if request.group_by == "product":
        products = f"""SELECT currency, product, item_amount AS total, item_amount, item_quantity,
                CASE WHEN total > 0 AND {_GIVEN_BACK} = total THEN item_amount ELSE 0 END AS given_back
            FROM orders, LATERAL ({item_sums}, item->>0 AS product FROM {_ITEMS} WHERE {kept} GROUP BY 3) sums
            WHERE {query.where}"""
        groups = _sums("product", products)
    elif request.group_by == "month":
        groups = _sums(owned.month_name(owned.month_of(query, "ordered_at", principal.time_zone)), orders)
    elif request.group_by:
        groups = _sums("status", orders)
    by_amount = f"{'net' if kept == _ALL_ITEMS else 'item_amount'} DESC NULLS LAST"
    order = {
        "": "key DESC" if request.group_by == "month" else by_amount,
        "amount": by_amount,
        "count": "count DESC",
        "quantity": "item_quantity DESC NULLS LAST",
    }[request.group_sort]
    select = owned.totals_and_groups(query, _sums("''", orders), groups, order, page)
    totals, listed, group_count = owned.split_groups(
        await reader.fetch(Scope.of(principal), select, *query.values)
    )
    return pb.SummarizeOrdersResponse(
        matched_count=sum(row["count"] for row in totals),
        totals=map(_total, totals),
        groups=map(_total, listed),
        group_count=group_count,
        next_page_token=page.next_token(group_count),
    )
