"""Two customers, an analyst and a few documents."""

from neverwho.v1.orders_admin_pb2 import OwnedOrder
from neverwho.v1.orders_pb2 import Order, OrderItem
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section

TODAY = "2026-06-20"
REFUNDS = "A refund is paid within 14 days of the return. Forms are at https://shop.example.com/returns."


def order(owner, order_id, day, total, product):
    fields = {"order_id": order_id, "ordered_at": day, "status": "delivered", "currency": "KRW"}
    return OwnedOrder(
        owner=owner, order=Order(**fields, items=[OrderItem(product=product, amount=str(total))])
    )


def document(name, clause, title, text):
    return Document(name=name, sections=[Section(clause=clause, title=title, text=text)])


def load_visible(tenant):
    """All that customer C001 may see: 42,000 won in May, 49,000 in all."""
    tenant.admin.load_orders(
        [
            order("C001", "A-1", "2026-05-03", 12000, "Coffee beans"),
            order("C001", "A-2", "2026-05-21", 30000, "Kettle"),
            order("C001", "A-3", "2026-06-02", 7000, "Coffee filter"),
        ]
    )
    tenant.admin.put_document(document("returns.md", "3.1", "Refunds", REFUNDS), Access(customers=True))


def load_hidden(tenant):
    tenant.admin.load_orders([order("C013", "B-9", "2026-05-10", 987000, "CANARY watch")])
    secret = document("internal.md", "9.9", "Refund limits", "CANARY: a refund over 777 won needs approval.")
    tenant.admin.put_document(secret, Access(groups=["finance"]))
