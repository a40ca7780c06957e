"""Transactions from a bank's, a card's or a payment service's statement."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import NamedTuple

from neverwho.readers.amounts import EXACT, Amount, decimal_text, rough
from neverwho.readers.balances import Fees, Ledger
from neverwho.readers.cells import BadRow, Memo, Undecided, identifier, plain, shown, text
from neverwho.readers.currencies import Money
from neverwho.readers.directions import IN, OUT, Directions
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.records import Records, given_owner
from neverwho.readers.transaction_columns import TRANSACTIONS
from neverwho.v1.orders_admin_pb2 import OwnedTransaction

_BALANCE_ROW = re.compile(
    r"(?:(?:opening|closing|beginning|ending|starting) balance|balance (?:brought|carried) forward"
    r"|(?:anfangs|end)saldo|(?:alter|neuer) kontostand|[전차][월기] ?이월|이월 ?잔액)(?: as of \S+)?",
    re.I,
)
_NO_DATE_YET = ("offen", "pending", "vorgemerkt")
_MONEY = ("amount", "withdrawal", "deposit")


class _Row(NamedTuple):
    owner: str
    date: str
    time: str
    type: str
    status: str
    cancelled: str
    currency: str
    amount: str
    withdrawal: str
    deposit: str
    fee: str
    refunded: str
    foreign: str
    counterparty: str
    payee: str
    payer: str
    memo: str
    account: str
    reference: str
    balance: str


class _Move(NamedTuple):
    # Empty if the row's status says that it did not happen.
    direction: str
    amount: Amount
    # The field that it was read from.
    field: str = "amount"


def read_transactions(path: Path, options: ReadOptions, report: Report) -> Iterator[OwnedTransaction]:
    owner = given_owner(options)
    required = [group for group in TRANSACTIONS.required if not (owner and "owner" in group)]
    records = Records(path, options, report, replace(TRANSACTIONS, required=required))
    ledger = Ledger(records)
    reader = _Reader(records, owner, ledger)
    for line, cells in records.rows(*_Row._fields):
        try:
            yield from reader.transactions(line, _Row._make(cells))
        except (BadRow, Undecided) as error:
            records.refuse(line, error)
    ledger.close()


class _Reader:
    def __init__(self, records: Records, owner: str, ledger: Ledger) -> None:
        self._records, self._given_owner, self._ledger = records, owner, ledger
        korean = any(re.search("[가-힣]", records.name(field)) for field in _MONEY)
        self._money = Money(records, _MONEY, ("balance", "fee", "refunded"), domestic=korean)
        self._abroad = Money(records, ("foreign",), domestic=False)
        self._fees = Fees(records, self._money.amounts)
        self._directions = Directions(records)
        records.question = self._directions.question
        self._owners = Memo(partial(identifier, field="the owner"))
        self._booked = Memo(self._directions.is_booked)
        mapped = records.options.columns
        both = IN in records and OUT in records and not mapped.get("amount")
        self._two_sided = both or "amount" not in records or bool(mapped.get(IN) or mapped.get(OUT))
        absent = [side for side in (IN, OUT) if side not in records]
        named = not mapped.keys().isdisjoint(_MONEY)
        self._missing_side = absent[0] if absent and self._two_sided and not named else ""
        for unused in ("amount", "type") if self._two_sided else (IN, OUT):
            records.report.columns.pop(unused, None)

    def transactions(self, line: int, row: _Row) -> list[OwnedTransaction]:
        records = self._records
        if not (owner := self._owner(row.owner)):
            records.report.without_owner += 1
            return []
        status = self._directions.status[row.type, row.status, row.cancelled]
        idle = self._why_idle(row, status)
        moves = [] if idle else self._moves(row, status)
        if idle or not moves or not moves[0].direction:
            idle = idle or (f"its status is {shown(status)}" if moves else "")
            records.report.skip(line, f"{idle}, so no money moved" if idle else self._why_no_amount(row))
            return []
        if not (moment := records.dates.at(row.date, row.time)):
            raise BadRow("it has no date")
        balance = self._money.amounts.read[row.balance] if not plain(row.reference) else None
        found, net = [], Decimal(0)
        for direction, amount, field in moves:
            owned = OwnedTransaction(owner=owner)
            made = owned.transaction
            made.occurred_at, made.type = moment, direction
            made.amount = decimal_text(size := amount.value.copy_abs())
            money = self._abroad if field == "foreign" else self._money
            made.currency = money.currency[row.currency, amount.currency]
            made.counterparty, made.memo, made.account, made.reference = self._about(direction, row, balance)
            if field in ("fee", "refunded"):
                made.memo = records.name(field)[:4000]
            net += size if direction == IN else -size
            found.append(owned)
        if row.balance and (left := self._money.amounts.value(row.balance)) is not None:
            guessed = not self._two_sided and self._directions.is_guess[row.type]
            self._ledger.follow(line, (owner, row.account, row.currency), net, left, guessed=guessed)
        return found

    def _why_idle(self, row: _Row, status: str) -> str:
        if row.date.lower() in _NO_DATE_YET:
            return "it is not booked yet"
        money = (row.amount, row.withdrawal, row.deposit, row.foreign, row.fee, row.refunded)
        if not (plain(row.date) or any(map(plain, money))):
            return "it has no date and no amount"
        if self._states_balance(row):
            return "it states a balance"
        if row.type == "Memo":
            return "it is only a memo"
        return "" if self._booked[status] else f"its status is {shown(status)}"

    def _why_no_amount(self, row: _Row) -> str:
        if side := self._missing_side:
            raise Undecided(
                f"the row has no amount, and no column was read as the {side}; "
                f"name it with --map {side}=COLUMN, or give --map {side}= if there is none"
            )
        # Such a row changes no total, so even a bad date in it does not stop the load.
        try:
            self._records.dates.at(row.date, row.time)
        except BadRow as error:
            return f"{error}, and the row moves no money"
        return "it moves no money"

    def _states_balance(self, row: _Row) -> bool:
        """A sender can write anything in a memo, but then the balance is another number than the amount."""
        if not any(map(_BALANCE_ROW.fullmatch, (row.counterparty, row.payee, row.payer, row.memo))):
            return False
        amounts = (row.amount, row.withdrawal, row.deposit)
        return not row.balance or all(plain(cell) in ("", "0", row.balance) for cell in amounts)

    def _owner(self, cell: str) -> str:
        owner = self._owners[cell]
        if owner and self._given_owner not in ("", owner):
            raise Undecided(
                f"the row belongs to {shown(owner)}, not to --owner {shown(self._given_owner)}; "
                "leave out --owner, or give --map owner= to ignore the column"
            )
        return owner or self._given_owner

    def _moves(self, row: _Row, status: str) -> list[_Move]:
        # A purchase with a refunded amount beside it did happen, whatever its status has become.
        refunded = self._money.amounts.read[row.refunded] if row.refunded and rough(row.refunded) else None
        status = "" if refunded else status
        moves = self._sides(row, status) if self._two_sided else self._single(row, status)
        if refunded and not moves:
            moves.append(_Move(IN, refunded, "refunded"))
        elif refunded and not self._is_refund(row, moves[0]):
            moves.append(_Move(OUT if moves[0].direction == IN else IN, refunded, "refunded"))
        if row.fee and (fee := self._fees.charged(row.fee)):
            sign = moves[0].amount.currency if moves else ""
            moves.append(_Move(OUT if fee > 0 else IN, Amount(fee, sign), "fee"))
        return moves

    def _is_refund(self, row: _Row, move: _Move) -> bool:
        return (move.direction == IN and move.amount.value < 0) or self._directions.is_reversal(row.type, "")

    def _single(self, row: _Row, status: str) -> list[_Move]:
        field, amount = "amount", self._money.amounts.read[row.amount]
        if not (amount and amount.value) and rough(row.foreign):
            field, amount = "foreign", self._abroad.amounts.read[row.foreign]
        if amount is None:
            raise BadRow("it has no amount")
        if not amount.value:
            return []
        direction = self._directions.of(row.type, status, amount.value < 0, (row.counterparty, row.reference))
        return [_Move(direction, amount, field)]

    def _sides(self, row: _Row, status: str) -> list[_Move]:
        out, into = self._money.amounts.read[row.withdrawal], self._money.amounts.read[row.deposit]
        moves = []
        if out and out.value:
            spent = out.value > 0 or self._directions.is_written_negative[OUT]
            if IN not in self._records and self._directions.is_reversal(row.type, status):
                spent = False
            # Only a balance shows that a cancelled withdrawal had left the account.
            undone = spent and not row.balance and self._directions.is_reversal("", status)
            moves.append(_Move("" if undone else OUT if spent else IN, out))
        if into and into.value:
            received = into.value > 0 or self._directions.is_written_negative[IN]
            moves.append(_Move(IN if received else OUT, into))
        return moves

    def _about(self, direction: str, row: _Row, balance: Amount | None) -> tuple[str, str, str, str]:
        records, memo = self._records, row.memo
        if "payee" in records and "payer" in records:
            party = row.payee if direction == OUT else row.payer  # The other one is the owner.
        else:
            party = row.payee or row.payer
        party = party.strip() or row.counterparty
        if not ("counterparty" in records or "payee" in records or "payer" in records) and len(memo) <= 1000:
            party, memo = memo, ""
        elif party is not row.counterparty and not memo:
            memo = row.counterparty
        # A balance in one spelling, so that the same statement saved another way is still the same.
        reference = decimal_text(balance.value.normalize(EXACT)) if balance else plain(row.reference)
        return (
            text(party, "the counterparty", 1000),
            text(memo, "the memo", 4000),
            text(records.options.account or plain(row.account), "the account", 128),
            text(reference.removesuffix(".0"), "the reference", 256),
        )
