"""The columns of a statement."""

from neverwho.readers.columns import CURRENCIES, OWNER_IDS, Vocabulary

TRANSACTIONS = Vocabulary(
    "transactions",
    {
        "date": "occurredat transactiondate transactiondatetime transdate txndate date datetime timestamp "
        "거래일시 거래일자 거래일 거래날짜 이용일시 이용일자 이용일 승인일시 승인일자 승인일 사용일자 "
        "사용일 결제일시 결제일자 결제일 일시 날짜 일자 buchungstag buchungsdatum umsatzvom buchung datum "
        "bookingdate postingdate posteddate postdate completeddate datecompleted createdat belegdatum "
        "이체일시 datumdesabschlusses created createddate valuedate wertstellung valuta time",
        "time": "time transactiontime 거래시간 거래시각 이용시간 승인시간 승인시각 시간 시각 uhrzeit",
        "owner": f"{OWNER_IDS} customer",
        "withdrawal": "withdrawal withdrawals withdrawalamount withdrawalamt debit debits debitamount "
        "moneyout paidout out outflow expense 출금 출금액 출금금액 찾으신금액 지급금액 지급액 지급 지출 "
        "지출금액 보낸금액 soll ausgang ausgaben belastung spent charges lastschrift 보내신금액 "
        "| 이체금액 송금액",
        "deposit": "deposit deposits depositamount depositamt credit credits creditamount moneyin paidin "
        "in inflow income 입금 입금액 입금금액 맡기신금액 수입 수입금액 받은금액 haben eingang einnahmen "
        "gutschrift received 받으신금액",
        "amount": "amount transactionamount amounttotal 거래금액 금액 betrag buchungsbetrag umsatz "
        "| 국내이용금액 이용금액 | 승인금액 "
        "사용금액 | 결제금액 | 입출금액 청구금액 value | net netto | gross brutto",
        "type": "balanceimpact auswirkungaufguthaben direction debitcredit creditdebit drcr crdr "
        "입출금구분 입출구분 입출금 수입지출 sollhaben sollhabenkennzeichen sh type transactiontype "
        "txntype 구분 거래구분 거래유형 유형 타입 종류 거래종류 승인구분 umsatztyp typ art umsatzart",
        "cancelled": "취소여부 취소상태 취소구분 취소유무 cancelled canceled pending",
        "status": "status state transactionstatus paymentstatus 상태 결제상태 거래상태 승인상태 처리상태 "
        "결과 처리결과 이체결과 승인결과 매입구분 매입상태 매출구분",
        "fee": "fee fees totalfees feeamount 수수료 gebuehr gebuehren entgelt",
        "refunded": "취소금액 부분취소금액 환불금액 amountrefunded refundedamount refundamount",
        "foreign": "해외이용금액 해외승인금액 해외사용금액",
        "currency": f"{CURRENCIES} buchungswaehrung",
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
        "referenceno refno ref 거래번호 거래id 거래고유번호 승인번호 주문번호 transaktionsid "
        "transaktionscode referenz id",
        "balance": "balance runningbalance runningbal closingbalance balanceafter 잔액 거래후잔액 남은금액 "
        "잔고 saldo saldonachbuchung kontostand guthaben",
    },
    required=[["date"], ["amount", "withdrawal", "deposit"], ["owner"]],
    never_guessed=["owner", "amount", "withdrawal", "deposit"],
    dialects=[
        ("auftragskonto", "info", "status"),
        # Net of tax is not what was paid.
        *((tax, net, "beforetax") for tax in ("vat", "tax", "mwst", "ust") for net in ("net", "netto")),
        ("거래기관", "계좌번호", "상대계좌번호"),
        # The memo is then the owner's own, and mostly empty.
        ("memo", "description", "descriptionbesidememo"),
        ("메모", "적요", "descriptionbesidememo"),
    ],
    subtotal_labels=["time", "type", "counterparty", "memo"],
    patterns=[
        ("date", r"(?:transaction|payment|purchase|entry|거래|이용|승인|매출)\w*(?:date|time|일자?|일시)"),
        ("status", r"\w+(?:status|상태)"),
        (
            "fee",
            r"(?!shipping|delivery)\w*(?:fees?|수수료|gebuehr(?:en)?|entgelte?)"
            r"|(?:service|bank)charges?|commission|provision",
        ),
        ("counterparty", r"\w*(?:가맹점|거래처)(?:은행)?명?|(?:merchant|payee|vendor|store)\w*name|적요\w+"),
    ],
)
