import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.documents.reading import read, text_of, titles

FORMS = {
    "spaced article": (
        "제 7 조 (목적) 이 규정은 보안을 정한다.\n제 7 조의 2 (범위) 모두에게 적용한다.",
        {"제7조": "목적", "제7조의2": "범위"},
    ),
    "other brackets": (
        "제7조【목적】이 규정은 보안을 정한다.\n제8조[적용 범위] 모두에게 적용한다.",
        {"제7조": "목적", "제8조": "적용 범위"},
    ),
    "brackets in a title": ("제3조(정정(訂正) 요구) 요구할 수 있다.", {"제3조": "정정(訂正) 요구"}),
    "article without brackets": (
        "제1조 목적\n보안을 정한다.\n\n제2조 범위\n모두에게 적용한다.",
        {"제1조": "목적", "제2조": "범위"},
    ),
    "deleted": ("제1조(목적) 정한다.\n제2조 삭제 <2020. 2. 4.>", {"제1조": "목적", "제2조": ""}),
    "cited articles": (
        "제1조(목적) 다음을 따른다.\n제15조(수집)에 따른 동의\n제17조(제공) 및 제18조\n제2조의 규정\n"
        "제3조에 따라 정한다.\n제2조(정의) 뜻은 같다.",
        {"제1조": "목적", "제2조": "정의"},
    ),
    "supplements": (
        "제1장 총칙\n제1조(목적) 정한다.\n\n부   칙\n제1조(시행일) 시행한다.\n제2조(개정) 신설한다.\n"
        "제45조(벌칙) 처한다.\n제3조(경과) 따른다.\n\n"
        "부칙 <2024. 1. 1.>\n제1조(시행일) 곧 시행한다.",
        {
            "제1조": "목적",
            "부칙 제1조": "시행일",
            "부칙 제2조": "개정",
            "부칙 제3조": "경과",
            "부칙2 제1조": "시행일",
        },
    ),
    "contents without pages": (
        "제1조(목적)\n제2조(정의)\n제3조 삭제\n부칙\n\n"
        "제1조(목적) 정한다.\n제2조(정의) 같다.\n제3조 삭제 <2020>",
        {"제1조": "목적", "제2조": "정의", "제3조": ""},
    ),
    "title on the next line": (
        "Article 5\n\nPrinciples\n\nData shall be kept safe.\n\nArticle 6\n\n"
        "Lawfulness\n\n1. It is lawful.\n\n"
        "2. So is this.\n\nArticle 5 applies to it.",
        {"Article 5": "Principles", "Article 6": "Lawfulness"},
    ),
    "run-in titles": (
        "Section 3.1 Term. The term is one year.\n\nSection 3.2 Notice of Renewal. Notice is due in May.",
        {"Section 3.1": "Term", "Section 3.2": "Notice of Renewal"},
    ),
    "section signs": (
        "§ 4 Zugang\n\nZugang ist beschränkt.\n\n§4a Ausnahmen\n\nEs gibt keine.",
        {"§ 4": "Zugang", "§ 4a": "Ausnahmen"},
    ),
    "annex controls": (
        "A.5.1 Policies\n\nThey are approved.\n\nA.5.2 Roles\n\nThey are assigned.",
        {"A.5.1": "Policies", "A.5.2": "Roles"},
    ),
    "catalogue": (
        "AC-2 Account Management\n\nManage.\n\nAC-2(1) Automation\n\nAutomate.\n\nAU-6 Review\n\nReview.\n\n"
        "IA-5 Authenticators\n\nProtect.",
        {"AC-2": "Account Management", "AC-2(1)": "Automation", "AU-6": "Review", "IA-5": "Authenticators"},
    ),
    "numbered parts": (
        "1. Purpose\n\nSafety.\n\n2. Rules\n\n2.1 Staff must lock screens.\n\n2.2 Staff sign in.",
        {"1": "Purpose", "2": "Rules", "2.1": "Rules", "2.2": "Rules"},
    ),
    "titles that look like units": (
        "2.1 시간 동기화\n\n맞춘다.\n\n2.2 이상 징후\n\n살핀다.\n\n2.3 참조 문서\n\n없다.",
        {"2.1": "시간 동기화", "2.2": "이상 징후", "2.3": "참조 문서"},
    ),
    "lists inside numbered parts": (
        "1. 수집 항목\n\n다음과 같다.\n\n1) 이름\n2) 전화\n\n2. 이용 목적\n\n연락에 쓴다.",
        {"1": "수집 항목", "2": "이용 목적"},
    ),
    "a file for one clause": ("2.10.1 보안시스템 운영\n\n운영하여야 한다.", {"2.10.1": "보안시스템 운영"}),
    "a collection of regulations": (
        "제1조(목적) 정한다.\n부칙\n곧 시행한다.\n제1장 총칙\n제1조(취지) 정한다.\n제2조(보수) 준다.",
        {"제1조": "목적", "제2조": "보수"},
    ),
    "contents with a wrapped entry": (
        "Contents\n\n1.1 Keys ...... 2\n1.2 Doors and\nwindows ...... 3\n1.3 Logs ...... 3\n\n"
        "1.1 Keys\n\nTurn.\n\n1.2 Doors and windows\n\nShut.",
        {"1.1": "Keys", "1.2": "Doors and windows"},
    ),
    "an article about deleting": (
        "[제1조] (삭제 요청) 받는다.\n제2조(삭제)",
        {"제1조": "삭제 요청", "제2조": ""},
    ),
    "a translated statute": (
        "Article 1 (Purpose) It protects.\n\nArticle 1-2 (Scope) All.\n\nADDENDA <Mar. 29, 2011>\n\n"
        "Article 1 (Enforcement) Soon.",
        {"Article 1": "Purpose", "Article 1-2": "Scope", "Addenda Article 1": "Enforcement"},
    ),
    "parts with and without subclauses": (
        "1 Scope\n\nAll.\n\n2 Rules\n\n2.1 Lock it.\n\n1. Turn\n2. Pull\n\n2.2 Sign it.\n\n3 Review\n\nSoon.",
        {"1": "Scope", "2": "Rules", "2.1": "Rules", "2.2": "Rules", "3": "Review"},
    ),
    "a licence": (
        "".join(f"{n}. Grant of Rights. {'You may copy it. ' * 9}\n\n" for n in range(4)),
        dict.fromkeys("0123", "Grant of Rights"),
    ),
    "list items": ("Do this:\n\n1. Lock the door\n2. Call security\n3. Wait\n\nThen leave.", {}),
    "quantities and dates": (
        "1.5 million records leaked.\n\n1.6 GB were copied.\n\n2024.1.5 Found\n\n2024.1.6 Fixed\n\n"
        "10.0.0.1 Gateway\n\n10.0.0.2 Printer\n\nMD4 Broken\n\nMD5 Broken",
        {},
    ),
}


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_numbering(tmp_path, form, suffix):
    text, expected = FORMS[form]
    assert titles(read(tmp_path, f"a.{suffix}", text)) == expected


def test_sub_headings_and_lists_stay_with_their_clause(tmp_path):
    reading = read(
        tmp_path,
        "a.md",
        "# 2.9.7 Disposal\n\nWipe.\n\n# 2.10.1 Systems\n\n## 1. Checks\n\n1. One?\n2. Two?\n\n"
        "## 2. Evidence\n\n"
        "Logs.\n\n# Glossary\n\nWords.",
    )
    assert titles(reading) == {"2.9.7": "Disposal", "2.10.1": "Systems"}
    assert (
        text_of(reading, "2.10.1")
        == "2.10.1 Systems\n\n1. Checks\n\n1. One?\n2. Two?\n\n2. Evidence\n\nLogs."
    )
    assert (reading.document.sections[-1].clause, reading.document.sections[-1].title) == ("", "Glossary")


def test_bold_paragraphs_are_headings(tmp_path):
    reading = read(tmp_path, "a.md", "**1. Purpose**\n\nWhy.\n\n**Note**\n\nMind.\n\n**2. Scope**\n\nWho.")
    assert titles(reading) == {"1": "Purpose", "2": "Scope"}
    assert "Mind." in text_of(reading, "1")


def test_requirements_in_rows_but_not_versions_or_figures(tmp_path):
    reading = read(
        tmp_path,
        "a.md",
        "| Version | Change |\n|-|-|\n| 1.1 | First draft |\n| 1.2 | Approved |\n\n"
        "| Low | High |\n|-|-|\n| 7.1 | 9 |\n| 7.2 | 12 |\n\n"
        "## Passwords\n\n| # | Text | Level |\n|-|-|-|\n| 4.1.1 | Verify the length. | 1 |\n"
        "| | And the age. | |\n"
        "| 4.1.2 | Verify the hash. | 2 |\n\nAfterword.",
    )
    assert titles(reading) == {"4.1.1": "Passwords", "4.1.2": "Passwords"}
    assert "And the age." in text_of(reading, "4.1.1")
    assert text_of(reading, "4.1.2") == "4.1.2\nVerify the hash.\nLevel: 2"
    assert "First draft" in text_of(reading, "") and "Afterword." in text_of(reading, "")


def test_every_row_of_a_table_of_requirements(tmp_path):
    rows = "".join(f"| {code} | Do it. |\n" for code in ["SEC-001", "SEC-002", "NET-005"])
    assert list(titles(read(tmp_path, "a.md", f"| ID | Text |\n|-|-|\n{rows}"))) == [
        "SEC-001",
        "SEC-002",
        "NET-005",
    ]


def test_bullets_that_state_clauses_and_bullets_that_cite_them(tmp_path):
    text = "- **1.1** Lock doors.\n- **1.2** Lock screens.\n\nSee also:\n\n- 4.1 Keys\n- 4.2 Badges"
    assert list(titles(read(tmp_path, "a.md", text))) == ["1.1", "1.2"]


def test_number_in_a_later_column(tmp_path):
    reading = read(
        tmp_path,
        "a.html",
        "<table><tr><td rowspan=2>1.1<td rowspan=2>기반 마련<td>1.1.1<td>경영진의 참여<td>참여하여야 한다."
        "<tr><td>1.1.2<td>책임자의 지정<td>지정하여야 한다.</table>",
    )
    assert titles(reading) == {"1.1.1": "경영진의 참여", "1.1.2": "책임자의 지정"}


def test_contents_are_dropped_but_related_clauses_and_prices_are_not(tmp_path):
    reading = read(
        tmp_path,
        "a.md",
        "# Contents\n\n1.1 Doors ....... 2\n1.2 Keys ....... 3\n\n# 1.1 Doors\n\n"
        "See also:\n\n1.2 Keys\n\n1.3 Fees\n\n"
        "# 1.2 Keys\n\nKeep them.\n\n# 1.3 Fees\n\nBadge ....... 10\nKey ....... 25",
    )
    assert [section.clause for section in reading.document.sections] == ["1.1", "1.2", "1.3"]
    assert "1.3 Fees" in text_of(reading, "1.1")
    assert "Key ....... 25" in text_of(reading, "1.3")


def test_wrapped_reference_does_not_open_a_clause(tmp_path):
    reading = read(
        tmp_path,
        "a.txt",
        "1.1 Visitors sign in at the desk and are then escorted as set out in clause\n"
        "1.3 Escorts, which applies at all hours.\n\n1.2 Badges are worn.\n\n1.3 Escorts stay close.\n",
    )
    assert "clause 1.3 Escorts, which applies" in text_of(reading, "1.1")
    assert text_of(reading, "1.3") == "1.3 Escorts stay close."


def test_gaps(tmp_path):
    text = "".join(f"# {code} Title\n\nText.\n\n" for code in ["2.1", "2.3", "2.9", "2.10", "제1조", "제3조"])
    reading = read(tmp_path, "a.md", text)
    assert (reading.clause_count, reading.gaps) == (6, ["2.2", "2.4 to 2.8", "제2조"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949", "decomposed"])
def test_however_it_was_saved(tmp_path, encoding):
    text = (
        "보안 규정\n\n제1조(목적) 이 규정은 회사의 정보를 보호한다.\n제2조(범위) 모든 임직원에게 적용한다.\n"
    )
    saved = text.replace("\n", "\r\n")
    data = (
        unicodedata.normalize("NFD", saved).encode() if encoding == "decomposed" else saved.encode(encoding)
    )
    assert read(tmp_path, "a.txt", data) == read(tmp_path, "a.txt", text)


OPENINGS = [
    "",
    "# ",
    "## 1.1 ",
    "1.2 ",
    "1. ",
    "- ",
    "제1조(가) ",
    "제2조 ",
    "제1장 ",
    "부칙\n",
    "Article 3 ",
    "| 2.1 | ",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from(OPENINGS), st.sampled_from(["\n", "\n\n", ".\n"])), min_size=1, max_size=25
    ),
    st.sampled_from(["txt", "md", "html"]),
)
def test_no_word_is_lost_repeated_or_moved(tmp_path_factory, lines, suffix):
    text = "".join(f"{opening}Word{index}x{ending}" for index, (opening, ending) in enumerate(lines))
    found = text_of(read(tmp_path_factory.getbasetemp(), f"words.{suffix}", text))
    assert [part.partition("x")[0] for part in found.split("Word")[1:]] == [str(i) for i in range(len(lines))]
