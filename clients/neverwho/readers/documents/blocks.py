"""The stream that every format is turned into."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from neverwho.readers.documents import limits
from neverwho.readers.documents.markers import Marker, find_marker

# Heading levels for what has none of its own. Real headings lie above both.
DIVISION_LEVEL = 50  # 제1장, 부칙
BOLD_LEVEL = 60


class Unreadable(Exception):
    """The cause and the remedy. `read_document` adds the file's name."""


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    VERBATIM = auto()  # code, front matter and notes: kept, never searched for clauses


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str
    level: int = 0  # of a heading; 1 is the outermost
    page: int = 0  # 0 where the format has no fixed pages
    bold: bool = False  # from end to end
    wrapped: bool = False  # may be only the next line of the block before
    indent: float = 0  # points from the left edge, in a PDF
    hang: float = 0  # the same for its second line
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # the first row of this row's table; empty in that row

    @property
    def is_bullet(self) -> bool:
        return self.kind is Kind.ITEM and self.text.startswith("- ")


@dataclass(slots=True)
class Clause:
    index: int  # of the block that opens it
    marker: Marker
    title: str
    certain: bool
    scope: str = ""  # "부칙 " for a supplementary provision
    column: int = 0  # the cell that holds the number, in a row

    @property
    def code(self) -> str:
        return self.scope + self.marker.code

    @property
    def series(self) -> tuple[str, str]:
        return self.scope, self.marker.series


@dataclass(slots=True)
class Content:
    blocks: list[Block]
    title: str = ""  # as the file declares it
    scanned_pages: list[int] = field(default_factory=list)


_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
)
_SPACES = re.compile(r"[^\S\t\n]+")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SYMBOL_BULLETS = dict.fromkeys((0xF06C, 0xF06D, 0xF06E, 0xF09F, 0xF0A7, 0xF0B7, 0xF0D8), "•")
_PLAIN = str.maketrans({**_LIGATURES, **_SYMBOL_BULLETS, 0xA0: " ", 0x2010: "-", 0x2011: "-"})


def printable(text: str) -> str:
    """Composes Hangul and removes what only a typesetter needs."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_PLAIN))


def tidy(text: str) -> str:
    """Printable text with single spaces and no empty lines."""
    lines = (line.strip() for line in _SPACES.sub(" ", printable(text)).split("\n"))
    return "\n".join(line for line in lines if line)


def one_line(text: str) -> str:
    return " ".join(text.split())


def check_length(characters: int) -> None:
    if characters > limits.CHARACTERS:
        raise Unreadable(f"has over {limits.CHARACTERS:,} characters of text; split it into several files")


def table(rows: Iterable[list[list[Block]]]) -> Iterator[Block]:
    """One block for each row of cells. A row that only frames the page gives up its blocks instead."""
    columns: tuple[str, ...] = ()
    for row in rows:
        inner = [block for cell in row for block in cell]
        is_banner = len(inner) == 1 and inner[0].kind is Kind.HEADING
        if len(row) == 1 or is_banner or any(_is_page(cell) for cell in row):
            yield from inner
        elif inner:
            cells = tuple("\n".join(block.text for block in cell) for cell in row)
            yield Block(Kind.ROW, " | ".join(cells).strip(), cells=cells, columns=columns)
            columns = columns or cells


def _is_page(cell: list[Block]) -> bool:
    def is_structure(block: Block) -> bool:
        marker = find_marker(block.text)
        return block.kind is Kind.HEADING or bool(marker and marker.certain)

    return len(cell) > 40 or (len(cell) > 1 and any(map(is_structure, cell)))
