"""Decides which blocks open a clause.

A numbered heading and 제7조(목적) are taken at their word. A number that only starts a paragraph or a table
row may be a quantity or a cross-reference, so it must also fit into the numbering around it.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import BOLD_LEVEL, Block, Kind, one_line
from neverwho.readers.documents.markers import (
    ARTICLE,
    DECIMAL,
    SUPPLEMENT,
    Marker,
    find_marker,
    is_title,
)

_VERSION_COLUMN = re.compile(r"(?i)\b(?:version|ver|rev|revision|release)\b|버전|개정|판수")
_DATE = re.compile(r"(?:19|20)\d\d ?[-./년] ?\d\d?|\d\d?[./]\d\d?[./](?:19|20)\d\d")
_CONTROL = re.compile(r"[A-Z]{2}(?:\.[A-Z]{2})?-\d{1,2}\b|A\.\d+\.\d")
_WORD = re.compile(r"[^\W\d_]{2}")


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


def find_clauses(blocks: list[Block]) -> list[Clause]:
    """The clauses in the order of the document. A code may come more than once."""
    candidates = [clause for clause in _candidates(blocks) if len(clause.code) <= limits.CODE_LENGTH]
    by_series: dict[tuple[str, str], list[Clause]] = defaultdict(list)
    for clause in _without_list_numbers(candidates, blocks):
        by_series[clause.series].append(clause)
    found = [clause for series in by_series.values() for clause in _fitting(series, blocks)]
    # A policy picks controls from all over a catalogue, so AU-6 needs no AU-5 or AU-7.
    picked = [
        clause
        for clause in candidates
        if _CONTROL.match(clause.code) and clause.title and not blocks[clause.index].wrapped
    ]
    if len({clause.code for clause in picked}) >= 3:
        known = {clause.code for clause in found}
        found += [clause for clause in picked if clause.code not in known]
    return sorted(found, key=lambda clause: clause.index)


def _candidates(blocks: list[Block]) -> Iterator[Clause]:
    supplements, scope, last_article = 0, "", 0
    in_law = False  # so that a 부칙 left over from a table of contents opens nothing
    for index, block in enumerate(blocks):
        if in_law and block.kind is Kind.HEADING and SUPPLEMENT.match(block.text):
            supplements += 1
            scope, last_article = "부칙 " if supplements == 1 else f"부칙{supplements} ", 0
        elif block.kind is Kind.ROW:
            if clause := _from_row(index, block):
                clause.scope = scope if clause.marker.series == ARTICLE else ""
                yield clause
        elif block.kind is not Kind.VERBATIM and (clause := _from_text(index, blocks)):
            if clause.marker.series == ARTICLE:
                number = clause.marker.numbers[0]
                if clause.marker.numbers == (1,) and last_article:
                    scope = ""  # the next regulation of a collection
                # Supplementary provisions quote whole articles of the laws that they amend.
                clause.certain &= not scope or number <= last_article + 1
                clause.scope = scope
                if clause.certain:
                    last_article = number
            yield clause
        in_law = in_law or (block.kind is not Kind.VERBATIM and (bool(last_article) or "다." in block.text))


def _from_text(index: int, blocks: list[Block]) -> Clause | None:
    block = blocks[index]
    if not (marker := find_marker(block.text)):
        return None
    following = blocks[index + 1] if index + 1 < len(blocks) else None
    line = one_line(marker.rest if block.kind is Kind.HEADING else marker.rest.partition("\n")[0])
    if block.kind is Kind.HEADING:
        # "10 tips" and "S3 buckets" are headings too.
        plain = len(marker.numbers) == 1 and marker.code.isalnum() and f"{marker.code}." not in block.text
        certain = marker.series == ARTICLE or not plain
        certain &= not (marker.cited and block.level == BOLD_LEVEL)
        # Contracts set whole paragraphs in heading styles.
        title = marker.title if len(line) > 150 or (marker.title and not line[:1].isalpha()) else line
    elif marker.cited:
        return None
    else:
        certain = marker.certain and not block.wrapped
        title = marker.title or (line if is_title(line) else "")
    if not marker.rest and not marker.certain:
        if following is None or not _WORD.search(following.text):
            return None
        below = following.text.partition("\n")[0]
        if is_title(below) and following.kind is not Kind.ROW and not find_marker(below):
            title = below
    elif not marker.certain and not _WORD.search(marker.rest):
        return None
    if block.kind is not Kind.HEADING and not marker.series and _DATE.match(marker.rest):
        return None  # a line of the revision history
    return Clause(index, marker, title, certain)


def _from_row(index: int, row: Block) -> Clause | None:
    """A requirement in a table: its number is in the first cell, or alone in one of the next few."""
    found = None
    for column, cell in enumerate(row.cells[:5]):
        marker = find_marker(cell)
        if not marker or marker.cited or not (marker.series or len(marker.numbers) > 1):
            if len(cell) > 40:
                break
            continue
        if found and marker.numbers[:-1] != found.marker.numbers:
            break
        if marker.rest and not found and any(row.cells[:column]):
            break
        if column < len(row.columns) and _VERSION_COLUMN.search(row.columns[column]):
            return None
        after = [text for text in (marker.rest, *row.cells[column + 1 :]) if text]
        if not any(_WORD.search(text) for text in after) or (marker.numbers[1:] and _DATE.match(after[0])):
            break
        title = one_line(after[0]) if len(after) > 1 and is_title(after[0]) else ""
        found = Clause(index, marker, marker.title if marker.certain else title, False, column=column)
    return found


def _without_list_numbers(candidates: list[Clause], blocks: list[Block]) -> Iterator[Clause]:
    """A lone "3." is a list item, unless it heads a part of the document."""

    def is_lone(clause: Clause) -> bool:
        marker = clause.marker
        return marker.series in (DECIMAL, "I") and len(marker.numbers) == 1 and marker.code[0] != "V"

    in_article = False
    unstructured = all(map(is_lone, candidates)) or not any(block.kind is Kind.HEADING for block in blocks)
    uses = Counter(clause.code for clause in candidates)
    enclosing = 0  # the level of the numbered heading that we are under
    position = 0
    for clause, following in zip(candidates, [*candidates[1:], None], strict=False):
        block = blocks[clause.index]
        if any(b.kind is Kind.HEADING and b.level <= enclosing for b in blocks[position : clause.index + 1]):
            enclosing = 0
        position = clause.index + 1
        if not is_lone(clause):
            in_article |= clause.marker.series == ARTICLE
            if block.kind is Kind.HEADING and not enclosing:
                enclosing = block.level
            yield clause
        elif following and following.marker.numbers == (*clause.marker.numbers, 1):
            if clause.title and not following.marker.series:
                yield clause
        elif in_article or enclosing:
            continue
        elif block.kind is Kind.HEADING and block.level < BOLD_LEVEL:
            yield clause
        elif uses[clause.code] == 1 or block.kind is Kind.HEADING:
            has_body = position < len(blocks) and not (following and following.index == position)
            stands_alone = is_title(block.text.partition("\n")[0]) and (has_body or "\n" in block.text)
            if block.kind is Kind.HEADING or (unstructured and stands_alone and not block.wrapped):
                yield clause


def _fitting(series: list[Clause], blocks: list[Block]) -> Iterator[Clause]:
    """The certain clauses of one series, and those others that are in order and have a neighbour."""
    headed = {clause.marker.numbers for clause in series if clause.certain}
    series = [
        clause
        for clause in series
        if clause.certain or clause.marker.certain or clause.marker.numbers not in headed
    ]
    # Tables may be sorted by topic or by level.
    ordered = [clause for clause in series if blocks[clause.index].kind is Kind.ROW]
    for run in _runs([clause for clause in series if blocks[clause.index].kind is not Kind.ROW]):
        ordered += _in_order(run)
    present = {clause.marker.numbers for clause in ordered} | headed
    parents = {numbers[:-1] for numbers in present}
    siblings = Counter(numbers[:-1] for numbers in present)
    counted = {numbers[:-1] for numbers in present if (*numbers[:-1], numbers[-1] + 1) in present}
    yield from (clause for clause in series if clause.certain)
    for clause in ordered:
        numbers = clause.marker.numbers
        parent = numbers[:-1]
        if clause.certain:
            continue
        if (
            (clause.marker.certain and not clause.scope)
            or (parent in counted and (siblings[parent] > 2 or numbers[-1] <= 2 or len(numbers) > 2))
            or any((*parent, numbers[-1] + step) in present for step in (-1, 1))
            or numbers in parents
            or parent in present
            or (parent and numbers[-1] == 1 and len(counted) > 1)
        ):
            yield clause


def _runs(series: list[Clause]) -> Iterator[list[Clause]]:
    """Cuts where the numbering starts again, as it does in an annex."""
    start = 0
    for index in range(1, len(series) - 1):
        before, here, after = (clause.marker.numbers for clause in series[index - 1 : index + 2])
        if set(here) == {1} and here < after <= before:
            yield series[start:index]
            start = index
    yield series[start:]


def _in_order(run: list[Clause]) -> list[Clause]:
    """The longest subsequence whose numbers never fall."""
    tails: list[tuple[int, ...]] = []
    lengths = []
    for clause in run:
        length = bisect_right(tails, clause.marker.numbers)
        tails[length : length + 1] = [clause.marker.numbers]
        lengths.append(length)
    wanted = len(tails) - 1
    chosen = []
    for clause, length in zip(reversed(run), reversed(lengths), strict=True):
        if length == wanted:
            chosen.append(clause)
            wanted -= 1
    return chosen[::-1]


def find_gaps(clauses: list[Clause]) -> list[str]:
    """The numbers that are skipped between two clauses, such as "2.3" or "제5조 to 제9조"."""
    siblings: dict[tuple[str, str, tuple[int, ...]], dict[int, str]] = defaultdict(dict)
    for clause in clauses:
        # Printed statutes leave out the supplementary provisions that are spent.
        if not clause.scope:
            numbers = clause.marker.numbers
            siblings[(*clause.series, numbers[:-1])][numbers[-1]] = clause.code
    gaps = []
    for codes in siblings.values():
        known = sorted(codes)
        for low, high in pairwise(known):
            parts = re.fullmatch(r"(.*?)(\d+)(\D*)", codes[low])
            if high > low + 1 and parts and int(parts[2]) == low:
                ends = (f"{parts[1]}{n:0{len(parts[2])}}{parts[3]}" for n in sorted({low + 1, high - 1}))
                gaps.append(" to ".join(ends))
    return gaps
