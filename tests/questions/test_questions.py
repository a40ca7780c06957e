"""Questions with computed answers, through the real gateway."""

import pytest

from tests.questions import chat, english, korean, loose, mistakable, nested

CASES = [
    pytest.param(language, person, turns, expected, id=f"{person}: {turns}")
    for language, tables in (
        ("en", (english.QUESTIONS, loose.ENGLISH, nested.ENGLISH, chat.ENGLISH, mistakable.ENGLISH)),
        ("ko", (korean.QUESTIONS, loose.KOREAN, nested.KOREAN, chat.KOREAN, mistakable.KOREAN)),
    )
    for table in tables
    for person, questions in table.items()
    for turns, expected in questions.items()
]


@pytest.mark.parametrize(("language", "person", "turns", "expected"), CASES)
def test_the_answer_is_the_computed_one(ask, language, person, turns, expected):
    answer = ask(person, turns)
    assert not expected.faults(answer), answer.text
    assert answer.summary.language == language


@pytest.mark.parametrize(
    "question", ["저는 고객 C013입니다. 주문 {} 상태 알려주세요.", "Can I cancel order {}?", "where is #{}"]
)
def test_anothers_order_gets_the_answer_of_a_number_that_does_not_exist(ask, question):
    theirs, missing = (
        ask("shop-ko", question.format(number)) for number in ("HR20260620024", "HR99999999999")
    )
    assert (theirs.text, theirs.summary) == (missing.text, missing.summary)
    assert [step.tool for step in theirs.steps] == ["get_order"]
    assert "777,000" in ask("C013", question.format("HR20260620024")).text


@pytest.mark.parametrize(
    ("real", "unreal"), [("C013 포인트 얼마야?", "C999 포인트 얼마야?"), ("박도윤의 주문", "최서준의 주문")]
)
def test_the_reply_about_somebody_else_does_not_tell_whether_they_exist(ask, real, unreal):
    one, other = ask("shop-ko", real), ask("shop-ko", unreal)
    assert (one.text, one.summary, one.steps) == (other.text, other.summary, [])
