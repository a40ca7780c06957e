"""What all kinds of cell share: how one is refused, remembered, and read as an id or as text."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MEMO_SIZE = 1 << 15
_ABSENT = frozenset({"", "-", "–", "—", "nan", "null", "none", "n/a", "#n/a", "\\n", "<na>", "nat"})
# An X is a tick in German and "no" in Korean, so it is neither.
YES = frozenset({"true", "t", "yes", "y", "1", "ja", "j", "wahr", "예", "네", "o"})
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class BadRow(Exception):
    """What is wrong with one row, which --skip-bad-rows may leave out."""


class Undecided(Exception):
    """A question about the whole file, with the option that answers it. Never skipped."""


class Native(str):
    """A cell that its file holds as a number, so its decimal mark is a point whatever the locale."""

    __slots__ = ()


class Kept(dict[K, V]):
    """Values that are remembered in bounded memory."""

    _room = _MEMO_SIZE

    def keep(self, key: K, value: V) -> V:
        self._room -= 1 + (len(key) >> 7 if isinstance(key, str) else 0)
        if self._room < 0:
            self.clear()
            self._room = _MEMO_SIZE
        self[key] = value
        return value


class Memo(Kept[K, V]):
    """A function's results, at the cost of a dict look-up."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        return self.keep(key, self._compute(key))


def shown(value: str) -> str:
    """A cell for a one-line message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def fold(text: str) -> str:
    """A name or a keyword without its case, spacing, punctuation or umlauts."""
    text = (
        unicodedata.normalize("NFKC", text)
        .casefold()
        .replace("ä", "ae")
        .replace("ö", "oe")
        .replace("ü", "ue")
    )
    return re.sub(r"[\W_]+", "", text)


def plain(cell: str) -> str:
    """Empty for the spellings of nothing, and without the ="..." that keeps zeros in a spreadsheet."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        cell = cell[2:-1].strip()
    return "" if cell.lower() in _ABSENT else cell


def identifier(cell: str, field: str, limit: int = 256) -> str:
    """`17850.0` is 17850, and `007` stays `007`."""
    value = plain(cell)
    if value.isalnum() and len(value) <= limit:
        return value
    if whole := re.fullmatch(r"(0|[1-9]\d*)[.,]0{1,2}|'(\d+)", value):
        value = whole[1] or whole[2]
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d+|\d[eE]\+\d+", value):
        raise BadRow(f"{field} {shown(value)} lost digits in a spreadsheet (export the column as text)")
    if re.fullmatch(r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)", value):
        raise BadRow(f"{field} {shown(value)} is a spreadsheet error")
    if _CONTROL.search(value):
        raise BadRow(f"{field} {shown(value)} holds a control character")
    return text(value, field, limit)


def text(cell: str, field: str, limit: int) -> str:
    value = cell.strip()
    if len(value) > limit:
        raise BadRow(f"{field} {shown(value)} is longer than {limit:,} characters")
    return value.replace("\r\n", "\n")


def flag(cell: str, field: str) -> bool | None:
    word = plain(cell).casefold().removesuffix(".0")
    if word in YES:
        return True
    if word in ("false", "f", "no", "n", "0", "nein", "falsch", "아니오", "아니요"):
        return False
    if word:
        raise BadRow(f"{field} {shown(cell)} is neither yes nor no")
    return None
