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
