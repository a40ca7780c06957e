"""Rarer numbering, and tables in formats that have none."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.readers.documents.reading import read, text_of, titles

RULE = "Staff must follow this rule at all times."


def placed(*lines):
    """A one-page PDF. Each line is how far it is indented, and its text."""
    canvas = Canvas(data := io.BytesIO())
    for row, (indent, text) in enumerate(lines):
        canvas.drawString(72 + indent, 700 - 15 * row, text)
    canvas.save()
    return data.getvalue()


@pytest.mark.parametrize(
    "codes",
    [
        ["1.0", "2.0", "2.1", "3.0"],
        ["§ 164.308", "§ 164.310"],
        ["Art. 1", "Art. 2", "Artikel 3"],
        ["제1-1조", "제1-2조", "제1-2조의2", "제2-1조"],
    ],
)
def test_numbering(tmp_path, codes):
    reading = read(tmp_path, "a.txt", "".join(f"{code} (Purpose)\n\n{RULE}\n\n" for code in codes))
    assert list(titles(reading)) == codes


@pytest.mark.parametrize("name", ["a.txt", "a.pdf"])
def test_a_control_in_a_cell_is_no_clause(tmp_path, name):
    lines = [(0, "1.1 Keys"), (0, "Accounts    See these."), (12, "AC-2 Accounts"), (12, "AC-3 Access")]
    lines += [(0, "1.2 Doors"), (0, RULE)]
    text = "\n".join(" " * indent + line for indent, line in lines)
    pdf = placed(*((6 * indent, line) for indent, line in lines))
    reading = read(tmp_path, name, pdf if name == "a.pdf" else text)
    assert list(titles(reading)) == ["1.1", "1.2"]
    assert "AC-3 Access" in text_of(reading, "1.1")


def test_a_note_after_a_table_is_not_in_its_last_row(tmp_path):
    rows = [line for code in ("1.1.1", "1.1.2") for line in ((0, f"{code} {RULE}"), (40, "Guests too."))]
    reading = read(tmp_path, "a.pdf", placed((0, "1.1 Keys"), *rows, (0, "Note: vans are exempt.")))
    assert text_of(reading, "1.1.2").endswith("Guests too.")
    assert "vans" in text_of(reading, "1.1")


def test_articles_in_an_annex_are_not_the_regulation_s(tmp_path):
    reading = read(
        tmp_path,
        "a.md",
        "제1조(목적) 정한다.\n\n제2조(징계) 한다.\n\n부칙\n\n제1조(시행일) 시행한다.\n\n[별표 1]\n\n"
        "|구분|기준|\n|-|-|\n|제2조 위반|경고|\n|제3조 위반|정직|\n\n[별지 제1호서식]\n\n"
        "제1조(기간) 한 해다.\n\n제2조(임금) 준다.",
    )
    assert list(titles(reading)) == ["제1조", "제2조", "부칙 제1조"]
    assert all(word in text_of(reading, "") for word in ("경고", "기간", "임금"))


@pytest.mark.parametrize("code", ["REQ_00{}", "보안-0{}", "MASVS-STORAGE-{}", "Safeguard 1.{}"])
def test_ids_of_requirements(tmp_path, code):
    codes = [code.format(n) for n in (1, 2)]
    assert list(titles(read(tmp_path, "a.txt", "".join(f"{c} {RULE}\n\n" for c in codes)))) == codes


def test_lines_of_the_left_column_are_joined(tmp_path):
    canvas = Canvas(data := io.BytesIO())
    for left in (30, 320):
        for row in range(5):
            canvas.drawString(left, 700 - 15 * row, "Staff and Guests of the Company and the")
    canvas.save()
    assert "\n" not in text_of(read(tmp_path, "a.pdf", data.getvalue()))
