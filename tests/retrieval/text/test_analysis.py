import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neverwho.retrieval.analysis import Analyser, clause_codes, clause_key

terms, query_terms = Analyser().terms, Analyser().query_terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("What are the Policies for encrypting?", "policy encrypted"),
        ("비밀번호는", "비밀번호를"),
        ("암호화하여야", "암호화"),
        ("모니터링은 어떻게 하나요?", "모니터링"),
        ("휴가", "휴가를"),
        ("개인정보", unicodedata.normalize("NFD", "개인정보")),
        ("ＶＰＮ", "vpn"),
        ("V1.2.4", "1.2.4"),
        ("50,000", "50000"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != {}


@pytest.mark.parametrize(
    ("query", "passage"),
    [
        ("개인정보", "개인 정보의 처리"),
        ("개인정보", "개인정\n보를 처리한다"),
        ("돈", "돈이 든다"),
        ("VPN", "VPN으로 접속"),
        ("IT", "the IT department"),
        ("情報", "個人情報保護"),
    ],
)
def test_a_query_finds_its_word_in_a_passage(query, passage):
    asked, held = query_terms(query).keys(), terms(passage).keys()
    assert len(asked & held) >= max(len(asked) - 1, 1)


def test_passages_count_a_word_and_queries_do_not():
    assert list(terms("log logs logging").values()) == [3]
    assert list(query_terms("log logs logging").values()) == [1]


def test_a_dotted_number_is_one_term():
    assert not terms("2.11.3").keys() & terms("2.11.4 or 2.11 or 3").keys()


def test_stored_terms_keep_their_hashes():
    """If this has to change, so does ANALYSIS_VERSION."""
    assert terms("Cats 휴가를") == {3429664268601861939: 1, 80855173811454401: 1, 9182585893406140531: 1}


@given(st.text())
def test_any_text_gives_whole_counts_under_64_bit_keys(text):
    assert all(-(2**63) <= term < 2**63 and count == int(count) > 0 for term, count in terms(text).items())
    assert all(clause_codes(text))


@pytest.mark.parametrize(
    ("query", "stored"),
    [
        ("2.11.3", "2.11.3"),
        ("2.11.3은 무엇인가요?", "2.11.3"),
        ("What is in 2.10.", "2.10"),
        ("ISMS-P 2.5 일반 사항", "2.5"),
        ("ISMS-P-2.5.1", "2.5.1"),
        ("1.2.4", "V1.2.4"),
        ("v1.2.4", "1.2.4"),
        ("chapter V5", "V5"),
        ("3.1.2.4", "3.1.2.4."),
        ("은행법 제 7 조의 2", "제7조의2"),
        ("근로기준법 60조", "제60조"),
        ("제3조의 내용", "제3조"),
        ("제15조제1항", "제15조"),
        ("부칙 제2조", "부칙 제2조"),
        ("부칙2 제1조", "부칙2 제1조"),
        ("부칙12조", "부칙 제12조"),
        ("what does article 5 say", "Article 5"),
        ("Article IV", "ARTICLE IV"),
        ("Article 7-2", "제7조의2"),
        ("감독규정 제3-1조", "제3-1조"),
        ("Section 12", "12"),
        ("§164.312", "§ 164.312"),
        ("ac-2", "AC-02"),
        ("AC-2(1)", "AC-2 (1)"),
        ("A.5.1", "A.5.1"),
        ("CC6.1", "CC6.1"),
    ],
)
def test_a_query_names_the_stored_code(query, stored):
    assert clause_key(stored) in clause_codes(query)


@pytest.mark.parametrize(
    "query",
    [
        "a fine of $2.50",
        "1,234.56",
        "up 3.5% or 2.5 percent",
        "1.5 hours",
        "1.5배를 지급",
        "예산 3조 원",
        "1조 3,000억",
        "5.4조 원",
        "from 192.168.1.10",
        "from 10.0.0.1",
        "IP 8.8.8.8",
        "on 2026.6.20",
        "on 20.06.2026",
        "on 26.06.20",
        "on 2026-06-20",
        "TLS 1.2",
        "version 2.1",
        "5 days",
        "CVE-2021-44228",
    ],
)
def test_amounts_addresses_dates_and_versions_are_not_codes(query):
    assert clause_codes(query) == []


def test_different_codes_stay_apart():
    codes = [
        "2.1",
        "2.10",
        "2.1.1",
        "21",
        "제7조",
        "제7조의2",
        "제72조",
        "부칙 제7조",
        "V2",
        "2",
        "AC-2",
        "AC-20",
    ]
    assert len(set(map(clause_key, codes))) == len(codes)
    assert clause_codes("2.1과 2.10, 그리고 2.1") == ["2.1", "2.10"]
