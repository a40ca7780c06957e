"""For each kind of load: its staged columns, how a row fills them, and how they are merged."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from neverwho.common.errors import Refusal
from neverwho.common.folding import fold
from neverwho.common.moments import moment
from neverwho.orders.money import EXACT, parsed, plain
from neverwho.orders.order_reads import lookup_key
from neverwho.v1.orders_admin_pb2 import OwnedOrder, OwnedProfile, OwnedTransaction


@dataclass(frozen=True)
class Load:
    # A temporary table. Connections cache statements by their text, so each kind has its own name.
    table: str
    # Its columns after `place`, the row's position in the load.
    columns: str
    record: Callable[[Any, str], tuple[object, ...]]
    # Takes the tenant as $1, and selects the counts `given`, `added` and `changed`.
    merge: str
    # Selects what is wrong with the load, in words.
    check: str = "SELECT WHERE false"


_fold = lru_cache(maxsize=2**15)(fold)
_COUNTS = """SELECT (SELECT count(*) FROM given) AS given, count(*) FILTER (WHERE added) AS added,
    count(*) FILTER (WHERE NOT added) AS changed FROM written"""


def _first(column: str) -> str:
    return f"(array_agg({column} ORDER BY place) FILTER (WHERE {column} IS NOT NULL))[1]"


def _order_record(row: OwnedOrder, zone: str) -> tuple[object, ...]:
    order = row.order
    items = [
        (product := item.product, item.sku, item.quantity or None, item.amount or None, _fold(product))
        for item in order.items[:]
    ]
    amounts: list[Any] = [item[3] for item in items]
    with localcontext(EXACT):
        items_total = sum(map(Decimal, amounts)) if items and all(amounts) else None
    return (
        row.owner,
        lookup_key(order.order_id),
        order.order_id,
        moment(order.ordered_at, zone),
        order.status or None,
        order.status_text or None,
        order.currency,
        parsed(order.total),
        parsed(order.refunded),
        to_json(items).decode(),
        items_total,
        all(amounts) if items else None,
    )


ORDERS = Load(
    table="new_orders",
    columns="""owner text COLLATE "C", lookup text COLLATE "C", id text COLLATE "C", ordered_at timestamptz,
        status text, status_text text, currency text, total numeric, refunded numeric, items jsonb,
        items_total numeric, priced boolean""",
    record=_order_record,
    check="""SELECT format('order %s %s', id, CASE
            WHEN min(currency) <> max(currency) THEN 'has parts in different currencies'
            WHEN min(total) <> max(total) THEN 'has parts that state different totals'
            ELSE 'has no total, and not every item has an amount' END)
        FROM new_orders GROUP BY owner, id
        HAVING min(currency) <> max(currency) OR min(total) <> max(total)
            OR (count(total) = 0 AND bool_and(priced) IS NOT true) LIMIT 1""",
    # The items of an order in one part are never unpacked: they move as they were staged, compressed.
    merge=f"""WITH given AS (
            SELECT owner, lookup, id, {_first("ordered_at")} AS ordered_at, {_first("status")} AS status,
                {_first("status_text")} AS status_text, min(currency) AS currency,
                coalesce(min(total), sum(items_total)) AS total, {_first("refunded")} AS refunded,
                array_agg(ctid ORDER BY place) AS parts
            FROM new_orders GROUP BY owner, lookup, id
        ), written AS (
            INSERT INTO orders AS stored
            SELECT $1, owner, lookup, id, ordered_at, coalesce(status, ''), coalesce(status_text, ''),
                currency, total, refunded, CASE cardinality(parts)
                    WHEN 1 THEN (SELECT items FROM new_orders WHERE ctid = parts[1])
                    ELSE (SELECT jsonb_path_query_array(jsonb_agg(items ORDER BY place), 'strict $[*][*]')
                        FROM new_orders WHERE ctid = ANY(parts)) END
            FROM given
            ORDER BY owner, lookup, id
            ON CONFLICT (tenant, owner, lookup, id) DO UPDATE
            SET (ordered_at, status, status_text, currency, total, refunded, items) = (excluded.ordered_at,
                excluded.status, excluded.status_text, excluded.currency, excluded.total, excluded.refunded,
                excluded.items)
            WHERE stored IS DISTINCT FROM excluded
            RETURNING xmax = 0 AS added
        ) {_COUNTS}""",
)


def _transaction_record(row: OwnedTransaction, zone: str) -> tuple[object, ...]:
    given = row.transaction
    amount, at = Decimal(given.amount), moment(given.occurred_at, zone)
    if amount < 0 or at is None:
        raise Refusal(
            "INVALID_REQUEST", "a transaction's amount is never negative: its type gives the direction"
        )
    texts = (given.currency, given.counterparty, given.memo, given.account, given.reference)
    content = "\0".join((row.owner, repr(at.timestamp()), given.type, plain(amount), *texts))
    return (
        row.owner,
        at,
        hashlib.sha256(content.encode()).hexdigest()[:20],
        given.type,
        amount,
        *texts,
        f"{_fold(given.counterparty)}\n{_fold(given.memo)}",
        _fold(given.account),
    )


TRANSACTIONS = Load(
    table="new_transactions",
    columns="""owner text COLLATE "C", occurred_at timestamptz, content text COLLATE "C", type text,
        amount numeric, currency text, counterparty text, memo text, account text, reference text,
        folded_text text, folded_account text""",
    record=_transaction_record,
    merge=f"""WITH given AS NOT MATERIALIZED (SELECT * FROM new_transactions), written AS (
            INSERT INTO transactions
            SELECT $1, owner, occurred_at,
                content || '-' || row_number() OVER (PARTITION BY owner, occurred_at, content),
                type, amount, currency, counterparty, memo, account, reference, folded_text, folded_account
            FROM given ORDER BY owner, occurred_at, content
            ON CONFLICT DO NOTHING
            RETURNING true AS added
        ) {_COUNTS}""",
)


def _customer_record(row: OwnedProfile, zone: str) -> tuple[object, ...]:
    return (row.owner, row.profile.name, row.profile.grade, parsed(row.profile.points))


_KEPT_PROFILE = """(coalesce(nullif(excluded.name, ''), stored.name),
    coalesce(nullif(excluded.grade, ''), stored.grade), coalesce(excluded.points, stored.points))"""

CUSTOMERS = Load(
    table="new_customers",
    columns='owner text COLLATE "C", name text, grade text, points numeric',
    record=_customer_record,
    check="""SELECT format('customer %s is given twice, with different values', owner)
        FROM new_customers GROUP BY owner
        HAVING greatest(count(DISTINCT nullif(name, '')), count(DISTINCT nullif(grade, '')),
            count(DISTINCT points)) > 1 LIMIT 1""",
    merge=f"""WITH given AS (SELECT owner, max(name), max(grade), max(points)
            FROM new_customers GROUP BY owner),
        written AS (
            INSERT INTO customers AS stored SELECT $1, * FROM given ORDER BY owner
            ON CONFLICT (tenant, owner) DO UPDATE SET (name, grade, points) = {_KEPT_PROFILE}
            WHERE (stored.name, stored.grade, stored.points) IS DISTINCT FROM {_KEPT_PROFILE}
            RETURNING xmax = 0 AS added
        ) {_COUNTS}""",
)
