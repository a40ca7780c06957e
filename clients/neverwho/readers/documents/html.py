"""HTML, without its scripts, its navigation and what is marked as deleted."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import Block, Content, Kind, Unreadable, printable, table, tidy
from neverwho.readers.documents.text import load_text, text_blocks

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SKIPPED = {"del", "head", "iframe", "nav", "noscript", "script", "select", "style", "template"}
_BLOCK_TAGS = (
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "
    "footer form header hr legend li main ol p pre section summary table ul"
)
_INLINE_TAGS = (
    "a abbr b big br button cite code col colgroup em font html i img input ins kbd label link mark meta "
    "path picture q s samp small source span strike strong sub sup svg tbody td tfoot th thead time tr tt u "
    "var wbr"
)
_BLOCKS = {*_BLOCK_TAGS.split(), *_HEADINGS}
TAGS = {*_INLINE_TAGS.split(), *_BLOCKS, *_SKIPPED}
_BOLD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)")
_PRE_STYLE = re.compile(r"white-?space(?:: ?|-)pre")
_ALIGNED_COLUMNS = 20
_NESTING = re.compile(r"<(/?)(?:div|ul|ol|dl|section|blockquote|center)\b", re.I)
_WHITESPACE = re.compile(r"\s+")


def read(path: Path, encoding: str | None) -> Content:
    return parse(load_text(path, encoding))


def parse(markup: str) -> Content:
    # The parser's time grows with the square of the depth.
    if max(accumulate(-1 if slash else 1 for slash in _NESTING.findall(markup)), default=0) > limits.NESTING:
        raise Unreadable(f"its elements are nested too deeply (over {limits.NESTING:,}); save it as PDF")
    tree = LexborHTMLParser(markup)
    title = tree.css_first("head > title")
    return Content(_Walker().blocks(tree.body) if tree.body else [], title.text() if title else "")


class _Walker:
    """Collects inline text until a block ends. It keeps its own stack, as unclosed tags nest deeply."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._parts: list[str] = []
        self._all_bold = True
        self._bold_depth = 0
        self._level = 0
        self._lists: list[int | None] = []  # the next number of each open list; None for bullets
        self._label = ""

    def blocks(self, root: LexborNode) -> list[Block]:
        stack = [(root, root.iter(include_text=True))]
        while stack:
            node = next(stack[-1][1], None)
            if node is None:
                self._leave(stack.pop()[0])
            elif self._enter(node):
                stack.append((node, node.iter(include_text=True)))
        self._flush()
        return self._blocks

    def _enter(self, node: LexborNode) -> bool:
        """Returns whether the node's children are still to be read."""
        if node.is_text_node:
            text = node.text_content or ""
            self._parts.append(_WHITESPACE.sub(" ", text))
            self._all_bold &= bool(self._bold_depth) or not any(map(str.isalpha, text))
            return False
        tag = node.tag or ""
        if not node.is_element_node or tag in _SKIPPED or node.attributes.get("role") == "navigation":
            return False
        if tag == "a" and node.text(deep=False).strip() in ("¶", "#", "🔗"):
            return False  # a heading's link to itself
        if tag in _BLOCKS and not self._level:
            self._flush()
        if _keeps_lines(node):
            self._flush()
            self._blocks += text_blocks(node.text())
            return False
        match tag:
            case "br":
                self._parts.append("\n")
            case "img":
                self._parts.append(node.attributes.get("alt") or "")
            case "table":
                self._table(node)
                return False
            case "pre":
                self._preformatted(node)
                return False
            case "ol" | "ul":
                self._lists.append(_number(node, "start", 1) if tag == "ol" else None)
            case "li":
                self._start_item(node)
        self._level = _HEADINGS.get(tag, self._level)
        self._bold_depth += _is_bold(node)
        return True

    def _leave(self, node: LexborNode) -> None:
        self._bold_depth -= _is_bold(node)
        if node.tag in _HEADINGS or (node.tag in _BLOCKS and not self._level):
            self._flush()
            self._level = 0
        if node.tag in ("ol", "ul"):
            self._lists.pop()
        elif node.tag == "li" and self._label:
            # Markdown reads the date "2024. 1. 5." as three lists with nothing in them.
            if self._label.strip("- "):
                self._blocks.append(Block(Kind.ITEM, self._label.strip()))
            self._label = ""

    def _start_item(self, node: LexborNode) -> None:
        if not self._lists or self._lists[-1] is None:
            self._label += "- "
            return
        number = _number(node, "value", self._lists[-1])
        self._lists[-1] = number + 1
        style = node.parent.attributes.get("type") if node.parent else None
        lettered = style in ("a", "A") and 1 <= number <= 26
        self._label += f"{chr(ord(style or 'a') + number - 1) if lettered else number}. "

    def _flush(self) -> None:
        if text := tidy("".join(self._parts)):
            kind = Kind.HEADING if self._level else Kind.ITEM if self._label else Kind.PARAGRAPH
            bold = self._all_bold and not self._label.startswith("-") and len(self._lists) < 2
            self._blocks.append(Block(kind, self._label + text, level=self._level, bold=bold))
            self._label = ""
        self._parts, self._all_bold = [], True

    def _preformatted(self, node: LexborNode) -> None:
        if not node.css_first("code"):
            self._blocks += text_blocks(node.text())
        elif text := printable(node.text()).strip():
            self._blocks.append(Block(Kind.VERBATIM, text))

    def _table(self, node: LexborNode) -> None:
        for child in node.iter():
            if child.tag == "caption":
                self._blocks += _Walker().blocks(child)
        self._blocks += table(_rows(node))


def _rows(node: LexborNode) -> Iterator[list[list[Block]]]:
    for group in node.iter():
        spans: dict[int, int] = {}  # the last row that each column is covered in
        for number, row in enumerate(row for row in group.iter() if row.tag == "tr"):
            cells: list[list[Block]] = []
            for cell in row.iter():
                if cell.tag in ("td", "th"):
                    while spans.get(len(cells), -1) >= number:
                        cells.append([])
                    if len(cells) < _ALIGNED_COLUMNS:
                        spans[len(cells)] = number + _number(cell, "rowspan", 1) - 1
                    cells.append(_Walker().blocks(cell))
            yield cells


def _keeps_lines(node: LexborNode) -> bool:
    """Whether an element other than `pre` shows plain text with its line breaks."""
    if node.tag not in ("div", "p", "textarea") or not node.child or node.child.next or node.child.child:
        return False
    looks = f"{node.attributes.get('style')} {node.attributes.get('class')}"
    return (node.tag == "textarea" or bool(_PRE_STYLE.search(looks))) and "\n" in node.text().strip()


def _is_bold(node: LexborNode) -> bool:
    return node.tag in ("b", "strong") or bool(_BOLD_STYLE.search(node.attributes.get("style") or ""))


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else default
