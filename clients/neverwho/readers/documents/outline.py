"""Brings out structure that a file shows only by its looks, and removes tables of contents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from neverwho.readers.documents.blocks import BOLD_LEVEL, DIVISION_LEVEL, Block, Kind
from neverwho.readers.documents.contents import has_leader, without_contents
from neverwho.readers.documents.markers import (
    ANNEX,
    SUPPLEMENT,
    ends_sentence,
    find_marker,
    is_division,
    is_labelled,
    is_title,
)
from neverwho.readers.documents.run_on import parted


def outline(blocks: Iterable[Block]) -> list[Block]:
    parts = parted([part for block in blocks for part in _split(block)])
    return without_contents([_promote(part) for part in parts])


def opens_block(line: str) -> bool:
    """Whether a line inside a paragraph might start a clause, a heading or an entry of the contents."""
    return bool(find_marker(line)) or _is_boundary(line) or has_leader(line)


def _is_boundary(line: str) -> bool:
    return len(line) < 120 and (is_division(line) or bool(SUPPLEMENT.match(line) or ANNEX.match(line)))


def _split(block: Block) -> Iterator[Block]:
    """People start clauses with a line break as well as with a new paragraph."""
    if block.kind not in (Kind.PARAGRAPH, Kind.ITEM) or "\n" not in block.text:
        yield block
        return
    first, *others = block.text.split("\n")
    lines = [first]
    for line in others:
        if opens_block(line) or _is_boundary(lines[-1]) or has_leader(lines[-1]):
            yield replace(block, text="\n".join(lines))
            wrapped = not (ends_sentence(lines[-1]) or len(lines[-1]) < 40)
            block, lines = replace(block, kind=Kind.PARAGRAPH, wrapped=wrapped), []
        lines.append(line)
    yield replace(block, text="\n".join(lines))


def _promote(block: Block) -> Block:
    if block.kind is Kind.ROW and len(block.cells) <= 3 and is_labelled(block.text):
        return replace(block, kind=Kind.PARAGRAPH)  # it heads the rows below, and is not one of them
    if block.kind not in (Kind.PARAGRAPH, Kind.ITEM):
        return block
    is_cited = block.wrapped and (ANNEX.match(block.text) or block.text.endswith("."))
    if _is_boundary(block.text) and not is_cited:
        return replace(block, kind=Kind.HEADING, level=DIVISION_LEVEL)
    if block.bold and not block.wrapped and is_title(block.text):
        return replace(block, kind=Kind.HEADING, level=BOLD_LEVEL)
    return block
