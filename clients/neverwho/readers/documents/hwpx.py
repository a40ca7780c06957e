"""Hancom's HWPX, without page headers and footers."""

import re
from collections.abc import Iterator
from pathlib import Path

from neverwho.readers.documents.archive import Element, attribute, open_archive
from neverwho.readers.documents.blocks import Block, Content, Kind, Unreadable, table, tidy
from neverwho.readers.documents.markers import is_title
from neverwho.readers.documents.numbering import Level, Numbering

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
# A switch's default repeats its case for older versions.
_UNSEEN = {"header", "footer", "hiddenComment", "default", "linesegarray"}
_CHARACTERS = {"tab": "\t", "lineBreak": "\n", "nbSpace": " ", "fwSpace": " ", "hyphen": "-"}


def read(path: Path, encoding: str | None) -> Content:
    with open_archive(path, "HWPX") as archive:
        if archive.optional_xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
            raise Unreadable("is encrypted; save it without a password or distribution lock")
        reader = _Reader(archive.optional_xml("Contents/header.xml"))
        sections = sorted(
            (int(match[1]), name) for name in archive.names if (match := _SECTION.fullmatch(name))
        )
        if not sections:
            raise Unreadable("is corrupt or is not a HWPX file; open it and save it again")
        return Content([block for _, name in sections for block in reader.blocks(archive.xml(name))])


class _Reader:
    def __init__(self, header: Element) -> None:
        self._bold = {style.get("id") for style in header.iter("charPr") if style.find("bold") is not None}
        self._headings = {style.get("id"): style.find(".//heading") for style in header.iter("paraPr")}
        self._lists = {element.get("id"): _numbering(element) for element in header.iter("numbering")}
        self._outline_list = "1"
        self._deleting = False

    def blocks(self, parent: Element) -> Iterator[Block]:
        """The paragraphs and tables at any depth below an element: in shapes, captions and notes too."""
        for child in parent:
            if child.tag == "p":
                yield from self._paragraph(child)
            elif child.tag == "tbl":
                for caption in child.iterchildren("caption"):
                    yield from self.blocks(caption)
                yield from table(self._cells(row) for row in child.iterchildren("tr"))
            elif child.tag in ("footNote", "endNote"):
                yield from (Block(Kind.VERBATIM, block.text) for block in self.blocks(child))
            elif child.tag == "secPr":
                self._outline_list = child.get("outlineShapeIDRef", self._outline_list)
            elif child.tag not in _UNSEEN and attribute(child, "type") != "MEMO":
                yield from self.blocks(child)

    def _cells(self, row: Element) -> list[list[Block]]:
        cells = [list(self.blocks(cell)) for cell in row.iterchildren("tc")]
        # Cells that are merged with those above are left out of the row.
        covered = min(int(attribute(row.find("tc/cellAddr"), "colAddr", "0")), 20)
        return [[] for _ in range(covered)] + cells

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        parts: list[str] = []
        attached: list[Block] = []
        bold = True
        for run in paragraph.iterchildren("run"):
            parts.append("".join(piece for text in run.iterchildren("t") for piece in self._text(text)))
            bold &= run.get("charPrIDRef") in self._bold or not any(map(str.isalpha, parts[-1]))
            attached += self.blocks(run)
        heading = self._headings.get(paragraph.get("paraPrIDRef"))
        role, depth = attribute(heading, "type"), int(attribute(heading, "level", "0"))
        list_id = self._outline_list if role == "OUTLINE" else attribute(heading, "idRef")
        label = "-" if role == "BULLET" else ""
        if role in ("OUTLINE", "NUMBER") and list_id in self._lists:
            label = self._lists[list_id].next_label(depth)
        if text := tidy("".join(parts)):
            # Outline levels also hold the 가. and 1) items of ordinary text.
            level = depth + 1 if role == "OUTLINE" and is_title(text) else 0
            kind = Kind.HEADING if level else Kind.ITEM if label else Kind.PARAGRAPH
            yield Block(kind, tidy(f"{label} {text}"), level=level, bold=bold and role != "BULLET")
        yield from attached

    def _text(self, element: Element) -> Iterator[str]:
        if not self._deleting:
            yield element.text or ""
        for child in element:
            if child.tag in ("deleteBegin", "deleteEnd"):
                self._deleting = child.tag == "deleteBegin"
            if not self._deleting:
                yield _CHARACTERS.get(child.tag, "") + (child.tail or "")


def _numbering(element: Element) -> Numbering:
    levels = {}
    for head in element.iter("paraHead"):
        depth = int(head.get("level", "1"))
        path = ".".join(f"^{level}" for level in range(1, min(depth, 9) + 1))
        template = (head.text or "").replace("^N", f"{path}.").replace("^n", path)
        levels[depth - 1] = Level(template, head.get("numFormat", "DIGIT"), int(head.get("start", "1")))
    return Numbering(levels)
