"""A PDF's text layer. Headings are told by their size."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from neverwho.readers.documents.blocks import Content, Unreadable
from neverwho.readers.documents.lines import Line, paragraphs
from neverwho.readers.documents.markers import ends_sentence, find_marker
from neverwho.readers.documents.pdf_pages import Printed, distance, read_pages
from neverwho.readers.documents.pdf_running import running_lines

_CELL = 5  # times the type's size: further in than an indent
_TITLE_LINES = 4
_HEADING_SIZE = 1.12  # times that of the body
_BOLD_HEADING_SIZE = 1.04
_PARAGRAPH_GAP = 1.2  # times the usual distance between lines
_INTERRUPTING_GAP = 1.6  # after a full line that ends no sentence


def read(path: Path, encoding: str | None) -> Content:
    pages = read_pages(path)
    printed = [line for page in pages for line in page.lines]
    body_size = _usual_size(printed)
    pitch = _usual_pitch(printed, body_size)
    running = running_lines([page.lines for page in pages], body_size, pitch)
    bodies = [[line for line in page.lines if id(line) not in running] for page in pages]
    # A scanner may stamp a line of text on each page.
    scanned = [
        number
        for number, (page, body) in enumerate(zip(pages, bodies, strict=True), 1)
        if page.is_picture and len(body) < 2
    ]
    if not any(bodies) or len(scanned) == len(pages):
        raise Unreadable("is a scan or a picture with no text; run OCR on it first")
    return Content(list(paragraphs(list(_lines(bodies, body_size, pitch)))), scanned_pages=scanned)


def _usual_size(printed: list[Printed]) -> float:
    sizes: Counter[float] = Counter()
    for line in printed:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0) or 10


def _usual_pitch(printed: list[Printed], size: float) -> float:
    distances = sorted(
        step
        for above, below in pairwise(printed)
        if above.size == below.size == size and size < (step := distance(above, below)) < 3 * size
    )
    return distances[len(distances) // 4] if distances else 1.4 * size


def _lines(pages: list[list[Printed]], body_size: float, pitch: float) -> Iterator[Line]:
    sizes = sorted({round(line.size) for lines in pages for line in lines}, reverse=True)
    levels = {size: min(rank, 40) for rank, size in enumerate(sizes, 1)}
    middle, inner, outer = _margins([line for lines in pages for line in lines if len(line.text) > 20])
    prose_sizes = _prose_sizes([line for lines in pages for line in lines])
    for lines in pages:
        runs_on = in_cell = False
        titles = _wrapped_titles(lines)
        for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
            is_large = line.size >= (_BOLD_HEADING_SIZE if line.bold else _HEADING_SIZE) * body_size
            gap = (_INTERRUPTING_GAP if runs_on else _PARAGRAPH_GAP) * pitch * max(1, line.size / body_size)
            # A line is full if the next word would not have fitted.
            word = min(len(below.text.split()[0]), 12) if below else 6
            margin = inner if line.right < middle else outer
            full = (
                line.right - line.left > 12 * line.size and line.right + (word * 0.6 + 2) * line.size > margin
            )
            runs_on = full and not ends_sentence(line.text)
            in_cell = (
                above is not None
                and 0 < distance(above, line) <= gap
                and (line.left - above.left > _CELL * line.size or (in_cell and line.left > above.left - 1))
            )
            yield Line(
                line.text,
                full=full or id(line) in titles,
                spaced=above is not None and distance(above, line) > gap,
                level=levels[round(line.size)] if is_large and line.size not in prose_sizes else 0,
                bold=line.bold,
                page=line.page,
                indent=line.left,
                ends_word=line.ends_word,
                in_cell=in_cell,
            )


def _wrapped_titles(lines: list[Printed]) -> set[int]:
    """The ids of lines on which a numbered title wraps in its cell, with the next cell to its right."""
    found: set[int] = set()
    for start, first in enumerate(lines):
        if not first.text[0].isdigit():
            continue
        right = first.right
        for end, (above, line) in enumerate(pairwise(lines[start : start + _TITLE_LINES + 1]), start):
            if line.left > right and distance(above, line) < line.size / 2:
                if (marker := find_marker(first.text)) and marker.rest:
                    found.update(map(id, lines[start:end]))
                break
            if not 0 < distance(above, line) < 2 * line.size or line.left < first.left + line.size:
                break
            right = max(right, line.right)
    return found


def _margins(printed: list[Printed]) -> tuple[float, float, float]:
    """The middle of the text, and where full lines end left and right of it. Two columns make them differ."""
    if not printed:
        return 0, 0, 0
    rights = sorted(line.right for line in printed)
    outer = rights[len(rights) * 9 // 10]
    middle = (sorted(line.left for line in printed)[len(printed) // 10] + outer) / 2
    left = [right for right in rights if right < middle]
    has_columns = left and len(left) + sum(line.left > middle for line in printed) > 0.8 * len(printed)
    return middle, left[len(left) * 9 // 10] if has_columns else outer, outer


def _prose_sizes(printed: list[Printed]) -> set[float]:
    """The sizes in which sentences are set. The body may be larger than tables that outweigh it."""
    counts = Counter(line.size for line in printed)
    sentences = Counter(line.size for line in printed if line.text.endswith("."))
    return {size for size, count in sentences.items() if 6 * count > counts[size]}
