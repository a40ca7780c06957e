from neverwho.v1.orders_admin_pb2 import OwnedOrder, OwnedTransaction
from neverwho.v1.orders_pb2 import Order, OrderItem, Transaction


def order(owner, number, *items, at="2026-06-10", currency="KRW", **fields):
    """Each item is (product, quantity, amount)."""
    lines = [
        OrderItem(product=name, quantity=str(count), amount=str(amount)) for name, count, amount in items
    ]
    return OwnedOrder(
        owner=owner, order=Order(order_id=number, ordered_at=at, currency=currency, items=lines, **fields)
    )


def transaction(owner, at, amount, counterparty="", currency="KRW", **fields):
    """A negative amount is a withdrawal."""
    text = str(amount)
    kind = "withdrawal" if text.startswith("-") else "deposit"
    row = Transaction(
        occurred_at=at,
        type=kind,
        amount=text.lstrip("-"),
        currency=currency,
        counterparty=counterparty,
        **fields,
    )
    return OwnedTransaction(owner=owner, transaction=row)
