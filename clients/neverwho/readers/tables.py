"""Rows of text from CSV, TSV, XLSX, XLS, HTML tables and JSON Lines, plain or gzip.

A file's kind is told from its content, because exports are often misnamed.
"""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from neverwho.readers.cells import Native
from neverwho.readers.errors import ReadError
from neverwho.readers.text import MAX_LINE_CHARS, TextFile, open_bytes
from neverwho.readers.workbooks import MAX_CELLS, MAX_COLUMNS, Row, read_workbook

# HTML tables and JSON arrays are parsed whole.
MAX_WHOLE_CHARS = 128 << 20

_BLOCK_ROWS = 256
_LINE_END = re.compile(r"\r\n?|\n")
_JSON = json.JSONDecoder(parse_float=Native, parse_int=Native, parse_constant=str)


class Block(NamedTuple):
    """Neighbouring rows, and the line on which each begins."""

    lines: Sequence[int]
    rows: Sequence[list[str]]


# Each call reads the table again from its start.
Table = Callable[[], Iterator[Block]]


def rows_of(table: Table) -> Iterator[Row]:
    return chain.from_iterable(zip(*block, strict=True) for block in table())


def _in_blocks(read: Callable[[], Iterator[Row]]) -> Table:
    def blocks() -> Iterator[Block]:
        rows = read()
        while some := list(islice(rows, _BLOCK_ROWS)):
            yield Block(*zip(*some, strict=True))

    return blocks


def read_table(path: Path, encoding: str | None = None, sheet: str | None = None) -> Iterator[Row]:
    """Every row with its line number: titles, header and all. Sheets follow one another."""
    for table in open_tables(path, encoding, sheet).values():
        yield from rows_of(table)


def open_tables(path: Path, encoding: str | None = None, sheet: str | None = None) -> dict[str, Table]:
    """A workbook's visible sheets by name, or another file's one table under the name ""."""
    if is_workbook(path):
        return {name: _in_blocks(rows) for name, rows in read_workbook(path, sheet).items()}
    text = TextFile(path, encoding)
    head = next(text.blocks(whole=True), "").lstrip()
    if re.match(r"(\[\s*)?\{\s*\"", head):
        return {"": _json_table(text, whole=head[0] == "[")}
    if re.match(r"<(\?xml|!doctype|!--|html|head|meta|body|style|table|div|link|script)", head, re.I):
        rows = list(_html_rows(text))
        return {"": _in_blocks(lambda: ((number, cells.copy()) for number, cells in rows))}
    return {"": partial(_delimited_blocks, text, _delimiter(head))}


def is_workbook(path: Path) -> bool:
    with open_bytes(path) as file:
        magic = file.read(4)
    if magic == b"%PDF":
        raise ReadError(f"{path}: is a PDF, not a table; export it as CSV or XLSX")
    return magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _delimiter(head: str) -> str:
    """The separator that cuts the most lines to one width, and first cuts a line so."""
    if declared := re.match(r"\"?sep=(.)", head):
        return declared[1]

    def fit(delimiter: str) -> tuple[float, int]:
        reader = csv.reader(io.StringIO(head[:100_000], newline=""), delimiter=delimiter)
        rows = [row for row in islice(reader, 200) if len(row) > 1]
        widths = Counter(map(len, rows))
        # Decimal commas cut rows evenly too, but only the true separator cuts a header into words.
        words = max((len(row) for row in rows if not re.search(r"\d\d", "".join(row))), default=0)
        best = max(((n * min(width, 4), width) for width, n in widths.items()), default=(0, 0))
        return best[0] * (2 if words >= best[1] else 1), best[1]

    return max("\t;,|", key=fit)


def _delimited_blocks(text: TextFile, delimiter: str) -> Iterator[Block]:
    csv.field_size_limit(MAX_LINE_CHARS)
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first, rows = reader.line_num + 1, list[list[str]]()
        try:
            rows.extend(islice(reader, _BLOCK_ROWS))
        except csv.Error as error:
            raise ReadError(
                f"{text.path}, line {first + sum(map(_height, rows))}: a quoted cell is not closed properly "
                f"({error}); close the quote, and double any quote inside it"
            ) from None
        if not rows:
            return
        lines: Sequence[int] = range(first, reader.line_num + 1)
        if len(lines) != len(rows):
            lines = list(accumulate(map(_height, rows[:-1]), initial=first))
        yield Block(lines, rows)


def _height(cells: list[str]) -> int:
    """In lines: a quoted cell may hold line ends."""
    return 1 + len(_LINE_END.findall(",".join(cells)))


def _whole(text: TextFile) -> str:
    whole = io.StringIO()
    for block in text.blocks(whole=True):
        whole.write(block)
        if whole.tell() > MAX_WHOLE_CHARS:
            raise ReadError(f"{text.path}: larger than the limit of {MAX_WHOLE_CHARS >> 20} MiB; use CSV")
    return whole.getvalue()


def _html_rows(text: TextFile) -> Iterator[Row]:
    """Rows of all tables, numbered through. A cell that spans rows is repeated in each."""
    page = LexborHTMLParser(_whole(text))
    for line_break in page.css("br"):
        line_break.replace_with(" ")
    hanging: dict[int, tuple[int, str]] = {}  # column: its last row, and its text
    room = MAX_CELLS
    for number, row in enumerate(page.css("tr"), 1):
        cells: list[str] = []
        for cell in (*(node for node in row.iter() if node.tag in ("td", "th")), None):
            while (above := hanging.get(len(cells))) and above[0] >= number:
                cells.append(above[1])
            if cell is None:
                break
            # A table that only lays out other tables has no text of its own.
            value = "" if cell.css_first("table") else " ".join(cell.text().split())
            last = number + _span(cell.attributes.get("rowspan")) - 1
            for part in [value] + [""] * (_span(cell.attributes.get("colspan")) - 1):
                if last > number:
                    hanging[len(cells)] = (last, part)
                cells.append(part)
            if len(cells) > MAX_COLUMNS:
                raise _too_wide(text, number)
        if (room := room - len(cells)) < 0:
            raise ReadError(f"{text.path}: spans more than the limit of {MAX_CELLS:,} cells; use CSV")
        yield number, cells


def _span(value: str | None) -> int:
    return max(1, int(value)) if value and re.fullmatch(r"\d{1,4}", value) else 1


def _too_wide(text: TextFile, line: int) -> ReadError:
    return ReadError(f"{text.path}, line {line}: more than {MAX_COLUMNS:,} columns; export fewer")


def _json_table(text: TextFile, *, whole: bool) -> Table:
    """The header, on line 0, is every key that any record has."""

    def records() -> Iterator[tuple[int, dict[str, str]]]:
        for number, line in enumerate([_whole(text)] if whole else text, 1):
            if line.isspace():
                continue
            try:
                value = _JSON.decode(line)
                for place, record in enumerate(value if whole else [value], number):
                    yield from ((place, flat) for flat in _flat_records(record))
            except (ValueError, RecursionError):
                raise ReadError(
                    f"{text.path}, line {number}: not a JSON object; write one whole object on each line"
                ) from None

    keys: dict[str, str] = {}
    for number, record in records():
        keys.update(record)
        if len(keys) > MAX_COLUMNS:
            raise _too_wide(text, number)

    def rows() -> Iterator[Row]:
        yield 0, list(keys)
        for number, record in records():
            yield number, [record.get(key, "") for key in keys]

    return _in_blocks(rows)


def _flat_records(record: object) -> Iterable[dict[str, str]]:
    """One row, or one for each object under `items`, with the record's other fields repeated."""
    if not isinstance(record, dict):
        raise ValueError
    for key in ("items", "line_items", "lineItems", "lines", "products"):
        items = record.get(key)
        if isinstance(items, list) and items and all(isinstance(item, dict) for item in items):
            shared = flatten({name: value for name, value in record.items() if name != key})
            return (shared | flatten(item, "item.") for item in items)
    return [flatten(record)]


def flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """A JSON object as cells: nested keys are joined by dots, and a list's values by semicolons."""
    flat: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{key}."))
        elif isinstance(value, list):
            flat[prefix + key] = ";".join(_json_text(v) for v in value if not isinstance(v, dict | list))
        else:
            flat[prefix + key] = _json_text(value)
    return flat


def _json_text(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    if value.isascii() and "\0" not in value:
        return value
    # Escapes can spell what the file's own text may not hold.
    return unicodedata.normalize("NFC", value.replace("\0", "").encode(errors="replace").decode())
