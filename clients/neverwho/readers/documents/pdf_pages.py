"""The printed lines of a PDF, with where they stand and in what type."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import Unreadable, check_length, tidy

# PDFium marks a hyphen at the end of a line with U+0002, and puts no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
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


@dataclass(slots=True)
class Page:
    lines: list[Printed]
    is_picture: bool  # one image covers most of it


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
    # Character by character, so that a position in the string is one in the page.
    raw, unicode_at = text.raw, pdfium.FPDFText_GetUnicode
    characters = "".join([chr(min(unicode_at(raw, index), 0x10FFFF)) for index in range(text.count_chars())])
    _, bottom, _, top = page.get_bbox()
    height = max(top - bottom, 1)
    for first, written in _spans(text, characters):
        paired = written.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if not (
            line := tidy(paired.replace("\x02", "-").removesuffix("\xad") + "-" * paired.endswith("\xad"))
        ):
            continue
        last = first + len(written) - 1
        letters = [first + index for index, character in enumerate(written) if character.isalnum()] or [first]
        samples = (letters[0], letters[len(letters) // 2], letters[-1])
        x, y = _origin(text, first)
        yield Printed(
            text=line,
            page=number,
            left=x,
            right=text.get_charbox(last)[2],
            baseline=(top - y) / height,
            page_height=height,
            size=sorted(_size(text, index) for index in samples)[1],
            bold=all(_is_bold(text, index) for index in samples),
        )


def _spans(text: pypdfium2.PdfTextPage, characters: str) -> Iterator[tuple[int, str]]:
    """Each line with its position. PDFium now and then runs two lines together."""
    for match in _LINE.finditer(characters):
        start, end = match.start(), match.start() + len(match[0].rstrip())
        (_, first), (_, last) = _origin(text, start), _origin(text, end - 1)
        if abs(first - last) > (size := _size(text, start)):
            for index in range(start + 1, end):
                if not characters[index].isspace():
                    baseline = _origin(text, index)[1]
                    if abs(baseline - first) > 1.5 * size > 0 and not _is_turned(text, index):
                        yield start, characters[start:index].rstrip()
                        start = index
                    first = baseline
        yield start, characters[start:end]


def _origin(text: pypdfium2.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(text.raw, index, x, y)
    return x.value, y.value


def _is_turned(text: pypdfium2.PdfTextPage, index: int) -> bool:
    return abs(math.sin(pdfium.FPDFText_GetCharAngle(text.raw, index))) > 0.5


def _size(text: pypdfium2.PdfTextPage, index: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
    return round(float(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d), 1)


def _is_bold(text: pypdfium2.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text.raw, index))
    return bool(_BOLD_FONT.search(name.value)) or mode == _FILLED_AND_STROKED
