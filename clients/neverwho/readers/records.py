"""A table's rows of data, by field: without its titles, repeated headers, subtotals and footnotes."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, filterfalse, islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from neverwho.readers.cells import BadRow, Undecided, shown
from neverwho.readers.columns import Match, Vocabulary, check_fields, language, stacked
from neverwho.readers.dates import Dates
from neverwho.readers.errors import ReadError
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.tables import Block, Table, open_tables, rows_of
from neverwho.readers.workbooks import MAX_COLUMNS

MAX_TITLE_ROWS = 100
_SAMPLE_ROWS = 200
# A column with more values than this holds no states or flags.
_WATCHED_VALUES = 50

# No shop, product or person is called one of these, whereas Total sells petrol.
_SUBTOTALS = frozenset({"합계", "소계", "총계", "총합계", "합 계", "소 계", "Subtotal", "Zwischensumme"})
_SUM_WORDS = (
    r"(?:grand |sub-? ?)?totals?|sum|(?:opening|closing|beginning|ending) balance"
    r"|(?:zwischen|gesamt|end)?summe|gesamt(?:betrag)?|(?:anfangs|end)?saldo|kontostand"
    r"|\w{0,4}(?:합 ?계|소 ?계|총 ?계|누계)|[일월]?계|총액"
)
_HOLDS_SUM = re.compile(rf"(?:^|[\s\[(<])(?:{_SUM_WORDS})(?:$|[\s:(\])>])", re.I)
_IS_SUM = re.compile(rf"\W*(?:{_SUM_WORDS})[\W\d건]*", re.I)
# An id or a date, as most rows have: it needs none of the slower tests.
_PLAIN_KEY = re.compile(r"[#A-Z]{0,2}-?\d[-\d.:/ T]{0,30}")
_COUNT = re.compile(r"(?:총 ?)?[\d,]+ ?(?:건|명|rows|orders|items|transactions)", re.I)
_RULE = re.compile(r"[-=_*+~]{3,}")
_REMARK = re.compile(r"[※*(]|#\s|[-=_`]{3}|.*[^\W\d]{2}.*\s|.*\s.*[^\W\d]{2}")


class _Found(NamedTuple):
    table: Table
    line: int
    match: Match
    titles: list[str]


class Records:
    def __init__(self, path: Path, options: ReadOptions, report: Report, vocabulary: Vocabulary) -> None:
        self.path, self.options, self.report = path, options, report
        self._mapped = {f: unicodedata.normalize("NFC", column) for f, column in options.columns.items()}
        self._vocabulary = vocabulary
        self._table, self.header_line, self._match, self.titles = self._choose()
        self.header, self.keys = self._match.header, self._match.keys
        self.language = language(self._match.header)
        self.dates = Dates(options.date_order, lambda: self.column("date"), self.language, self.name("date"))
        # Asked about each new value in an unread column, with its row. Any answer but "" stops the load.
        self.question: Callable[[int, list[str]], str] | None = None
        report.columns.update({field: self.name(field) for field in self._match.index})

    def __contains__(self, field: str) -> bool:
        return field in self._match.index

    def name(self, field: str) -> str:
        """The field's column as the file spells it, or empty."""
        return self._match.header[self._match.index[field]] if field in self else ""

    def key(self, field: str) -> str:
        """The same, folded."""
        return self._match.keys[self._match.index[field]] if field in self else ""

    def place(self, field: str) -> int:
        """Where a row of a block has this field. A field with no column is the empty cell at its end."""
        return self._match.index.get(field, -1)

    def blocks(self) -> Iterator[Block]:
        watched: dict[int, set[str]] = {place: set() for place in self.unread()} if self.question else {}
        for block in self._blocks(self.report, skip=self.options.skip_bad_rows):
            for place, seen in list(watched.items()):
                if new := set(map(itemgetter(place), block.rows)) - seen:
                    self._ask(block, place, new)
                    seen |= new
                    if len(seen) > _WATCHED_VALUES:
                        del watched[place]
            yield block

    def _ask(self, block: Block, place: int, values: set[str]) -> None:
        for line, row in zip(*block, strict=True):
            if self.question and row[place] in values and (question := self.question(place, row)):
                self.refuse(line, Undecided(question))

    def rows(self, *fields: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's line and its cells for two or more fields."""
        pick = itemgetter(*map(self.place, fields))
        return chain.from_iterable(zip(lines, map(pick, rows), strict=True) for lines, rows in self.blocks())

    def again(self) -> Iterator[list[str]]:
        """The rows in a pass of their own, which reports nothing."""
        return chain.from_iterable(block.rows for block in self._blocks(Report(), skip=True))

    def scan(self, *fields: str) -> Iterator[tuple[str, ...]]:
        return map(itemgetter(*map(self.place, fields)), self.again())

    def column(self, *fields: str) -> Iterator[str]:
        return filter(None, chain.from_iterable(self.scan(*fields, "")))

    @cached_property
    def sample(self) -> list[list[str]]:
        return list(islice(self.again(), _SAMPLE_ROWS))

    def unread(self) -> dict[int, set[str]]:
        """The values near the top of each column that no field has."""
        free = sorted(set(range(len(self.keys))) - set(self._match.index.values()))
        return {place: {row[place].strip() for row in self.sample} - {""} for place in free}

    def assign(self, field: str, place: int) -> None:
        self._match.index[field] = place
        self.report.columns[field] = self.name(field) or f"column {place + 1}"

    def refuse(self, line: int, error: BadRow | Undecided) -> None:
        """Raises, unless the row may be skipped."""
        refuse(self.path, line, error, self.report, skip=self.options.skip_bad_rows)

    def _choose(self) -> _Found:
        try:
            check_fields(self._vocabulary, self._mapped)
            tables = open_tables(self.path, self.options.encoding, self.options.sheet)
            found = {name: header for name, table in tables.items() if (header := self._find_header(table))}
            if not found:
                raise Undecided(f"is empty; export the {self._vocabulary.kind} again, with a header row")
            usable = [name for name, header in found.items() if not header.match.missing]
            if len(usable) > 1:
                names = ", ".join(map(shown, usable))
                raise Undecided(f"the sheets {names} all hold {self._vocabulary.kind}; choose with --sheet")
            name = usable[0] if usable else max(found, key=lambda name: len(found[name].match.index))
            found[name].match.check()
        except Undecided as error:
            raise ReadError(f"{self.path}: {error}") from None
        if len(found) > 1:
            self.report.note(f"Only the sheet {shown(name)} was read.")
        return found[name]

    def _find_header(self, table: Table) -> _Found | None:
        """The first row that names all that is needed, or else the row that comes nearest."""
        tried: list[_Found] = []
        titles: list[str] = []
        rows = islice((row for row in rows_of(table) if any(row[1])), MAX_TITLE_ROWS + 1)
        for (line, cells), (next_line, below) in pairwise(chain(rows, [(0, list[str]())])):
            if any(cells[MAX_COLUMNS:]):
                raise Undecided(f"line {line} has more than {MAX_COLUMNS:,} columns; export fewer")
            if both := stacked(cells[:MAX_COLUMNS], below[:MAX_COLUMNS], self._vocabulary):
                match = Match(both, self._vocabulary, self._mapped)
                if not match.missing:
                    return _Found(table, next_line, match, [*titles, " ".join(cells)[:500].strip()])
            match = Match(cells[:MAX_COLUMNS], self._vocabulary, self._mapped)
            tried.append(_Found(table, line, match, titles.copy()))
            if not match.missing and len(match.index) > 1:
                return tried[-1]
            titles.append(" ".join(cells)[:500].strip())
        return max(
            tried,
            key=lambda f: (not f.match.missing, len(f.match.index), sum(map(bool, f.match.header))),
            default=None,
        )

    def _blocks(self, report: Report, *, skip: bool) -> Iterator[Block]:
        """A block ends before a row that is left out, so that all is reported in the file's order."""
        width = len(self._match.header)
        for lines, rows in self._table():
            if above := bisect_right(lines, self.header_line):
                lines, rows = lines[above:], rows[above:]
            for row in rows:
                row.append("")
            lengths = set(map(len, rows))
            for row in rows if lengths - {width + 1} else ():
                row += [""] * (width + 1 - len(row))
            start = 0
            for place, kind in (*sorted(self._not_data(rows, lengths).items()), (len(rows), "")):
                if start < place:
                    report.lines += place - start
                    yield Block(lines[start:place], rows[start:place])
                start = place + 1
                if kind == "subtotal":
                    report.subtotal_rows += 1
                elif kind == "remark":
                    report.skip(lines[place], f"{shown(rows[place][0].strip())} is a remark, not a record")
                elif kind == "another header":
                    cause = "another table begins, with its columns in another order; load it as its own file"
                    self.refuse(lines[place], Undecided(cause))
                elif kind == "too wide":
                    report.lines += 1
                    cause = f"{len(rows[place]) - 1} cells under {width} column names"
                    error = BadRow(f"{cause} (quote cells that hold the separator)")
                    refuse(self.path, lines[place], error, report, skip=skip)

    def _not_data(self, rows: Sequence[list[str]], lengths: Set[int]) -> dict[int, str]:
        """The kind of each row that is no record, by its place. Only doubtful rows are looked at."""
        index, header = self._match.index, self._match.header
        width, balance = len(header), self.place("balance")
        found: dict[int, str] = {}
        for label in (index[field] for field in self._vocabulary.subtotal_labels if field in index):
            # A sender can write anything in a memo, but a subtotal has no balance.
            found |= {p: "subtotal" for p in _holding(rows, label, _SUBTOTALS) if not rows[p][balance]}
        # The column that every true row fills.
        anchor = next(index[field] for field in self._vocabulary.required[0] if field in index)
        keys = set(map(itemgetter(anchor), rows))
        doubtful = {*filterfalse(_PLAIN_KEY.fullmatch, keys)} | keys & {header[anchor]}
        for place in _holding(rows, anchor, doubtful):
            if kind := self._kind(rows[place][:width], anchor):
                found[place] = kind
        if max(lengths, default=0) > width + 1:
            found |= {place: "too wide" for place, row in enumerate(rows) if "".join(row[width:]).strip()}
        return found

    def _kind(self, cells: list[str], anchor: int) -> str:
        """What a row is, if it is no record."""
        filled = list(filter(None, map(str.strip, cells)))
        key = cells[anchor].strip()[:100]
        if all(map(_RULE.fullmatch, filled)):
            return "empty"
        if " ".join(key.split()) == self._match.header[anchor] != "":
            names = [" ".join(cell.split()) for cell in cells]
            read = ((self.header[place], names[place]) for place in self._match.index.values())
            moved = any(name and name != here and name in names for name, here in read)
            return "another header" if moved else "header"
        first = cells[0].strip()[:100]
        if key and not _COUNT.fullmatch(key):
            subtotal = bool(_HOLDS_SUM.search(key))
        else:
            subtotal = bool(_HOLDS_SUM.search(first)) or any(_IS_SUM.fullmatch(c[:100]) for c in filled)
        if subtotal:
            return "subtotal"
        return "remark" if len(filled) == 1 and len(cells) > 2 and _REMARK.match(first) else ""


def _holding(rows: Sequence[list[str]], column: int, values: Set[str]) -> list[int]:
    if not values or values.isdisjoint(map(itemgetter(column), rows)):
        return []
    return [place for place, row in enumerate(rows) if row[column] in values]


def refuse(path: Path, line: int, error: BadRow | Undecided, report: Report, *, skip: bool) -> None:
    if isinstance(error, Undecided):
        raise ReadError(f"{path}, line {line}: {error}") from None
    if not skip:
        raise ReadError(f"{path}, line {line}: {error}; correct it, or give --skip-bad-rows") from None
    report.skip(line, str(error))


def given_owner(options: ReadOptions) -> str:
    """--owner is an id as typed: it has been through no spreadsheet."""
    return unicodedata.normalize("NFC", options.owner or "").strip()
