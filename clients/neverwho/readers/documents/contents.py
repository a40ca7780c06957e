"""Finds tables of contents: runs of lines that only announce what comes later."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby

from neverwho.readers.documents.blocks import DIVISION_LEVEL, Block, Kind
from neverwho.readers.documents.markers import find_marker

_LEADER = re.compile(r"(?:(?:[.·…‥ㆍ․‧-] ?){4}|……)\s?(?:\d{1,4}|[ivx]{1,5})$")
_PAGE_NUMBER = re.compile(r"[\s|](\d{1,4})$")
_HEADING = re.compile(r"(?i)\W{0,3}(?:(?:table of )?contents|목\s*차|차\s*례|inhalt(?:sverzeichnis)?)\W{0,3}")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ENTRY_LENGTH = 300


def has_leader(line: str) -> bool:
    """Whether a line ends in dots and a page number."""
    return bool(_LEADER.search(line[-20:]))


def without_contents(blocks: list[Block]) -> list[Block]:
    last_seen = {key: index for index, block in enumerate(blocks) for key in _names(block) if key}

    leaderless = _leaderless(blocks)

    def announces(index: int) -> bool:
        block = blocks[index]
        if index in leaderless:
            return True
        if len(block.text) > _ENTRY_LENGTH or block.kind is Kind.VERBATIM:
            return False
        neighbours = blocks[max(index - 1, 0) : index + 2 : 2]
        if sum(has_leader(other.text) for other in neighbours) == 2 and not block.text.endswith("."):
            return True  # the first line of an entry that wraps
        entries = {_PAGE_NUMBER.sub("", block.text), block.text}
        if block.kind is Kind.HEADING and block.level < DIVISION_LEVEL:
            entries.remove(block.text)
        return has_leader(block.text) or any(last_seen.get(_key(entry), 0) > index for entry in entries)

    kept: list[Block] = []
    for announcing, indexes in groupby(range(len(blocks)), announces):
        run = [blocks[index] for index in indexes]
        if not announcing or len(run) < 2:
            kept += run
        elif kept and _HEADING.fullmatch(kept[-1].text):
            kept.pop()
        elif not _counts_pages(run):
            # It may be a list of related clauses, so its text stays.
            kept += (replace(block, kind=Kind.VERBATIM) for block in run) if _lists_clauses(run) else run
    return kept


def _leaderless(blocks: list[Block]) -> set[int]:
    """Chapters are often listed without dots. They adjoin entries that have them, in the order of pages."""
    found = set()
    for direction in (1, -1):
        last = None
        for index in range(len(blocks))[::direction]:
            text = blocks[index].text
            page = _PAGE_NUMBER.search(text[-5:])
            if not page or len(text) > _ENTRY_LENGTH:
                last = None
            elif has_leader(text):
                last = int(page[1])
            elif last is not None and direction * (int(page[1]) - last) >= 0 and _is_entry(text):
                last = int(page[1])
                found.add(index)
            else:
                last = None
    return found


def _is_entry(text: str) -> bool:
    marker = find_marker(_PAGE_NUMBER.sub("", text))
    return bool(marker and marker.rest)


def _counts_pages(run: list[Block]) -> bool:
    """A price list has leaders too, but nothing in it is numbered and its figures do not only rise."""
    pages = [int(match[0]) for block in run if (match := re.search(r"\d+$", block.text[-4:]))]
    if 2 * len(pages) <= len(run) or pages != sorted(pages):
        return False
    return _lists_clauses(run) or 2 * sum(has_leader(block.text) for block in run) > max(len(run), 8)


def _lists_clauses(run: list[Block]) -> bool:
    markers = [marker for block in run if block.text[-1] != "." and (marker := find_marker(block.text))]
    depths = Counter((marker.series, len(marker.numbers)) for marker in markers)
    return 2 * len(markers) >= len(run) and max(depths.values()) >= 2


def _names(block: Block) -> list[str]:
    """How a table of contents might list a block."""
    names = [block.text, block.text.partition("\n")[0], block.text.partition("<")[0]]
    if block.text.startswith(("Chapter ", "CHAPTER ")):
        names.append(block.text.partition(" ")[2])
    # An article's heading shares its paragraph with the article's text.
    if (marker := find_marker(block.text)) and marker.title:
        names.append(f"{marker.code} {marker.title}")
    return [_key(name) for name in set(names)]


def _key(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold() if len(text) <= _ENTRY_LENGTH else ""
