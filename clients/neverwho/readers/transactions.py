"""Transactions from a bank's, a card's or a payment service's statement."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from neverwho.readers.amounts import EXACT, Amount, decimal_text
from neverwho.readers.cells import BadRow, Memo, Undecided, identifier, plain, shown, text
from neverwho.readers.columns import CURRENCIES, OWNER_IDS, Vocabulary
from neverwho.readers.currencies import Money
from neverwho.readers.directions import IN, OUT, Directions
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.records import Records, given_owner
from neverwho.v1.orders_admin_pb2 import OwnedTransaction

TRANSACTIONS = Vocabulary(
    "transactions",
    {
        "date": "occurredat transactiondate transactiondatetime transdate txndate date datetime timestamp "
        "거래일시 거래일자 거래일 거래날짜 이용일시 이용일자 이용일 승인일시 승인일자 승인일 사용일자 "
        "사용일 결제일시 결제일자 결제일 일시 날짜 일자 buchungstag buchungsdatum umsatzvom buchung datum "
        "bookingdate postingdate posteddate postdate completeddate datecompleted createdat belegdatum "
        "valuedate wertstellung valuta time",
        "time": "time transactiontime 거래시간 거래시각 이용시간 승인시간 승인시각 시간 시각 uhrzeit",
        "owner": f"{OWNER_IDS} customer",
        "withdrawal": "withdrawal withdrawals withdrawalamount withdrawalamt debit debits debitamount "
        "moneyout paidout out outflow expense 출금 출금액 출금금액 찾으신금액 지급금액 지급액 지급 지출 "
        "지출금액 보낸금액 soll ausgang ausgaben belastung spent charges lastschrift 보내신금액",
        "deposit": "deposit deposits depositamount depositamt credit credits creditamount moneyin paidin "
        "in inflow income 입금 입금액 입금금액 맡기신금액 수입 수입금액 받은금액 haben eingang einnahmen "
        "gutschrift received 받으신금액",
        "amount": "amount transactionamount 거래금액 금액 betrag umsatz | 국내이용금액 이용금액 | 승인금액 "
        "사용금액 | 결제금액 | 입출금액 청구금액 value | net netto | gross brutto",
        "type": "balanceimpact auswirkungaufguthaben direction debitcredit creditdebit drcr crdr "
        "입출금구분 입출구분 입출금 수입지출 sollhaben sollhabenkennzeichen sh type transactiontype "
        "txntype 구분 거래구분 거래유형 유형 타입 종류 거래종류 승인구분 umsatztyp typ art umsatzart",
        "status": "status state 상태 결제상태 거래상태 승인상태 취소여부 취소상태 취소구분 매입구분 "
        "매입상태 매출구분",
        "currency": CURRENCIES,
        "payee": "zahlungsempfaengerin zahlungsempfaenger empfaenger payee recipient 받는분 받는사람 "
        "수취인 거래기록사항",
        "payer": "zahlungspflichtiger auftraggeber payer sender 보낸분 보낸사람 입금자 입금자명",
        "counterparty": "counterparty counterpartyname merchant merchantname vendor 거래처 거래처명 "
        "거래상대 거래상대방 상대방 상대 가맹점명 가맹점 이용가맹점 이용가맹점명 이용하신곳 사용처 이용처 "
        "보낸분받는분 받는분보낸분 의뢰인수취인 auftraggeberempfaenger beguenstigterzahlungspflichtiger "
        "beguenstigterauftraggeber namezahlungsbeteiligter partnername empfaengerzahlungspflichtiger name "
        "기재내용 거래내용 내용 거래내역 내역 상품명 descriptionbesidememo",
        "memo": "memo description transactiondescription narration narrative particulars details note "
        "notes 메모 적요 송금메시지 송금메모 비고 설명 verwendungszweck beschreibung buchungstext text "
        "paymentreference vorgangverwendungszweck",
        "account": "account accountname accountnumber accountno accountid cardno cardnumber cardmember 계좌 "
        "계좌명 계좌번호 이용카드 카드명 카드번호 auftragskonto ibanauftragskonto konto",
        "reference": "transactionid txnid txid transactionnumber transactionno reference referencenumber "
        "referenceno refno ref 거래번호 거래id 거래고유번호 승인번호 주문번호 transaktionsid referenz id",
        "balance": "balance runningbalance runningbal closingbalance balanceafter 잔액 거래후잔액 남은금액 "
        "잔고 saldo saldonachbuchung kontostand",
    },
    required=[["date"], ["amount", "withdrawal", "deposit"], ["owner"]],
    never_guessed=["owner", "amount", "withdrawal", "deposit"],
    dialects=[
        ("auftragskonto", "info", "status"),
        ("거래기관", "계좌번호", "상대계좌번호"),
        # The memo is then the owner's own, and mostly empty.
        ("memo", "description", "descriptionbesidememo"),
        ("메모", "적요", "descriptionbesidememo"),
    ],
    subtotal_labels=["time", "type", "counterparty", "memo"],
    patterns=[
        ("date", r"(?:transaction|payment|purchase|entry|거래|이용|승인|매출)\w*(?:date|time|일자?|일시)"),
        ("counterparty", r"\w*(?:가맹점|거래처)(?:은행)?명?|(?:merchant|payee|vendor|store)\w*name|적요\w+"),
    ],
)
_BALANCE_ROW = re.compile(
    r"(?:(?:opening|closing|beginning|ending|starting) balance|balance (?:brought|carried) forward"
    r"|(?:anfangs|end)saldo|(?:alter|neuer) kontostand|[전차][월기] ?이월|이월 ?잔액)(?: as of \S+)?",
    re.I,
)
_NO_DATE_YET = ("offen", "pending", "vorgemerkt")
_MONEY = ("amount", "withdrawal", "deposit")
_DESCRIBING = ("counterparty", "payee", "payer", "memo", "account", "reference", "balance")


def read_transactions(path: Path, options: ReadOptions, report: Report) -> Iterator[OwnedTransaction]:
    owner = given_owner(options)
    required = [group for group in TRANSACTIONS.required if not (owner and "owner" in group)]
    records = Records(path, options, report, replace(TRANSACTIONS, required=required))
    reader = _Reader(records, owner)
    for line, cells in records.rows(
        "owner", "date", "time", "type", "status", "currency", *_MONEY, *_DESCRIBING
    ):
        try:
            yield from reader.transactions(line, cells)
        except (BadRow, Undecided) as error:
            records.refuse(line, error)


class _Reader:
    def __init__(self, records: Records, owner: str) -> None:
        self._records, self._given_owner = records, owner
        korean = any(re.search("[가-힣]", records.name(field)) for field in _MONEY)
        self._money = Money(records, _MONEY, ("balance",), domestic=korean)
        self._directions = Directions(records)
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

    def transactions(self, line: int, cells: tuple[str, ...]) -> list[OwnedTransaction]:
        owner_cell, day, clock, words, status, currency = cells[:6]
        records = self._records
        if not (owner := self._owner(owner_cell)):
            records.report.without_owner += 1
            return []
        if day.lower() in _NO_DATE_YET:
            records.report.skip(line, "it is not booked yet, so no money moved")
            return []
        if self._states_balance(cells):
            records.report.skip(line, "it states a balance, so no money moved")
            return []
        moves = (
            self._sides(cells[7], cells[8], words, status)
            if self._two_sided
            else self._single(cells[6], words, status)
        )
        if words == "Memo":
            records.report.skip(line, "it is only a memo, so no money moved")
            return []
        if not self._booked[status] or not all(direction for direction, _ in moves):
            records.report.skip(line, f"its status is {shown(status)}, so no money moved")
            return []
        if not moves and self._missing_side:
            side = self._missing_side
            raise Undecided(
                f"the row has no amount, and no column was read as the {side}; "
                f"name it with --map {side}=COLUMN, or give --map {side}= if there is none"
            )
        if not moves:
            # Such a row changes no total, so even a bad date in it does not stop the load.
            try:
                records.dates.at(day, clock)
                records.report.skip(line, "it moves no money")
            except BadRow as error:
                records.report.skip(line, f"{error}, and the row moves no money")
            return []
        if not (moment := records.dates.at(day, clock)):
            raise BadRow("it has no date")
        found = []
        for direction, amount in moves:
            owned = OwnedTransaction(owner=owner)
            made = owned.transaction
            made.occurred_at, made.type = moment, direction
            made.amount = decimal_text(amount.value.copy_abs())
            made.currency = self._money.currency[currency, amount.currency]
            made.counterparty, made.memo, made.account, made.reference = self._about(direction, cells[9:])
            found.append(owned)
        return found

    def _states_balance(self, cells: tuple[str, ...]) -> bool:
        """A sender can write anything in a memo, but then the balance is another number than the amount."""
        *texts, _, _, balance = cells[9:]
        if not any(map(_BALANCE_ROW.fullmatch, texts)):
            return False
        return not balance or all(plain(cell) in ("", "0", balance) for cell in cells[6:9])

    def _owner(self, cell: str) -> str:
        owner = self._owners[cell]
        if owner and self._given_owner not in ("", owner):
            raise Undecided(
                f"the row belongs to {shown(owner)}, not to --owner {shown(self._given_owner)}; "
                "leave out --owner, or give --map owner= to ignore the column"
            )
        return owner or self._given_owner

    def _single(self, cell: str, words: str, status: str) -> list[tuple[str, Amount]]:
        amount = self._money.amounts.read[cell]
        if amount is None:
            raise BadRow("it has no amount")
        return [(self._directions.of[words, status, amount.value < 0], amount)] if amount.value else []

    def _sides(self, out_cell: str, in_cell: str, words: str, status: str) -> list[tuple[str, Amount]]:
        out, into = self._money.amounts.read[out_cell], self._money.amounts.read[in_cell]
        moves = []
        if out and out.value:
            spent = out.value > 0 or self._directions.writes_withdrawals_negative
            if IN not in self._records and self._directions.is_reversal(words, status):
                spent = False
            moves.append((OUT if spent else IN, out))
        if into and into.value:
            moves.append((IN if into.value > 0 else OUT, into))
        return moves

    def _about(self, direction: str, cells: tuple[str, ...]) -> tuple[str, str, str, str]:
        counterparty, payee, payer, memo, account, reference, balance = cells
        records = self._records
        if "payee" in records and "payer" in records:
            party = payee if direction == OUT else payer  # The other one is the owner.
        else:
            party = payee or payer
        party = party.strip() or counterparty
        if not ("counterparty" in records or "payee" in records or "payer" in records) and len(memo) <= 1000:
            party, memo = memo, ""
        elif party is not counterparty and not memo:
            memo = counterparty
        reference = plain(reference).removesuffix(".0")
        if not reference and balance:
            reference = self._balance(balance)
        return (
            text(party, "the counterparty", 1000),
            text(memo, "the memo", 4000),
            text(records.options.account or plain(account), "the account", 128),
            text(reference, "the reference", 256),
        )

    def _balance(self, cell: str) -> str:
        """In one spelling, so that the same statement saved another way is still the same."""
        balance = self._money.amounts.read[cell]
        return decimal_text(balance.value.normalize(EXACT)) if balance else ""
