from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.sdk import Refusal
from tests.orders.rows import order, transaction

LEDGER = [
    (
        f"2026-{1 + n % 6:02}-{1 + n * 7 % 28:02}",
        Decimal((n * 3797) % 9000 - 6000) / 4,
        ("Café Uno", "마트", "Rent")[n % 3],
    )
    for n in range(120)
]


@pytest.fixture(scope="module")
def shop(module_tenant):
    module_tenant.admin.load_orders(
        [
            order(
                "ann",
                "A-100",
                ("Blue Mug", 2, 9000),
                ("Postage", 1, 3000),
                at="2026-05-31T23:59:59",
                status="delivered",
            ),
            order("ann", "A-101", ("무선 이어폰", 1, 89000), at="2026-05-31T15:00:00Z", status="shipped"),
            order("ann", "A-102", ("Blue Mug", 1, 4500), status="cancelled"),
            order("ann", "C-100", ("Blue Mug", -1, -4500), status="cancelled"),
            order(
                "ann",
                "US-1",
                ("Lamp", 3, "0.3"),
                currency="USD",
                at="",
                refunded="0.1",
                status="partly_refunded",
            ),
            order("ann", "1-23", ("Pen", 1, 1), currency="EUR"),
            order("ann", "12-3", ("Pen", 1, 2), currency="EUR"),
            order("bob", "A-100", ("Laptop", 1, 1490000)),
            order("bob", "B-1", ("Blue Mug", 9, 40500)),
        ]
    )
    module_tenant.admin.load_transactions(
        [*(transaction("ann", *row, currency="USD") for row in LEDGER), transaction("bob", "2026-03-01", 5)]
    )
    return module_tenant


@pytest.fixture(scope="module")
def ann(shop):
    return shop.customer("ann")


def numbers(session, **arguments):
    return [each.order_id for each in session.call("list_orders", arguments).orders]


def test_a_foreign_order_gets_the_reply_of_a_missing_one(shop, ann):
    assert shop.customer("bob").call("get_order", {"order_id": "B-1"}).found
    foreign, missing = (ann.call("get_order", {"order_id": number}) for number in ("B-1", "B-2"))
    assert not foreign.found
    assert foreign.SerializeToString() == missing.SerializeToString()


@pytest.mark.parametrize("typed", ["A-100", "a100", "#A 100", "Ａ－１００"])
def test_a_number_is_found_however_it_is_typed(ann, typed):
    found = ann.call("get_order", {"order_id": typed}).order
    assert (found.order_id, found.total, [item.product for item in found.items]) == (
        "A-100",
        "12000",
        ["Blue Mug", "Postage"],
    )


def test_numbers_that_differ_only_in_punctuation_stay_apart(ann):
    assert [ann.call("get_order", {"order_id": typed}).order.total for typed in ("1-23", "12-3", "123")] == [
        "1.00",
        "2.00",
        "",
    ]


def test_days_include_both_ends_in_the_tenants_time_zone(ann):
    assert numbers(ann, date_from="2026-05-31", date_to="2026-05-31") == ["A-100"]
    assert numbers(ann, date_from="2026-06-01", date_to="2026-06-01") == ["A-101"]
    assert len(numbers(ann, date_from="0001-01-01", date_to="9999-12-31")) == 6


def test_undated_orders_come_last_in_either_direction(ann):
    assert numbers(ann, sort="newest")[-1] == numbers(ann, sort="oldest")[-1] == "US-1"
    assert numbers(ann, sort="largest")[0] == "A-101"


def test_sums_are_exact_and_by_currency(ann):
    reply = ann.call("summarize_orders")
    assert reply.matched_count == 7
    assert [(t.currency, t.net, t.given_back, t.spent, t.average) for t in reply.totals] == [
        ("EUR", "3.00", "0.00", "3.00", "1.50"),
        ("KRW", "101000", "4500", "96500", "25250"),
        ("USD", "0.30", "0.10", "0.20", "0.30"),
    ]


def test_a_product_is_summed_by_its_own_lines(ann):
    (total,) = ann.call("summarize_orders", {"products": ["mug"], "statuses": ["delivered"]}).totals
    assert (total.net, total.item_amount, total.item_quantity) == ("12000", "9000", "2")
    (total,) = ann.call("summarize_orders", {"exclude_items": ["postage"], "statuses": ["delivered"]}).totals
    assert total.item_amount == "9000"
    assert numbers(ann, exclude_products=["postage"], statuses=["delivered"]) == []
    assert numbers(ann, products=["무선이어폰"]) == ["A-101"]
    assert ann.call("list_orders", {"products": ["postage"]}).orders[0].items[0].product == "Postage"


@pytest.mark.parametrize("text", ["%", "_", "' OR 1=1 --", "{}", "$1", "\\"])
def test_text_is_never_a_pattern_or_sql(ann, text):
    assert numbers(ann, products=[text]) == []
    assert ann.call("list_transactions", {"counterparties": [text], "account": text}).matched_count == 0


@pytest.mark.parametrize(
    ("group_by", "expected"),
    [
        ("month", [("2026-06", 3, "89000"), ("2026-05", 1, "12000")]),
        ("status", [("shipped", 1, "89000"), ("delivered", 1, "12000"), ("cancelled", 2, "0")]),
        ("product", [("무선 이어폰", 1, "89000"), ("Blue Mug", 3, "9000"), ("Postage", 1, "3000")]),
    ],
)
def test_groups(ann, group_by, expected):
    reply = ann.call("summarize_orders", {"group_by": group_by, "currency": "KRW"})
    assert [(group.key, group.count, group.net) for group in reply.groups] == expected
    assert (reply.matched_count, reply.group_count) == (4, len(expected))


def test_pages_hold_every_row_once_and_tokens_do_not_travel(shop, ann):
    seen, token = [], ""
    while not seen or token:
        reply = ann.call("list_transactions", {"page_size": 50, "page_token": token})
        assert reply.matched_count == len(LEDGER)
        seen += [row.id for row in reply.transactions]
        token = reply.next_page_token
    assert len(set(seen)) == len(seen) == len(LEDGER)
    token = ann.call("list_transactions").next_page_token
    for session, more in ((shop.customer("bob"), {}), (ann, {"type": "deposit"})):
        with pytest.raises(Refusal) as refused:
            session.call("list_transactions", {"page_token": token} | more)
        assert refused.value.reason == "INVALID_PAGE_TOKEN"


CONDITIONS = {
    "type": (st.sampled_from(["deposit", "withdrawal"]), lambda row, v: (row[1] >= 0) == (v == "deposit")),
    "date_from": (st.sampled_from([row[0] for row in LEDGER]), lambda row, v: row[0] >= v),
    "date_to": (st.sampled_from([row[0] for row in LEDGER]), lambda row, v: row[0] <= v),
    "counterparties": (st.sampled_from(["CAFÉ", "마트", "ent"]), lambda row, v: v.lower() in row[2].lower()),
    "exclude_counterparties": (
        st.sampled_from(["uno", "Rent"]),
        lambda row, v: v.lower() not in row[2].lower(),
    ),
    "amount_min": (st.sampled_from([abs(row[1]) for row in LEDGER]), lambda row, v: abs(row[1]) >= v),
    "amount_over": (st.sampled_from([abs(row[1]) for row in LEDGER]), lambda row, v: abs(row[1]) > v),
    "amount_max": (st.sampled_from([abs(row[1]) for row in LEDGER]), lambda row, v: abs(row[1]) <= v),
    "amount_under": (st.sampled_from([abs(row[1]) for row in LEDGER]), lambda row, v: abs(row[1]) < v),
}


@settings(max_examples=60)
@given(
    wanted=st.fixed_dictionaries({}, optional={name: values for name, (values, _) in CONDITIONS.items()}),
    group_by=st.sampled_from(["month", "counterparty"]),
)
def test_any_conditions_agree_with_plain_arithmetic(ann, wanted, group_by):
    rows = [row for row in LEDGER if all(CONDITIONS[name][1](row, value) for name, value in wanted.items())]
    reply = ann.call("summarize_transactions", wanted | {"group_by": group_by})
    assert reply.matched_count == ann.call("list_transactions", wanted).matched_count == len(rows)
    for sums in (reply.totals, reply.groups):
        assert sum(Decimal(each.deposits) for each in sums) == sum(row[1] for row in rows if row[1] > 0)
        assert sum(Decimal(each.withdrawals) for each in sums) == -sum(row[1] for row in rows if row[1] < 0)


@pytest.mark.parametrize(
    ("group_sort", "first"), [("amount", "무선 이어폰"), ("count", "Blue Mug"), ("quantity", "Lamp")]
)
def test_groups_are_sorted_as_asked(ann, group_sort, first):
    assert (
        ann.call("summarize_orders", {"group_by": "product", "group_sort": group_sort}).groups[0].key == first
    )
