"""Reads of orders against their bare parts, and questions against the calls that they make."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, cast

from neverwho.bench import usual
from neverwho.bench.rig import Rig, in_turns
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import Timing
from neverwho.common.call import Call
from neverwho.common.database import PINNED_PLANS, Database
from neverwho.common.keys import KeyRing
from neverwho.common.narrowing import TOOLS, to_json
from neverwho.common.token_check import TokenCheck
from neverwho.orders.reads import OrdersService
from neverwho.sdk import Session
from neverwho.v1.auth_pb2 import ExchangeRequest
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section

CUSTOMER = "c0"
_EACH = 50
_ORDERS = f"""
    INSERT INTO orders.orders SELECT 'default', 'c' || n / {_EACH}, (100000 + n)::text,
        (100000 + n)::text,
        '2026-06-25'::timestamptz - n % 367 * interval '1 day', 'delivered', '', 'KRW', 3000 + n % 997, null,
        '[["Mug", "M-1", "2", "2000", "mug"], ["Green tea", "T-7", "1", "1000", "green tea"]]'
    FROM generate_series($1::int, $2::int - 1) n"""
_TRANSACTIONS = """
    INSERT INTO orders.transactions SELECT 'default', $1,
        '2026-06-25'::timestamptz - n * interval '17 minutes',
        n::text, CASE n % 9 WHEN 0 THEN 'deposit' ELSE 'withdrawal' END, 1000 + n % 9973, 'KRW',
        'Shop ' || n % 40, '', '', '', 'shop ' || n % 40, ''
    FROM generate_series(1, $2::int) n"""
_QUESTIONS = (
    "What is the status of order 100007?",
    "이번 달에 얼마 입금했어?",
    "Show my largest orders this year",
    "When is a refund paid after a return?",
)
_POLICY = (
    "Goods may be returned within 14 days of delivery, unused and in their packaging.",
    "A refund is paid within 3 working days after the returned goods arrive.",
    "Delivery is free for orders of 30,000 won or more.",
)


class _Captured(Exception):
    """Stands in for the reader's pool, and carries out the statement that it was given."""

    @classmethod
    async def fetch(cls, scope: object, *statement: object) -> None:
        raise cls(*statement)


def _statement(rig: Rig, session: Session, tool: str, request: Any) -> tuple[Any, ...]:
    tokens = TokenCheck("orders", KeyRing.parse(rig.stack.environment("orders")["NEVERWHO_KEYS"]))
    handler = getattr(OrdersService(cast(Database, _Captured), tokens), TOOLS[tool].method.name)
    try:
        rig.run(handler(request, Call("", "", "", verified=tokens.verify(session.token("orders")))))
    except _Captured as captured:
        return captured.args
    raise AssertionError(f"{tool} ran no statement")


def _against_parts(
    rig: Rig, case: str, owner: str, tool: str, arguments: Mapping[str, object], calls: int
) -> Iterator[Row]:
    session, request = rig.tenant.customer(owner), TOOLS[tool].request(arguments)
    statement = _statement(rig, session, tool, request)
    empty: Any = rig.usual.unary_unary(usual.EMPTY)
    ours = getattr(session.orders, TOOLS[tool].method.name)
    insert = "INSERT INTO orders.audit VALUES ('bench', now(), '', '', '', '', '', '', 0, '')"
    parts: dict[str, Callable[[int], object]] = {
        "empty call": lambda _: empty(b""),
        "statement": lambda _: rig.run(rig.owner.fetch(*statement)),
        "insert": lambda _: rig.run(rig.owner.fetch(insert)),
    }
    times = in_turns({"ours": lambda _: ours(request)} | parts, range(calls))
    floor = Timing(sum(times[part].p50_ms for part in parts), sum(times[part].p99_ms for part in parts))
    row = compare(case, times["ours"], "empty call + statement + insert", floor)
    yield replace(row, note=", ".join(f"{part} {times[part].p50_ms:.2f} ms" for part in parts))
    # In a round of its own, as it slows the empty call that is timed beside it.
    in_turn = {"ours": lambda _: ours(request), "three": lambda n: [part(n) for part in parts.values()]}
    times = in_turns(in_turn, range(calls))
    yield compare(case, times["ours"], "the three, one after another", times["three"])


def order_rows(rig: Rig, most: int, calls: int) -> Iterator[Row]:
    settings = PINNED_PLANS | {"search_path": "orders,public", "jit": "off"}
    rig.run(rig.owner.execute("".join(f"SET {name} = {value};" for name, value in settings.items())))
    held = 0
    for size in sorted({min(10_000, most), most}):
        rig.run(rig.owner.execute(_ORDERS, held, size))
        rig.run(rig.owner.execute("VACUUM ANALYZE orders.orders"))
        held = size
        yield from _against_parts(
            rig, f"GetOrder, {size:,} orders", CUSTOMER, "get_order", {"order_id": "100007"}, calls
        )
        yield from _against_parts(rig, f"ListOrders, {size:,} orders", CUSTOMER, "list_orders", {}, calls)
    count = min(100_000, most)
    rig.run(rig.owner.execute(_TRANSACTIONS, "busy", count))
    rig.run(rig.owner.execute("VACUUM ANALYZE orders.transactions"))
    for tool, arguments in (("list_transactions", {}), ("summarize_transactions", {"group_by": "month"})):
        case = f"{TOOLS[tool].method.name}, one customer's {count:,}"
        yield from _against_parts(rig, case, "busy", tool, arguments, 20)
    rig.run(rig.owner.execute("RESET ALL"))


def _against_calls(session: Session, question: str, count: int) -> Row:
    steps = session.ask(question, today="2026-06-25").steps
    exchange = ExchangeRequest(audiences=["retrieval", "orders"], seconds=60)
    auth = session.client.auth(session.token("llm_gateway"))
    calls = [
        (
            getattr(getattr(session, TOOLS[step.tool].audience), TOOLS[step.tool].method.name),
            TOOLS[step.tool].request(to_json(step.arguments)),
        )
        for step in steps
    ]

    def its_calls(_: int) -> None:
        auth.Exchange(exchange)
        for call, request in calls:
            call(request)

    times = in_turns(
        {"ask": lambda _: session.ask(question, today="2026-06-25"), "calls": its_calls}, range(count)
    )
    peer = "Exchange + " + " + ".join(step.tool for step in steps)
    return compare(f'Ask, "{question}"', times["ask"], peer, times["calls"])


def fill_small(rig: Rig) -> None:
    """Gives the customer orders, transactions and a policy to ask about, if they have none."""
    if not rig.run(rig.owner.fetchval("SELECT true FROM orders.orders WHERE owner = $1", CUSTOMER)):
        rig.run(rig.owner.execute(_ORDERS, 0, _EACH))
    if not rig.run(rig.owner.fetchval("SELECT true FROM orders.transactions WHERE owner = $1", CUSTOMER)):
        rig.run(rig.owner.execute(_TRANSACTIONS, CUSTOMER, 500))
    sections = [Section(clause=str(n), text=text) for n, text in enumerate(_POLICY, 1)]
    rig.tenant.admin.put_document(Document(name="returns.md", sections=sections), Access(customers=True))


def ask_rows(rig: Rig, calls: int) -> Iterator[Row]:
    fill_small(rig)
    for question in _QUESTIONS:
        yield _against_calls(rig.tenant.customer(CUSTOMER), question, calls)
    commands = {
        "ask": lambda _: rig.python("-m", "neverwho.cli", "ask", _QUESTIONS[0], "--as", CUSTOMER),
        "import": lambda _: rig.python("-c", "import grpc"),
    }
    times = in_turns(commands, range(max(1, calls // 15)))
    yield compare("neverwho ask", times["ask"], 'python -c "import grpc"', times["import"])
