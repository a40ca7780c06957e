"""Joins the printed lines of a PDF or a text file into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from neverwho.readers.documents.blocks import Block, Kind
from neverwho.readers.documents.contents import has_leader
from neverwho.readers.documents.markers import ARTICLE, BULLET, DECIMAL, ends_sentence, find_marker
from neverwho.readers.documents.outline import opens_block

_WORDS = re.compile(r"\w+(?:-\w+)*")
_HANGUL_PAIRS = re.compile(r"(?=([가-힣] ?[가-힣]))")
_ENDINGS = {*"의을를은는에와과로다며고", "에서", "으로", "에게", "부터", "까지"}
_SHORT_WORDS = set("및등그이저수한할된될각중시후전때것더안못본위총약내외자")
_HANG = 20  # points
_REACH = 40  # characters looked at on each side of a break


@dataclass(slots=True)
class Line:
    text: str
    full: bool = False  # it reaches the right margin
    spaced: bool = False  # space above it sets it apart
    level: int = 0  # of a heading
    bold: bool = False
    page: int = 0
    indent: float = 0
    ends_word: bool = False  # the file says so; otherwise it may or may not
    in_cell: bool = False  # it goes on with a table's cell, right of the first column


class _Spelling:
    """Tells from the rest of a document whether a line broke between words or inside one."""

    def __init__(self, lines: list[Line]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[str] = Counter()
        for line in lines:
            self._words.update(_WORDS.findall(line.text.lower())[1:-1])
            self._pairs.update(_HANGUL_PAIRS.findall(line.text))

    def joined(self, line: Line, after: str) -> str:
        """A line's text, with the ending that lets `after` follow it."""
        before = line.text
        if line.ends_word:
            return before + " "
        left = (_WORDS.findall(before[-_REACH:].lower()) or [""])[-1]
        right = (_WORDS.findall(after[:_REACH].lower()) or [""])[0]
        if before.endswith("-") and before[-2:-1].isalnum():
            words = self._words
            compound = words[f"{left}-{right}"] or (words[left] and words[right] and len(right) > 3)
            is_split = after[0].islower() and before[-2].isalpha() and (words[left + right] or not compound)
            return before[:-1] if is_split else before
        if "가" <= before[-1] <= "힣" and "가" <= after[0] <= "힣":
            return before if self._is_one_word(left, right) else before + " "
        if left.endswith("제") and len(left) == 1 and after[0].isdigit():
            return before
        return before if after[0] in ")]”’,.ㆍ" or before[-1] in "([“‘「ㆍ" else before + " "

    def _is_one_word(self, left: str, right: str) -> bool:
        """Korean is often broken between any two syllables."""
        if self._words[left + right] or right in _ENDINGS:
            return True
        if left in ("및", "등", "또는"):
            return False
        together, apart = self._pairs[left[-1] + right[0]], self._pairs[f"{left[-1]} {right[0]}"]
        if together != apart:
            return together > apart
        return len(left) == 1 and left not in _SHORT_WORDS and not self._words[left]


def paragraphs(lines: list[Line]) -> Iterator[Block]:
    spelling = _Spelling(lines)
    start = 0
    for end in range(1, len(lines) + 1):
        if end < len(lines) and not _starts_block(lines[start], lines[end - 1], lines[end]):
            continue
        first = lines[start]
        parts = [
            spelling.joined(line, after.text) if line.level or _runs_on(line, after) else line.text + "\n"
            for line, after in zip(lines[start : end - 1], lines[start + 1 : end], strict=True)
        ]
        before = lines[start - 1]
        yield Block(
            Kind.HEADING if first.level else Kind.PARAGRAPH,
            "".join(parts) + lines[end - 1].text,
            level=first.level,
            page=first.page,
            bold=all(line.bold for line in lines[start:end]),
            wrapped=bool(start)
            and before.full
            and not (first.spaced or first.level or before.level or ends_sentence(before.text))
            and not BULLET.match(first.text),
            indent=first.indent,
            hang=lines[min(start + 1, end - 1)].indent,
        )
        start = end


def _starts_block(first: Line, before: Line, line: Line) -> bool:
    if line.spaced or line.page != before.page or line.level != before.level:
        return True
    if line.bold != before.bold and not _runs_on(before, line):
        return True
    if first.indent + _HANG < before.indent and line.indent < first.indent + 1 and line.text[0].isupper():
        return True  # back at the margin, after a table's row
    if _is_cited_in_cell(line):
        return False
    return bool(BULLET.match(line.text)) or opens_block(line.text) or has_leader(before.text)


def _is_cited_in_cell(line: Line) -> bool:
    marker = find_marker(line.text) if line.in_cell else None
    return marker is not None and marker.series not in (ARTICLE, DECIMAL)


def _runs_on(line: Line, after: Line) -> bool:
    if line.full or _is_cited_in_cell(after) or line.text.count("(") > line.text.count(")"):
        return True
    return not ends_sentence(line.text) and after.text[0].islower()
