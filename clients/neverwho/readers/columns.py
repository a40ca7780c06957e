"""Which column holds which field."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from neverwho.readers.amounts import currency_sign
from neverwho.readers.cells import Undecided, fold, shown
from neverwho.readers.dates import ZONE_IN_NAME

# Names that every kind of record shares.
OWNER_IDS = (
    "owner ownerid customerid customerno customernumber customercode custid custno userid memberid memberno "
    "clientid buyerid 고객id 고객아이디 고객번호 고객코드 회원id 회원아이디 회원번호 사용자id 주문자id "
    "구매자id 소유자 kundennummer kundennr kundenid kdnr"
)
EMAILS = (
    "email emailaddress customeremail buyeremail billingemail emailbilling customeremailaddress 이메일 "
    "이메일주소 주문자이메일 emailadresse"
)
CURRENCIES = (
    "currency currencycode isocurrencycode ccy cur curr 통화 통화코드 통화구분 화폐 waehrung wahrung whg"
)

_GERMAN = re.compile(r"betrag|datum|buchung|waehrung|kunde|bestell|menge|preis|verwendungszweck|umsatz")
_BRACKETED = re.compile(r"(.{1,100}?)[(\[]([^()\[\]]{1,40})[)\]]")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|¢")
_MINOR = frozenset({"¢", "cent", "cents", "pence", "paise", "micros", "minor"})
MINOR_UNITS = "is in minor units; export 1250 cents as 12.50"
_NO_HEADER = "its first row is data; add a row of column names above it"


@dataclass(frozen=True)
class Vocabulary:
    """The column names of one kind of record."""

    kind: str
    # Each field's names, folded, the likeliest first. `|` divides them into ranks.
    # Fields take their columns in this order, and no column serves two.
    names: Mapping[str, str]
    # A table needs a column for one field of each group.
    required: Sequence[Sequence[str]]
    # Two columns of one rank are asked about for these fields. For others the likelier wins.
    never_guessed: Sequence[str] = ()
    # Pairs of (sign, name, meaning): beside a column called `sign`, `name` stands for `meaning`.
    dialects: Sequence[tuple[str, str, str]] = ()
    # Where a subtotal that repeats the date or the order number says what it is.
    subtotal_labels: Sequence[str] = ()
    # Pairs of (field, pattern). A field with no column takes the only free one whose whole name fits.
    patterns: Sequence[tuple[str, str]] = ()


def split_name(header: str) -> tuple[str, str]:
    """A column's folded name and the currency that it states, as in "Betrag (€)" or "amount_usd"."""
    header = ZONE_IN_NAME.sub("", unicodedata.normalize("NFKC", header.strip()[:200]))
    found = _BRACKETED.fullmatch(header) or re.fullmatch(r"(.+?)(?: in)?[ _]([^ _]+)", header)
    if found and (currency := currency_sign(re.sub(r"^(단위 ?:?|in )", "", found[2]))):
        return fold(found[1]), currency
    return fold(header), ""


def in_minor_units(header: str) -> bool:
    """As total_cents, centAmount or "Amount (¢)"."""
    return not _MINOR.isdisjoint(map(str.lower, _WORD.findall(unicodedata.normalize("NFKC", header[:200]))))


def language(header: Sequence[str]) -> str:
    names = " ".join(map(fold, header))
    return "ko" if re.search("[가-힣]", names) else "de" if _GERMAN.search(names) else ""


def _is_value(cell: str) -> bool:
    return bool(re.match(r"\W*\d[\d\W]*$", cell[:100]))


def stacked(upper: Sequence[str], lower: Sequence[str], vocabulary: Vocabulary) -> list[str] | None:
    """One header from two rows, where a name in the upper row spans several columns of the lower."""
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    if (
        sum(bool(above) for above, _ in pairs) < 2
        or not any(below and above in ("", left) for (left, _), (above, below) in pairwise(pairs) if left)
        or any(re.match(r"\W*\d", cell) for pair in pairs for cell in pair)
    ):
        return None
    known = set(" ".join(vocabulary.names.values()).split())
    header, group, named = [], "", 0
    for above, below in pairs:
        group = above or group
        name, currency = split_name(group)
        if name + fold(below) in known and below:
            below = f"{name} {below}"
        named += split_name(below)[0] in known
        if below and currency and not split_name(below)[1]:
            below = f"{below} ({currency})"
        header.append(below or above)
    return header if named > 1 else None


class Match:
    """One row, tried as the header."""

    def __init__(self, header: Sequence[str], vocabulary: Vocabulary, mapped: Mapping[str, str]) -> None:
        self.header = [" ".join(cell.split()) for cell in header]
        self.index: dict[str, int] = {}
        self._problems: list[str] = []
        for field, column in mapped.items():
            if column:
                self._map(field, column)
        self.keys = [split_name(cell)[0] for cell in self.header]
        for sign, name, meaning in vocabulary.dialects:
            if sign in self.keys:
                self.keys = [meaning if key == name else key for key in self.keys]
        places: dict[str, list[int]] = {}
        for place, key in enumerate(self.keys):
            places.setdefault(key, []).append(place)
        for field, ranks in vocabulary.names.items():
            for rank in ranks.split("|") if field not in mapped else ():
                found = [p for name in rank.split() for p in places.get(name, ()) if self._free(p)]
                if len(found) > 1 and field in vocabulary.never_guessed:
                    both = " or ".join(f"{shown(self.header[p])} (column {p + 1})" for p in found[:4])
                    self._problems.append(f"the {field} could be {both}; choose with --map {field}=COLUMN")
                if found:
                    self.index[field] = found[0]
                    break
        for field, pattern in vocabulary.patterns:
            if field not in self.index and field not in mapped:
                found = [p for p, key in enumerate(self.keys) if re.fullmatch(pattern, key) and self._free(p)]
                if len(found) == 1:
                    self.index[field] = found[0]
        self.missing = [group for group in vocabulary.required if self.index.keys().isdisjoint(group)]

    def check(self) -> None:
        if self._problems:
            raise Undecided(self._problems[0])
        if self.missing:
            if sum(map(_is_value, self.header)) > 1:
                raise Undecided(_NO_HEADER)
            field = self.missing[0][0]
            if "amount" in self.missing[0] and (minor := next(filter(in_minor_units, self.header), "")):
                raise Undecided(f"{shown(minor)} {MINOR_UNITS}")
            other = ", or give --owner" if field == "owner" else ""
            raise Undecided(
                f"no column for the {field} among {self._listed()}; name it with --map {field}=COLUMN{other}"
            )

    def _free(self, place: int) -> bool:
        return place not in self.index.values()

    def _map(self, field: str, column: str) -> None:
        """By its exact name, its folded name, or its number."""
        found = [p for p, cell in enumerate(self.header) if cell == column.strip()]
        found = found or [p for p, cell in enumerate(self.header) if fold(cell) == fold(column) != ""]
        if not found and re.fullmatch("[0-9]{1,4}", column) and 0 < int(column) <= len(self.header):
            found = [int(column) - 1]
            if _is_value(self.header[found[0]]):
                self._problems.append(_NO_HEADER)
        if len(found) == 1:
            self.index[field] = found[0]
        else:
            self._problems.append(
                f"{'more than one' if found else 'no'} column {shown(column)} among {self._listed()}; "
                f"give --map {field}= a column's name or number"
            )

    def _listed(self) -> str:
        names = [shown(cell) for cell in self.header if cell]
        return ", ".join(names[:25]) + (", ..." if len(names) > 25 else "")


def check_fields(vocabulary: Vocabulary, mapped: Mapping[str, str]) -> None:
    for field in mapped:
        if field not in vocabulary.names:
            raise Undecided(
                f"{vocabulary.kind} have no field {shown(field)}; "
                f"give --map one of {', '.join(vocabulary.names)}"
            )
