import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from neverwho.readers.documents import limits
from neverwho.readers.errors import ReadError
from tests.readers.documents.reading import read, text_of, titles

SCAN = None


def pdf(pages, running=True, **options):
    """A line that starts with # is large, and one with * is bold."""
    canvas = Canvas(data := io.BytesIO(), **options)
    for number, lines in enumerate(pages, 1):
        if running:
            canvas.setFont("Helvetica", 9)
            canvas.drawString(72, 805, "Northwind handbook")
            canvas.drawString(280, 30, f"Page {number} of {len(pages)}")
        if lines is SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
        for row, line in enumerate(lines or []):
            canvas.setFont(
                "Helvetica-Bold" if line[:1] == "*" else "Helvetica", 15 if line[:1] == "#" else 11
            )
            canvas.drawString(72, 760 - 15 * row, line.lstrip("#*"))
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def test_pages_headings_contents_and_running_lines(tmp_path):
    pages = [
        ["#Contents", "1.1 Keys . . . . . . . 2", "1.2 Doors . . . . . . . 3"],
        ["#1.1 Keys", "Keys are rotated.", "*Exceptions", "There are none."],
        ["Old keys are destroyed.", "#1.2 Doors", "Doors are locked.", "#Glossary", "A key opens."],
    ]
    sections = read(tmp_path, "a.pdf", pdf(pages)).document.sections
    assert [(s.clause, s.title, s.page, s.text) for s in sections] == [
        ("1.1", "Keys", 2, "1.1 Keys\n\nKeys are rotated.\n\nExceptions\n\nThere are none."),
        ("1.1", "Keys", 3, "Old keys are destroyed."),
        ("1.2", "Doors", 3, "1.2 Doors\n\nDoors are locked."),
        ("", "Glossary", 3, "Glossary\n\nA key opens."),
    ]


def test_like_pages_are_not_running_headers(tmp_path):
    pages = [[f"Article {n}", "", f"Records of kind {n} are kept."] for n in range(1, 31)]
    reading = read(tmp_path, "a.pdf", pdf(pages, running=False))
    assert list(titles(reading)) == [f"Article {n}" for n in range(1, 31)]
    assert text_of(reading).count("are kept") == 30


def test_hyphens_at_line_ends(tmp_path):
    lines = ["Each third-party tool needs an authori-", "zation, as does any other third-", "party service."]
    assert "authorization, as does any other third-party service" in text_of(
        read(tmp_path, "a.pdf", pdf([lines]))
    )


def test_scanned_pages_among_others_are_named(tmp_path):
    assert read(tmp_path, "a.pdf", pdf([["Text."], SCAN, ["More."]])).scanned_pages == [2]


@pytest.mark.parametrize("running", [False, True])
def test_scan(tmp_path, running):
    with pytest.raises(ReadError, match="scan"):
        read(tmp_path, "a.pdf", pdf([SCAN] * 3, running))


def test_encrypted(tmp_path):
    with pytest.raises(ReadError, match="encrypted"):
        read(tmp_path, "a.pdf", pdf([["Text."]], encrypt="secret"))


def test_too_many_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    with pytest.raises(ReadError, match="over 2 pages"):
        read(tmp_path, "a.pdf", pdf([["Text."]] * 3))


def test_footers_that_name_the_chapter(tmp_path):
    canvas = Canvas(data := io.BytesIO())
    for number, name in enumerate(["Keys", "Doors", "Logs", "Vans", "Badges", "Safes"], 1):
        canvas.drawString(72, 700, f"1.{number} {name}")
        canvas.drawString(72, 680, "They are checked.")
        canvas.drawString(
            72, 30, f"Part on {name} {number + 2}" if number % 2 else f"{number + 2} Part on {name}"
        )
        canvas.showPage()
    canvas.save()
    reading = read(tmp_path, "a.pdf", data.getvalue())
    assert reading.clause_count == 6
    assert "Part on" not in text_of(reading)


def test_a_single_page_loses_only_its_number(tmp_path):
    assert text_of(read(tmp_path, "a.pdf", pdf([["Keys are rotated."]]))).split("\n\n") == [
        "Northwind handbook",
        "Keys are rotated.",
    ]


def test_chapters_listed_without_dots(tmp_path):
    contents = ["#Contents", "*1 On keys 2", "1.1 Keys . . . . . 2", "1.2 Doors . . . . . 2", "*2 On logs 3"]
    pages = [contents, ["#1.1 Keys", "Turn.", "#1.2 Doors", "Shut."], ["#Logs", "Keep."]]
    reading = read(tmp_path, "a.pdf", pdf(pages))
    assert list(titles(reading)) == ["1.1", "1.2"]
    assert "On " not in text_of(reading)


def test_criteria_in_a_later_column(tmp_path):
    canvas = Canvas(data := io.BytesIO())
    cells = [(30, 700, "Access"), (120, 700, "1.1.1 Keys"), (260, 700, "All keys are signed out.")]
    cells += [(120, 660, "1.1.2 Doors and"), (152, 646, "Windows"), (260, 660, "All of them are shut.")]
    for cell in cells:
        canvas.drawString(*cell)
    canvas.save()
    assert titles(read(tmp_path, "a.pdf", data.getvalue())) == {"1.1.1": "Keys", "1.1.2": "Doors and Windows"}
