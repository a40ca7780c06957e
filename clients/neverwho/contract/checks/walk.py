"""A seeded walk over random labels, people and edits, beside a reference for the access rule."""

from dataclasses import dataclass, field
from random import Random

from neverwho.contract.cases import Cases, expect
from neverwho.contract.kit import Kit
from neverwho.contract.probes import Probe
from neverwho.contract.twins import Recording, expect_same
from neverwho.contract.wire import patiently
from neverwho.contract.world import replies
from neverwho.sdk import Session, Tenant
from neverwho.v1.orders_admin_pb2 import EraseOrdersRequest, OwnedOrder
from neverwho.v1.orders_pb2 import Order
from neverwho.v1.retrieval_admin_pb2 import (
    Access,
    DeleteDocumentRequest,
    Document,
    RelabelDocumentRequest,
    Section,
)
from neverwho.v1.retrieval_pb2 import Event

cases = Cases()

_STEPS = 40
# Users, customers and groups share these names.
_NAMES = ("ann", "bo", "cy")
_WORDS = ("audit", "badge", "backup", "key", "leave", "휴가", "보안")
_PROBES = (
    Probe("list_documents", {}),
    Probe("search_documents", {"query": "audit key 보안", "k": 20}),
    Probe("get_passages", {"clause": "1.1"}),
    Probe("query_events", {"group_by": "host"}),
    Probe("list_orders", {}),
)


@dataclass(frozen=True)
class Person:
    id: str
    is_customer: bool
    groups: frozenset[str] = frozenset()
    clearance: int = 0


def may_see(person: Person, label: Access) -> bool:
    """The access rule, written without any of the services' code."""
    if person.clearance < label.clearance:
        return False
    if person.is_customer:
        return label.customers
    return label.everyone or person.id in label.users or any(group in label.groups for group in person.groups)


@dataclass
class _Walk:
    """Makes each edit both in the tenant and in its own record of it."""

    tenant: Tenant
    random: Random
    people: dict[tuple[str, bool], tuple[Person, Session]] = field(default_factory=dict)
    documents: dict[str, tuple[str, Access]] = field(default_factory=dict)
    events: dict[str, Access] = field(default_factory=dict)
    orders: dict[tuple[str, str], str] = field(default_factory=dict)

    def _some_names(self) -> list[str]:
        return [name for name in _NAMES if self.random.random() < 0.3]

    def _label(self) -> Access:
        label = Access(groups=self._some_names(), users=self._some_names())
        label.everyone, label.customers = self.random.random() < 0.2, self.random.random() < 0.3
        if not label.ListFields():
            return self._label()
        label.clearance = self.random.choice((0, 0, 1, 2))
        return label

    def set_user(self, name: str = "") -> str:
        user = Person(
            name or self.random.choice(_NAMES), False, frozenset(self._some_names()), self.random.randrange(3)
        )
        self.people[user.id, False] = user, patiently(self.tenant.user, user.id, user.groups, user.clearance)
        return f"user {user.id} was changed"

    def put_document(self) -> str:
        name, text = f"d{self.random.randrange(8)}", " ".join(self.random.choices(_WORDS, k=4))
        self.documents[name] = text, self._label()
        document = Document(name=name, sections=[Section(clause="1.1", text=text)])
        patiently(self.tenant.admin.put_document, document, self.documents[name][1], replace=True)
        return f"{name} was stored"

    def relabel(self) -> str:
        name, label = self.random.choice(sorted(self.documents)), self._label()
        self.documents[name] = self.documents[name][0], label
        request = RelabelDocumentRequest(name=name, access=label)
        patiently(self.tenant.admin.retrieval_admin.RelabelDocument, request)
        return f"{name} was relabelled"

    def delete(self) -> str:
        if len(self.documents) == 1:
            return self.put_document()
        del self.documents[name := self.random.choice(sorted(self.documents))]
        patiently(self.tenant.admin.retrieval_admin.DeleteDocument, DeleteDocumentRequest(name=name))
        return f"{name} was deleted"

    def put_event(self) -> str:
        host = f"h{self.random.randrange(5)}"
        self.events[host] = self._label()
        event = Event(occurred_at="2026-06-01", event_type="other", host=host)
        patiently(self.tenant.admin.load_events, [event], self.events[host])
        return f"an event of {host} was stored"

    def put_order(self) -> str:
        owner, number = self.random.choice(_NAMES), str(self.random.randrange(3))
        total = self.orders[owner, number] = str(self.random.randrange(1, 10**6))
        order = Order(order_id=number, currency="KRW", total=total)
        patiently(self.tenant.admin.load_orders, [OwnedOrder(owner=owner, order=order)])
        return f"order {number} of {owner} was stored"

    def erase_orders(self) -> str:
        owner = self.random.choice(_NAMES)
        self.orders = {key: total for key, total in self.orders.items() if key[0] != owner}
        patiently(self.tenant.admin.orders_admin.EraseOrders, EraseOrdersRequest(owner=owner))
        return f"the orders of {owner} were erased"

    def due(self, person: Person) -> list[object]:
        """What each of the probes should show this person."""
        texts = {name: text for name, (text, label) in self.documents.items() if may_see(person, label)}
        hosts = sorted(host for host, label in self.events.items() if may_see(person, label))
        orders = {number: total for (owner, number), total in self.orders.items() if owner == person.id}
        return [sorted(texts), texts, texts, hosts, orders]


@cases("twins.random-walk")
def _(kit: Kit) -> None:
    """After each random edit, everyone sees what the rule says at once, and the rest see no byte change."""
    walk = _Walk(kit.tenant(), Random(kit.seed))
    for name in _NAMES:
        walk.set_user(name)
        walk.put_document()
    walk.people["ann", True] = Person("ann", True), patiently(walk.tenant.customer, "ann")
    edits = [walk.put_document, walk.relabel, walk.put_event, walk.put_order] * 2
    edits += [walk.delete, walk.set_user, walk.erase_orders]
    last: dict[object, tuple[list[object], Recording]] = {}
    for step in range(_STEPS):
        change = f"step {step} of seed {kit.seed}, when {walk.random.choice(edits)()}"
        for key, (person, session) in walk.people.items():
            due, recording = walk.due(person), replies(session, _PROBES)
            listed, found, fetched, events, orders = (outcome.reply for outcome in recording.values())
            got = [
                [document.name for document in listed.documents],
                {hit.document: hit.text for hit in found.hits},
                {passage.document: passage.text for passage in fetched.passages},
                sorted(event.host for event in events.events),
                {order.order_id: order.total for order in orders.orders},
            ]
            for probe, one, right in zip(_PROBES, got, due, strict=True):
                expect(one == right, f"after {change}, {probe.tool} gave {person} {one}, not {right}")
            if key in last and last[key][0] == due:
                expect_same(last[key][1], recording, f"{change}, which {person} cannot see")
            last[key] = due, recording
