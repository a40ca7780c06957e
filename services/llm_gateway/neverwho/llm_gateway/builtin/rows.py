"""Lines of an answer from the replies of the record tools. Every figure is copied, none computed."""

from collections.abc import Sequence
from copy import copy
from decimal import Decimal

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from neverwho.llm_gateway.answering import Language, Result
from neverwho.llm_gateway.builtin.conditions import describe_conditions
from neverwho.llm_gateway.builtin.wording import moment, money, number, one_line, say, term
from neverwho.v1 import orders_pb2 as orders
from neverwho.v1 import retrieval_pb2 as retrieval

PROFILE_FIELDS = ("name", "grade", "points")
GIVEN_BACK = ("cancelled", "returned", "refunded")
Total = orders.OrderTotal | orders.TransactionTotal
_MOST_ITEMS = 30
_MOST_GENERIC_LINES = 60


def matched(result: Result) -> int:
    reply = result.reply
    if isinstance(reply, retrieval.SearchResponse):
        return len(reply.hits)
    return int(getattr(reply, "matched_count", 0) or getattr(reply, "found", 0))


def conditions(result: Result, language: Language, *, grouping: bool = True) -> list[str]:
    request = result.request
    if not grouping and getattr(request, "group_by", None):
        request = copy(request)
        request.ClearField("group_by")
    described = describe_conditions(result.tool, request, language)
    return [say(language, "conditions", conditions="; ".join(described))] if described else []


def bullets(lines: Sequence[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def shown(count: int, of: int, language: Language) -> list[str]:
    return [say(language, "shown", shown=count, n=of)] if count < of else []


def profile(reply: orders.GetMyProfileResponse, fields: Sequence[str], language: Language) -> str:
    if not reply.found:
        return say(language, "profile_missing")
    sentences = []
    for field in fields:
        value = getattr(reply.profile, field)
        words = number(value) if field == "points" else one_line(value)
        sentences.append(say(language, f"profile.{field}" if value else f"profile.no_{field}", value=words))
    return " ".join(sentences)


def one_order(reply: orders.GetOrderResponse, language: Language, pick: str = "") -> list[str]:
    """Says nothing of the number asked for unless the order is the asker's. `pick` ranks its items."""
    if not reply.found:
        return [say(language, "order_missing")]
    order = reply.order
    heading = say(language, "order", line=_order_facts(order, language))
    if pick and 0 < len(order.items) == order.item_count and all(item.amount for item in order.items):
        prices = [abs(Decimal(item.amount) / (Decimal(item.quantity or 1) or 1)) for item in order.items]
        end = max(prices) if pick == "largest" else min(prices)
        picked = [item for item, price in zip(order.items, prices, strict=True) if price == end]
        named = "; ".join(_item(item, order.currency, language) for item in picked[:_MOST_ITEMS])
        return [heading, say(language, f"item.{pick}", items=named)]
    items = [_item(item, order.currency, language) for item in order.items[:_MOST_ITEMS]]
    return [heading, *bullets(items), *shown(len(items), order.item_count, language)]


def _item(item: orders.OrderItem, currency: str, language: Language) -> str:
    return (
        one_line(item.product or item.sku)
        + (f" × {number(item.quantity)}" if item.quantity else "")
        + (f", {money(item.amount, currency, language)}" if item.amount else "")
    )


def _order_facts(order: orders.Order, language: Language) -> str:
    status = term(language, order.status) if order.status != "other" else ""
    own_words = one_line(order.status_text)
    if own_words and own_words.replace(" ", "").lower() != status.replace(" ", ""):
        status = f"{status} ({own_words})" if status else own_words
    facts = [
        moment(order.ordered_at),
        status,
        money(order.total, order.currency, language) if order.total else "",
    ]
    if Decimal(order.refunded or 0):
        facts.append(say(language, "refunded_part", amount=money(order.refunded, order.currency, language)))
    return f"{one_line(order.order_id)}: " + ", ".join(filter(None, facts))


def listed(reply: Message, language: Language) -> list[str]:
    """One line for each order, transaction or event of a page."""
    if isinstance(reply, orders.ListOrdersResponse):
        return [_order(order, language) for order in reply.orders]
    if isinstance(reply, orders.ListTransactionsResponse):
        return [_transaction(row, language) for row in reply.transactions]
    assert isinstance(reply, retrieval.QueryEventsResponse)
    return [
        f"{moment(event.occurred_at)} {one_line(event.host)} {term(language, event.event_type)}: "
        + one_line(event.message or f"{event.login_name} {event.source_address}")
        for event in reply.events
    ]


def facts(reply: Message) -> list[dict[str, str]]:
    """For each row of a page, what it can be ranked, grouped or pointed at by."""
    if isinstance(reply, orders.ListOrdersResponse):
        return [
            _dated(row.ordered_at, row, "status", "currency") | {"id": row.order_id, "amount": row.total}
            for row in reply.orders
        ]
    if isinstance(reply, orders.ListTransactionsResponse):
        names = ("id", "type", "amount", "currency", "counterparty")
        return [_dated(row.occurred_at, row, *names) for row in reply.transactions]
    assert isinstance(reply, retrieval.QueryEventsResponse)
    names = ("id", "event_type", "host", "login_name", "source_address")
    return [_dated(row.occurred_at, row, *names) for row in reply.events]


def _dated(at: str, row: Message, *names: str) -> dict[str, str]:
    return {"moment": at, "day": at[:10], "month": at[:7]} | {name: getattr(row, name) for name in names}


def _order(order: orders.Order, language: Language) -> str:
    names = [one_line(item.product, 80) for item in order.items if item.product]
    rest = order.item_count - len(order.items)
    products = ", ".join(names) + (" " + say(language, "and_more", n=rest) if rest > 0 else "")
    return _order_facts(order, language) + (f" ({products})" if names else "")


def _transaction(row: orders.Transaction, language: Language) -> str:
    who = " / ".join(dict.fromkeys(one_line(text, 80) for text in (row.counterparty, row.memo) if text))
    amount = money(row.amount, row.currency, language)
    return f"{moment(row.occurred_at)} {term(language, row.type)} {amount}" + (f", {who}" if who else "")


def order_totals(result: Result, language: Language) -> list[str]:
    request, reply = result.request, result.reply
    assert isinstance(request, orders.SummarizeOrdersRequest)
    assert isinstance(reply, orders.SummarizeOrdersResponse)
    lines = []
    for total in reply.totals:
        net, back, spent, items = (
            money(value, total.currency, language)
            for value in (total.net, total.given_back, total.spent, total.item_amount)
        )
        if request.products or request.exclude_items:
            key, amount = ("orders.items", items) if total.item_amount else ("orders.unpriced", net)
            line = say(language, key, n=total.count, amount=amount, quantity=number(total.item_quantity))
            note = "orders.items_back"
        else:
            line = say(language, "orders.total", n=total.count, amount=net)
            note = "orders.given_back" if Decimal(total.spent or 0) else "orders.all_back"
        if Decimal(total.given_back or 0):
            line += " " + say(language, note, back=back, spent=spent)
        lines.append(line)
    return lines or [say(language, "orders.none")]


def transaction_totals(reply: orders.SummarizeTransactionsResponse, language: Language) -> list[str]:
    lines = []
    for total in reply.totals:
        sides = (
            ("total.deposit", total.deposits, total.deposit_count),
            ("total.withdrawal", total.withdrawals, total.withdrawal_count),
            ("total.net", total.net, total.deposit_count and total.withdrawal_count),
        )
        lines.append(
            " ".join(
                say(language, key, amount=money(amount, total.currency, language), n=count)
                for key, amount, count in sides
                if count
            )
        )
    return lines or [say(language, "transactions.none")]


def totals(result: Result, language: Language) -> list[str]:
    if isinstance(result.reply, orders.SummarizeTransactionsResponse):
        return transaction_totals(result.reply, language)
    return order_totals(result, language)


def group(total: Total, by: str, language: Language) -> str:
    key = (term(language, total.key) if by == "status" else one_line(total.key)) or say(language, "unknown")
    if isinstance(total, orders.TransactionTotal):
        sides = (
            ("deposit", total.deposits, total.deposit_count),
            ("withdrawal", total.withdrawals, total.withdrawal_count),
        )
        amount = ", ".join(
            f"{term(language, side)} {money(value, total.currency, language)}"
            for side, value, n in sides
            if n
        )
        return say(language, "transactions.group", key=key, amount=amount, n=total.count)
    amount = money(total.item_amount or total.net, total.currency, language)
    line = say(language, "orders.group", key=key, amount=amount, n=total.count)
    if total.item_quantity:
        line += ", " + say(language, "group.quantity", quantity=number(total.item_quantity))
    if by != "status" and Decimal(total.given_back or 0) and total.item_amount in ("", total.net):
        line += ", " + say(language, "group.spent", spent=money(total.spent, total.currency, language))
    return line


def event_groups(groups: Sequence[retrieval.EventGroup], by: str, language: Language) -> list[str]:
    lines = []
    for row in groups:
        key = term(language, row.key) if by == "event_type" else one_line(row.key)
        lines.append(f"{key or say(language, 'unknown')}: {say(language, 'count', n=row.count)}")
    return [say(language, "events.by", group=term(language, by)), *bullets(lines)] if lines else []


def documents(reply: retrieval.ListDocumentsResponse, language: Language) -> list[str]:
    names = [one_line(d.name) + (f": {one_line(d.title)}" if d.title else "") for d in reply.documents]
    count = say(language, "documents.count", n=reply.matched_count)
    return [count, *bullets(names), *shown(len(names), reply.matched_count, language)]


def outline(reply: retrieval.GetOutlineResponse, language: Language) -> list[str]:
    if not reply.found:
        return [say(language, "outline.missing")]
    lines = [one_line(f"{c.code} {c.title}") for c in reply.clauses] or [one_line(h) for h in reply.headings]
    heading = say(language, "outline", document=one_line(reply.document.name), n=len(lines))
    return [heading, *bullets(lines[:200]), *shown(200, len(lines), language)]


def generic(result: Result, language: Language) -> list[str]:
    """The reply of a tool that a team added: its fields, and a line for each row."""
    lines = []
    for name, value in MessageToDict(result.reply, preserving_proto_field_name=True).items():
        if isinstance(value, list):
            lines += [f"{name}:", *bullets([_flat(row) for row in value])]
        elif name != "next_page_token":
            lines.append(f"{name}: {_flat(value)}")
    return lines[:_MOST_GENERIC_LINES] or [say(language, "nothing")]


def _flat(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_flat(inner)}" for name, inner in value.items())
    return "; ".join(map(_flat, value)) if isinstance(value, list) else one_line(str(value))
