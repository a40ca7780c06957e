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
