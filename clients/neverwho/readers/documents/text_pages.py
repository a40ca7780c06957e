"""Removes what plain text has for the printer: running headers between form feeds, and boxes."""

import re
from collections import Counter
from collections.abc import Iterator

from neverwho.readers.documents.markers import find_marker

_DIGITS = re.compile(r"\d+")
_BOX_RULE = re.compile(r"\s*([*#])\1{9,}\s*")
_BOXED = re.compile(r"\s*([*#]{1,2})(\s.*\s|\s)\1")
_EDGE_ROWS = 2


def without_running_lines(text: str) -> list[str]:
    """The rows, less those that open or close most pages and differ at most in the page's number."""
    pages = [page.splitlines() for page in text.split("\f")]
    edges = [_edges(page, number) for number, page in enumerate(pages)]
    counts = Counter(key for page in edges for key in {key for keys in page.values() for key in keys})
    running = {key for key, count in counts.items() if count > max(len(pages) / 2, 2)}
    # The first page may open with the title that the others repeat.
    edges[0] = dict(sorted(edges[0].items())[_EDGE_ROWS:])
    return [
        row
        for page, keys in zip(pages, edges, strict=True)
        for index, row in enumerate([*page, ""])
        if running.isdisjoint(keys.get(index, ()))
    ]


def _edges(page: list[str], number: int) -> dict[int, list[str]]:
    """For each outermost row, its text, and that text with each figure in turn taken for the page's."""
    filled = [index for index, row in enumerate(page) if row.strip()]
    edges = {}
    for index in {*filled[:_EDGE_ROWS], *filled[-_EDGE_ROWS:]} if len(filled) > 2 * _EDGE_ROWS else ():
        row = " ".join(page[index].split())
        edges[index] = [row]
        if row.isdigit() or not find_marker(row):
            edges[index] += (
                f"{row[: figure.start()]}\0{int(figure[0][-9:]) - number}{row[figure.end() :]}"
                for figure in _DIGITS.finditer(row[:200])
            )
    return edges


def unboxed(rows: list[str]) -> Iterator[str]:
    """The rows, with blanks for the frame of a box drawn in asterisks or hashes."""
    in_box = False
    for row, after in zip(rows, [*rows[1:], ""], strict=True):
        if _BOX_RULE.fullmatch(row) and (in_box or _BOXED.fullmatch(after.rstrip())):
            in_box = bool(_BOXED.fullmatch(after.rstrip()))
            yield ""
        elif in_box and (boxed := _BOXED.fullmatch(row.rstrip())):
            yield boxed[2]
        else:
            in_box = False
            yield row
