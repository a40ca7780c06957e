"""Plain text, with wrapped lines or a paragraph to a line."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from neverwho.readers.documents.blocks import Block, Content, Unreadable, check_length, tidy
from neverwho.readers.documents.lines import Line, paragraphs
from neverwho.readers.documents.markers import find_marker, is_title
from neverwho.readers.documents.text_pages import unboxed, without_running_lines
from neverwho.readers.text import decode

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_HASHED = re.compile(r"(#{1,6}) (.{1,150})")  # Markdown under another name
_COLUMN_GAP = re.compile(r"[ |]{2,}")
_WRAP_COLUMNS = range(50, 161)


def read(path: Path, encoding: str | None) -> Content:
    text = load_text(path, encoding)
    check_length(len(text))
    return Content(text_blocks(text))


def load_text(path: Path, encoding: str | None) -> str:
    text = decode(path.read_bytes(), encoding)
    if text.count("\0") > len(text) // 10:
        raise Unreadable(
            "holds binary data, not text; check its extension, or name its encoding with --encoding"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_blocks(text: str) -> list[Block]:
    raw = list(unboxed(without_running_lines(text)))
    has_hashes = sum(row.startswith("## ") for row in raw) > 1
    rows = [(tidy(row), _width(row.rstrip())) for row in raw]
    widths = sorted(width for row, width in rows if row)
    margin = widths[len(widths) * 9 // 10] if widths else 0
    lines: list[Line] = []
    spaced = True
    for (row, width), in_cell in zip(rows, _in_cells(raw), strict=True):
        if _UNDERLINE.fullmatch(row):
            if not spaced and lines[-1].spaced and not _is_prose(lines[-1].text):
                lines[-1].level = 1 if row[0] == "=" else 2
            spaced = True
        elif has_hashes and spaced and (hashed := _HASHED.fullmatch(row)):
            lines.append(Line(hashed[2], spaced=True, level=len(hashed[1])))
        elif row:
            full = margin in _WRAP_COLUMNS and width >= 0.8 * margin
            lines.append(Line(row, full=full, spaced=spaced, in_cell=in_cell))
            spaced = False
        else:
            spaced = True
    for line, after in pairwise(lines):
        # A short line that stands alone above prose does what a bold line does elsewhere.
        if line.spaced and after.spaced and line.text[0].isalpha() and not find_marker(line.text):
            line.bold = is_title(line.text) and len(line.text) <= 50 and (after.full or _is_prose(after.text))
    return list(paragraphs(lines))


def _in_cells(rows: list[str]) -> Iterator[bool]:
    """Whether each row starts under a later column of a row above that has no number of its own."""
    columns: set[int] = set()
    for row in rows:
        start = len(row) - len(row.lstrip(" |"))
        yield start in columns
        if start not in columns:
            gaps = list(_COLUMN_GAP.finditer(row, start, 400))
            columns = {gap.end() for gap in gaps} if gaps and not find_marker(row[start:]) else set()


def _is_prose(row: str) -> bool:
    return len(row) > 100 or row.endswith(".")


def _width(row: str) -> int:
    if row.isascii():
        return len(row)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in unicodedata.normalize("NFC", row[:400]))
