"""Can a clock tell what is hidden from what does not exist? A benchmark, since broken code can pass it."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import median
from string import ascii_lowercase

from neverwho.contract.cases import expect
from neverwho.contract.sample import CROWD, EVERYONE, Data, visible
from neverwho.contract.target import Target
from neverwho.contract.wire import read
from neverwho.sdk import Session, throwaway_tenant
from neverwho.v1.orders_admin_pb2 import OwnedOrder
from neverwho.v1.orders_pb2 import Order
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section

LIMIT = 0.52

_ORDERS = 2000
# Of each kind. With many, the time to embed any one word cannot pass for a difference between the kinds.
_WORDS = 100
_WORDS_IN_A_PASSAGE = 10
_WARM_UP = 100


@dataclass(frozen=True)
class Pair:
    case: str
    calls: int
    # Medians.
    hidden_ms: float
    absent_ms: float
    auc: float


def auc(first: Sequence[float], second: Sequence[float]) -> float:
    """How well a threshold tells two samples apart, in either direction: 0.5 is chance, and 1 is always."""
    ordered = sorted(second)
    above = sum(bisect_left(ordered, value) + bisect_right(ordered, value) for value in first)
    share = above / (2 * len(first) * len(second))
    return max(share, 1 - share)


def _race(
    case: str, call: Callable[[str], object], hidden: Sequence[str], absent: Sequence[str], order: list[bool]
) -> Pair:
    times: dict[bool, list[float]] = {True: [], False: []}
    for is_hidden in order[:_WARM_UP]:
        call((hidden if is_hidden else absent)[0])
    for is_hidden in order:
        values = hidden if is_hidden else absent
        value = values[len(times[is_hidden]) % len(values)]
        started = time.perf_counter()
        call(value)
        times[is_hidden].append(1000 * (time.perf_counter() - started))
    return Pair(case, len(order), median(times[True]), median(times[False]), auc(times[True], times[False]))


def _caller(person: Session, tool: str, field: str) -> Callable[[str], object]:
    return lambda value: read(person, tool, {field: value}).reply


def measure(target: Target, calls: int, seed: int) -> list[Pair]:
    """`calls` for each pair, half of each kind, in a shuffled order."""
    random = Random(seed)
    order = random.sample([True, False], counts=[calls // 2] * 2, k=calls // 2 * 2)
    numbers = [str(number) for number in random.sample(range(100_000, 999_999), 2 * _ORDERS)]
    foreign, missing = numbers[:_ORDERS], numbers[_ORDERS:]
    # Each unknown word is a hidden one with other digits, so that both take the same time to embed.
    stems = ["".join(random.choices(ascii_lowercase, k=6)) for _ in range(_WORDS)]
    endings = [random.sample("23456789", 2) for _ in stems]
    held, unknown = (
        [stem + pair[side] for stem, pair in zip(stems, endings, strict=True)] for side in (0, 1)
    )

    passages = [Section(text=" ".join(random.sample(held, _WORDS_IN_A_PASSAGE))) for _ in range(CROWD)]
    hidden = Data(
        documents=[(Document(name="hidden", sections=passages), Access(users=["other"]))],
        orders=[
            OwnedOrder(owner="other", order=Order(order_id=one, currency="KRW", total="1")) for one in foreign
        ],
    )
    with throwaway_tenant(target.client, target.credential) as tenant:
        visible().load(tenant.admin, under=EVERYONE)
        hidden.load(tenant.admin)
        asker, other = tenant.user("mina"), tenant.user("other")
        expect(read(other, "get_order", {"order_id": foreign[0]}).reply.found, "the other's order is missing")
        by_keyword = {"ranking": "keyword"}
        expect(
            read(other, "search_documents", {"query": held[0], **by_keyword}).reply.hits, "no word is held"
        )
        get_order, search = (
            _caller(asker, "get_order", "order_id"),
            _caller(asker, "search_documents", "query"),
        )
        return [
            _race("a foreign order against a missing one", get_order, foreign, missing, order),
            _race("a hidden word against an unknown one", search, held, unknown, order),
        ]
