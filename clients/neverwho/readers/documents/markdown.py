"""Markdown, read by way of HTML so that the HTML inside it is read too."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from neverwho.readers.documents import html
from neverwho.readers.documents.blocks import Block, Content, Kind, Unreadable, check_length, printable, tidy
from neverwho.readers.documents.text import load_text

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n([\w\"-][^\n:=]{0,60}[:=].*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_TITLE = re.compile(r"^(?:title|제목) ?[:=](.*)", re.M | re.I)
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_UNSPACED_HEADING = re.compile(r"^(#{2,6}|#(?=[가-힣]|\d+\.))(?=[^\s#])", re.M)
_LEFT_OVER_BOLD = re.compile(r"\*\*(?=\S)([^*]{1,200})\*\*")


def read(path: Path, encoding: str | None) -> Content:
    text = printable(load_text(path, encoding))
    check_length(len(text))
    front = _FRONT_MATTER.match(text)
    parser = MarkdownIt("js-default", {"html": True, "breaks": True})
    body = _UNSPACED_HEADING.sub(r"\1 ", text[front.end() if front else 0 :])
    tokens = parser.parse(body)
    if any(token.level >= parser.options.maxNesting - 1 for token in tokens):
        raise Unreadable("its lists or quotations are nested too deeply; flatten them")
    _keep_surplus_cells(tokens, body.split("\n"))
    _keep_as_written(tokens)
    content = html.parse("<body>" + parser.renderer.render(tokens, parser.options, {}))
    if front:
        content.blocks.insert(0, Block(Kind.VERBATIM, tidy(front[2])))
        if title := _TITLE.search(front[2]):
            content.title = title[1].strip(" \"'")
    return content


def _keep_as_written(tokens: list[Token]) -> None:
    """Undoes the ways in which rendering would change or hide the author's text."""
    last_number: dict[int, str] = {}
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            if token.info != last_number.get(token.level):
                token.attrSet("value", token.info)
            last_number[token.level] = token.info
        elif token.type == "code_block":
            # Indented text is more often a clause than code.
            token.type, token.content = "html_block", f"<pre>{escape(token.content)}</pre>"
        elif token.type in ("html_inline", "html_block"):
            token.content = _TAG.sub(_escape_placeholder, token.content)
        elif token.type == "text" and "**" in token.content:
            # CommonMark leaves **제1조(목적)**이 unparsed.
            token.content = _LEFT_OVER_BOLD.sub(r"\1", token.content)
        _keep_as_written(token.children or [])


def _keep_surplus_cells(tokens: list[Token], lines: list[str]) -> None:
    """The parser drops the cells of a row that is wider than its header."""
    cells: list[Token] = []
    for token in tokens:
        if token.type == "tr_open":
            cells = []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close" and (last := cells[-1]).map and last.children is not None:
            written = escapedSplit(lines[last.map[0]].strip("> \t").removeprefix("|").removesuffix("|"))
            last.children += (Token("text", "", 0, content=f" | {cell}") for cell in written[len(cells) :])


def _escape_placeholder(tag: re.Match[str]) -> str:
    """<Company Name> is text."""
    return tag[0] if tag[1].lower() in html.TAGS else escape(tag[0])
