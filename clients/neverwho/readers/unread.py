"""Columns of an order file that no field has, and that could change its totals."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import takewhile

from neverwho.readers.amounts import rough
from neverwho.readers.cells import Memo, Undecided, plain, shown
from neverwho.readers.records import Records

_COUNT = re.compile(r"-?(?:0|[1-9]\d{0,3})(?:[.,]\d{1,3})? ?[^\W\d]{0,5}\.?")
_NO_MEASURE = re.compile(
    r"(?:(?<!pa)id|no|nr|num|number|nummer|code|index|번호|코드|순번|연번)$|^(?:row|line|pos|position|unnamed0)?$"
    r"|zip|postal|plz|^(?:year|month|day|week|age|rating)$|stock|재고|date|datum|일자?$|일시$|paidat"
)
_PAID = re.compile(r"total|amount|paid|sum|betrag|금액|결제|합계|discount|coupon|promo|rabatt|할인|쿠폰")
_EXTRA = re.compile(r"shipping|delivery|freight|tax|vat|fee|versand|steuer|mwst|배송비|부가세|세액|수수료")


def check_unread(records: Records) -> None:
    """Without a stated amount, a line costs its quantity times its price, unless the file suggests more."""
    mapped, unread = records.options.columns, records.unread()
    places = [place for place in unread if not _NO_MEASURE.search(records.keys[place])]
    extras = [place for place in places if _EXTRA.search(records.keys[place])]
    paid = [place for place in places if _PAID.search(records.keys[place]) and place not in extras]
    if "amount" not in records and "total" not in records:
        for place in places if "quantity" not in records and "quantity" not in mapped else ():
            if place not in paid + extras and _could_count(unread[place]):
                name = shown(records.header[place])
                raise Undecided(
                    f"no column was read as the quantity, and {name} could be it; "
                    f"give --map quantity={name}, or --map quantity= if each line is one piece"
                )
        if mapped.keys().isdisjoint(("amount", "total")):
            near = [p for p in places if "quantity" in records and _follows_price(records, p)]
            if found := near or _with_amounts(records.again(), paid):
                raise Undecided(
                    f"{shown(records.header[found[0]])} suggests that a line does not cost its quantity "
                    f"times {shown(records.name('unit_price'))}; name what was paid with --map amount=COLUMN "
                    "or --map total=COLUMN, or give --map amount= to multiply all the same"
                )
    if "total" not in records and (left := _with_amounts(records.sample, paid + extras)):
        names = ", ".join(shown(records.header[place]) for place in left)
        records.report.note(f"Not added to or taken from any total: {names}.")


def _could_count(values: set[str]) -> bool:
    cells = set(filter(None, map(plain, values)))
    return bool(cells - {"0", "1"}) and all(map(_COUNT.fullmatch, cells))


def _with_amounts(rows: Iterable[list[str]], places: list[int]) -> list[int]:
    """The columns whose first cell that is not empty or zero is a number."""
    values, found, open_places = Memo(_size), [], set(places)
    for row in takewhile(lambda _: open_places, rows):
        for place in [place for place in open_places if values[row[place]] != 0]:
            open_places.remove(place)
            found += [place] if values[row[place]] else []
    return sorted(found)


def _size(cell: str) -> Decimal | None:
    return rough(cell.removesuffix("%")) if plain(cell) else Decimal(0)


def _follows_price(records: Records, place: int) -> bool:
    """Whether a column stays near the quantity times the price, without always being that or the price."""
    quantity, price = records.place("quantity"), records.place("unit_price")
    differs = False
    for row in records.sample:
        count, each, value = rough(row[quantity]), rough(row[price]), rough(row[place])
        if each and plain(row[place]):
            line = each * (1 if count is None else count)
            if value is None or not abs(line) / 2 <= abs(value) <= abs(line) * Decimal("1.5"):
                return False
            differs = differs or value not in (line, each)
    return differs
