"""Whether a transaction is money in or money out."""

import re
from functools import cached_property

from neverwho.readers.amounts import is_negative
from neverwho.readers.cells import BadRow, Memo, Undecided, fold, plain, shown
from neverwho.readers.records import Records

IN, OUT = "deposit", "withdrawal"
_REVERSAL, _PURCHASE, _PAYMENT = "reversal", "purchase", "payment"

# The first that is found in the folded words wins. A payment may go either way.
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
    (_PURCHASE, re.compile(r"^(purchase|sale|charge|구매)$")),
    (_PAYMENT, re.compile(r"결제|승인|^(사용|송금|payment|cardpayment|fee|lastschrift|kartenzahlung)$")),
)
_NOT_BOOKED = re.compile(
    r"pending|declined|failed|rejected|reverted|vorgemerkt|abgelehnt|실패|거절|(?<!매입)대기"
)
_CARD_AMOUNT = re.compile(r"이용|승인|결제|사용|청구")
_CARD_HEADERS = {"postdate", "cardno", "cardnumber"}
_CARD_PAID = re.compile(r"payment.{0,20}thank you", re.I)
_CARD_MERCHANT = re.compile(r"가맹점|이용하신곳|사용처|이용처")


def _kind(words: str) -> str:
    key = fold(plain(words)[:200])
    return {"+": IN, "-": OUT}.get(words.strip()) or next((k for k, found in _KINDS if found.search(key)), "")


class Directions:
    """Decides from a row's words, its amount's sign, and how the whole file uses signs."""

    def __init__(self, records: Records) -> None:
        self._records = records
        # From the type, the status, and whether the amount is negative. Empty if no money moved.
        self.of = Memo(self._direction)
        if "amount" in records and "type" not in records.options.columns:
            self._find_type_column()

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
        if self._is_cancelled(status):
            return IN if self._is_card else ""
        if kind == _REVERSAL:
            return OUT if negative and not self._is_card and self._is_signed else IN
        if kind in (IN, OUT):
            if negative and (kind, False) in self._seen:
                if self._is_card and kind == OUT:
                    return IN
                raise BadRow(f"this {shown(words)} is negative and others are not, so it could go either way")
            return kind
        if self._is_card:
            return IN if negative else OUT
        if self._is_signed and not self._may_be_card:
            self._records.report.note("Negative amounts were read as money out.")
            return OUT if negative else IN
        if kind:
            return OUT
        if any(seen for seen, _ in self._seen) and not self._is_signed:
            raise BadRow(f"the type {shown(words)} is neither a deposit nor a withdrawal")
        name = self._records.name("amount")
        raise Undecided(
            f"nothing says whether {shown(name)} is money in or out; "
            f"give --map withdrawal={name}, --map deposit={name} or --map type=COLUMN"
        )

    def is_reversal(self, words: str, status: str) -> bool:
        return _kind(words) == _REVERSAL or self._is_cancelled(status)

    def is_booked(self, status: str) -> bool:
        return not _NOT_BOOKED.search(fold(status))

    def _is_cancelled(self, status: str) -> bool:
        if self._records.key("status") == "취소여부" and fold(status) in ("y", "예", "o"):
            return True
        return _kind(status) == _REVERSAL

    @cached_property
    def writes_withdrawals_negative(self) -> bool:
        """Beside a column of deposits. Otherwise a negative withdrawal is a reversal."""
        records = self._records
        return "deposit" in records and False not in map(Memo(is_negative).__getitem__, records.column(OUT))

    @cached_property
    def _seen(self) -> set[tuple[str, bool]]:
        """Each kind of row that the file has, with whether its amount is negative."""
        kinds, signs, cancelled = Memo(_kind), Memo(is_negative), Memo(self._is_cancelled)
        return {
            (_REVERSAL if cancelled[status] else kinds[words], negative)
            for words, status, amount in self._records.scan("type", "status", "amount")
            if (negative := signs[amount]) is not None
        }

    @cached_property
    def _is_signed(self) -> bool:
        if self._records.key("date").startswith("buchung") and not any(kind for kind, _ in self._seen):
            return True
        return any(negative and kind != _REVERSAL for kind, negative in self._seen)

    @cached_property
    def _may_be_card(self) -> bool:
        """Mostly positive amounts with a hint of a card, and neither types nor a balance to go by."""
        records = self._records
        if "balance" in records or any(kind for kind, _ in self._seen):
            return False
        hinted, lead, signs = not _CARD_HEADERS.isdisjoint(records.keys), 0, Memo(is_negative)
        for amount, *texts in records.scan("amount", "counterparty", "payee", "memo"):
            if signs[amount]:
                lead -= 1
                hinted = hinted or any(map(_CARD_PAID.search, texts))
            else:
                lead += 1
        return hinted and lead >= 0

    @cached_property
    def _is_card(self) -> bool:
        """A card statement writes spending as positive."""
        records, seen = self._records, self._seen
        if any((kind, True) in seen and (kind, False) not in seen for kind in (OUT, _PURCHASE)):
            return False
        if _CARD_AMOUNT.search(records.key("amount")) or "cardmember" in records.keys:
            return True
        if _CARD_MERCHANT.search(records.key("counterparty")):
            return any(not negative and kind not in (IN, _REVERSAL) for kind, negative in seen)
        return (_PURCHASE, False) in seen and ("", False) not in seen
