"""Decides which blocks open a clause.

A numbered heading and 제7조(목적) are taken at their word. A number that only starts a paragraph or a table
row may be a quantity or a cross-reference, so it must also fit into the numbering around it.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import BOLD_LEVEL, Block, Clause, Kind, one_line
from neverwho.readers.documents.citations import without_citations
from neverwho.readers.documents.lettered import with_lettered_parts
from neverwho.readers.documents.markers import ANNEX, ARTICLE, SUPPLEMENT, Marker, find_marker, is_title
from neverwho.readers.documents.parts import without_list_numbers

_VERSION_COLUMN = re.compile(r"(?i)\b(?:version|ver|rev|revision|release)\b|버전|개정|판수")
_DATE = re.compile(r"(?:19|20)\d\d ?[-./년] ?\d\d?|\d\d?[./]\d\d?[./](?:19|20)\d\d")
_CONTROL = re.compile(r"[A-Z]{2}(?:\.[A-Z]{2})?-\d{1,2}\b|A\.\d+\.\d")
_FIRST_CHAPTER = re.compile(r"제 ?1 ?[편장]")
_OMITTED = re.compile(r"제 ?(\d{1,3}) ?조(?:까지)?[는은]? ?생략")
_SMALL_WORD = re.compile(r" [a-z]{4}")
_WORD = re.compile(r"[^\W\d_]{2}")


def find_clauses(blocks: list[Block]) -> list[Clause]:
    """The clauses in the order of the document. A code may come more than once."""
    candidates = [clause for clause in _candidates(blocks) if len(clause.code) <= limits.CODE_LENGTH]
    candidates = list(_without_annexed(without_citations(candidates, blocks), blocks))
    by_series: dict[tuple[str, str], list[Clause]] = defaultdict(list)
    for clause in without_list_numbers(list(_without_breadcrumbs(candidates)), blocks):
        by_series[clause.series].append(clause)
    found = [clause for series in by_series.values() for clause in _fitting(series, blocks)]
    found += _strays(candidates, found, blocks)
    _clear_false_titles(found, blocks)
    return with_lettered_parts(sorted(found, key=lambda clause: clause.index), blocks)


def _clear_false_titles(found: list[Clause], blocks: list[Block]) -> None:
    """Where most clauses of a level have no title, one that reads as prose only starts a sentence."""
    levels: dict[tuple[str, int], list[Clause]] = defaultdict(list)
    for clause in found:
        if len(clause.marker.numbers) > 1 and blocks[clause.index].kind is Kind.PARAGRAPH:
            levels[clause.marker.series, len(clause.marker.numbers)].append(clause)
    for level in levels.values():
        if 2 * sum(bool(clause.title) for clause in level) < len(level):
            for clause in level:
                goes_on = "\n" in clause.marker.rest or ". " in clause.title
                if goes_on and clause.title != clause.marker.title and _SMALL_WORD.search(clause.title):
                    clause.title = ""


def _strays(candidates: list[Clause], found: list[Clause], blocks: list[Block]) -> list[Clause]:
    """Clauses with no neighbour. A policy picks from all over a catalogue, so AU-6 needs no AU-5."""
    known = {clause.code for clause in found}
    tables = {blocks[clause.index].columns for clause in found} - {()}
    titled = [clause for clause in candidates if clause.title and not blocks[clause.index].wrapped]
    controls = {clause.index for clause in titled if _CONTROL.match(clause.code)}
    opening = {clause.index for clause in titled if not clause.index and len(clause.marker.numbers) > 1}
    return [
        clause
        for clause in candidates
        if clause.code not in known
        and (
            blocks[clause.index].columns in tables
            or clause.index in opening
            or (clause.index in controls and len(controls) >= 3)
        )
    ]


def _candidates(blocks: list[Block]) -> Iterator[Clause]:
    supplements, scope, last_article = 0, "", 0
    in_law = False  # so that a 부칙 left over from a table of contents opens nothing
    for index, block in enumerate(blocks):
        if in_law and block.kind is Kind.HEADING and SUPPLEMENT.match(block.text):
            # A heading over all of them is not one more.
            supplements += not (supplements and SUPPLEMENT.fullmatch(blocks[index - 1].text))
            name = "Addenda" if block.text.startswith("ADD") else "부칙"
            scope, last_article = f"{name}{supplements if supplements > 1 else ''} ", 0
        elif block.kind is Kind.HEADING and _FIRST_CHAPTER.match(block.text):
            scope = ""  # the next regulation of a collection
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
            elif clause.marker.series == "Art":
                in_law, clause.scope = True, scope
            yield clause
        if scope:
            last_article = max([last_article, *map(int, _OMITTED.findall(block.text))])
        in_law = in_law or (block.kind is not Kind.VERBATIM and (bool(last_article) or "다." in block.text))


def _from_text(index: int, blocks: list[Block]) -> Clause | None:
    block = blocks[index]
    if not (marker := find_marker(block.text[2:] if block.is_bullet else block.text)):
        return None
    following = blocks[index + 1] if index + 1 < len(blocks) else None
    if block.is_bullet and not _is_stated(marker, following):
        return None
    if block.wrapped and block.text == f"{marker.code}.":
        return None  # the last word of a sentence
    line = one_line(marker.rest if block.kind is Kind.HEADING else marker.rest.partition("\n")[0])
    if block.kind is Kind.HEADING:
        # "10 tips" and "S3 buckets" are headings too.
        plain = len(marker.numbers) == 1 and marker.code.isalnum() and f"{marker.code}." not in block.text
        certain = marker.series == ARTICLE or not plain
        certain &= not (marker.cited and block.level == BOLD_LEVEL)
        # Contracts set whole paragraphs in heading styles.
        title = marker.title if len(line) > 150 or (marker.title and not line[:1].isalpha()) else line
    elif marker.cited and (block.wrapped or marker.series or not line[:1].islower()):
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


def _is_stated(marker: Marker, following: Block | None) -> bool:
    """Bullets list related clauses more often than they state them."""
    if marker.series != ARTICLE:
        return not marker.series and len(marker.numbers) > 1 and marker.rest.endswith(".")
    has_text_below = following is not None and not find_marker(following.text.removeprefix("- "))
    return has_text_below or marker.rest.endswith(".") or (marker.certain and not marker.rest)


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


def _without_annexed(candidates: list[Clause], blocks: list[Block]) -> Iterator[Clause]:
    """The tables of a 별표 cite articles, and the form in a 별지 has articles of its own."""
    last: Clause | None = None
    in_annex = in_form = False
    position = 0
    for clause in candidates:
        for block in blocks[position : clause.index]:
            if block.kind is Kind.HEADING and ANNEX.match(block.text):
                in_annex, in_form = True, False
            elif block.kind is Kind.HEADING and SUPPLEMENT.match(block.text):
                in_annex = False
        position, marker = clause.index, clause.marker
        if marker.series == ARTICLE:
            if in_annex and last:
                is_first = marker.numbers == (1,)
                starts_another = is_first and "목적" in clause.title
                goes_on = not in_form and 0 <= marker.numbers[0] - last.marker.numbers[0] <= 1
                in_form |= is_first
                if blocks[position].kind is Kind.ROW or not (starts_another or (goes_on and not is_first)):
                    continue
            last, in_annex = clause if clause.title or not last else last, False
        yield clause


def _without_breadcrumbs(candidates: list[Clause]) -> Iterator[Clause]:
    """A "2.9" just after 2.9.1 only says where that clause belongs."""
    last = ""
    for clause in candidates:
        if clause.certain or not last.startswith(f"{clause.code}."):
            last = clause.code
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
            (clause.marker.certain and headed and not clause.scope)
            or (parent in counted and (siblings[parent] > 2 or numbers[-1] <= 2 or len(numbers) > 2))
            or any((*parent, numbers[-1] + step) in present for step in (-1, 1))
            or (numbers[1:] == (0,) and any((numbers[0] + step, 0) in present for step in (-1, 1)))
            # Codes of law leave room between their sections, as in § 164.308 and § 164.310.
            or (clause.marker.series == "§" and siblings[parent] > 1 and not blocks[clause.index].wrapped)
            or (clause.scope and clause.title and numbers == (1,))
            or numbers in parents
            or (parent in present and numbers[-1])
            or (parent and numbers[-1] == 1 and len(counted) > (not clause.title))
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
