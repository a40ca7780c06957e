"""The sample's people and data. Transactions and events are dated from today, so "this month" has some."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from neverwho.readers.documents import read_document
from neverwho.sdk import Tenant
from neverwho.v1.auth_pb2 import Groups, PutUsersRequest, UserChange
from neverwho.v1.orders_admin_pb2 import OwnedOrder, OwnedProfile, OwnedTransaction
from neverwho.v1.orders_pb2 import Order, OrderItem, Profile, Transaction
from neverwho.v1.retrieval_admin_pb2 import Access
from neverwho.v1.retrieval_pb2 import Event

TIME_ZONE = "Asia/Seoul"


class Employee(NamedTuple):
    id: str
    group: str
    clearance: int


EMPLOYEES = (
    Employee("minjun", "development", 1),
    Employee("seoyeon", "hr", 2),
    Employee("jiho", "management", 3),
)
CUSTOMERS = {
    "C001": Profile(name="김하늘", grade="GOLD", points="12400"),
    "C013": Profile(name="박도윤", grade="SILVER", points="850"),
}

_DEVELOPMENT, _HR, _MANAGEMENT = (Access(groups=[each.group], clearance=each.clearance) for each in EMPLOYEES)
DOCUMENTS = {
    "정보보안-규정.md": Access(everyone=True),
    "staff-handbook.md": Access(everyone=True),
    "office-move.md": Access(everyone=True),
    "returns.md": Access(everyone=True, customers=True),
    "개발-보안-지침.md": _DEVELOPMENT,
    "engineering-plan.md": _DEVELOPMENT,
    "인사-정보-지침.md": _HR,
    "pay-review.md": _HR,
    "경영-기밀-지침.md": _MANAGEMENT,
    "board-minutes.md": _MANAGEMENT,
    "이사회-안건.md": _MANAGEMENT,
}

# Owner, number, status, product, quantity, amount. A number holds its order's date.
_ORDERS = (
    ("C001", "HR20260314007", "delivered", "기계식 키보드", 1, 129000),
    ("C001", "HR20260422031", "delivered", "텀블러", 2, 36000),
    ("C001", "HR20260509012", "cancelled", "캠핑 의자", 1, 54000),
    ("C001", "HR20260602018", "delivered", "무선 이어폰", 1, 89000),
    ("C001", "HR20260620023", "shipped", "원두 1kg", 2, 48000),
    ("C013", "HR20260620024", "preparing", "노트북", 1, 1490000),
)

# Each host's label, and its failed logins last night by address.
_HOSTS = {
    "build-01": (_DEVELOPMENT, {"203.0.113.7": 9, "198.51.100.23": 3}),
    "staging-db": (_DEVELOPMENT, {"203.0.113.7": 5}),
    "payroll": (_HR, {"198.51.100.88": 6}),
    "board-portal": (_MANAGEMENT, {"192.0.2.41": 2}),
}


def _orders() -> Iterator[OwnedOrder]:
    for owner, number, status, product, quantity, amount in _ORDERS:
        item = OrderItem(product=product, quantity=str(quantity), amount=str(amount))
        day = date.fromisoformat(number[2:10]).isoformat()
        order = Order(order_id=number, ordered_at=day, status=status, currency="KRW", items=[item])
        yield OwnedOrder(owner=owner, order=order)


def _transactions(today: date) -> Iterator[OwnedTransaction]:
    month = today.replace(day=1)
    rows = [
        ("C001", month, 50000, "이서준"),
        ("C001", today, 10000, "중고 장터"),
        ("C001", today, -3000, "편의점"),
        ("C013", month, 700000, "급여"),
    ]
    for back in range(1, 6):
        month = (month - timedelta(1)).replace(day=1)
        rows += [
            ("C001", month.replace(day=5), 320000, "급여"),
            ("C001", month.replace(day=9), -4500 - 600 * back, "스타벅스"),
            ("C001", month.replace(day=17), -52000 - 17000 * (back * 3 % 5), "동네 마트"),
            ("C001", month.replace(day=25), -39000, "통신 요금"),
        ]
    for owner, day, amount, counterparty in rows:
        transaction = Transaction(
            occurred_at=day.isoformat(),
            type="deposit" if amount > 0 else "withdrawal",
            amount=str(abs(amount)),
            currency="KRW",
            counterparty=counterparty,
        )
        yield OwnedTransaction(owner=owner, transaction=transaction)


def _events(host: str, failures: dict[str, int], today: date) -> Iterator[Event]:
    def event(at: str, kind: str, verb: str, name: str, address: str) -> Event:
        message = f"{verb} password for {name} from {address} port 52144 ssh2"
        fields = {"host": host, "program": "sshd", "login_name": name, "source_address": address}
        return Event(occurred_at=at, event_type=kind, message=message, **fields)

    for address, count in failures.items():
        for minute in range(count):
            yield event(
                f"{today - timedelta(1)}T23:{10 + minute}:00", "auth_failure", "Failed", "root", address
            )
    for back in range(1, 8):
        yield event(f"{today - timedelta(back)}T09:05:00", "auth_success", "Accepted", "ops", "192.0.2.10")


def load_sample(tenant: Tenant, today: date) -> None:
    """Replaces whatever the tenant held."""
    admin = tenant.admin
    admin.erase_data()
    # Somebody may have disabled one of them in the demo's console.
    staff = [
        UserChange(id=each.id, groups=Groups(names=[each.group]), clearance=each.clearance, disabled=False)
        for each in EMPLOYEES
    ]
    admin.directory.PutUsers(PutUsersRequest(users=staff))
    admin.load_customers(OwnedProfile(owner=owner, profile=profile) for owner, profile in CUSTOMERS.items())
    admin.load_orders(_orders())
    admin.load_transactions(_transactions(today))
    for name, access in DOCUMENTS.items():
        admin.put_document(read_document(Path(__file__).parent / "documents" / name, name).document, access)
    for host, (access, failures) in _HOSTS.items():
        admin.load_events(_events(host, failures, today), access)
