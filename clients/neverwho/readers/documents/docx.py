"""Word documents as they read with tracked changes accepted, without page headers and footers."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from neverwho.readers.documents.archive import Archive, Element, attribute, open_archive
from neverwho.readers.documents.blocks import Block, Content, Kind, Unreadable, table, tidy
from neverwho.readers.documents.numbering import Level, Numbering

# A Fallback repeats its Choice for older versions of Word.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"(?:heading|제목|überschrift) ?(\d)")
_CONTENTS_STYLE = re.compile(r"(?:toc|contents|목차) ?(?:\d|heading)")
_BODY_OUTLINE_LEVEL = 9


def read(path: Path, encoding: str | None) -> Content:
    with open_archive(path, "DOCX") as archive:
        targets = {
            attribute(link, "Type").rpartition("/")[2]: attribute(link, "Target").lstrip("/")
            for link in archive.xml("_rels/.rels")
        }
        main = targets["officeDocument"]
        reader = _Reader(archive, str(PurePosixPath(main).parent))
        blocks = list(reader.blocks(archive.xml(main)))
        return Content(blocks, reader.title)


def _value(element: Element, path: str, default: str = "") -> str:
    return attribute(element.find(path), "val", default)


def _switch(element: Element, path: str) -> bool | None:
    found = element.find(path)
    return None if found is None else attribute(found, "val") not in ("0", "false", "off")


def _outermost(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Looks through content controls, insertions and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, tags)


class _Reader:
    def __init__(self, archive: Archive, folder: str) -> None:
        self.title = ""
        styles = archive.optional_xml(f"{folder}/styles.xml")
        self._styles = {attribute(style, "styleId"): style for style in styles.iter("style")}
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in archive.optional_xml(f"{folder}/{kind}s.xml")
        }
        self._lists: dict[str, Numbering] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._style_depths: dict[str, str] = {}
        self._load_lists(archive.optional_xml(f"{folder}/numbering.xml"))

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _outermost(parent, ("p", "tbl", "altChunk")):
            if element.tag == "p":
                yield from self._paragraph(element)
            elif element.tag == "tbl":
                yield from table(
                    [list(self.blocks(cell)) for cell in _outermost(row, ("tc",))]
                    for row in _outermost(element, ("tr",))
                    if row.find("trPr/del") is None
                )
            else:
                raise Unreadable("holds text that Word has yet to import; open it in Word and save it again")

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        styles = self._lineage(_value(paragraph, "pPr/pStyle"))
        name = _value(styles[0], "name").lower() if styles else ""
        parts: list[str] = []
        attached: list[Block] = []
        bold = True
        for run in _outermost(paragraph, ("r",)):
            if not _switch(run, "rPr/vanish"):
                parts.append("".join(self._run(run, attached)))
                if bold and any(map(str.isalpha, parts[-1])):
                    sources = (run, *self._lineage(_value(run, "rPr/rStyle")), *styles)
                    bold = next((on for s in sources if (on := _switch(s, "rPr/b")) is not None), False)
        text = tidy("".join(parts))
        label = self._label(paragraph, styles) if text or paragraph.find("pPr/rPr/del") is None else ""
        if (text := tidy(f"{label} {text}")) and text != "-" and not _CONTENTS_STYLE.fullmatch(name):
            if name == "title":
                self.title = self.title or text
            level = _heading_level(paragraph, styles)
            kind = Kind.HEADING if level else Kind.ITEM if label else Kind.PARAGRAPH
            yield Block(kind, text, level=level, bold=bold and label != "-")
        yield from attached

    def _run(self, run: Element, attached: list[Block]) -> Iterator[str]:
        """A run's text. Its text boxes and notes go to `attached`, to follow the paragraph."""
        for child in _outermost(
            run, ("t", "txbxContent", "footnoteReference", "endnoteReference", *_CHARACTERS)
        ):
            if child.tag == "t":
                yield child.text or ""
            elif child.tag == "txbxContent":
                attached += self.blocks(child)
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif (note := self._notes.pop((child.tag, attribute(child, "id")), None)) is not None:
                attached += (Block(Kind.VERBATIM, block.text) for block in self.blocks(note))

    def _lineage(self, style_id: str) -> list[Element]:
        """A style and those that it is based on."""
        styles: list[Element] = []
        while style_id in self._styles and len(styles) < 20:
            styles.append(self._styles[style_id])
            style_id = _value(styles[-1], "basedOn")
        return styles

    def _label(self, paragraph: Element, styles: list[Element]) -> str:
        sources = (paragraph, *styles)
        list_id = next(filter(None, (_value(source, "pPr/numPr/numId") for source in sources)), "")
        if list_id not in self._lists:
            return ""
        depths = (
            _value(source, "pPr/numPr/ilvl") or self._style_depths.get(attribute(source, "styleId"))
            for source in sources
        )
        depth = int(next(filter(None, depths), 0))
        numbering = self._lists[list_id]
        if (start := self._restarts.pop((list_id, depth), None)) is not None:
            numbering.counts[depth] = start - 1
        return numbering.next_label(depth)

    def _load_lists(self, root: Element) -> None:
        abstracts = {attribute(element, "abstractNumId"): element for element in root.iter("abstractNum")}
        by_style = {_value(element, "styleLink"): element for element in abstracts.values()}
        counts: dict[Element, dict[int, int]] = {}
        for instance in root.iter("num"):
            if (abstract := abstracts.get(_value(instance, "abstractNumId"))) is None:
                continue
            if link := _value(abstract, "numStyleLink"):
                abstract = by_style.get(link, abstract)
            list_id = attribute(instance, "numId")
            self._lists[list_id] = Numbering({}, counts.setdefault(abstract, {}))
            for level in (*abstract.iter("lvl"), *instance.iter("lvl")):
                depth = attribute(level, "ilvl", "0")
                self._lists[list_id].levels[int(depth)] = _level(level)
                if style_id := _value(level, "pStyle"):
                    self._style_depths[style_id] = depth
            for override in instance.iter("lvlOverride"):
                if start := _value(override, "startOverride"):
                    self._restarts[list_id, int(attribute(override, "ilvl", "0"))] = int(start)


def _level(element: Element) -> Level:
    return Level(
        template=_value(element, "lvlText"),
        style=_value(element, "numFmt", "decimal"),
        start=int(_value(element, "start", "1")),
        all_decimal=bool(_switch(element, "isLgl")),
        restarts_after=int(_value(element, "lvlRestart", "99")),
    )


def _heading_level(paragraph: Element, styles: list[Element]) -> int:
    for source in (paragraph, *styles):
        if level := _value(source, "pPr/outlineLvl"):
            return int(level) + 1 if int(level) < _BODY_OUTLINE_LEVEL else 0
        if match := _HEADING_STYLE.fullmatch(_value(source, "name").lower()):
            return int(match[1])
    return 0
