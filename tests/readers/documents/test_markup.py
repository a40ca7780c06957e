from tests.readers.documents.reading import read, text_of, titles


def test_markdown_front_matter_setext_and_fences(tmp_path):
    reading = read(
        tmp_path,
        "a.md",
        '---\ntitle: "Key policy"\nowner: Security\n---\n\n'
        "3.1 Keys\n========\n\n```sh\n# 3.2 Not a heading\n```\n",
    )
    assert reading.document.title == "Key policy"
    assert titles(reading) == {"3.1": "Keys"}
    assert "# 3.2 Not a heading" in text_of(reading, "3.1")
    assert "owner: Security" in text_of(reading, "")


def test_markdown_keeps_what_rendering_would_change(tmp_path):
    text = text_of(
        read(tmp_path, "a.md", "<Company Name> owns it.\n\n1. One\n3. Three\n\nOn:\n\n2024. 1. 5.\n")
    )
    assert text == "<Company Name> owns it.\n\n1. One\n3. Three\n\nOn:\n\n2024. 1. 5."


def test_markdown_keeps_cells_past_the_header(tmp_path):
    assert "forgotten" in text_of(read(tmp_path, "a.md", "| a | b |\n|-|-|\n| one | two | forgotten |\n"))


def test_bold_article_before_a_particle(tmp_path):
    assert titles(read(tmp_path, "a.md", "**제1조(목적)**이 규정은 정한다.")) == {"제1조": "목적"}


def test_html_without_navigation_or_scripts(tmp_path):
    reading = read(
        tmp_path,
        "a.html",
        "<title>Rules</title><style>p{}</style><nav><h2>9.9 Menu</h2></nav><script>track()</script>"
        "<h2>4.1 <em>Keys</em><a href='#k'>¶</a></h2><!-- draft --><p>Rotate &amp; re<b>voke</b>.<br>Yearly.",
    )
    assert reading.document.title == "Rules"
    assert text_of(reading) == text_of(reading, "4.1") == "4.1 Keys\n\nRotate & revoke.\nYearly."


def test_layout_and_nested_tables(tmp_path):
    reading = read(
        tmp_path,
        "a.html",
        "<table><tr><td>Logo<td><p>제1조(목적) 정한다.<p>제2조(기간) 다음과 같다."
        "<table><tr><td>로그<td><table><tr><td>12<td>개월</table></table></table>",
    )
    assert titles(reading) == {"제1조": "목적", "제2조": "기간"}
    assert text_of(reading, "제2조").endswith("로그 | 12 | 개월")


def test_unclosed_tags_may_nest_deeply(tmp_path):
    assert text_of(read(tmp_path, "a.html", "<span>" * 3000 + "deep")) == "deep"


def test_wrapped_text_is_joined(tmp_path):
    reading = read(
        tmp_path,
        "a.txt",
        "Scope\n-----\nThis policy applies to every employee and contractor who works at\n"
        "Northwind, wherever they happen to be and whichever equipment they\nuse.\n",
    )
    assert reading.document.sections[0].title == "Scope"
    assert "works at Northwind, wherever" in text_of(reading)


def test_markdown_with_no_break_spaces_and_colour_codes(tmp_path):
    pasted = "##\u00a02.1\u00a0Keys\0\n\n\x1b[32m## 2.2 Doors\x1b[0m\n"
    assert titles(read(tmp_path, "a.md", pasted, encoding="utf-8")) == {"2.1": "Keys", "2.2": "Doors"}


def test_short_line_above_prose_is_a_heading(tmp_path):
    reading = read(tmp_path, "a.txt", "Purpose\n\nIt protects data.\n\nScope\n\nIt binds all staff.\n")
    assert [section.title for section in reading.document.sections] == ["Purpose", "Scope"]


def test_deleted_html_is_left_out(tmp_path):
    reading = read(tmp_path, "a.html", "<p>Keep logs for <del>30</del><ins>90</ins> days.")
    assert reading.document.sections[0].text == "Keep logs for 90 days."


def test_a_last_cell_that_spans_rows_shifts_no_later_row(tmp_path):
    table = "<table><tr><td>Door<td rowspan=2>Ann<tr><td>Key<tr><td>Safe<td>Bob</table>"
    assert read(tmp_path, "a.html", table).document.sections[0].text.endswith("Safe | Bob")
