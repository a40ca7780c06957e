"""A table that says who may see each file of a folder."""

import re
import unicodedata
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from neverwho.readers.cells import BadRow, flag, fold
from neverwho.readers.errors import ReadError
from neverwho.v1.retrieval_admin_pb2 import Access

_HEADERS = {
    "file": "file files filename name path document pattern glob host 호스트 파일 파일명 문서",
    "everyone": "everyone 전체",
    "customers": "customers 고객",
    "groups": "groups group 그룹",
    "users": "users user 사용자",
    "clearance": "clearance 등급 보안등급",
    "note": "note notes comment comments remarks title description 비고",
}
_COLUMNS = {header: column for column, headers in _HEADERS.items() for header in headers.split()}
_CLEARANCE = re.compile(r"(\d{1,4})(?:[.,]0{1,2})?")
_MAX_CLEARANCE = 1000


@dataclass(frozen=True)
class Manifest:
    """Access by file name and by glob. The order of the rows plays no part."""

    rules: dict[str, Access]

    def access_for(self, name: str) -> Access | None:
        """The narrowest row that matches. Raises ReadError if two disagree and neither is the narrower."""
        name = unicodedata.normalize("NFC", name)
        if name in self.rules:
            return self.rules[name]
        matching = [rule for rule in self.rules if _matches(name, rule)]
        narrowest = [
            rule
            for rule in matching
            if not any(_matches(other, rule) and not _matches(rule, other) for other in matching)
        ]
        for rule in narrowest:
            if self.rules[rule] != self.rules[narrowest[0]]:
                raise ReadError(
                    f"{name}: the manifest's rows {narrowest[0]} and {rule} give it different access; "
                    "add a row for this file, or a narrower glob"
                )
        return self.rules[narrowest[0]] if narrowest else None

    def unused(self, names: list[str]) -> list[str]:
        """The rows that match none of `names`. A mistyped name would let a broader row decide."""
        known = set(names)
        return [
            rule for rule in self.rules if rule not in known and not any(_matches(n, rule) for n in names)
        ]


def _matches(name: str, rule: str) -> bool:
    # Letter case is ignored, so that a stricter row is not missed. Brackets, as in "[붙임].hwpx", are text.
    return fnmatchcase(name.casefold(), rule.casefold().replace("[", "[[]"))


def read_manifest(path: Path, encoding: str | None = None) -> Manifest:
    from neverwho.readers.tables import read_table  # It loads the spreadsheet libraries.

    columns: list[str] = []
    rules: dict[str, Access] = {}
    for line, row in read_table(path, encoding):
        cells = [unicodedata.normalize("NFC", cell).strip() for cell in row]
        try:
            if not columns:
                columns = _header(cells)
            elif any(cells):
                rule, access = _rule(columns, cells)
                if rules.setdefault(rule, access) != access:
                    raise ValueError(f"{rule} is listed twice with different access; keep one row")
        except (ValueError, BadRow) as error:
            raise ReadError(f"{path}, line {line}: {error}") from None
    if not rules:
        raise ReadError(
            f"{path}: lists no files; it needs a header with file and one of everyone, customers, "
            "groups and users, then a row for each file"
        )
    return Manifest(rules)


def _header(cells: list[str]) -> list[str]:
    """The column of each cell, or nothing for a title above the header."""
    columns = [_COLUMNS.get(fold(cell), "") for cell in cells]
    if "file" not in columns or sum(map(bool, cells)) < 2:
        return []
    for cell, column in zip(cells, columns, strict=True):
        # A misspelt "clearance" must not be passed over.
        if cell and not column:
            raise ValueError(f"unknown column {cell!r}; use {', '.join(_HEADERS)}")
        if column not in ("", "note") and columns.count(column) > 1:
            raise ValueError(f"there are two {column} columns; keep one")
    return columns


def _rule(columns: list[str], cells: list[str]) -> tuple[str, Access]:
    if any(cell and not (index < len(columns) and columns[index]) for index, cell in enumerate(cells)):
        raise ValueError("a cell stands under no column; put quotes around a list of groups or users")
    row = dict.fromkeys(_HEADERS, "") | dict(zip(columns, cells, strict=False))
    rule = row["file"].replace("\\", "/").removeprefix("./").replace("**/", "*")
    rule += "*" * rule.endswith("/")
    if not rule:
        raise ValueError("the file is blank; give a name, or * for every file")
    clearance = _CLEARANCE.fullmatch(row["clearance"] or "0")
    if not clearance or int(clearance[1]) > _MAX_CLEARANCE:
        raise ValueError(f"clearance {row['clearance']!r} is not a whole number from 0 to {_MAX_CLEARANCE}")
    access = Access(
        everyone=bool(flag(row["everyone"], "everyone")),
        customers=bool(flag(row["customers"], "customers")),
        groups=_names(row["groups"]),
        users=_names(row["users"]),
        clearance=int(clearance[1]),
    )
    if not (access.everyone or access.customers or access.groups or access.users):
        raise ValueError(f"{rule} has an empty audience; set everyone, customers, groups or users")
    return rule, access


def _names(cell: str) -> list[str]:
    return sorted({name.strip() for name in re.split(r"[;,|\n]", cell)} - {""})
