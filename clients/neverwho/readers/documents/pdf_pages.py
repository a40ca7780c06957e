"""The printed lines of a PDF, with where they stand and in what type."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path
from statistics import median

import pypdfium2
import pypdfium2.raw as pdfium

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import Unreadable, check_length, tidy
from neverwho.readers.documents.markers import is_labelled

# PDFium marks a hyphen at the end of a line with U+0002, and puts no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_CRITERION = re.compile(r"(.{1,30}? )??\d{1,2}\.\d{1,2}\.\d{1,2}\.? [A-Z가-힣]")
_CELL_START = re.compile(r" (?=[A-Z가-힣].{10})")
_CELL_GAP = 0.8  # times the type's size: wider than a space
_FINAL_HYPHEN = re.compile(r"[\x02\xad]$")
_SPACE_IN_HANGUL = re.compile(r"(?<=[가-힣]) (?=[가-힣])")
_SPACE_BESIDE_HANGUL = re.compile(r"(?<=[가-힣]) (?=[^\s가-힣])|(?<=[^\s가-힣]) (?=[가-힣])")
_BOLD_FONT = re.compile(rb"(?i)bold|black|heavy|demi|cmbx|-medi\b")
_FILLED_AND_STROKED = 2  # how a font with no bold face is made bold


@dataclass(slots=True)
class Printed:
    text: str
    page: int
    left: float
    right: float
    baseline: float  # as a share of the page's height, from the top
    page_height: float
    size: float
    bold: bool
    ends_word: bool  # a space follows it


@dataclass(slots=True)
class Page:
    lines: list[Printed]
    is_picture: bool  # one image covers most of it


def distance(above: Printed, below: Printed) -> float:
    return (below.baseline - above.baseline) * below.page_height


def read_pages(path: Path) -> list[Page]:
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            if len(document) > limits.PAGES:
                raise Unreadable(f"has over {limits.PAGES:,} pages; split it into several files")
            pages, characters = [], 0
            for index in range(len(document)):
                with closing(document[index]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check_length(characters)
                    lines = list(_lines(page, text, index + 1))
                    pages.append(Page(lines, len(lines) < 5 and _is_picture(page)))
            return pages
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("is encrypted; save it without a password") from None
        raise Unreadable("is corrupt or is not a PDF; download or export it again") from None


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    half = page.get_width() * page.get_height() / 2
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return any((right - left) * (top - bottom) > half for left, bottom, right, top in bounds)


def _lines(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, number: int) -> Iterator[Printed]:
    characters = _characters(text)
    _, bottom, _, top = page.get_bbox()
    height = max(top - bottom, 1)
    x, y = ctypes.c_double(), ctypes.c_double()
    for match in _pieces(text, characters):
        first, written = match.start(), match[0].rstrip()
        paired = written.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if not (line := tidy(_FINAL_HYPHEN.sub("-", paired))):
            continue
        letters = [first + at for at, character in enumerate(written) if character.isalnum()] or [first]
        samples = (letters[0], letters[len(letters) // 2], letters[-1])
        pdfium.FPDFText_GetCharOrigin(text.raw, first, x, y)
        yield Printed(
            text=line,
            page=number,
            left=x.value,
            right=text.get_charbox(first + len(written) - 1)[2],
            baseline=(top - y.value) / height,
            page_height=height,
            size=sorted(_size(text, index) for index in samples)[1],
            bold=all(_is_bold(text, index) for index in samples),
            ends_word=match[0].endswith(" ") and not pdfium.FPDFText_IsGenerated(text.raw, match.end() - 1),
        )


def _pieces(text: pypdfium2.PdfTextPage, characters: str) -> Iterator[re.Match[str]]:
    """The lines. PDFium joins cells that are level, so a criterion's number and title are cut free."""
    for line in _LINE.finditer(characters):
        if not (row := _CRITERION.match(line[0])) or is_labelled(line[0]):
            yield line
            continue
        spaces = [row.end(1) - 1] if row[1] else []
        spaces += (space.start() for space in _CELL_START.finditer(line[0], row.end(), row.end() + 50))
        start = line.start()
        for cut in [line.start() + at for at in spaces if _gap(text, line.start() + at) > _CELL_GAP]:
            yield from _LINE.finditer(characters, start, cut)
            start = cut
        yield from _LINE.finditer(characters, start, line.end())


def _characters(text: pypdfium2.PdfTextPage) -> str:
    """Read one by one, so that a position in the string is one in the page."""
    raw = text.raw
    codes = map(pdfium.FPDFText_GetUnicode, repeat(raw), range(text.count_chars()))
    characters = [chr(code if code < 0x110000 else 0xFFFD) for code in codes]
    whole = "".join(characters)
    # Word processors leave a small gap between Hangul and other scripts, which PDFium takes for a space.
    if spaces := [_gap(text, match.start()) for match in islice(_SPACE_IN_HANGUL.finditer(whole), 40)]:
        narrow = min(0.8 * median(spaces), 0.3)
        for index in (match.start() for match in _SPACE_BESIDE_HANGUL.finditer(whole)):
            if pdfium.FPDFText_IsGenerated(raw, index) and abs(_gap(text, index)) < narrow:
                characters[index] = "\u200b"
    return "".join(characters)


def _gap(text: pypdfium2.PdfTextPage, index: int) -> float:
    """The width of a space, as a share of the type's size."""
    width = text.get_charbox(index + 1, loose=True)[0] - text.get_charbox(index - 1, loose=True)[2]
    return float(width) / (_size(text, index - 1) or 1)


def _size(text: pypdfium2.PdfTextPage, index: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
    return round(float(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d), 1)


def _is_bold(text: pypdfium2.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text.raw, index))
    return bool(_BOLD_FONT.search(name.value)) or mode == _FILLED_AND_STROKED
