"""Finds a PDF's running headers and footers, which come back on page after page."""

import re
from collections import defaultdict
from collections.abc import Iterator

from neverwho.readers.documents.markers import find_marker
from neverwho.readers.documents.pdf_pages import Printed, distance

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:page|seite|p\.)? ?(?:\d+|[ivx]+)(?: ?(?:/|of|von) ?\d+)? ?(?:쪽|페이지)?\W*"
)
_MARGIN = 0.15  # of the page's height
_EDGE = 0.06  # so far out that no body text stands there
_ROMAN = re.compile(r"[ivx]{1,6}")


def running_lines(pages: list[list[Printed]], body_size: float, pitch: float) -> set[int]:
    """The ids of the lines that are headers, footers or page numbers."""
    margins = [line for lines in pages for line in _in_margins(lines, pitch)]
    if len(pages) == 1:
        # With no second page to compare, a header cannot be told from a letterhead, and stays.
        numbers = (line for line in margins if _PAGE_NUMBER.fullmatch(line.text))
        return {id(line) for line in numbers if set(_DIGITS.findall(line.text)) == {"1"}}
    return _repeated(pages, margins) | _paginated(pages, margins, body_size)


def _paginated(pages: list[list[Printed]], margins: list[Printed], body_size: float) -> set[int]:
    """Lines that name the current chapter, and so change, but start or end with the page's number."""
    places: dict[tuple[int, int], list[Printed]] = defaultdict(list)
    for line in margins:
        for offset in _offsets(line) if line.size <= body_size else ():
            places[round(line.baseline * line.page_height), offset].append(line)
    running: set[int] = set()
    for (_, offset), lines in places.items():
        # A page for each clause has the clause's number there.
        if sum(not _is_own_number(line, offset) for line in lines) >= max(3, len(pages) / 4):
            level = (line for page in pages for line in page if abs(distance(lines[0], line)) < 2)
            running.update(
                id(line) for line in level if offset in _offsets(line) or _ROMAN.fullmatch(line.text)
            )
    return running


def _offsets(line: Printed) -> set[int]:
    words = line.text.split()
    return {int(word) - line.page for word in (words[0], words[-1]) if word.isdecimal() and len(word) < 6}


def _is_own_number(line: Printed, offset: int) -> bool:
    marker = None if line.text.isdecimal() else find_marker(line.text)
    return marker is not None and marker.numbers == (line.page + offset,)


def _repeated(pages: list[list[Printed]], margins: list[Printed]) -> set[int]:
    """Lines that stand apart in a margin and come back there, the same but for a page number."""
    places: dict[tuple[str, bool], list[Printed]] = defaultdict(list)
    for line in margins:
        counts_pages = not find_marker(line.text) or _PAGE_NUMBER.fullmatch(line.text)
        places[_DIGITS.sub("0", line.text) if counts_pages else line.text, line.baseline < 0.5].append(line)
    running = set()
    usual: dict[str, Printed] = {}
    for lines in places.values():
        # Two pages on, as left and right pages may differ.
        pairs = [
            (line, other)
            for index, line in enumerate(lines)
            for other in lines[index + 1 : index + 3]
            if 0 < other.page - line.page <= 2 and abs(distance(line, other)) < 2 and _turns_page(line, other)
        ]
        if len(pairs) >= 2 or (pairs and len(pages) <= 3):
            running |= {id(line) for pair in pairs for line in pair}
        if 2 * len(pairs) > len(pages) > 3:
            usual[_DIGITS.sub("0", pairs[0][0].text)] = pairs[0][0]
    # On a crowded page, the body comes close to them.
    for line in (line for lines in pages for line in lines):
        model = usual.get(_DIGITS.sub("0", line.text))
        if model and abs(distance(model, line)) < 2 and _turns_page(model, line):
            running.add(id(line))
    return running


def _in_margins(lines: list[Printed], pitch: float) -> Iterator[Printed]:
    downward = sorted(lines, key=lambda line: line.baseline)
    for inward in (downward[:7], downward[:-8:-1]):
        count = 0
        for index, line in enumerate(inward[:6]):
            depth = min(line.baseline, 1 - line.baseline)
            if depth > _MARGIN:
                break
            gap = abs(distance(line, inward[index + 1])) if index + 1 < len(inward) else 0
            if gap > 1.6 * pitch or depth < _EDGE or _PAGE_NUMBER.fullmatch(line.text):
                count = index + 1
        yield from inward[:count]


def _turns_page(line: Printed, other: Printed) -> bool:
    numbers = zip(_DIGITS.findall(line.text), _DIGITS.findall(other.text), strict=True)
    return all(a == b or int(b[-9:]) - int(a[-9:]) == other.page - line.page for a, b in numbers)
