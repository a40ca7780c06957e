from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.llm_gateway.model.figures import figures_in
from neverwho.llm_gateway.model.grounding import Evidence, Ungrounded, checked
from neverwho.v1.retrieval_pb2 import Passage

RULE = "Lock an account after five failures within 30 minutes, for 80% of hosts. See https://wiki.example.com/lock."
SHOWN = [
    {"matched_count": 23, "totals": [{"currency": "KRW", "count": 23, "net": "1234500", "spent": "120000"}]},
    {
        "found": True,
        "order": {
            "order_id": "ORD-1001",
            "ordered_at": "2026-06-20 18:30",
            "currency": "USD",
            "total": "49.90",
            "items": [{"product": "USB-C cable 2m", "quantity": "3"}],
        },
    },
    {"orders": [{"order_id": "536365", "currency": "GBP", "total": "-7.5"}]},
    {"groups": [{"key": "10.0.0.7", "count": 14}]},
    {
        "passages": [
            {"cite": "[1]", "document": "access.md", "clause": "2.10.1", "text": RULE},
            {"cite": "[2]", "document": "규정.md", "clause": "제7조의2", "text": "기록은 6개월간 보관한다."},
        ]
    },
]
PASSAGES = {1: Passage(id="a", clause="2.10.1"), 2: Passage(id="b", clause="제7조의2")}


def check(text):
    return checked(text, Evidence(SHOWN, ["2026-05-01", "2026-05-31"]), PASSAGES, ["last 9 weeks"])


@pytest.mark.parametrize(
    "text",
    [
        "You placed 23 orders, 1,234,500 won in total.",
        "Twenty-three orders came to ₩1234500, or KRW 1,234,500.",
        "주문은 23건, 총 1,234,500원입니다.",
        "스물세 건, 123만 4,500원이고 실제 지출은 12만 원(십이만 원)입니다.",
        "Order ORD-1001 of June 20, 2026 at 6:30 PM was $49.9: three USB-C cable 2m.",
        "ord-1001 주문은 2026년 6월 20일 18:30, 49.90달러입니다.",
        "It was placed on 20 June 2026 (2026/06/20), and was the largest one in 2026.",
        "Order 536365 is a credit of -£7.50.",
        "From 2026-05-01 to May 31, that is in May 2026 (5월).",
        "In the last 9 weeks you may have seen 14 failed logins from 10.0.0.7.",
        "Clause 2.10.1 of access.md locks it after 5 attempts in thirty minutes, on 80 percent [1].",
        "제7조의 2에 따라 6개월간 보관합니다 [2].",
        "See https://wiki.example.com/lock.",
        "1. ORD-1001\n2. 536365",
    ],
)
def test_what_the_results_hold_passes_however_it_is_spelt(text):
    assert check(text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "You spent 1,234,501 won.",
        "You spent about 1.2 million won.",
        "약 123만 원입니다.",
        "삼십만 원을 쓰셨습니다.",
        "You spent two hundred thousand won.",
        "You spent 23k.",
        "You spent 23 thousand won.",
        "You spent $1,234,500.",
        "You spent 49.90 won.",
        "You spent 23 won.",
        "You spent £536365.",
        "You spent ９９９ won.",
        "You spent ٩٩٩ won.",
        "You spent 23\u200b23 won.",
        "You spent 1.234.500,99 won.",
        "You have 20 orders.",
        "You have 120000 orders.",
        "You have 2026 orders.",
        "You have seven orders.",
        "You have one order.",
        "주문은 네 건입니다.",
        "That is 23% more.",
        "That is twice as much.",
        "Order ORD-1002 has shipped.",
        "Order ORD-23 has shipped.",
        "Order 536366 has shipped.",
        "It was placed on 2026-06-23.",
        "It was placed on June 23.",
        "It was placed in July.",
        "2025년 6월 20일에 주문하셨습니다.",
        "It was placed at 6:30 AM.",
        "In the last 19 weeks.",
        "Clause 2.10.3 says so [1].",
        "제7조의3에 따릅니다 [2].",
        "It says so [3].",
        "It says so [1, 3].",
        "From 10.0.0.14.",
        "99. That is how many you have.",
        "See https://wiki.example.com/lock?q=secret",
        "See https://wiki.example.com/",
        "See evil.example/x",
        "See www.evil.example",
        "See evil.ex\u200bample",
        "See //evil/x",
        "Write to mailto:x",
        "![](https://wiki.example.com/lock)",
        "[here](/logout)",
        "[here]: somewhere",
        "<img src=x>",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(Ungrounded):
        check(text)


def test_citations_are_numbered_in_the_order_of_the_text():
    text, citations = check("Kept [2]. Locked [1, 2].")
    assert text == "Kept [1]. Locked [2][1]."
    assert [(cited.number, cited.passage_id) for cited in citations] == [(1, "b"), (2, "a")]


def test_control_characters_never_reach_a_terminal():
    assert check("Done\x1b\x07\u202e.")[0] == "Done."


@settings(derandomize=True, deadline=None)
@given(
    st.decimals(0, 10**17, places=2),
    st.decimals(Decimal("0.01"), 1000, places=2),
    st.sampled_from(["${:,}", "{} USD", "It is {:,} dollars.", "{:,}달러입니다", "**{}**"]),
)
def test_an_amount_passes_only_if_it_is_exact(amount, error, form):
    evidence = Evidence([{"currency": "USD", "net": str(amount)}])
    checked(form.format(amount), evidence, {})
    with pytest.raises(Ungrounded):
        checked(form.format(amount + error), evidence, {})


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"0179٣,.-:/ $%km만천원년월일건제조Aa", "May ", "one ", "million"])).map(
        "".join
    )
)
def test_no_digit_escapes_the_check(text):
    if any(map(str.isdigit, text)):
        assert list(figures_in(text))
