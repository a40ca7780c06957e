"""Columns of an order file that no field has, and that could change its totals."""

import re
from decimal import Decimal

from neverwho.readers.amounts import rough
from neverwho.readers.cells import YES, fold, plain, shown
from neverwho.readers.records import Records
from neverwho.readers.statuses import GIVEN_BACK, order_status

_COUNT = re.compile(r"-?(?:0|[1-9]\d{0,3})(?:[.,]\d{1,3})? ?[^\W\d]{0,5}\.?")
_NO_MEASURE = re.compile(
    r"(?:(?<!pa)id|no|nr|num|number|nummer|code|index|번호|코드|순번|연번)$|^(?:row|line|pos|position|unnamed0)?$"
    r"|zip|postal|plz|^(?:year|month|day|week|age|rating)$|stock|재고|date|datum|일자?$|일시$|paidat"
    r"|weight|gewicht|무게|중량|^(?:customer|buyer|user)age$|나이|연령|size|groesse|사이즈|hour$|quarter|weekday"
    r"|categor|kategor|분류|카테고리|region|지역|^(?:store|shop|branch|floor|zone)$|매장|지점|type$|level$|tier$"
    r"|grade$|등급|priority|score|rating|평점|installment|할부|last4|phone|전화|연락처|profit|margin|gewinn|이익"
    r"|마진|^(?:unit)?cost(?:price|ofgoods\w*)?$|cogs|원가|listprice|msrp|정가|^(?:loyalty|reward)?points(?:earned)?$"
    r"|^포인트$|^적립(?!\w*사용)"
)
_PIECES = re.compile(r"(?:items|qty|quantity|(?<!dis)count|수량|개수)$")
_FLAG = re.compile(r"(?:is|has)\w+|paid|promo(?:tion)?|coupon|discounted|\w+(?:flag|used|applied|여부)")
_PAID = re.compile(
    r"total|amount|paid|(?<!con)sum(?!mar)|betrag|금액|결제|합계"
    r"|discount|coupon|promo|rabatt|할인|쿠폰|surcharge|aufpreis|옵션가|추가금"
)
_SUM = re.compile(r"^(?!\w*(?:discount|coupon|rabatt|할인|쿠폰))\w*(?:total|paid|summe|결제|합계)")
_EXTRA = re.compile(r"shipping|delivery|freight|tax|vat|fee|versand|steuer|mwst|배송비|부가세|세액|수수료")
_UNDONE = re.compile(
    r"(?:is)?(?:cancell?ed|refunded|returned)|storniert|erstattet|retourniert"
    r"|(?:주문|결제)?(?:취소|반품|환불)(?:완료|됨|여부)?"
)


class Unread:
    """Without a stated amount, a line costs its quantity times its price, unless the file suggests more."""

    def __init__(self, records: Records) -> None:
        self._records, mapped, unread = records, records.options.columns, records.unread()
        places = [place for place in unread if not _NO_MEASURE.search(records.keys[place])]
        extras = [place for place in places if _EXTRA.search(records.keys[place])]
        money = (place for place in places if place not in extras and not _PIECES.search(records.keys[place]))
        paid = [place for place in money if _PAID.search(records.keys[place])]
        self._counts: set[int] = set()
        self._paid: set[int] = set()
        if "amount" not in records and "total" not in records:
            if "quantity" not in records and "quantity" not in mapped:
                numbers = (p for p in places if all(map(_COUNT.fullmatch, filter(plain, unread[p]))))
                self._counts = {place for place in numbers if unread[place]} - {*paid, *extras}
            if mapped.keys().isdisjoint(("amount", "total")):
                self._paid = {*paid, *(p for p in places if _follows_price(records, p))}
        left = [place for place in sorted(paid + extras) if any(map(rough, unread[place]))]
        if left and "total" not in records:
            names = ", ".join(shown(records.header[place]) for place in left)
            records.report.note(f"Not added to or taken from any total: {names}.")

    def question(self, place: int, row: list[str]) -> str:
        records, cell = self._records, row[place]
        name = shown(records.header[place])
        if place in self._counts and plain(cell) and rough(cell) not in (0, 1):
            return (
                f"no column was read as the quantity, and {name} could be it; "
                f"give --map quantity={name}, or --map quantity= if each line is one piece"
            )
        if place in self._paid and self._changes_cost(place, row):
            return (
                f"{name} suggests that a line does not cost its quantity times "
                f"{shown(records.name('unit_price'))}; name what was paid with --map amount=COLUMN "
                "or --map total=COLUMN, or give --map amount= to multiply all the same"
            )
        value = fold(cell[:50])
        if _UNDONE.fullmatch(records.keys[place] if value in YES else value) and self._counts_in_full(row):
            return (
                f"{name} says {shown(cell)}, and is not read; give --map cancelled={name} "
                "if that undoes the line, or --map cancelled= if it does not"
            )
        return ""

    def _changes_cost(self, place: int, row: list[str]) -> bool:
        records, value = self._records, rough(row[place].removesuffix("%"))
        if not value or (value == 1 and _FLAG.fullmatch(records.keys[place])):
            return False
        count, each = (rough(row[records.place(field)]) for field in ("quantity", "unit_price"))
        if each is None:
            return False  # The row is refused for having no price.
        agrees = value == each * (1 if count is None else count)
        return not (agrees and _SUM.search(records.keys[place]))

    def _counts_in_full(self, row: list[str]) -> bool:
        records = self._records
        status = order_status(*(row[records.place(field)] for field in ("status", "fulfilment", "cancelled")))
        money = (rough(row[records.place(field)]) or 0 for field in ("amount", "total", "quantity"))
        is_given_back = status in (*GIVEN_BACK, "partly_refunded") or rough(row[records.place("refunded")])
        return not (is_given_back or min(money) < 0 or "cancelled" in records.options.columns)


def _follows_price(records: Records, place: int) -> bool:
    """Whether a column stays near the quantity times the price, without always being that or the price."""
    quantity, price = records.place("quantity"), records.place("unit_price")
    differs = False
    for row in records.sample if "quantity" in records else ():
        count, each, value = rough(row[quantity]), rough(row[price]), rough(row[place])
        if each and plain(row[place]):
            line = each * (1 if count is None else count)
            if value is None or not abs(line) / 2 <= abs(value) <= abs(line) * Decimal("1.5"):
                return False
            differs = differs or value not in (line, each)
    return differs
