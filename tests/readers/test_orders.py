import csv
import json
from collections import Counter
from decimal import Decimal
from functools import partial

import pytest

from neverwho.readers.errors import ReadError
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.orders import MAX_ITEMS
from tests.readers.files import grid, load, read_orders, total, workbook

PLAIN = "order_id,customer_id,date,product,quantity,amount,status\n"
SHOP = "Name,Email,Created at,Total,Currency,Lineitem name\n"


@pytest.fixture
def read(tmp_path):
    return partial(load, read_orders, tmp_path)


def brief(orders):
    return [(o.owner, o.order.order_id, total(o.order), [i.product for i in o.order.items]) for o in orders]


def test_lines_of_one_order_are_joined_and_owners_kept_apart(read):
    lines = "1,007,2026-06-01,Mug,2,10,배송중\n1,007,2026-06-01,Pen,1,3,배송중\n1,8.0,2026-06-01,Ink,1,4,\n"
    orders, report = read(PLAIN + lines + "1,,2026-06-01,Cap,1,9,\n", currency="usd")
    assert brief(orders) == [("007", "1", 13, ["Mug", "Pen"]), ("8", "1", 4, ["Ink"])]
    first = orders[0].order
    assert (first.total, first.currency, first.status, first.status_text) == ("", "USD", "shipped", "배송중")
    assert (report.lines, report.without_owner) == (4, 1)


def test_titles_subtotals_repeated_headers_and_remarks_are_not_orders(read):
    header = "주문번호,고객ID,주문일,상품명,금액,상태\n"
    text = f'주문 내역\n\n{header}A,C1,2026.6.1,컵,"32,000",배송완료\nA,,,소계,32000,\n{header}'
    text += "B,C1,2026.6.2,펜,500원,취소\n,,,,,\n합계,,,,32500,\n※ 참고용 자료입니다\n"
    orders, report = read(text.encode("cp949"))
    assert brief(orders) == [("C1", "A", 32000, ["컵"]), ("C1", "B", 500, ["펜"])]
    assert {o.order.currency for o in orders} == {"KRW"}
    assert (report.lines, report.subtotal_rows, report.skipped_count) == (2, 2, 1)


@pytest.mark.parametrize(
    ("columns", "first", "second", "expected"),
    [
        ("amount", "5", "7", 12),
        ("total", "5", "7", 12),
        ("amount", "12", "", 12),
        ("total", "12", "12", 12),
        ("unit price,amount", "5,5", "5,5", 10),
        ("unit price,amount", "5,13", "7,13", 13),
        ("amount,total", "5,13", "7,13", 13),
        ("qty,price", "2,5", "1,7", 17),
        ("line total", "5", "5", 10),
    ],
)
def test_an_amount_is_for_the_line_or_the_order(read, columns, first, second, expected):
    text = f"order,customer,product,{columns}\n1,C,Mug,{first}\n1,C,Pen,{second}\n"
    assert brief(read(text, currency="USD")[0]) == [("C", "1", expected, ["Mug", "Pen"])]


def test_an_amount_that_could_be_either_is_asked_about(read):
    text = "order,customer,product,amount\n1,C,Mug,5\n1,C,Pen,5\n"
    with pytest.raises(ReadError, match="--map total=amount"):
        read(text, currency="USD")
    for field, expected in (("total", 5), ("amount", 10)):
        assert total(read(text, currency="USD", columns={field: "amount"})[0][0].order) == expected


@pytest.mark.parametrize(
    ("text", "options", "remedy"),
    [
        (PLAIN + "1,C,2026-06-01,Mug,1,5,\n", {}, "--currency"),
        (PLAIN + "1,C,2026-06-01,Mug,1,€5,\n", {"currency": "USD"}, "says EUR"),
        (PLAIN + "1,C,01/06/2026,Mug,1,€5,\n", {"skip_bad_rows": True}, "line 2.*--date-order"),
        (PLAIN + "1,C,2026-06-01,Mug,1,€5,\n2,C,2026-06-01,Mug,1,x,\n", {}, "line 3: 'x'.*--skip-bad-rows"),
        (PLAIN + "1,C,2026-06-01,Mug,1,32,000,paid\n", {"currency": "KRW"}, "8 cells"),
        (PLAIN + "1,C,2026-06-01,Mug,1,,\n", {"currency": "KRW"}, "no amount"),
        ("order,customer,qty,price\n1,C,2,$5\n1,C,,$5\n", {}, "line 3: it has a price but no quantity"),
        ("order,customer_id,user_id,amount\n", {}, "--map owner="),
        ("order,who,amount\n", {}, "--map owner=COLUMN, or give --owner"),
        (PLAIN, {"columns": {"owner": "nobody"}}, "no column 'nobody'"),
        (PLAIN, {"columns": {"colour": "date"}}, "no field 'colour'"),
        ("1,C,5\n2,C,6\n", {"columns": {"order_id": "1", "owner": "2", "amount": "3"}}, "first row is data"),
        ("", {}, "empty"),
    ],
)
def test_a_refusal_names_its_remedy(read, text, options, remedy):
    with pytest.raises(ReadError, match=remedy):
        read(text, **options)


def test_a_continuation_line_finds_its_owner_after_sorting(read):
    text = SHOP + "#1,,,,,Pen\n#2,b@x,2026-06-02,7,USD,Ink\n#1,a@x,2026-06-01,9,USD,Mug\n"
    assert brief(read(text)[0])[0] == ("a@x", "#1", 0, ["Pen"])


@pytest.mark.parametrize("bad", ["#2,b@x,never,7,USD,Ink", "#2,b\t@x,2026-06-02,7,USD,Ink", "#2,b@x,,7,,a,b"])
def test_the_rest_of_a_skipped_order_goes_to_nobody_else(read, bad):
    text = SHOP + f"#1,a@x,2026-06-01,9,USD,Mug\n,,,,,Cap\n{bad}\n,,,,,Secret\n"
    orders, report = read(text, skip_bad_rows=True)
    assert brief(orders) == [("a@x", "#1", 9, ["Mug", "Cap"])]
    assert [row.line for row in report.skipped] == [4, 5]


def test_the_owner_option_never_takes_over_another_customers_order(read):
    text = SHOP + "#1,a@x,2026-06-01,9,USD,Mug\n#2,,2026-06-01,9,USD,Pen\n"
    assert [o.owner for o in read(text, owner="me")[0]] == ["a@x", "me"]


def test_one_cancelled_item_does_not_cancel_the_order(read):
    lines = "1,C,2026-06-01,Mug,1,10,cancelled\n1,C,2026-06-01,Pen,1,3,delivered\n"
    [owned], _ = read(PLAIN + lines, currency="USD")
    assert (owned.order.status, owned.order.refunded, total(owned.order)) == ("partly_refunded", "10", 13)


def test_long_orders_and_long_items_arrive_whole(read):
    names = ["가" * (1 + n % 1000) for n in range(1000)] + ["x"] * MAX_ITEMS
    orders, _ = read(PLAIN + "".join(f"1,C,2026-06-01,{n},1,{len(n)},\n" for n in names), currency="KRW")
    assert [len(o.order.items) <= MAX_ITEMS for o in orders] == [True, True]
    assert [item.product for o in orders for item in o.order.items] == names


def test_json_items_and_workbook_numbers(read):
    items = [{"name": "Mug", "price": 1.234, "quantity": 2}, {"name": "Pen", "price": 1}]
    record = json.dumps({"order_id": "1", "customer": {"id": 5}, "items": items})
    assert brief(read(record, currency="KWD")[0]) == [("5", "1", Decimal("3.468"), ["Mug", "Pen"])]
    sheet = grid(["order", "customer", "amount"], [1, 17850, 1.234])
    book = workbook(Notes=grid(["hello"]), Data=sheet)
    assert brief(read(book, currency="KWD")[0]) == [("17850", "1", Decimal("1.234"), [""])]
    with pytest.raises(ReadError, match="--sheet"):
        read(workbook(May=sheet, June=sheet), currency="KWD")
    assert len(read(workbook(May=sheet, June=sheet), currency="KWD", sheet="june")[0]) == 1


@pytest.mark.parametrize(
    ("name", "count", "net", "refunded"),
    [
        ("shopify-orders-usd.csv", 127, "15063.00", "423.75"),
        ("shopify-orders-inr.csv", 10, "166193.90", "5129.46"),
        ("kr-naver-pay.csv", 3, "48600", "0"),
    ],
)
def test_known_totals(shared_data, name, count, net, refunded):
    path = shared_data / "export-layouts" / name
    orders = [owned.order for owned in read_orders(path, ReadOptions(owner="me"), Report())]
    assert (len(orders), sum(map(total, orders))) == (count, Decimal(net))
    assert sum(Decimal(order.refunded or 0) for order in orders) == Decimal(refunded)


def test_every_online_retail_customer_gets_the_known_figures(shared_data):
    folder, report = shared_data / "online-retail", Report()
    lines, net, cancelled, numbers = Counter(), Counter(), Counter(), set()
    for owned in read_orders(folder / "online-retail.csv.gz", ReadOptions(currency="GBP"), report):
        amount = total(owned.order)
        lines[owned.owner] += len(owned.order.items)
        net[owned.owner] += amount
        cancelled[owned.owner] += amount * (owned.order.status == "cancelled")
        numbers.add((owned.owner, owned.order.order_id))
    invoices = Counter(owner for owner, _ in numbers)
    with (folder / "customer-totals.csv").open() as file:
        known = {row[0]: list(map(Decimal, row[1:])) for row in list(csv.reader(file))[1:]}
    assert {who: [lines[who], invoices[who], net[who], cancelled[who]] for who in lines} == known
    assert (report.lines, report.without_owner) == (541_909, 135_080)
