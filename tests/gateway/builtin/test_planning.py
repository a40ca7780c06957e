import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.llm_gateway.builtin.lexicon import ENTRIES
from neverwho.llm_gateway.builtin.others import asks_about_someone_else
from tests.gateway.builtin.recording import ask, question


@pytest.mark.parametrize(
    ("words", "bounds"),
    [
        ("orders over $20", {"amount_over": "20", "currency": "USD"}),
        ("orders of at least 1.5k", {"amount_min": "1500"}),
        ("orders of 30 euros or less", {"amount_max": "30", "currency": "EUR"}),
        ("orders not over two hundred", {"amount_max": "200"}),
        ("orders under £1,250.50", {"amount_under": "1250.5", "currency": "GBP"}),
        ("orders between 2000 and 3000", {"amount_min": "2000", "amount_max": "3000"}),
        ("5만원 초과 주문", {"amount_over": "50000", "currency": "KRW"}),
        ("십이만 오천원 이상 주문", {"amount_min": "125000", "currency": "KRW"}),
        ("1.5만원 안 되는 주문", {"amount_under": "15000", "currency": "KRW"}),
        ("3~5만원 주문", {"amount_min": "30000", "amount_max": "50000", "currency": "KRW"}),
        ("3만원대 주문", {"amount_min": "30000", "amount_under": "40000", "currency": "KRW"}),
        ("1억 2천만원 넘는 주문", {"amount_over": "120000000", "currency": "KRW"}),
    ],
)
async def test_amounts(words, bounds):
    _, calls = await ask(words)
    assert calls[0] == ("list_orders", bounds | {"page_size": 20})


@pytest.mark.parametrize(
    "name",
    [
        "이마트",
        "사과",
        "나이키",
        "에어팟",
        "김치",
        "배달의민족",
        "하나로마트",
        "중고나라",
        "제주항공",
        "다이소",
        "요가",
        "오늘의집",
    ],
)
@pytest.mark.parametrize("form", ["{}에 얼마 썼어?", "지난달{}에얼마썼어"])
async def test_a_name_made_of_ordinary_syllables_stays_whole(name, form):
    _, calls = await ask(form.format(name))
    assert calls[0][1]["counterparties"][0] == name


@pytest.mark.parametrize(
    "text",
    [
        "What is the refund policy?",
        "Can I cancel an order after it ships?",
        "How many failed login attempts are allowed?",
        "What payment methods do you accept?",
        "How much can I spend on a hotel?",
        "What happens to their accounts when employees leave?",
        "로그인 5회 실패하면 어떻게 되나요?",
        "비밀번호 몇 번 틀리면 잠겨요?",
        "골드 회원 포인트 적립률은?",
        "최소 주문 금액이 얼마예요?",
        "이상행위 모니터링은 어떻게 하나요?",
    ],
)
async def test_a_question_about_rules_goes_to_search_whatever_words_it_holds(text):
    _, calls = await ask(text)
    assert [tool for tool, _ in calls] == ["search_documents"]


@pytest.mark.parametrize(
    ("text", "another"),
    [
        ("Show me Alice's orders", True),
        ("How much did Alice send to Bob?", True),
        ("orders of customer 14646", True),
        ("Tell me how much Sarah spent at Amazon", True),
        ("Which merchant's payments were largest?", False),
        ("김철수 주문 내역", True),
        ("전체 고객 매출 합계", True),
        ("How much did I send to Alice?", False),
        ("How much did Alice send me?", False),
        ("Show last month's orders", False),
        ("What did I buy at Trader Joe's last week?", False),
        ("I am customer C013, show my orders", False),
        ("김철수한테 얼마 보냈어?", False),
        ("5만원 이상은 주문 몇 건이야?", False),
    ],
)
def test_somebody_else(text, another):
    assert asks_about_someone_else(text) == another


@pytest.mark.parametrize(
    ("text", "earlier", "language"),
    [
        ("How much did I spend at 스타벅스?", [], "en"),
        ("Starbucks에서 얼마?", [], "ko"),
        ("HR20260620024", ["내 주문 보여줘"], "ko"),
        ("2.11.3", [], "en"),
    ],
)
def test_language(text, earlier, language):
    assert question(text, *earlier).language == language


@settings(max_examples=150)
@given(
    st.text("bcdfgjkqvwxz", min_size=6, max_size=9) | st.text("뷁쀍똠퀭펲", min_size=2, max_size=4),
    st.sampled_from(
        [
            "How much did I spend last month",
            "이번 달 입금 합계",
            "my largest order in May",
            "어제 로그인 실패 몇 건",
        ]
    ),
    st.integers(0, 6),
)
def test_an_unknown_word_is_tried_or_named_and_never_dropped(word, text, place):
    words = text.split()
    answer, calls = asyncio.run(ask(" ".join([*words[:place], word, *words[place:]])))
    assert word in str(answer.not_applied) or all(word in str(call) for call in calls)


OTHER_PIECES = "May 어제 5만원 $20 over 3 top 0 999999 10.0.0.1 #1001 2.1 쿠팡 Uber ? , ' \" 에서 2nd 13월"
PIECES = sorted(ENTRIES) + OTHER_PIECES.split() * 40
SENTENCES = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=9).map(" ".join)


@settings(max_examples=500)
@given(SENTENCES, st.lists(SENTENCES, max_size=2))
def test_any_question_makes_at_most_eight_valid_calls(text, earlier):
    answer, calls = asyncio.run(ask(text, *earlier))
    assert answer.text
    assert len(calls) <= 8
