from functools import partial
from unicodedata import normalize

import pytest

from neverwho.sdk import Refusal, batches
from neverwho.v1.orders_admin_pb2 import EraseOrdersRequest, LoadOrdersRequest, OwnedProfile
from neverwho.v1.orders_pb2 import OrderItem, Profile
from tests.orders.rows import order, transaction


def test_parts_of_an_order_are_joined_and_a_reload_changes_nothing(tenant):
    rows = [
        order("ann", "1", ("Mug", 1, 100), at=""),
        *(order("bob", str(n), ("Pen", 1, 1)) for n in range(2100)),
        order("ann", "1", ("Tea", 2, 50), ("Cup", 1, 7), status="paid"),
    ]
    assert tenant.admin.load_orders(rows).added == 2101
    found = tenant.customer("ann").call("get_order", {"order_id": "1"}).order
    assert ([item.product for item in found.items], found.total, found.status) == (
        ["Mug", "Tea", "Cup"],
        "157",
        "paid",
    )
    assert found.ordered_at == "2026-06-10T00:00:00+09:00"
    again = tenant.admin.load_orders(rows)
    assert (again.added, again.changed, again.unchanged) == (0, 0, 2101)
    assert tenant.admin.load_orders([order("ann", "1", ("Mug", 1, 100), status="shipped")]).changed == 1


def test_a_loads_text_is_composed_and_its_sums_are_exact(tenant):
    mug, large = normalize("NFD", "머그"), "999999999999999999.000000000000000001"
    tenant.admin.load_orders([GOOD, order("bob", "2", ("Pen", 1, large), (mug, 1, "-1"), (mug, 1, "0"))])
    found = tenant.customer("bob").call("get_order", {"order_id": "2"}).order
    assert [item.product for item in found.items] == ["Pen", "머그", "머그"]
    assert found.total == "999999999999999998.000000000000000001"


def test_overlapping_statements_count_nothing_twice_and_equal_purchases_both_count(tenant):
    coffee = transaction("ann", "2026-06-02", -4500, "Cafe")
    assert tenant.admin.load_transactions([transaction("ann", "2026-06-01", 100), coffee, coffee]).added == 3
    respelt = transaction("ann", "2026-06-01T15:00:00Z", "-4500.00", "Cafe")
    reply = tenant.admin.load_transactions([respelt, coffee, transaction("ann", "2026-06-03", -1)])
    assert (reply.added, reply.unchanged) == (1, 2)
    assert tenant.customer("ann").call("summarize_transactions").totals[0].withdrawals == "9001"


def test_a_sum_with_an_unknown_part_is_not_given(tenant):
    unpriced = order("ann", "1", total="30")
    unpriced.order.items.append(OrderItem(product="Mug", quantity="1"))
    tenant.admin.load_orders([unpriced, order("ann", "2", ("Mug", 1, 10))])
    (total,) = tenant.customer("ann").call("summarize_orders", {"products": ["mug"]}).totals
    assert (total.net, total.item_amount, total.item_quantity) == ("40", "", "2")


def test_a_product_is_found_by_its_whole_code(tenant):
    mugs = order("ann", "1", ("Mug", 1, 10), ("Mug", 2, 30), ("Mug", 1, 7))
    for item, sku in zip(mugs.order.items, ("M-1", "M-12", ""), strict=True):
        item.sku = sku
    tenant.admin.load_orders([mugs])
    summarize = partial(tenant.customer("ann").call, "summarize_orders")
    assert summarize({"products": ["m-1"]}).totals[0].item_amount == "10"
    assert summarize({"exclude_items": ["M-1"]}).totals[0].item_amount == "37"
    assert summarize({"exclude_products": ["M-12"]}).matched_count == 0


def failing_reader():
    yield from (order("ann", str(n), ("Pen", 1, 1)) for n in range(2500))
    raise ZeroDivisionError


GOOD = order("ann", "1", ("Mug", 1, 100))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([GOOD, order("ann", "1", ("Tea", 1, 1), currency="USD")], "different currencies"),
        ([GOOD, order("ann", "2")], "no total"),
        ([GOOD, order("ann", "2", total="1,000")], r"rows\[1\].order.total must be a plain decimal"),
        ([GOOD, order("ann", "2", ("a", 1, 1), ("b", "x", 1))], r"rows\[1\].order.items\[1\].quantity must"),
        ([GOOD, order("ann", "2", *[("a", 1, 1)] * 10_001)], r"rows\[1\].order.items has more than"),
        ([GOOD, order("", "2", total="1")], "owner is required"),
        ([*[GOOD] * 4100, order("ann", "2", total="x")], r"rows\[4100\].order.total must"),
    ],
)
def test_a_refused_load_names_its_cause_and_changes_nothing(tenant, rows, cause):
    with pytest.raises(Refusal, match=cause):
        tenant.admin.load_orders(rows)
    assert tenant.customer("ann").call("list_orders").matched_count == 0


def test_a_load_that_breaks_off_changes_nothing(tenant):
    with pytest.raises(ZeroDivisionError):
        tenant.admin.load_orders(failing_reader())
    with pytest.raises(Refusal, match="broke off"):
        tenant.admin.orders_admin.LoadOrders(batches(LoadOrdersRequest, [GOOD], end=False))
    assert tenant.customer("ann").call("list_orders").matched_count == 0


def test_a_profile_keeps_the_fields_that_a_later_file_lacks(tenant):
    tenant.admin.load_customers(
        [OwnedProfile(owner="ann", profile=Profile(name="Ann", grade="GOLD", points="5"))]
    )
    assert tenant.admin.load_customers([OwnedProfile(owner="ann", profile=Profile(points="0"))]).changed == 1
    assert tenant.customer("ann").call("get_my_profile").profile == Profile(
        name="Ann", grade="GOLD", points="0"
    )
    assert not tenant.customer("bob").call("get_my_profile").found


def test_erasing_one_owner_leaves_the_others(tenant):
    tenant.admin.load_orders([GOOD, order("bob", "1", total="5")])
    tenant.admin.load_transactions([transaction("ann", "2026-06-01", 1)])
    with pytest.raises(Refusal, match="exactly one"):
        tenant.admin.orders_admin.EraseOrders(EraseOrdersRequest())
    assert tenant.admin.orders_admin.EraseOrders(EraseOrdersRequest(owner="ann")).erased == 2
    assert [tenant.customer(who).call("list_orders").matched_count for who in ("ann", "bob")] == [0, 1]
