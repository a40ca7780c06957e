"""A question gets the answer to itself or none, never the answer to a question like it."""

import pytest

from neverwho.v1.orders_pb2 import Order, OrderTotal, Transaction
from tests.gateway.builtin.recording import ask


async def converse(turns, **replies):
    *earlier, text = turns.split(" >> ")
    return await ask(text, *earlier, **replies)


@pytest.mark.parametrize(
    ("turns", "tool", "sort"),
    [
        ("Which order cost me the most?", "list_orders", "largest"),
        ("Which cancelled order cost the least?", "list_orders", "smallest"),
        ("What's the least I have paid for an order?", "list_orders", "smallest"),
        ("Which payment cost me the most?", "list_transactions", "largest"),
        ("What's the most I've ever been paid?", "list_transactions", "largest"),
        ("my orders in May >> which one cost the most?", "list_orders", "largest"),
        ("어떤 주문이 돈이 제일 많이 들었어?", "list_orders", "largest"),
        ("가장 돈 많이 들어간 주문 알려줘", "list_orders", "largest"),
        ("5월 주문 >> 그중 돈 제일 많이 든 건?", "list_orders", "largest"),
        ("제일 적게 쓴 주문은?", "list_orders", "smallest"),
        ("어느 결제가 제일 많이 나갔어?", "list_transactions", "largest"),
    ],
)
async def test_one_row_is_ranked(turns, tool, sort):
    _, [(called, arguments), *_] = await converse(turns)
    assert (called, arguments["sort"], arguments["page_size"]) == (tool, sort, 1)


@pytest.mark.parametrize(
    ("turns", "by", "rank_by"),
    [
        ("What did I order the most?", "product", "quantity"),
        ("가장 많이 주문한 건 뭐야?", "product", "quantity"),
        ("입금 제일 많이 해준 사람은?", "counterparty", "amount"),
        ("Which store do I go to the most?", "counterparty", "count"),
        ("What have I been spending the most on?", "counterparty", "amount"),
        ("Which month had the most cancellations?", "month", "count"),
        ("spending by month >> which was the highest?", "month", "amount"),
    ],
)
async def test_groups_are_ranked(turns, by, rank_by):
    _, [(_, arguments), *_] = await converse(turns)
    assert (arguments["group_by"], arguments["group_sort"]) == (by, rank_by)


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("What's still on its way to me?", "shipped"),
        ("지금 오고 있는 거 뭐야?", "shipped"),
        ("What hasn't arrived yet?", "pending paid preparing shipped"),
        ("When will my order arrive?", "pending paid preparing shipped"),
        ("What's the oldest order I haven't received?", "pending paid preparing shipped"),
        ("Is anything still to be shipped?", "pending paid preparing"),
        ("아직 출발 안 한 주문 있어?", "pending paid preparing"),
    ],
)
async def test_orders_under_way(text, statuses):
    _, [(tool, arguments), *_] = await ask(text)
    assert (tool, arguments["statuses"]) == ("list_orders", statuses.split())


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("What is the status of order 7?", "7"),
        ("where is order 12-B", "12-B"),
        ("Tell me about order 2024", "2024"),
        ("what happened to order ORD/2026/17?", "ORD/2026/17"),
        ("orders 7 and 8", "7 8"),
        ("주문 12 취소됐어?", "12"),
        ("7번 주문 어떻게 됐어?", "7"),
        ("Did I order 2 lamps?", ""),
        ("my order 3 weeks ago", ""),
        ("my order 3 June", ""),
        ("orders 2025 and 2026", ""),
        ("최근 주문 3개", ""),
        ("지난달에 3번 주문했어?", ""),
    ],
)
async def test_order_numbers(text, numbers):
    _, calls = await ask(text)
    assert [arguments["order_id"] for tool, arguments in calls if tool == "get_order"] == numbers.split()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("전 몇 개 샀어?", "전"),
        ("지난달 간 주문한 거 얼마야?", "간"),
        ("지난달 초 몇 개 샀어?", "초"),
        ("How much did I pay the bank?", "bank"),
        ("Did I buy a can?", "can"),
        ("How much did I pay Bill?", "Bill"),
        ("전 지난달에 얼마 썼어요?", None),
        ("지난달 초에 얼마 썼어?", None),
        ("How much did I withdraw from the bank?", None),
    ],
)
async def test_a_small_word_is_a_name_only_where_a_name_stands(text, name):
    _, [(_, arguments), *_] = await ask(text)
    assert arguments.get("products", arguments.get("counterparties")) == (name and [name])


@pytest.mark.parametrize(
    "turns",
    [
        "Which order had the most items?",
        "How many orders have more than one item?",
        "How many days did I go to Starbucks in May?",
        "What's my biggest purchase each month?",
        "Which merchant has the highest average payment?",
        "Which orders contain both a lamp and a mouse?",
        "Which hosts had no failed logins yesterday?",
        "Which IP tried the most different usernames?",
        "top 3 merchants >> how much in total?",
        "Which order has the most candles?",
        "my biggest order in each of the last three months",
        "orders under $20 or over $250",
        "월별 가장 큰 지출은?",
        "텀블러랑 노트 같이 산 주문 있어?",
        "제일 많이 쓴 달이랑 제일 적게 쓴 달은?",
    ],
)
async def test_what_no_tool_can_do_gets_no_figure(turns):
    answer, calls = await converse(turns)
    assert answer.not_applied
    assert {tool for tool, _ in calls} <= {"search_documents"}


@pytest.mark.parametrize("turns", ["the biggest of my last 3 orders", "최근 주문 3개 >> 그중 제일 큰 건?"])
async def test_the_largest_of_the_latest(turns):
    orders = [Order(order_id=f"N{total}", total=total, currency="USD") for total in ("9", "70", "8")]
    answer, calls = await converse(turns, list_orders={"matched_count": 40, "orders": orders})
    assert calls == [("list_orders", {"page_size": 3, "sort": "newest"})]
    assert [order.order_id for order in orders if order.order_id in answer.text] == ["N70"]


async def test_orders_without_dates_are_not_said_to_lie_outside_a_period_or_to_be_the_latest():
    undated = {"orders": [Order(order_id="N1", status="paid", currency="USD")]}
    answer, _ = await ask("How many orders last month?", list_orders=undated)
    assert answer.not_applied == ["last month"]
    answer, _ = await ask("my latest order", list_orders=undated | {"matched_count": 1})
    assert answer.not_applied == ["latest"]


async def test_a_pen_is_no_pencil():
    def bought(*names):
        return {
            "summarize_orders": {
                "matched_count": 1,
                "groups": [OrderTotal(key=name, currency="USD", net="1") for name in names],
            }
        }

    answer, _ = await ask("How many pens did I buy?", **bought("Pencil"))
    assert answer.not_applied == ["pens"]
    _, calls = await ask("How many pens did I buy?", **bought("Pencil", "Gel Pens"))
    assert ["Gel Pens"] in [arguments.get("products") for _, arguments in calls]


@pytest.mark.parametrize(
    ("other", "warned", "noted"),
    [
        ({"type": "deposit", "counterparty": "Cafe"}, False, False),
        ({"type": "deposit", "counterparty": "Employer"}, False, True),
        ({"type": "withdrawal", "counterparty": "Cafe", "account": "Checking"}, True, False),
    ],
)
async def test_the_card_among_unnamed_accounts(other, warned, noted):
    page = [Transaction(type="withdrawal", counterparty="Cafe"), Transaction(**other)]
    answer, _ = await ask("How much did I spend on my card?", list_transactions={"transactions": page})
    assert (bool(answer.not_applied), "name no account" in answer.text) == (warned, noted)


@pytest.mark.parametrize(
    ("turns", "absent"),
    [
        ("How many candles did I buy in my last order?", "products"),
        ("How much did I spend in May? >> which month was the highest?", "date_from"),
    ],
)
async def test_a_condition_that_would_change_the_question_is_not_applied(turns, absent):
    _, [(_, arguments), *_] = await converse(turns)
    assert absent not in arguments


@pytest.mark.parametrize("dollars", ["2", ""])
async def test_known_quantities_do_not_pass_for_all_of_them(dollars):
    totals = [
        OrderTotal(currency=currency, count=1, net="1", spent="1", given_back="0", item_quantity=quantity)
        for currency, quantity in (("KRW", "735"), ("USD", dollars))
    ]
    answer, _ = await ask("how many units did I buy", summarize_orders={"matched_count": 2, "totals": totals})
    assert ("737" in answer.text, "not recorded" in answer.text) == (bool(dollars), not dollars)
    assert "735" not in answer.text
    assert bool(answer.not_applied) == (not dollars)
