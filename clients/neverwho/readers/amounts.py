"""Exact numbers as people write them, and the currency signs around them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from typing import NamedTuple

from neverwho.readers.cells import BadRow, Memo, Native, Undecided, plain, shown

# Wide enough that no product or sum of two allowed numbers is rounded.
EXACT = Context(prec=80)

_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JOD JPY KES "
    "KHR KRW KWD KZT LKR MAD MNT MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB "
    "TRY TWD UAH USD UZS VND ZAR"
)
_SIGNS = {code: code for code in _CODES.split()} | {
    "₩": "KRW", "\\": "KRW", "원": "KRW", "원화": "KRW", "WON": "KRW", "€": "EUR", "EURO": "EUR",
    "유로": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "CA$": "CAD", "C$": "CAD", "A$": "AUD",
    "AU$": "AUD", "HK$": "HKD", "NZ$": "NZD", "S$": "SGD", "R$": "BRL", "円": "JPY", "엔": "JPY",
    "元": "CNY", "₫": "VND", "$": "$", "달러": "$", "¥": "¥",
}  # fmt: skip
# Signs that several currencies share. The first is meant unless something names another.
SHARED_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP"),
    "¥": ("JPY", "CNY"),
}

_AMOUNT = re.compile(r"([^\d.,]*)([\d.,](?:[\d.,' ]*\d)?)(?:E([+-]?\d\d?))?([.,]-{1,2}|\.)?(\D*)", re.ASCII)
# The commonest spellings that read only one way, which need none of the slower work.
_USUAL = re.compile(r"-?(?:\d+(?:\.\d\d?)?|[1-9]\d{0,2}(?:,\d{3}){2,})", re.ASCII)
_GROUPED = r"(\d*|[1-9]\d{0,2}(?:[G' ]\d{3})+|[1-9]\d?(?:G\d\d)+G\d{3})(?:M(\d+))?"
_STYLES = {
    "point": re.compile(_GROUPED.replace("G", ",").replace("M", r"\.")),
    "comma": re.compile(_GROUPED.replace("G", r"\.").replace("M", ",")),
}


class Amount(NamedTuple):
    value: Decimal
    # A currency's code, a key of SHARED_SIGNS, or empty.
    currency: str


def currency_sign(text: str) -> str | None:
    return _SIGNS.get(unicodedata.normalize("NFKC", text).strip().upper())


def sign_in(cell: str) -> str:
    """The currency that an amount is written with, if any."""
    readings = _readings(cell)
    return next(iter(readings.values())).currency if readings else ""


def rough(cell: str) -> Decimal | None:
    """A number, read with a decimal point if it can be. Its sign is sure, and whether it is zero."""
    return next((amount.value for amount in _readings(cell).values()), None)


def is_negative(cell: str) -> bool | None:
    """None for zero, or for what is no number."""
    value = rough(cell)
    return value < 0 if value else None


def decimal_text(value: Decimal) -> str:
    written = f"{value if value else abs(value):f}"
    whole, _, fraction = written.lstrip("-").partition(".")
    if len(whole) > 18 or len(fraction) > 18:
        raise BadRow(f"{shown(written)} has more than 18 digits on one side of the point")
    return written


class Amounts:
    """The numbers of one file, which all have the same decimal mark.

    `cells` yields them all, should the mark need deciding. `whole` says that the
    file's unit has no fractions, so that the comma in 32,000 can only group digits.
    """

    def __init__(
        self, mark: str | None, cells: Callable[[], Iterable[str]], whole: Callable[[], bool]
    ) -> None:
        self._given = self._mark = mark
        self._witness = ""
        self._cells = cells
        self._whole = whole
        # An empty cell gives None.
        self.read = Memo(self._read)

    def value(self, cell: str) -> Decimal | None:
        """None also for what is no number."""
        try:
            amount = self.read[cell]
        except BadRow:
            return None
        return amount.value if amount else None

    def _read(self, cell: str) -> Amount | None:
        if not plain(cell):
            return None
        readings = _readings(cell)
        if not readings:
            raise BadRow(f"{shown(cell)} is not a number")
        if "" in readings:
            return readings[""]
        if self._mark is None:
            self._mark, self._witness = self._decide(cell)
        # One mistyped 4,50 must not turn 32,000 won into 32.
        doubtful = self._mark == "comma" and not self._given and "point" in readings and "," in cell
        if self._mark in readings and not (doubtful and self._whole()):
            return readings[self._mark]
        if self._given:
            raise BadRow(f"{shown(cell)} is not a number with a decimal {self._given}")
        raise Undecided(
            f"{shown(self._witness)} and {shown(cell)} have different decimal marks; "
            "correct one, or give --decimal point|comma"
        )

    def _decide(self, cell: str) -> tuple[str, str]:
        """The first number that reads only one way decides, and every later one must agree."""
        possible = Memo(_readings)
        for cells in ([cell], self._cells()):
            for other in cells:
                if len(readings := possible[other]) == 1 and "" not in readings:
                    return next(iter(readings)), other
        if "," in cell and self._whole():
            return "point", cell
        values = " or ".join(f"{amount.value:f}" for amount in possible[cell].values())
        raise Undecided(f"{shown(cell)} could be {values}; give --decimal point|comma")


def _readings(cell: str) -> dict[str, Amount]:
    """What a cell means with each decimal mark; under "" if the mark makes no difference."""
    if len(cell) > 100:
        return {}
    if _USUAL.fullmatch(cell):
        return {"point" if "." in cell or "," in cell else "": Amount(Decimal(cell.replace(",", "")), "")}
    value = unicodedata.normalize("NFKC", plain(cell)).upper()
    parts = _AMOUNT.fullmatch(value.replace("−", "-").replace("–", "-").replace("’", "'"))
    if not parts:
        return {}
    before, digits, exponent, _, after = parts.groups("")
    after = re.sub(r"\b(CR|H)$", "+", re.sub(r"\b(DR|S)$", "-", after))
    signs = re.sub(r"[^-+()△]", "", before + after)
    unit = re.sub(r"[-+()△ ']", "", before + after)
    currency = _SIGNS.get(unit) if unit else ""
    if currency is None or signs not in ("", "+", "-", "()", "△") or not digits.strip(".,"):
        return {}
    minus = "" if signs in ("", "+") else "-"
    readings = {}
    for mark, style in _STYLES.items():
        if found := style.fullmatch(digits):
            number = Decimal(f"{minus}{re.sub(r'[^0-9]', '', found[1])}.{found[2] or ''}E{exponent or 0}")
            if len(found[2] or "") > 12 and len(number.as_tuple().digits) in (16, 17):
                number = Decimal(f"{float(number):.15g}")  # Binary noise, as 15.299999999999999.
            readings[mark] = Amount(number, currency)
    if "point" in readings and (isinstance(cell, Native) or readings["point"] == readings.get("comma")):
        return {"": readings["point"]}
    return readings
