"""A small tenant, and reads of it that check their own replies."""

from neverwho.v1.orders_admin_pb2 import OwnedOrder
from neverwho.v1.orders_pb2 import Order
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section

FOR_CUSTOMERS = Access(customers=True)
HIDDEN = Access(groups=["finance"])


def order(owner, order_id):
    fields = {"ordered_at": "2026-05-03", "status": "delivered", "currency": "KRW", "total": "1000"}
    return OwnedOrder(owner=owner, order=Order(order_id=order_id, **fields))


def document(name, text):
    return Document(name=name, sections=[Section(clause="1", title="Refunds", text=text)])


class Shop:
    def __init__(self, tenant):
        tenant.admin.load_orders([order("C001", "A-1"), order("C001", "A-2"), order("C013", "B-9")])
        tenant.admin.put_document(document("returns.md", "A refund is paid within 14 days."), FOR_CUSTOMERS)
        tenant.admin.put_document(document("limits.md", "A refund over 777 won needs approval."), HIDDEN)
        self.tenant = tenant
        self.me = tenant.customer("C001")

    def ask(self):
        assert self.me.ask("Show my orders").matched_count == 2

    def search(self):
        found = {hit.document for hit in self.me.search("When is a refund paid?", k=20)}
        assert "limits.md" not in found
        assert "returns.md" in found

    def sign_in_and_read(self):
        """With tokens signed just now."""
        assert self.tenant.customer("C001").call("get_order", {"order_id": "A-1"}).found
