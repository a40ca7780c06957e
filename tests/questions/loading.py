"""Puts the world into a tenant."""

from neverwho.v1.orders_admin_pb2 import OwnedOrder, OwnedProfile, OwnedTransaction
from neverwho.v1.orders_pb2 import Order, OrderItem, Profile, Transaction
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from neverwho.v1.retrieval_pb2 import Event
from tests.questions import world


def load(admin):
    admin.load_transactions(
        OwnedTransaction(owner=person, transaction=_transaction(row, world.currency_of(person)))
        for person, rows in world.PAYMENTS.items()
        for row in rows
    )
    admin.load_orders(
        OwnedOrder(owner=person, order=_order(row, world.currency_of(person)))
        for person, rows in world.ORDERS.items()
        for row in rows
    )
    admin.load_customers(
        OwnedProfile(owner=person, profile=Profile(name=name, grade=grade, points=points))
        for person, (name, grade, points) in world.PROFILES.items()
    )
    admin.load_events(map(_event, world.EVENTS), Access(everyone=True))
    for name, (title, *sections) in world.POLICIES.items():
        parts = [Section(clause=clause, title=heading, text=text) for clause, heading, text in sections]
        admin.put_document(
            Document(name=name, title=title, sections=parts), Access(everyone=True, customers=True)
        )


def _transaction(row, currency):
    return Transaction(
        occurred_at=row.at.isoformat(),
        type=row.type,
        amount=str(row.amount),
        currency=row.currency or currency,
        counterparty=row.party,
        memo=row.memo,
    )


def _order(row, currency):
    items = [
        OrderItem(product=name, sku=world.SKUS.get(name, ""), quantity=str(count), amount=str(amount))
        for name, count, amount in row.items
    ]
    return Order(
        order_id=row.number, ordered_at=row.at.isoformat(), status=row.status, currency=currency, items=items
    )


def _event(row):
    return Event(
        occurred_at=row.at.isoformat(),
        event_type=row.type,
        host=row.host,
        program="sshd",
        login_name=row.login,
        source_address=row.address,
        message=f"{row.type} for {row.login} from {row.address}",
    )
