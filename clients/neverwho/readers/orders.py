"""Orders from a table with one line for each order or for each item."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, partial
from pathlib import Path

from neverwho.readers.amounts import EXACT, decimal_text
from neverwho.readers.cells import BadRow, Memo, Undecided, identifier, plain, shown, text
from neverwho.readers.currencies import Money
from neverwho.readers.errors import ReadError
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.order_columns import ORDERS, money_fields
from neverwho.readers.records import Records, given_owner
from neverwho.readers.statuses import GIVEN_BACK, order_status
from neverwho.v1.orders_admin_pb2 import OwnedOrder
from neverwho.v1.orders_pb2 import Order, OrderItem

# A longer order is sent in parts, which the server joins.
MAX_ITEMS = 10_000

_CREDIT_NOTE = re.compile(r"(C|CN|CR|GS)[-_ ]?\d", re.I)


def read_orders(path: Path, options: ReadOptions, report: Report) -> Iterator[OwnedOrder]:
    """Neighbouring lines of one order come as one message, and lines that are far apart as several."""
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
        self._owners = Memo(partial(identifier, field="the owner"))
        self._statuses = Memo(_status)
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

    def orders(self) -> Iterator[OwnedOrder]:
        # This loop runs for every line. A line that repeats the order's own cells only adds an item.
        records, report = self._records, self._records.report
        # An item is put together from its fields' encodings, which are remembered: that is several
        # times quicker than building a message, and protobuf defines joining encodings as merging.
        products, skus, frames = Memo(_encode_product), Memo(_encode_sku), Memo(_frame)
        prices = Memo(self._price)
        rows = records.rows(
            *("product", "sku", "quantity", "unit_price", self._line_field),
            *("order_id", "owner", "date", "time", "status", "fulfilment", "cancelled_at", "currency"),
            *(self._total_field, "refunded"),
        )
        order: _Order | None = None
        head: tuple[str, ...] = ()
        last_sign = number = owner = status = ""
        skipped_before = 0
        for line, cells in rows:
            try:
                if changed := (own := cells[5:]) != head:
                    head = ()
                    number, owner, continues = self._whose(cells, number, owner)
                    if continues:
                        own = ()
                        if report.skipped_count != skipped_before:
                            raise BadRow("it continues a line that was left out")
                    else:
                        skipped_before = report.skipped_count
                if not owner:
                    head = own
                    report.without_owner += 1
                    continue
                price, amount, sign = prices[cells[2:5]]
                product, sku = products[cells[0]], skus[cells[1]]
                if changed or sign != last_sign or order is None or len(order.items) == MAX_ITEMS:
                    known = order if order and order.is_open(number, owner) else None
                    part = known or _Order(number, owner)
                    status = self._fill(part, cells[7:], sign, priced=bool(amount))
                    head, last_sign = own, sign
                    if order and not known:
                        yield order.finish()
                    order = part
                elif not (amount or order.order.total):
                    raise BadRow("it has no amount")
            except (BadRow, Undecided) as error:
                records.refuse(line, error)
                head = ()
                continue
            if product or amount or sku:
                item = product + sku + price
                order.items.append(frames[len(item)] + item)
                if status:
                    order.count(status, amount)
        if order:
            yield order.finish()

    def _whose(self, cells: tuple[str, ...], last_number: str, last_owner: str) -> tuple[str, str, bool]:
        """The order's number and owner, and whether the line leaves them to an earlier one."""
        number, owner = identifier(cells[5], "the order number", 128), self._owners[cells[6]]
        continues = not owner and not plain(cells[7])
        if continues and last_number and number in ("", last_number):
            return last_number, last_owner, True
        if not number:
            raise BadRow("it has no order number")
        if continues and "owner" in self._records and "date" in self._records:
            owner = self._far_owners.get(number, "")
        return number, owner or self._given_owner, False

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

    def _price(self, cells: tuple[str, ...]) -> tuple[bytes, str, str]:
        """A line's quantity and amount encoded, its amount, and the currency sign on that."""
        count, each, stated = map(self._money.amounts.read.__getitem__, cells)
        if each and not stated:
            stated = each._replace(value=EXACT.multiply(each.value, count.value if count else 1))
        amount = decimal_text(stated.value) if stated else ""
        item = OrderItem(quantity=decimal_text(count.value) if count else "", amount=amount)
        return item.SerializeToString(), amount, stated.currency if stated else ""

    def _fill(self, part: "_Order", cells: tuple[str, ...], sign: str, *, priced: bool) -> str:
        """Sets what the order does not have yet, or nothing if the line is bad. Returns the line's status."""
        day, clock, words, fulfilment, cancelled_at, currency, total_cell, refunded_cell = cells
        order, money = part.order, self._money
        moment = self._records.dates.at(day, clock)
        status, status_text = self._statuses[words, fulfilment, cancelled_at]
        total, refunded = money.amounts.read[total_cell], money.amounts.read[refunded_cell]
        total_text = decimal_text(total.value) if total else ""
        refunded_text = decimal_text(refunded.value.copy_abs()) if refunded and refunded.value else ""
        stated_elsewhere = self._total_field in self._records and "date" in self._records and not moment
        if not (priced or total or order.total or stated_elsewhere):
            raise BadRow("it has no amount")
        if total and order.total and Decimal(order.total) != total.value:
            raise BadRow(f"the order's total is {total_text} here and {order.total} above")
        sign = sign or (total.currency if total else "")
        if currency or sign or not order.currency:
            currency = money.currency[currency, sign]
            if order.currency not in ("", currency):
                raise BadRow(f"the order is in {currency} here and in {order.currency} above")
            order.currency = currency
        order.ordered_at = order.ordered_at or moment
        order.total = order.total or total_text
        order.refunded = order.refunded or refunded_text
        if status and not order.status:
            order.status, order.status_text = status, status_text
        return status


class _Order:
    """An order whose lines are being gathered."""

    def __init__(self, number: str, owner: str) -> None:
        self._owned = OwnedOrder(owner=owner)
        self.order = self._owned.order
        self.order.order_id = number
        self.items: list[bytes] = []
        self._key = (number, owner)
        self._kept = False
        self._given_back = Decimal(0)

    def is_open(self, number: str, owner: str) -> bool:
        return self._key == (number, owner) and len(self.items) < MAX_ITEMS

    def count(self, status: str, amount: str) -> None:
        if status not in GIVEN_BACK:
            self._kept = True
        elif amount and amount[0] != "-":
            self._given_back = EXACT.add(self._given_back, Decimal(amount))

    def finish(self) -> OwnedOrder:
        order = self.order
        order.MergeFromString(b"".join(self.items))
        if self._kept and self._given_back:
            order.status, order.status_text = "partly_refunded", ""
            order.refunded = order.refunded or f"{self._given_back:f}"
        if not order.status and _CREDIT_NOTE.match(order.order_id):
            amounts = [order.total] if order.total else [i.amount for i in order.items if i.amount]
            if sum(map(Decimal, amounts)) < 0:
                order.status = "cancelled"
        return self._owned


def _status(cells: tuple[str, str, str]) -> tuple[str, str]:
    words = ", ".join(filter(None, map(plain, cells[:2])))
    return order_status(*cells), text(words, "the status", 200)


def _encode_product(cell: str) -> bytes:
    return OrderItem(product=text(cell, "the product", 1000)).SerializeToString()


def _encode_sku(cell: str) -> bytes:
    sku = re.sub(r"^([1-9]\d*)\.0$", r"\1", plain(cell))
    return OrderItem(sku=text(sku, "the SKU", 256)).SerializeToString()


def _frame(size: int) -> bytes:
    """What stands before an item of this size, under 16 KiB, in an encoded order."""
    length = [size] if size < 128 else [size & 127 | 128, size >> 7]
    return bytes([Order.ITEMS_FIELD_NUMBER << 3 | 2, *length])
