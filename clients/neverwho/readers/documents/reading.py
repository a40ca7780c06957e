"""Reads one file into a Document message."""

import unicodedata
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import (
    BOLD_LEVEL,
    Block,
    Content,
    Kind,
    Unreadable,
    check_length,
    one_line,
    tidy,
)
from neverwho.readers.documents.clauses import find_clauses
from neverwho.readers.documents.gaps import find_gaps
from neverwho.readers.documents.markers import find_marker, is_title
from neverwho.readers.documents.outline import opens_block, outline
from neverwho.readers.documents.sections import build_sections
from neverwho.readers.errors import ReadError
from neverwho.v1.retrieval_admin_pb2 import Document

# Each format's module has `read(path, encoding) -> Content`, and is imported when it is needed.
_FORMATS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".docm": "docx",
    ".hwpx": "hwpx",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
    ".text": "text",
}
_OLD_FORMATS = {
    ".hwp": "is an old binary .hwp file; save it as HWPX or PDF",
    ".doc": "is an old binary .doc file; save it as DOCX or PDF",
}
SUFFIXES = _FORMATS.keys() | _OLD_FORMATS.keys()
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Reading:
    document: Document
    clause_count: int  # distinct codes
    gaps: list[str]  # skipped numbers, each as "2.3" or "제5조 to 제9조"
    scanned_pages: list[int]  # pages of a PDF that are only a picture, and so were not read


def read_document(path: Path, name: str, *, encoding: str | None = None) -> Reading:
    """Raises ReadError, which starts with `name`, if the file cannot be read whole."""
    name = unicodedata.normalize("NFC", name)
    if len(name) > limits.NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise ReadError(
            f"{name!r}: the name is over {limits.NAME_LENGTH} characters or is not text; rename it"
        )
    try:
        reader = import_module(f"{__package__}.{_format_of(path)}")
        return _reading(name, reader.read(path, encoding))
    except (Unreadable, ReadError) as error:
        raise ReadError(f"{name}: {error}") from error
    except OSError as error:
        raise ReadError(
            f"{name}: cannot be opened ({error.strerror}); check the path and permissions"
        ) from error
    except RecursionError as error:
        raise ReadError(f"{name}: its tables or lists are nested too deeply; save it as PDF") from error


def _format_of(path: Path) -> str:
    suffix = path.suffix.lower()
    size = path.stat().st_size
    if not path.is_file():
        raise Unreadable("is not a regular file; give a file or a folder")
    if not size:
        raise Unreadable("is empty; there is nothing to load")
    if suffix in _OLD_FORMATS:
        raise Unreadable(_OLD_FORMATS[suffix])
    if suffix not in _FORMATS:
        raise Unreadable("is not a kind that can be read; save it as PDF, DOCX, HWPX, HTML, Markdown or .txt")
    kind = _FORMATS[suffix]
    limit = limits.FILE_BYTES if kind in ("pdf", "docx", "hwpx") else limits.TEXT_FILE_BYTES
    if size > limit:
        raise Unreadable(f"is larger than {limit // limits.MEBIBYTE} MiB; split it into several files")
    with path.open("rb") as file:
        magic = file.read(5)
    if magic.startswith(_COMPOUND_FILE):
        raise Unreadable(
            "is encrypted, or is an old binary .doc or .hwp under another name; "
            "save it without a password as DOCX, HWPX or PDF"
        )
    if magic == b"%PDF-" and kind != "pdf":
        raise Unreadable("is a PDF under another name; give it the extension .pdf")
    return kind


def _reading(name: str, content: Content) -> Reading:
    check_length(sum(len(block.text) + 2 for block in content.blocks))
    blocks = outline(content.blocks) or content.blocks
    if not blocks:
        raise Unreadable("is empty: it has no text; if it holds only pictures, run OCR on it first")
    clauses = find_clauses(blocks)
    sections = list(build_sections(blocks, clauses))
    if len(sections) > limits.SECTIONS:
        raise Unreadable(f"has over {limits.SECTIONS:,} sections; split it into several files")
    title = one_line(tidy(content.title)) or _opening_title(blocks) or PurePosixPath(name).stem
    document = Document(name=name, title=title[: limits.TITLE_LENGTH], sections=sections)
    return Reading(
        document, len({clause.code for clause in clauses}), find_gaps(clauses), content.scanned_pages
    )


def _opening_title(blocks: list[Block]) -> str:
    """The heading or short line that a document opens with, unless it is only the first of its kind."""
    levels = [block.level for block in blocks if block.kind is Kind.HEADING]
    for block in blocks[:3]:
        if block.kind is Kind.HEADING and block.level == min(levels):
            is_alone = levels.count(block.level) == 1
            if is_alone or (block.level == BOLD_LEVEL and not find_marker(block.text)):
                return one_line(block.text)
    line = blocks[0].text.partition("\n")[0]
    return line if blocks[0].kind is Kind.PARAGRAPH and is_title(line) and not opens_block(line) else ""
