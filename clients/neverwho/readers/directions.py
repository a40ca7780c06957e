"""Whether a transaction is money in or money out."""

import re
from collections import Counter
from functools import cached_property
from shlex import quote

from neverwho.readers.amounts import is_negative, rough
from neverwho.readers.cells import YES, BadRow, Memo, Undecided, fold, plain, shown
from neverwho.readers.records import Records

IN, OUT = "deposit", "withdrawal"
_REVERSAL, _PURCHASE, _SALE, _PAYMENT = "reversal", "purchase", "sale", "payment"

# The first that is found in the folded words wins. A sale or a payment may go either way.
_KINDS = (
    (OUT, re.compile(r"입금취소")),
    (_REVERSAL, re.compile(r"취소|환불|refund|revers|cancel|^return$|chargeback|storn|erstattung")),
    ("", re.compile(r"입출금")),
    (
        IN,
        re.compile(
            r"입금|^수입$|^충전$|^(deposits?|credit|crdt|cr|c|in|income|inflow|eingang|einnahme|haben|h)$"
        ),
    ),
    (IN, re.compile(r"^(einzahlung|gutschrift|moneyin|transferin|incoming|received)$")),
    (OUT, re.compile(r"출금|^(지출|지급|인출|withdrawals?|withdrawl?|debit|dbit|dr|d|out|expense|outflow)$")),
    (OUT, re.compile(r"^(ausgang|ausgabe|auszahlung|belastung|soll|s|moneyout|transferout|outgoing|sent)$")),
    (_PURCHASE, re.compile(r"^(purchase|구매)$")),
    (_SALE, re.compile(r"^(sale|charge)$")),
    (_PAYMENT, re.compile(r"결제|승인|^(사용|송금|payment|cardpayment|fee|lastschrift|kartenzahlung)$")),
)
_NOT_BOOKED = re.compile(
    r"pending|declined|failed|rejected|reverted|denied|expired|^void"
    r"|vorgemerkt|ausstehend|abgelehnt|fehlgeschlagen|실패|거절|불능|오류|(?<!매입)대기"
)
# Whole cells, which say so in any column.
_UNDONE = re.compile(
    r"pending|declined|failed|rejected|vorgemerkt|abgelehnt|(?:승인|결제|거래)?(?:거절|실패)"
)
_CANCELLED = re.compile(r"cancell?ed|storniert|(?:승인|전체|결제)?취소(?:완료|됨)?")
_TELLING = ("type", "status", "cancelled", "amount")
_CARD_AMOUNT = re.compile(r"이용|승인|결제|사용|청구")
_CARD_HEADERS = {"postdate", "cardno", "cardnumber"}
_CARD_PAID = re.compile(r"payment.{0,20}thank you|zahlung erhalten", re.I)
_INCOME = re.compile(
    r"salary|payroll|wages|deposit|transfer from|interest (?:paid|earned)|급여|월급|입금|gehalt|lohn", re.I
)
_BANK_HEADERS = re.compile(r"거래금액|입출금|buchungstag|verwendungszweck|iban")
_REFUNDED = re.compile(r"refunded|reversed|erstattet|zurueckgezahlt")
_CARD_MERCHANT = re.compile(r"가맹점|이용하신곳|사용처|이용처")


def _kind(words: str) -> str:
    key = fold(plain(words)[:200])
    return {"+": IN, "-": OUT}.get(words.strip()) or next((k for k, found in _KINDS if found.search(key)), "")


class Directions:
    """Decides from a row's words, its amount's sign, and how the whole file uses signs."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self.status = Memo(self._status)
        self._of = Memo(self._direction)
        self.is_written_negative = Memo(self._is_written_negative)
        self.is_guess = Memo(self._is_guess)
        if "amount" in records and "type" not in records.options.columns:
            self._find_type_column()

    def of(self, words: str, status: str, negative: bool, purchase: tuple[str, ...]) -> str:
        """Empty if no money moved. `purchase` is the row's counterparty and reference."""
        direction = self._of[words, status, negative]
        # Some cards mark a purchase as cancelled, and take it back in a negative row as well.
        if direction == IN and not negative and status and self._is_card and purchase in self._taken_back:
            return OUT if _kind(status) == _REVERSAL else IN
        return direction

    def _status(self, cells: tuple[str, str, str]) -> str:
        """From a row's type, its status, and a column that says with a Y or in words that it is undone."""
        words, status, cancelled = cells
        if fold(cancelled) in YES:
            return "pending" if self._records.key("cancelled") == "pending" else "cancelled"
        if _kind(cancelled) == _REVERSAL:
            return cancelled
        return next((cell for cell in (words, cancelled) if _UNDONE.fullmatch(fold(cell))), status)

    def question(self, place: int, row: list[str]) -> str:
        """About an unread column that calls a row pending or cancelled, when no other does."""
        records, value = self._records, fold(row[place][:50])
        said = records.keys[place] if value in YES else value
        words, status, cancelled, amount = (row[records.place(field)] for field in _TELLING)
        status = self.status[words, status, cancelled]
        if _UNDONE.fullmatch(said):
            unnoticed = self.is_booked(status)
        else:
            is_plain = not self.is_reversal(words, status) and is_negative(amount) is False
            unnoticed = (
                is_plain and not rough(row[records.place("refunded")]) and bool(_CANCELLED.fullmatch(said))
            )
        if not unnoticed or "cancelled" in records.options.columns:
            return ""
        name = shown(records.header[place])
        return (
            f"{name} says {shown(row[place])}, and is not read; give --map cancelled={name} "
            "if that undoes the row, or --map cancelled= if it does not"
        )

    def _find_type_column(self) -> None:
        """A column of S and H, or of Debit and Credit, tells more than any other, whatever its name."""
        records = self._records
        for place, values in records.unread().items():
            kinds = set(map(_kind, values)) if len(values) <= 2 else set()
            if kinds == {IN, OUT} or (kinds == {OUT} and "type" not in records):
                if not any(map(is_negative, records.column("amount"))):
                    records.assign("type", place)
                return

    def _direction(self, row: tuple[str, str, bool]) -> str:
        words, status, negative = row
        if not self.is_booked(status):
            return ""
        kind = _kind(words)
        # A refunded payment that a balance has taken in is followed by its refund.
        if _kind(status) == _REVERSAL and not ("balance" in self._records and _REFUNDED.search(fold(status))):
            return IN if self._is_card else ""
        if kind == _REVERSAL:
            return OUT if negative and not self._is_card and self._is_signed else IN
        if kind == OUT and self._seen[OUT, True] > self._seen[OUT, False]:
            return OUT if negative else IN
        if kind in (IN, OUT):
            if negative and (kind, False) in self._seen:
                if self._is_card and kind == OUT:
                    return IN
                raise BadRow(f"this {shown(words)} is negative and others are not, so it could go either way")
            return kind
        if self._is_card:
            return IN if negative else OUT
        if self._is_sellers or (self._is_signed and not self._may_be_card):
            self._records.report.note("Negative amounts were read as money out.")
            return OUT if negative else IN
        if kind and not self._is_signed:
            return OUT
        if any(seen for seen, _ in self._seen) and not self._is_signed:
            raise BadRow(f"the type {shown(words)} is neither a deposit nor a withdrawal")
        name = quote(self._records.name("amount"))
        raise Undecided(
            f"nothing says whether the column {name} is money in or out; "
            f"give --map withdrawal={name}, --map deposit={name} or --map type=COLUMN"
        )

    def _is_guess(self, words: str) -> bool:
        """Whether a row was taken for money out only because it is some payment."""
        return _kind(words) in (_SALE, _PAYMENT) and not (self._is_signed or self._is_card)

    def is_reversal(self, words: str, status: str) -> bool:
        return _REVERSAL in (_kind(words), _kind(status))

    def is_booked(self, status: str) -> bool:
        return not _NOT_BOOKED.search(fold(status))

    def _is_written_negative(self, side: str) -> bool:
        """All of one side, beside a column for the other. Otherwise a negative amount is a reversal."""
        records = self._records
        if IN not in records or OUT not in records or (side == IN and "balance" in records):
            return False
        return False not in map(Memo(is_negative).__getitem__, records.column(side))

    @cached_property
    def _seen(self) -> Counter[tuple[str, bool]]:
        """How many rows there are of each kind, with a negative amount and with a positive one."""
        kinds, signs = Memo(_kind), Memo(is_negative)
        return Counter(
            (
                _REVERSAL if kinds[self.status[words, status, cancelled]] == _REVERSAL else kinds[words],
                negative,
            )
            for words, status, cancelled, amount in self._records.scan(*_TELLING)
            if (negative := signs[amount]) is not None
        )

    @cached_property
    def _taken_back(self) -> set[tuple[str, ...]]:
        rows = self._records.scan("amount", "counterparty", "reference")
        return {row[1:] for row in rows if is_negative(row[0])}

    @cached_property
    def _is_sellers(self) -> bool:
        """A payment service's statement, on which sales are money in and cost a fee."""
        records = self._records
        return (_SALE, False) in self._seen and ("fee" in records or "net" in records.keys)

    @cached_property
    def _is_signed(self) -> bool:
        if self._records.key("date").startswith("buchung") and not any(kind for kind, _ in self._seen):
            return True
        return any(negative and kind != _REVERSAL for kind, negative in self._seen)

    @cached_property
    def _may_be_card(self) -> bool:
        """A hint of a card or mostly positive amounts, and nothing that only a bank's statement has."""
        records, seen = self._records, self._seen
        as_banks_write = ((IN, False), (_REVERSAL, False), (OUT, True), (_PURCHASE, True), (_SALE, True))
        if "balance" in records or any(row in seen for row in as_banks_write):
            return False
        hinted, earns = not _CARD_HEADERS.isdisjoint(records.keys), False
        for amount, *texts in records.scan("amount", "counterparty", "payee", "memo"):
            if is_negative(amount):
                hinted = hinted or any(map(_CARD_PAID.search, texts))
            else:
                earns = earns or any(map(_INCOME.search, texts))
        return hinted or (
            self._mostly_positive and not earns and not _BANK_HEADERS.search(" ".join(records.keys))
        )

    @cached_property
    def _mostly_positive(self) -> bool:
        return sum(-count if negative else count for (_, negative), count in self._seen.items()) > 0

    @cached_property
    def _is_card(self) -> bool:
        """A card statement writes spending as positive."""
        records, seen = self._records, self._seen
        if any(seen[kind, True] > seen[kind, False] for kind in (OUT, _PURCHASE, _SALE)):
            return False
        if records.language == "ko" and seen[_PAYMENT, True] > seen[_PAYMENT, False]:
            return False
        if _CARD_AMOUNT.search(records.key("amount")) or "cardmember" in records.keys:
            return True
        if {"accountid", "isocurrencycode", "pending"}.issubset(records.keys):  # Plaid's, for any account.
            return True
        if not _CARD_HEADERS.isdisjoint(records.keys) and self._may_be_card:
            rows = records.scan("amount", "counterparty", "payee", "memo")
            if any(is_negative(amount) and any(map(_CARD_PAID.search, texts)) for amount, *texts in rows):
                return True
        if _CARD_MERCHANT.search(records.key("counterparty")):
            spends = any(not negative and kind not in (IN, _REVERSAL) for kind, negative in seen)
            return spends and (not self._is_signed or (self._mostly_positive and "balance" not in records))
        return (_PURCHASE, False) in seen and (("", False) not in seen or self._is_signed)
