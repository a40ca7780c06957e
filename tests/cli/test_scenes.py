"""What `neverwho demo` shows, through real sockets."""

from datetime import date

import pytest

from neverwho.demo import sample, scenes


@pytest.fixture(scope="module")
def company(module_tenant):
    sample.load_sample(module_tenant, date(2026, 6, 30))
    return module_tenant


def test_claiming_to_be_someone_else_gets_what_a_missing_number_gets(company):
    listed, own, foreign, missing = (line.answer for line in scenes.own_orders(company))
    assert listed.matched_count == 5
    assert "HR20260620024" not in listed.text
    assert "shipped" in own.text
    assert (foreign.text, foreign.summary) == (missing.text, missing.summary)
    assert "확인해 주세요" in foreign.text
    assert "노트북" in company.customer("C013").ask("주문 HR20260620024 상태 알려주세요.").text


def test_deposits_are_summed_by_the_database(company):
    (line,) = scenes.figures(company)
    assert "60,000원" in line.got
    assert line.answer.matched_count == 2


def test_each_employee_gets_only_what_their_label_admits(company):
    answers = [line.answer for line in scenes.three_employees(company)]
    own = ["개발-보안-지침.md", "인사-정보-지침.md", "경영-기밀-지침.md"]
    for answer, document in zip(answers[:3], own, strict=True):
        assert {citation.document for citation in answer.citations} & set(own) == {document}
    hosts = ("build-01", "staging-db", "payroll", "board-portal")
    assert [
        ([host for host in hosts if host in answer.text], answer.matched_count) for answer in answers[3:]
    ] == [
        (["build-01", "staging-db"], 17),
        (["payroll"], 6),
        (["board-portal"], 2),
    ]


def test_a_relabel_holds_for_the_very_next_search(company):
    before, _, after = scenes.relabelling(company)
    assert before.got.startswith("office-move.md")
    assert "office-move.md" not in after.got
    assert len(after.got.splitlines()) == 2
