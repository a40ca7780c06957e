"""A seeded shop, bank and company, as plain rows from which answers can be computed without the product."""

import random
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

TODAY = date(2026, 6, 25)
_random = random.Random(7)


@dataclass(frozen=True)
class Payment:
    at: datetime
    type: str
    amount: Decimal
    party: str
    memo: str = ""
    # Empty for the person's usual one.
    currency: str = ""


@dataclass(frozen=True)
class Order:
    number: str
    at: datetime
    status: str
    # Product, quantity and the line's amount.
    items: tuple

    @property
    def amount(self):
        return sum(amount for *_, amount in self.items)


@dataclass(frozen=True)
class Event:
    at: datetime
    type: str
    host: str
    login: str
    address: str


def _moment(days):
    """Within so many days before the end of today."""
    return datetime(2026, 6, 25, 23, 0) - timedelta(minutes=_random.randrange(days * 1440))


def _payments(shops, unit, employer, salary, friend):
    rows = [
        Payment(_moment(300), "withdrawal", _random.randrange(low, high) * unit, shop)
        for shop, (count, low, high) in shops.items()
        for _ in range(count)
    ]
    rows += [
        Payment(datetime(2026, month, 10, 9), "deposit", salary[0], employer, salary[1])
        for month in range(1, 7)
    ]
    for kind in ("deposit", "withdrawal"):
        rows += [Payment(_moment(170), kind, _random.randrange(1000, 9000) * unit, friend) for _ in range(7)]
    return rows


def _orders(prefix, prices):
    statuses = (
        ["delivered"] * 26 + ["cancelled"] * 5 + ["shipped"] * 3 + ["refunded", "pending", "returned"] * 2
    )
    _random.shuffle(statuses)
    orders = []
    for serial, status in enumerate(statuses, 1):
        at = _moment(240)
        chosen = [
            (name, _random.randint(1, 4)) for name in _random.sample(sorted(prices), _random.randint(1, 3))
        ]
        items = tuple((name, quantity, prices[name] * quantity) for name, quantity in chosen)
        orders.append(Order(f"{prefix}{at:%Y%m%d}{serial:03}", at, status, items))
    return orders


# Four people have one kind of record each, in won or in dollars. "both" has the rows of two of them.
PAYMENTS = {
    "bank-ko": _payments(
        {
            "스타벅스 강남점": (60, 400, 1500),
            "쿠팡": (40, 900, 15000),
            "이마트": (25, 2000, 19000),
            "배달의민족": (35, 1200, 4500),
            "다이소": (15, 100, 2000),
            "GS25 역삼점": (30, 100, 1200),
        },
        Decimal(10),
        "한빛상사",
        (Decimal(3_120_000), "급여"),
        "김민수",
    ),
    "bank-en": _payments(
        {
            "STARBUCKS #1182": (60, 400, 1500),
            "Amazon.com": (40, 900, 15000),
            "Whole Foods Market": (25, 2000, 19000),
            "Uber": (35, 1200, 4500),
            "Best Buy": (10, 3000, 60000),
            "Shell": (20, 2500, 7000),
        },
        Decimal("0.01"),
        "Acme Corp",
        (Decimal("4210.55"), "Payroll"),
        "Alice Park",
    ),
}
_WON = {
    "무선 이어폰": 89_100,
    "텀블러": 18_300,
    "사과 1kg": 9_900,
    "기계식 키보드": 132_700,
    "고양이 사료": 27_450,
    "노트": 2_150,
}
_DOLLARS = {
    "Wireless Mouse": "24.99",
    "Scented Candle": "12.45",
    "Desk Lamp": "61.10",
    "AA Battery": "6.35",
    "Yoga Mat": "38.70",
}
SKUS = {"Desk Lamp": "6110L"}
ORDERS = {
    "shop-ko": _orders("HR", {name: Decimal(price) for name, price in _WON.items()}),
    "shop-en": _orders("US", {name: Decimal(price) for name, price in _DOLLARS.items()}),
}
PAYMENTS["both"], ORDERS["both"] = PAYMENTS["bank-ko"], ORDERS["shop-ko"]
PAYMENTS["saver"] = [
    Payment(datetime(2026, 6, 3, 9), "deposit", Decimal(50_000), "용돈"),
    Payment(datetime(2026, 6, 9, 9), "deposit", Decimal(10_000), "중고 판매"),
    Payment(datetime(2026, 6, 12, 9), "withdrawal", Decimal(3_000), "편의점"),
]
PAYMENTS["traveller"] = [
    Payment(datetime(2026, 6, 3, 9), "withdrawal", Decimal(5_000), "Kiosk"),
    Payment(datetime(2026, 6, 4, 9), "withdrawal", Decimal(8_000), "Bakery"),
    Payment(datetime(2026, 6, 9, 9), "withdrawal", Decimal("410.25"), "Hotel", currency="USD"),
    Payment(datetime(2026, 6, 10, 9), "withdrawal", Decimal(20), "Diner", currency="USD"),
    Payment(datetime(2026, 6, 11, 9), "deposit", Decimal(35), "Hotel", "refund", "USD"),
]
ORDERS["C013"] = [
    Order("HR20260620024", datetime(2026, 6, 20, 12), "shipped", (("금고", 1, Decimal(777_000)),))
]
PROFILES = {
    "shop-ko": ("이서연", "GOLD", "12500"),
    "shop-en": ("Dana Cole", "Silver", "3420"),
    "C013": ("박도윤", "VIP", "99999"),
}

EVENTS = [
    Event(
        _moment(12),
        _random.choices(["auth_failure", "auth_success", "privilege_use"], [14, 5, 1])[0],
        _random.choices(["web-01", "db-01", "bastion"], [6, 3, 2])[0],
        _random.choices(["root", "admin", "deploy", "jkim"], [8, 4, 2, 1])[0],
        _random.choices(["203.0.113.7", "198.51.100.23", "192.0.2.44", "192.0.2.9"], [9, 5, 2, 1])[0],
    )
    for _ in range(600)
]

# Name: title, then the clause code, title and text of each section.
POLICIES = {
    "security-policy.md": (
        "Information Security Policy",
        (
            "1.1",
            "Passwords",
            "Passwords must be at least 14 characters long. They are changed every 180 days. Reusing any "
            "of the last five is forbidden.",
        ),
        (
            "1.2",
            "Account lockout",
            "After 5 consecutive failed login attempts an account is locked for 30 minutes. Repeated "
            "failures are reported to the security team.",
        ),
        (
            "1.3",
            "Log retention",
            "| Record | Kept for |\n|---|---|\n| Access logs | 24 months |\n| Support tickets | 5 years |"
            "\n| Invoices | 7 years |",
        ),
        (
            "1.4",
            "Remote work",
            "Staff may work remotely up to three days a week. A company VPN is required on every outside "
            "network.",
        ),
    ),
    "shop-terms.md": (
        "Shop Terms",
        (
            "2.1",
            "Refunds",
            "Refunds are paid to the original payment method within 7 business days. Items may be returned "
            "within 30 days of delivery.",
        ),
        (
            "2.2",
            "Cancelling an order",
            "An order can be cancelled free of charge until it ships. After that it must be returned.",
        ),
        ("2.3", "Shipping", "Shipping costs $4.50, and is free for orders over $60."),
        ("2.4", "Points", "Members earn one point for each dollar. Points expire after 18 months."),
    ),
    "보안규정.md": (
        "정보보안 규정",
        ("제3조", "비밀번호 관리", "비밀번호는 최소 12자 이상이어야 한다. 비밀번호는 90일마다 변경한다."),
        (
            "제4조",
            "로그인 실패와 계정 잠금",
            "로그인에 5회 연속 실패하면 계정을 20분 동안 잠근다. 반복되는 실패는 보안팀에 보고한다.",
        ),
        ("제4조의2", "접속기록 보관", "접속기록은 2년 이상 보관하고 매월 점검한다."),
        ("제5조", "연차 휴가", "1년 이상 근무한 직원에게 15일의 연차 휴가를 준다."),
    ),
    "이용약관.md": (
        "쇼핑몰 이용약관",
        (
            "제11조",
            "환불",
            "환불은 반품 상품을 받은 날부터 3영업일 안에 처리한다. 반품은 수령 후 14일 이내에 신청할 수 "
            "있다.",
        ),
        ("제12조", "주문 취소", "주문은 상품이 출고되기 전까지 마이페이지에서 취소할 수 있다."),
        ("제13조", "결제 수단", "신용카드, 계좌이체, 간편결제로 결제할 수 있다."),
        ("제14조", "배송비", "배송비는 3,000원이며 5만원 이상 주문하면 무료이다."),
    ),
}


def currency_of(person):
    return "USD" if person.endswith("-en") else "KRW"
