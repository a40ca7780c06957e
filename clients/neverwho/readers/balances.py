"""What a statement's running balance shows: whether fees come on top, and whether the rows add up."""

from collections import Counter
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from neverwho.readers.amounts import Amounts, rough
from neverwho.readers.cells import Undecided, shown
from neverwho.readers.records import Records


class Fees:
    """A column of fees, which some banks have taken into the amount and others have not."""

    def __init__(self, records: Records, amounts: Amounts) -> None:
        self._records, self._amounts = records, amounts

    def charged(self, cell: str) -> Decimal:
        """What the row costs beyond its amount. Negative for a fee that is given back."""
        if self._records.key("amount").startswith("net") and "fee" not in self._records.options.columns:
            return Decimal(0)
        fee = self._amounts.read[cell]
        return fee.value * self._sign if fee and fee.value and self._on_top else Decimal(0)

    @cached_property
    def _sign(self) -> int:
        signs = Counter(fee > 0 for fee in map(rough, self._records.column("fee")) if fee)
        return 1 if signs[True] >= signs[False] else -1

    @cached_property
    def _on_top(self) -> bool:
        records = self._records
        if "fee" in records.options.columns or not {"gross", "brutto", "net", "netamount"}.isdisjoint(
            records.keys
        ):
            return True
        votes: Counter[bool] = Counter()
        for pair in pairwise(records.scan("balance", "fee", "amount", "withdrawal", "deposit")):
            if any(rough(row[1]) for row in pair):
                votes.update(self._evidence(pair))
        if votes[True] == votes[False]:
            name = records.name("fee")
            raise Undecided(
                f"nothing says whether the amount includes {shown(name)}; "
                f"give --map fee={shown(name)} if it comes on top, or --map fee= if it is included"
            )
        if votes[False] > votes[True]:
            records.report.columns.pop("fee", None)
        return votes[True] > votes[False]

    def _evidence(self, pair: tuple[tuple[str, ...], ...]) -> list[bool]:
        """Either of two neighbours may be the later one, whose fee moved the balance or did not."""
        first, second = (self._amounts.value(row[0]) for row in pair)
        if first is None or second is None:
            return []
        step, found = abs(first - second), []
        for row in pair:
            fee, *sides = (abs(self._amounts.value(cell) or Decimal(0)) for cell in row[1:])
            amount = max(sides)
            if fee and step in (amount, amount + fee, abs(amount - fee)):
                found.append(step != amount)
        return found


class Ledger:
    """Follows the balance from row to row. Rows may run forwards or backwards in time."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._last: tuple[object, Decimal, Decimal, bool] | None = None
        self._breaks = self._first_break = 0

    def follow(self, line: int, account: object, net: Decimal, balance: Decimal, *, guessed: bool) -> None:
        """`guessed` says that neither a sign nor a word gave the row's direction."""
        last, self._last = self._last, (account, net, balance, guessed)
        if last is None or last[0] != account:
            return
        _, last_net, last_balance, last_guessed = last
        step = balance - last_balance
        if step in (net, -last_net):
            return
        if (guessed and step == -net) or (last_guessed and step == last_net):
            raise Undecided(
                "the balance rises with an amount that looks like a payment; "
                "name the column that tells in from out with --map type=COLUMN, or give --map balance="
            )
        self._breaks += 1
        self._first_break = self._first_break or line

    def close(self) -> None:
        if self._breaks:
            self._records.report.note(
                f"The balance does not follow from the amounts on {self._breaks:,} lines, first on line "
                f"{self._first_break}: rows may be missing or out of order, or a column was not read."
            )
