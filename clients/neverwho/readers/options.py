"""What the user tells a reader, and what the reader tells the user."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MAX_SKIPPED_LISTED = 100


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    currency: str | None = None
    # The owner of every row, for a file that has no owner column.
    owner: str | None = None
    account: str | None = None
    # --map FIELD=COLUMN. An empty COLUMN leaves the field unread.
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal["point", "comma"] | None = None
    sheet: str | None = None
    # The year of a log's first line, when its times have none.
    year: int | None = None
    skip_bad_rows: bool = False


class SkippedRow(NamedTuple):
    line: int
    cause: str


@dataclass
class Report:
    """Complete once the reader's iterator is exhausted."""

    # Lines of data: not titles, headers, empty rows or subtotals.
    lines: int = 0
    without_owner: int = 0
    skipped_count: int = 0
    # The first MAX_SKIPPED_LISTED of them.
    skipped: list[SkippedRow] = field(default_factory=list)
    subtotal_rows: int = 0
    # The column that each field was read from.
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def skip(self, line: int, cause: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MAX_SKIPPED_LISTED:
            self.skipped.append(SkippedRow(line, cause))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
