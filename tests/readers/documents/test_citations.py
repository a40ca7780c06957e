"""Clauses in unusual places, and what only looks like them."""

import pytest

from tests.readers.documents.reading import read, text_of, titles

LONG = "You may use the work in any way that the law allows. " * 4
ARTICLES = {"제1조": "목적", "제2조": "정의"}

FORMS = {
    "articles in bullets": ("md", "- **제1조(목적)** 정한다.\n- **제2조(정의)** 뜻이다.", ARTICLES),
    "articles in list items": (
        "html",
        "<ul><li>제1조 목적<li>제2조 정의</ul>"
        "<ul><li><b>제1조(목적)</b><p>정한다.<li><b>제2조(정의)</b><p>같다.",
        ARTICLES,
    ),
    "bullets that cite the law": ("md", "- 제29조(안전조치) 지킨다.\n- 제30조(방침) 알린다.", {}),
    "bullets that quote articles": (
        "md",
        "제1조(목적) 정한다.\n\n제2조(정의) 같다.\n\n- 제3조(원칙) 지킨다.\n- 제4조(권리) 있다.",
        ARTICLES,
    ),
    "articles in one paragraph": (
        "txt",
        "제1장 총칙 제1조(목적) 정한다. 제9조(벌칙) 규정은 뺀다.제2조(정의) 같다. 제3조(범위)에 따른다. "
        "부칙 제1조(시행일) 시행한다.",
        {**ARTICLES, "부칙 제1조": "시행일"},
    ),
    "a cited supplement": (
        "txt",
        "제1조(목적) 정한다.\n부칙 제4조 단서를 따른다.\n제2조(정의) 같다.",
        ARTICLES,
    ),
    "a heading over the supplements, and omitted articles": (
        "md",
        "제1조(목적) 정한다.\n\n제2조(정의) 같다.\n\n## 부칙\n\n"
        "부칙 <제1호,2020.1.1>\n\n제1조(시행일) 한다.\n\n"
        "제2조부터 제5조까지 생략\n\n제6조(개정) 고친다.\n\n◆ 부칙\n\n제1조(시행) 한다.",
        {**ARTICLES, "부칙 제1조": "시행일", "부칙 제6조": "개정", "부칙2 제1조": "시행"},
    ),
    "a list of articles that wraps": (
        "txt",
        "제1조(목적) 정한다.\n근거: 법 제15조(수집),\n제17조(제공)\n제2조(정의) 같다.",
        ARTICLES,
    ),
    "a standard that quotes the law": (
        "txt",
        "1.1 접근\n\n막는다.\n\n제29조(안전조치) 조치하여야 한다.\n\n1.2 파기\n\n지운다.\n\n"
        "제21조(파기) 파기하여야 한다.\n\n1.3 교육\n\n가르친다.",
        {"1.1": "접근", "1.2": "파기", "1.3": "교육"},
    ),
    "small letters": (
        "txt",
        "1. scope\n\nAll.\n\n1.1 laptops\n\nLocked.\n\n3.5 million were sold.\n\n1.2 phones\n\nWiped.\n\n"
        "Chapter 2 Files\n\n2.1 logs\n\nKept.",
        {"1": "scope", "1.1": "laptops", "1.2": "phones", "2.1": "logs"},
    ),
    "the end of a list": (
        "txt",
        "Steps:\n\n1. Lock it\n2. Call us\n3. Wait here\n\nThen leave the building.",
        {},
    ),
    "a list in a file for one clause": (
        "txt",
        "2.7.1 Keys\n\n1. Are they kept\n\nLook.\n\n2. Are they signed\n\nAsk.",
        {"2.7.1": "Keys"},
    ),
    "subclauses of an article": (
        "txt",
        "Preamble\n\nWe agree.\n\nArticle 1 Fees\n\n1.1 Pay on time.\n\n1.2 Pay in full.\n\n"
        "Article 2 Term\n\nA year.",
        {"Article 1": "Fees", "1.1": "Fees", "1.2": "Fees", "Article 2": "Term"},
    ),
    "lettered parts": (
        "md",
        "## A. Words\n\nFew.\n\n## B. Accounts\n\n### 1. Age\n\nAdult.\n\n## C. Fees\n\n### 1. Due\n\nMay.",
        {"A": "Words", "B": "Accounts", "B.1": "Age", "C": "Fees", "C.1": "Due"},
    ),
    "letters inside a clause": (
        "md",
        "# 1.1 Keys\n\n## A. Why\n\nSo.\n\n## B. How\n\nThus.\n\n## C. When\n\nNow.",
        {"1.1": "Keys"},
    ),
    "a long preamble and a long last part": (
        "txt",
        f"{LONG * 3}\n\n1. Use. {LONG}\n\n2. Copies. {LONG}\n\n3. Sale. {LONG}\n\n4. Limits.\n\n{LONG * 2}",
        {"1": "Use", "2": "Copies", "3": "Sale", "4": "Limits"},
    ),
    "a box": (
        "txt",
        f"1. Use\n\nFree.\n\n{'*' * 20}\n*  2. Warranty     *\n"
        f"*                  *\n*  None at all.    *\n{'*' * 20}",
        {"1": "Use", "2": "Warranty"},
    ),
    "Markdown in a text file": ("txt", "## 1. Use\n\nFree.\n\n## 2. End\n\nNever.", {"1": "Use", "2": "End"}),
    "a text area": ("html", "<textarea>제1조 목적\n정함\n\n제2조 정의\n같음</textarea>", ARTICLES),
    "kept line breaks": (
        "html",
        "<p style='white-space:pre-line'>제1조 목적\n정함\n제2조 정의\n같음",
        ARTICLES,
    ),
    "the first line of a sentence": (
        "txt",
        "1.1 Keys\n\n1.1.1 Check that every\nKey is signed.\n\n1.1.2 Turn it.\n\n1.1.3 Keep it.",
        dict.fromkeys(["1.1", "1.1.1", "1.1.2", "1.1.3"], "Keys"),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(tmp_path, form):
    suffix, text, expected = FORMS[form]
    assert titles(read(tmp_path, f"a.{suffix}", text)) == expected


@pytest.mark.parametrize("label", ["항 목", "통제항목", "Control ID"])
def test_a_form_for_each_criterion(tmp_path, label):
    forms = (
        f"<table><tr><td>{label}<td>1.1.{n} {title}<tr><td>기준<td>{title}한다.</table><p>{title} 설명이다."
        for n, title in enumerate(["보고", "지정"], 1)
    )
    reading = read(tmp_path, "a.html", "<h1>안내서</h1>" + "".join(forms))
    assert titles(reading) == {"1.1.1": "보고", "1.1.2": "지정"}
    assert "보고한다." in text_of(reading, "1.1.1") and "보고 설명" in text_of(reading, "1.1.1")


def test_running_lines_between_form_feeds(tmp_path):
    pages = (
        f"Handbook\n\nArticle {n}\n\nKeep kind {n}.\n\nSign kind {n * n}.\n\n"
        f"Ask in room {7 * n}.\n\nAcme   [{n + 4}]\n"
        for n in range(1, 5)
    )
    reading = read(tmp_path, "a.txt", "\f".join(pages))
    assert list(titles(reading)) == [f"Article {n}" for n in range(1, 5)]
    assert [text_of(reading).count(word) for word in ("Handbook", "Acme", "Ask")] == [1, 0, 4]
