"""Which currency a row is in: what the file says, or else what the user says."""

import re
from collections.abc import Sequence
from functools import cached_property

from neverwho.readers.amounts import SHARED_SIGNS, Amounts, currency_sign, sign_in
from neverwho.readers.cells import BadRow, Memo, Undecided, plain, shown
from neverwho.readers.columns import MINOR_UNITS, in_minor_units, split_name
from neverwho.readers.errors import ReadError
from neverwho.readers.records import Records

_NO_FRACTIONS = ("KRW", "JPY")
_ORIGINAL = re.compile(r"original|foreign|local|ursprung|fremd|해외|현지|외화")
_SCALED = re.compile(
    r"(?:단위[ :]*|\()(?:천|만|백만) ?원|\bin (?:thousands|millions|tsd|teur|cents?|pence)\b", re.I
)
_TITLE = re.compile(r"(?:currency|währung|통화(?:코드|구분)?|단위)[\s:]+([^\s),]+)", re.I)


class Money:
    """A table's amounts and currencies.

    `fields` hold money, and `others` other numbers. `domestic` says that the layout
    is a Korean bank's or card's, whose whole amounts are won unless anyone says otherwise.
    """

    def __init__(
        self, records: Records, fields: Sequence[str], others: Sequence[str] = (), *, domestic: bool
    ) -> None:
        self._records, self._fields, self._domestic = records, fields, domestic
        given = records.options.currency
        try:
            self._given = _code(given or "")
        except BadRow:
            raise ReadError(
                f"--currency {given!r} is not a currency; give a code such as KRW or USD"
            ) from None
        if scaled := _SCALED.search(" ".join([*records.titles, *map(records.name, fields)])):
            raise ReadError(f"{records.path}: its amounts are {shown(scaled[0])}; export them in full")
        if minor := next(filter(in_minor_units, map(records.name, fields)), ""):
            raise ReadError(f"{records.path}: {shown(minor)} {MINOR_UNITS}")
        self._headed = {sign for field in fields if (sign := split_name(records.name(field))[1])}
        if not self._headed and "currency" not in records:
            units = (found[1] for title in records.titles for found in _TITLE.finditer(title))
            self._headed = set(filter(None, map(currency_sign, units)))
        self.amounts = Amounts(
            records.options.decimal, lambda: records.column(*fields, *others), self._has_no_fractions
        )
        # From the currency cell and the sign that the amount is written with.
        self.currency = Memo(self._currency)

    def _currency(self, said: tuple[str, str]) -> str:
        signs = {_code(said[0]), said[1], *self._headed} - {""}
        if not signs and "currency" not in self._records:
            self._check_unread()
        if not signs and not self._given:
            signs = self._elsewhere
        if not signs:
            return self._given or self._assumed
        allowed = set.intersection(*(set(SHARED_SIGNS.get(sign, (sign,))) for sign in signs))
        listed = " and ".join(sorted(signs))
        if not allowed:
            raise Undecided(f"the amount could be in {listed}; state one currency on each row")
        if self._given:
            if allowed.isdisjoint(SHARED_SIGNS.get(self._given, (self._given,))):
                raise Undecided(f"the file says {listed}, not {self._given}; leave out --currency")
            allowed &= set(SHARED_SIGNS.get(self._given, (self._given,)))
        if len(allowed) == 1:
            return allowed.pop()
        usual = SHARED_SIGNS[listed][0]
        self._records.report.note(f"{listed} was read as {usual}; give --currency if it is another.")
        return usual

    def _check_unread(self) -> None:
        """A column of currencies under an unknown name may be these amounts', or the original ones'."""
        records = self._records
        for place, values in records.unread().items() if "currency" not in records.options.columns else ():
            codes = {currency_sign(value) for value in values if plain(value)}
            is_other = _ORIGINAL.search(records.keys[place]) or "foreign" in records
            if codes - {self._given} and None not in codes and not is_other:
                name = shown(records.header[place])
                raise Undecided(
                    f"{name} holds currencies; give --map currency={name} if they are those of "
                    "the amounts that were read, or --map currency= if not"
                )

    @cached_property
    def _elsewhere(self) -> set[str]:
        """The currencies that any row states."""
        signs, sign = set(), Memo(sign_in)
        for stated, *cells in self._records.scan("currency", *self._fields):
            signs.add(currency_sign(stated) or "" if stated else "")
            signs.update(sign[cell] for cell in cells)
        return signs - {""}

    @cached_property
    def _assumed(self) -> str:
        fraction = re.compile(r"[.,](?!\d{3}(?!\d))0*[1-9]")
        if not self._domestic or any(map(fraction.search, self._records.column(*self._fields))):
            raise Undecided("the file does not say its currency; give --currency, as KRW or USD")
        self._records.report.note("Read as KRW: a Korean statement with whole amounts only.")
        return "KRW"

    def _has_no_fractions(self) -> bool:
        if "currency" in self._records and self._elsewhere:
            return self._elsewhere.issubset(_NO_FRACTIONS)
        return self.currency["", ""] in _NO_FRACTIONS


def _code(cell: str) -> str:
    value = plain(cell)
    if sign := currency_sign(value):
        return sign
    if value and not re.fullmatch("[A-Za-z]{3}", value):
        raise BadRow(f"{shown(value)} is not a currency")
    return value.upper()
