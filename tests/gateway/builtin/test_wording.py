"""Everyday wording changes no call, and no goods pass for everyday wording."""

import pytest

from neverwho.v1.orders_pb2 import TransactionTotal
from tests.gateway.builtin.recording import ask

ONE_ROW = {"matched_count": 1}


@pytest.mark.parametrize(
    ("wordy", "plain"),
    [
        ("Ugh, I think I overspent. How much did I spend in May?", "How much did I spend in May?"),
        ("I'd appreciate it if you could dig up my total spending in May", "total spending in May"),
        ("Let me know if there were any deposits in May", "Were there any deposits in May?"),
        ("How much dough did I drop at Uber?", "How much did I spend at Uber?"),
        ("Which orders got called off?", "Which orders were cancelled?"),
        ("Has my spending gone up since last month?", "spending this month against last"),
        ("Are failed logins increasing compared to last week?", "failed logins this week vs last week"),
        ("스타벅스에 쏟아부은 돈이 도대체 얼마냐", "스타벅스에 얼마 썼어"),
        ("올해 가장 크게 지른 게 뭐야", "올해 가장 큰 지출"),
        ("바쁘시겠지만 어제 쓴 내역 좀 불러줄래?", "어제 쓴 내역 보여줘"),
        ("작년 총 지출액 좀 뽑아주세요", "작년에 얼마 썼어"),
        ("어떤 계정이 제일 많이 공격당했어?", "로그인 실패가 제일 많은 계정"),
        ("어제 로그인 실패를 IP 기준으로 나눠서 보여줘", "어제 로그인 실패 IP별"),
        ("제일 최근 주문이 뭐예요", "마지막 주문"),
        ("대기 중인 주문 몇 건이에요", "대기 주문 몇 건"),
        ("I lost track of my spending this week", "spending this week"),
        ("쿠팡을 너무 자주 쓰는 것 같아서요. 6월에 얼마였나요?", "6월에 쿠팡에 얼마 썼어"),
        ("12월에 넣은 주문 보여주실 수 있나요", "12월 주문 보여줘"),
        ("지날달 얼마 썻어", "지난달 얼마 썼어"),
    ],
)
async def test_wordy_and_plain_questions_make_the_same_calls(wordy, plain):
    (answer, calls), (plain_answer, plain_calls) = await ask(wordy), await ask(plain)
    assert calls == plain_calls
    assert answer.not_applied == plain_answer.not_applied


@pytest.mark.parametrize(
    "goods", ["약", "게", "가지", "기타", "사이다", "오이", "막걸리", "돼지고기", "보일러"]
)
@pytest.mark.parametrize(
    "form",
    ["{} 얼마나 샀어?", "지난달 {} 얼마야", "{} 사는 데 얼마 썼어?", "{} 주문 내역", "{}값 얼마 나갔어"],
)
async def test_korean_goods_that_read_as_idle_words_narrow_every_call(goods, form):
    answer, calls = await ask(form.format(goods), list_orders=ONE_ROW, summarize_orders=ONE_ROW)
    assert goods in str(calls[0][1]), answer.text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("How much did I pay my accountant?", "accountant"),
        ("How much did I pay in fines?", "fine"),
        ("total research expenses in May", "research"),
        ("How many covers did I buy?", "cover"),
        ("Did I return any lunch boxes?", "lunch box"),
        ("Did my rack arrive?", "rack"),
        ("연말정산 얼마 들어왔어?", "연말정산"),
    ],
)
async def test_an_everyday_word_is_a_name_where_a_name_stands(text, name):
    _, calls = await ask(text)
    assert name in str(calls[0][1])


async def test_words_beside_the_question_are_named_first():
    answer, _ = await ask("We moved house. How much did I spend in May?")
    assert "house" in answer.text.splitlines()[0]


@pytest.mark.parametrize(
    "turns", [("failed logins yesterday", "and the day before?"), ("어제 로그인 실패", "그 전날은?")]
)
async def test_the_day_before_keeps_to_one_day(turns):
    _, calls = await ask(turns[1], turns[0])
    assert (calls[0][1]["date_from"], calls[0][1]["date_to"]) == ("2026-06-23", "2026-06-23")


async def test_a_bare_comparison_is_of_the_last_two_answers():
    _, calls = await ask("Which was higher?", "How much did I deposit in May?", "And in April?")
    assert [arguments["date_from"] for _, arguments in calls] == ["2026-05-01", "2026-04-01"]


async def test_an_amount_may_be_asked_of_each_months_total():
    months = [
        TransactionTotal(key=key, currency="USD", count=1, withdrawals=amount, withdrawal_count=1)
        for key, amount in (("2026-05", "1200"), ("2026-04", "900"))
    ]
    reply = {"matched_count": 2, "groups": months, "group_count": 2}
    answer, calls = await ask("In which months did I spend over $1,000?", summarize_transactions=reply)
    assert "amount_over" not in calls[0][1]
    assert "2026-05" in answer.text
    assert "2026-04" not in answer.text
