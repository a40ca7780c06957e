"""Brings out structure that a file shows only by its looks, and removes tables of contents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from neverwho.readers.documents.blocks import Block, Kind
from neverwho.readers.documents.markers import (
    ANNEX,
    SUPPLEMENT,
    ends_sentence,
    find_marker,
    is_division,
    is_title,
)

# Heading levels for what has none of its own. Real headings lie above them all.
_DIVISION_LEVEL = 50
BOLD_LEVEL = 60

_LEADER = re.compile(r"(?:[.·…‥_ㆍ․-] ?){4}\s?(?:\d{1,4}|[ivx]{1,5})$|……\s?\d{1,4}$")
_PAGE_NUMBER = re.compile(r"[\s|]\d{1,4}$")
_CONTENTS = re.compile(
    r"(?i)[<\[]? ?(?:(?:table of )?contents|목\s*차|차\s*례|inhalt(?:sverzeichnis)?) ?[>\]:]?"
)
_LETTERS = re.compile(r"[\W_]+")


def outline(blocks: Iterable[Block]) -> list[Block]:
    return _without_contents([_promote(part) for block in blocks for part in _split(block)])


def opens_block(line: str) -> bool:
    """Whether a line inside a paragraph might start a clause or a heading."""
    return bool(find_marker(line)) or _is_boundary(line)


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
        if opens_block(line) or _is_boundary(lines[-1]) or _LEADER.search(lines[-1][-20:]):
            yield replace(block, text="\n".join(lines))
            wrapped = not (ends_sentence(lines[-1]) or len(lines[-1]) < 40)
            block, lines = replace(block, kind=Kind.PARAGRAPH, wrapped=wrapped), []
        lines.append(line)
    yield replace(block, text="\n".join(lines))


def _promote(block: Block) -> Block:
    if block.kind not in (Kind.PARAGRAPH, Kind.ITEM):
        return block
    if _is_boundary(block.text) and not (block.wrapped and ANNEX.match(block.text)):
        return replace(block, kind=Kind.HEADING, level=_DIVISION_LEVEL)
    if block.bold and not block.wrapped and is_title(block.text):
        return replace(block, kind=Kind.HEADING, level=BOLD_LEVEL)
    return block


def _without_contents(blocks: list[Block]) -> list[Block]:
    """Drops runs of lines that only announce what comes later."""
    keys = [_key(block.text) for block in blocks]
    last_seen = {key: index for index, key in enumerate(keys)}
    for index, block in enumerate(blocks):
        # An article's heading shares its paragraph with the article's text.
        if (marker := find_marker(block.text)) and marker.title:
            key = _key(f"{marker.code} {marker.title}")
            last_seen[key] = max(index, last_seen.get(key, 0))

    def announces(index: int) -> bool:
        text = blocks[index].text
        if len(text) > 300 or blocks[index].kind is Kind.VERBATIM:
            return False
        if _LEADER.search(text[-20:]):
            return True
        return any(
            key and last_seen.get(key, 0) > index for key in (keys[index], _key(_PAGE_NUMBER.sub("", text)))
        )

    kept: list[Block] = []
    for announcing, indexes in groupby(range(len(blocks)), announces):
        run = [blocks[index] for index in indexes]
        titled = bool(kept and _CONTENTS.fullmatch(kept[-1].text))
        if announcing and _is_contents(run, titled):
            if titled:
                kept.pop()
        else:
            kept += run
    return kept


def _is_contents(run: list[Block], titled: bool) -> bool:
    if len(run) < 2:
        return False
    if 2 * sum(bool(_LEADER.search(block.text[-20:])) for block in run) > len(run):
        # A price list has leaders too, but its numbers do not only rise.
        pages = [int(match[0]) for block in run if (match := re.search(r"\d+$", block.text[-4:]))]
        return titled or pages == sorted(pages)
    if any(ends_sentence(block.text) and not block.text.endswith((">", "]", "?")) for block in run):
        return False
    markers = [find_marker(block.text) for block in run]
    numbered = sum(
        bool(marker and (marker.series or len(marker.numbers) > 1 or _PAGE_NUMBER.search(block.text)))
        or is_division(block.text)
        for marker, block in zip(markers, run, strict=True)
    )
    return titled or (numbered >= 2 and 2 * numbered > len(run))


def _key(text: str) -> str:
    return _LETTERS.sub("", text).casefold() if len(text) <= 300 else ""
