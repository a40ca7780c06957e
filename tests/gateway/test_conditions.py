"""A model's calls must apply the question's conditions, each with its value, and together."""

import pytest

from neverwho.common.narrowing import tool_named
from neverwho.llm_gateway.model.arguments import with_dates
from neverwho.llm_gateway.model.conditions import check_conditions
from neverwho.llm_gateway.model.server import ModelFailed
from neverwho.llm_gateway.model.transcript import Attempt, Transcript
from tests.gateway.builtin.recording import NOW, question, result


def check(turns, tool, *plan):
    *earlier, text = turns.split(" >> ")
    made = [Attempt(tool, given, result(tool, with_dates(tool_named(tool), given, NOW))) for given in plan]
    check_conditions(Transcript(question(text, *earlier), "", [], 4096, [made]))


SUM, LIST, EVENTS = "summarize_transactions", "list_orders", "query_events"
MAY, FAILED = {"period": "May"}, {"event_type": "auth_failure"}


@pytest.mark.parametrize(
    ("turns", "tool", "right", "changes"),
    [
        (
            "How much did I spend at Uber in May?",
            SUM,
            MAY | {"counterparties": ["UBER"], "type": "withdrawal"},
            [
                {"period": "April"},
                {"period": "2026"},
                {"counterparties": ["Lyft"]},
                {"counterparties": ["u"]},
                {"type": "deposit"},
            ],
        ),
        (
            "spending at Uber and Amazon",
            SUM,
            {"counterparties": ["Uber", "Amazon"]},
            [{"counterparties": ["Uber"]}],
        ),
        (
            "스벅에서 얼마 썼어 >> 지난달은?",
            SUM,
            MAY | {"counterparties": ["스타벅스"]},
            [{"counterparties": []}],
        ),
        (
            "How much did I spend this month?",
            SUM,
            {"period": "June 1 to June 25"},
            [{"period": "June 1 to 20"}],
        ),
        (
            "How much have I spent?",
            SUM,
            {},
            [MAY, {"counterparties": ["Uber"]}, {"exclude_counterparties": ["Uber"]}, {"amount_over": "5"}],
        ),
        ("my orders", LIST, {}, [{"statuses": ["delivered"]}, {"exclude_statuses": ["cancelled"]}]),
        ("failed logins", EVENTS, FAILED, [{"host": "web-01"}, {"login_name": "root"}]),
        ("my transfers in May", SUM, MAY | {"counterparties": ["transfer"]}, [{"amount_max": "5"}]),
        ("spending in May against April", SUM, {"group_by": "month"}, [{"group_by": ""}, MAY]),
        (
            "spending without Uber and Shell",
            SUM,
            {"exclude_counterparties": ["uber", "shell"]},
            [{"exclude_counterparties": ["uber"]}],
        ),
        (
            "5만원 넘는 주문",
            LIST,
            {"amount_over": "50000.00"},
            [{"amount_over": "5000"}, {"amount_over": "", "amount_under": "50000"}, {"amount_max": "90000"}],
        ),
        (
            "my cancelled or returned orders",
            LIST,
            {"statuses": ["returned", "cancelled"]},
            [{"statuses": ["cancelled"]}, {"statuses": ["returned", "cancelled", "delivered"]}],
        ),
        ("orders not cancelled", LIST, {"exclude_statuses": ["cancelled"]}, [{"exclude_statuses": ["paid"]}]),
        (
            "my largest order with a wireless mouse",
            LIST,
            {"sort": "largest", "products": ["mouse"]},
            [{"sort": ""}],
        ),
        (
            "failed logins for root on web-01 from 192.0.2.4 last night",
            EVENTS,
            FAILED
            | {"login_name": "root", "host": "web-01", "source_address": "192.0.2.4", "period": "last night"},
            [
                {"host": ""},
                {"source_address": "192.0.2.44"},
                {"event_type": "auth_success"},
                {"period": "yesterday"},
            ],
        ),
        ("Where is order HR-1001?", "get_order", {"order_id": "#hr1001"}, [{"order_id": "HR-1010"}]),
    ],
)
def test_a_right_plan_passes_and_each_change_to_it_fails(turns, tool, right, changes):
    check(turns, tool, right)
    for change in changes:
        with pytest.raises(ModelFailed):
            check(turns, tool, right | change)


def test_conditions_may_be_split_by_shop_but_not_by_kind():
    uber, amazon = ({"counterparties": [name]} for name in ("Uber", "Amazon"))
    check("spending at Uber and Amazon in May", SUM, MAY | uber, MAY | amazon)
    with pytest.raises(ModelFailed):
        check("spending at Uber and Amazon in May", SUM, MAY | uber, amazon, MAY)
