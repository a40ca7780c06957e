"""Orders from a table with one line for each order or for each item."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, partial, reduce
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from neverwho.common.framing import frame
from neverwho.readers.amounts import EXACT, decimal_text
from neverwho.readers.cells import BadRow, Kept, Memo, Undecided, identifier, plain, shown, text
from neverwho.readers.currencies import Money
from neverwho.readers.errors import ReadError
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.order_columns import ORDERS, money_fields
from neverwho.readers.records import Records, given_owner
from neverwho.readers.statuses import GIVEN_BACK, order_status
from neverwho.readers.unread import Unread
from neverwho.v1.orders_admin_pb2 import OwnedOrder
from neverwho.v1.orders_pb2 import Order, OrderItem

# A longer order is sent in parts, which the server joins.
MAX_ITEMS = 10_000

_ITEM_FIELDS = ("product", "sku", "quantity", "unit_price")
_OWN_FIELDS = (
    *("order_id", "owner", "date", "time", "status", "fulfilment", "cancelled", "currency", "refunded"),
)
_ZERO = Decimal(0)
_WHOLE_NUMBER = re.compile(r"^([1-9]\d*)\.0$")
_CREDIT_NOTE = re.compile(r"(C|CN|CR|GS)[-_ ]?\d", re.I)

# A line's quantity and amount encoded, the currency sign on its amount (None without one), and the amount.
_Price = tuple[bytes, str | None, str]


def read_orders(path: Path, options: ReadOptions, report: Report) -> Iterator[bytes]:
    """Encoded OwnedOrders. Neighbouring lines of an order come as one, and lines far apart as several."""
    owner = given_owner(options)
    required = [group for group in ORDERS.required if not (owner and "owner" in group)]
    records = Records(path, options, report, replace(ORDERS, required=required))
    yield from _Reader(records, owner).orders()


class _Reader:
    def __init__(self, records: Records, owner: str) -> None:
        self._records, self._given_owner = records, owner
        payments = records.key("date").startswith("결제") and records.key("amount") == "결제금액"
        self._money = Money(records, ("amount", "total", "unit_price"), ("quantity",), domestic=payments)
        try:
            self._line_field, self._total_field = money_fields(records, self._money.amounts)
        except Undecided as error:
            raise ReadError(f"{records.path}: {error}") from None
        records.question = Unread(records).question
        self._owners = Memo(partial(identifier, field="the owner"))
        self._statuses = Memo(partial(_status, column=records.key("cancelled")))
        # An item is put together from its fields' encodings, which are remembered: that is several
        # times quicker than building a message.
        # The keys are cells joined by NUL, which no cell holds: a tuple would be slower to compare.
        self._names, self._prices = Memo(_names), Kept[str, _Price]()
        self._frames = Memo(partial(frame, Order.ITEMS_FIELD_NUMBER))
        self._item_places = [records.place(field) for field in (*_ITEM_FIELDS, self._line_field)]
        self._own_places = [records.place(field) for field in (*_OWN_FIELDS, self._total_field)]
        self._own_cells = itemgetter(*self._own_places)
        # A JSON item may leave out a quantity of one.
        self._counts_pieces = "quantity" in records and records.header_line > 0
        named_whole = records.key("refunded").startswith(("order", "total", "총"))
        self._refunds_whole = named_whole or self._total_field in records
        self._order: _Order | None = None
        self._finished: list[bytes] = []
        # Of the last line that began an order: its number and owner, and how many lines were skipped by then.
        self._last = ("", "", 0)
        self._describe()

    def _describe(self) -> None:
        records, report = self._records, self._records.report
        for shown_as, field in (("amount", self._line_field), ("total", self._total_field)):
            report.columns.pop(shown_as, None)
            if field in records:
                report.columns[shown_as] = records.name(field)
        if self._given_owner and "owner" in records:
            report.note(f"Owners come from {shown(records.name('owner'))}; --owner got only lines with none.")
        if "date" not in records:
            report.note("No column was read as the date; name one with --map date=COLUMN.")

    def orders(self) -> Iterator[bytes]:
        """Lines that repeat their order's own cells are taken together."""
        repeated = itemgetter(*{*self._own_places} - {-1}, -1)
        for lines, rows in self._records.blocks():
            end = 0
            for _, group in groupby(rows, repeated):
                run = list(group)
                start, end = end, end + len(run)
                self._take(lines[start:end], run)
            yield from self._finished
            self._finished.clear()
        if self._order:
            yield self._order.finish()

    def _take(self, lines: Sequence[int], rows: Sequence[list[str]]) -> None:
        try:
            self._add(rows)
        except (BadRow, Undecided) as error:
            if len(rows) == 1:
                self._records.refuse(lines[0], error)
                return
            for line, row in zip(lines, rows, strict=True):
                self._take([line], [row])

    def _add(self, rows: Sequence[list[str]]) -> None:
        """Adds all of these lines to their order, or raises and adds none."""
        own = self._own_cells(rows[0])
        number, owner = self._whose(*own[:3])
        if not owner:
            self._records.report.without_owner += len(rows)
            return
        named, priced, frames = self._names, self._prices.get, self._frames
        product, sku, quantity, each, amount = self._item_places
        prices = [
            priced(key := f"{row[quantity]}\0{row[each]}\0{row[amount]}")
            or self._prices.keep(key, self._price(row[quantity], row[each], row[amount]))
            for row in rows
        ]
        items = [
            frames[len(item := names + price[0])] + item
            for row, price in zip(rows, prices)  # noqa: B905
            if (names := named[f"{row[product]}\0{row[sku]}"]) or price[2]
        ]
        order = self._order
        if not (order and order.takes(number, owner, len(items))):
            order = _Order(number, owner)
        status = self._fill(order, own[2:], {price[1] for price in prices}, len(rows))
        order.add(items, prices, status)
        if self._order and self._order is not order:
            self._finished.append(self._order.finish())
        self._order = order

    def _whose(self, number_cell: str, owner_cell: str, day: str) -> tuple[str, str]:
        """The order's number and owner, which a line may leave to an earlier one."""
        number, owner = identifier(number_cell, "the order number", 128), self._owners[owner_cell]
        continues, skipped = not owner and not plain(day), self._records.report.skipped_count
        last_number, last_owner, skipped_before = self._last
        if continues and last_number and number in ("", last_number):
            if skipped != skipped_before:
                raise BadRow("it continues a line that was left out")
            return last_number, last_owner
        if not number:
            raise BadRow("it has no order number")
        if continues and "owner" in self._records and "date" in self._records:
            owner = self._far_owners.get(number, "")
        self._last = (number, owner or self._given_owner, skipped)
        return self._last[:2]

    @cached_property
    def _far_owners(self) -> dict[str, str]:
        """Owners for the continuation lines that sorting has parted from their first line."""
        rows = self._records.scan("order_id", "owner", "date")
        wanted = {plain(number) for number, owner, day in rows if not plain(owner) and not plain(day)}
        owners: dict[str, str] = {}
        for cell, owner, day in self._records.scan("order_id", "owner", "date"):
            if plain(cell) in wanted and (plain(owner) or plain(day)):
                try:
                    number, owner = identifier(cell, "", 128), self._owners[owner]
                except BadRow:
                    continue
                # A number that two owners share tells nothing.
                owners[number] = owner if owners.get(number, owner) == owner else ""
        return owners

    def _price(self, *cells: str) -> _Price:
        read, item = self._money.amounts.read, OrderItem()
        count, each, stated = read[cells[0]], read[cells[1]], read[cells[2]]
        if count:
            item.quantity = decimal_text(count.value)
        if stated:
            item.amount = decimal_text(stated.value)
        elif each:
            if each.value and not count and self._counts_pieces:
                raise BadRow("it has a price but no quantity")
            item.amount = decimal_text(EXACT.multiply(each.value, count.value if count else 1))
        priced = stated or each
        return item.SerializeToString(), priced.currency if priced else None, item.amount

    def _fill(self, order: "_Order", cells: tuple[str, ...], signs: set[str | None], lines: int) -> str:
        """Sets what the order does not have yet, or nothing if a line is bad. Returns the lines' status."""
        day, clock, words, fulfilment, cancelled, stated_currency, refunded_cell, total_cell = cells
        money = self._money
        moment = self._records.dates.at(day, clock)
        status, status_text = self._statuses[words, fulfilment, cancelled]
        total, refunded = money.amounts.read[total_cell], money.amounts.read[refunded_cell]
        total_text = decimal_text(total.value) if total else ""
        refunded_text = order.refunded
        if refunded and (back := refunded.value.copy_abs()):
            # It is the order's if the file's totals are and it only repeats, or else each line's.
            so_far = Decimal(order.refunded or 0)
            if not self._refunds_whole:
                back = EXACT.fma(back, lines, so_far)
            elif back != so_far:
                back = EXACT.add(back, so_far)
            refunded_text = decimal_text(back)
        stated_elsewhere = not moment and self._total_field in self._records and "date" in self._records
        if None in signs and not (total or order.total or stated_elsewhere):
            raise BadRow("it has no amount")
        if total and order.total and Decimal(order.total) != total.value:
            raise BadRow(f"the order's total is {total_text} here and {order.total} above")
        currency = order.currency
        for sign in signs:
            sign = sign or (total.currency if total else "")
            if stated_currency or sign or not currency:
                above, currency = currency, money.currency[stated_currency, sign]
                if above not in ("", currency):
                    raise BadRow(f"the order is in {currency} here and in {above} above")
        order.currency = currency
        order.ordered_at = order.ordered_at or moment
        order.total = order.total or total_text
        order.refunded = refunded_text
        if status and not order.status:
            order.status, order.status_text = status, status_text
        return status


class _Order:
    """An order whose lines are being gathered."""

    def __init__(self, number: str, owner: str) -> None:
        self._number, self._owner = number, owner
        self.ordered_at = self.status = self.status_text = self.currency = self.total = self.refunded = ""
        self._items: list[bytes] = []
        self._kept = False
        self._given_back = _ZERO

    def takes(self, number: str, owner: str, items: int) -> bool:
        return number == self._number and owner == self._owner and len(self._items) + items <= MAX_ITEMS

    def add(self, items: list[bytes], prices: Sequence[_Price], status: str) -> None:
        self._items += items
        if status in GIVEN_BACK:
            positive = (Decimal(amount) for _, _, amount in prices if amount and amount[0] != "-")
            self._given_back = reduce(EXACT.add, positive, self._given_back)
        elif status and items:
            self._kept = True

    def finish(self) -> bytes:
        owned, items = OwnedOrder(), b"".join(self._items)
        owned.owner, order = self._owner, owned.order
        if self._kept and self._given_back:
            self.status, self.status_text = "partly_refunded", ""
            self.refunded = self.refunded or f"{self._given_back:f}"
        if not self.status and _CREDIT_NOTE.match(self._number):
            amounts = [self.total] if self.total else [item.amount for item in Order.FromString(items).items]
            if sum(map(Decimal, filter(None, amounts))) < 0:
                self.status = "cancelled"
        order.order_id, order.ordered_at, order.currency = self._number, self.ordered_at, self.currency
        order.status, order.status_text = self.status, self.status_text
        order.total, order.refunded = self.total, self.refunded
        return owned.SerializeToString() + frame(OwnedOrder.ORDER_FIELD_NUMBER, len(items)) + items


def _status(cells: tuple[str, str, str], column: str) -> tuple[str, str]:
    words = ", ".join(filter(None, map(plain, cells[:2])))
    return order_status(*cells, column), text(words, "the status", 200)


def _names(cells: str) -> bytes:
    product, _, sku = cells.partition("\0")
    sku = _WHOLE_NUMBER.sub(r"\1", plain(sku))
    return OrderItem(
        product=text(product, "the product", 1000), sku=text(sku, "the SKU", 256)
    ).SerializeToString()
