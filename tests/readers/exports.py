"""Made-up files in the layouts of banks', cards' and shops' exports, with their true sums.

A model wrote them from its knowledge of those layouts. None is a real export.
"""

# ruff: noqa: E501
from typing import NamedTuple


class Export(NamedTuple):
    text: str
    # A statement's money out and in, or a shop's sum of totals and of what was given back.
    sums: str
    # What the file leaves open. Without these options, it must be refused.
    needs: dict = {}  # noqa: RUF012


STATEMENTS = {
    "Kakao Bank": Export(
        """,카카오뱅크 거래내역,,,,,,
,성명,홍길동,,조회기간,2026.06.01 - 2026.06.30,,
,계좌번호,****-**-***1234,,요청일시,2026.07.01 10:00:00,,
,,,,,,,
,거래일시,구분,거래금액,거래 후 잔액,거래구분,내용,메모
,2026.06.01 09:10:11,입금,"100,000","100,000",일반입금,김철수,
,2026.06.02 12:00:00,출금,"-4,500","95,500",체크카드결제,스타벅스,
,2026.06.03 12:00:00,입금,"4,500","100,000",체크카드취소,스타벅스,
,2026.06.04 12:00:00,출금,"-30,000","70,000",자동이체,KT,""",
        "KRW 34500 104500",
    ),
    "Toss Bank": Export(
        """거래 일시,적요,거래 유형,거래 기관,계좌번호,거래 금액,거래 후 잔액,메모
2026.06.01 09:10:11,김철수,입금,국민은행,123-45,"100,000","100,000",
2026.06.02 12:00:00,스타벅스,체크카드결제,,,"-4,500","95,500",
2026.06.03 12:00:00,이자,이자입금,,,12,"95,512",
2026.06.04 12:00:00,모임통장,모으기,,,"-10,000","85,512",
2026.06.05 12:00:00,카드 캐시백,프로모션입금,,,300,"85,812",""",
        "KRW 14500 100312",
    ),
    "KB bank": Export(
        """조회기간,2026.06.01 ~ 2026.06.30
계좌번호,123456-04-123456,총잔액,"95,000"
거래일시,적요,보낸분/받는분,송금메모,출금액,입금액,잔액,거래점,구분
2026.06.02 12:00:00,체크카드,스타벅스,,"5,000",0,"95,000",여의도,
2026.06.01 09:00:00,전자금융,김철수,,0,"100,000","100,000",여의도,
,,,합계,"5,000","100,000",,,""",
        "KRW 5000 100000",
    ),
    "Shinhan bank": Export(
        """거래일자,거래시간,적요,출금(원),입금(원),내용,잔액(원),거래점
2026-06-02,12:00:00,체크카드,"5,000",0,스타벅스,"95,000",원신한
2026-06-01,09:00:00,타행MB,0,"100,000",김철수,"100,000",(국민)""",
        "KRW 5000 100000",
    ),
    "Korean transfers with a fee": Export(
        """거래일시,받는분,출금액,수수료,입금액,잔액
2026-06-01 09:00,회사,0,0,"100,000","100,000"
2026-06-02 09:00,김철수,"30,000",500,0,"69,500"
2026-06-03 09:00,이영희,"10,000",0,0,"59,500\"""",
        "KRW 40500 100000",
    ),
    "Korean transfers that include their fee": Export(
        """거래일시,받는분,출금액,이체수수료,입금액,잔액
2026-06-03 09:00,이영희,"10,000",0,0,"59,500"
2026-06-02 09:00,김철수,"30,500",500,0,"69,500"
2026-06-01 09:00,회사,0,0,"100,000","100,000\"""",
        "KRW 40500 100000",
    ),
    "a fee and no balance": Export(
        "Date,Payee,Amount,Service Charge,Currency\n2026-06-01,Ann,-20.00,1.50,USD\n2026-06-02,Firm,90.00,0,USD",
        "USD 21.5 90",
        {"columns": {"fee": "Service Charge"}},
    ),
    "Shinhan card": Export(
        """거래일,카드구분,이용카드,가맹점명,승인번호,금액,매입구분,이용구분,거래통화,해외이용금액,취소상태
2026.06.01 12:00,신용,본인123*,스타벅스,1001,"4,500",결제확정,일시불,,,
2026.06.02 12:00,신용,본인123*,쿠팡,1002,"30,000",승인취소,일시불,,,취소
2026.06.02 11:00,신용,본인123*,쿠팡,1002,"30,000",결제확정,일시불,,,
2026.06.03 12:00,신용,본인123*,NETFLIX,1003,"14,000",결제확정,일시불,USD,9.99,""",
        "KRW 48500 30000",
    ),
    "KB card": Export(
        """이용일,이용시간,이용고객명,이용카드명,이용하신곳,"국내이용금액
(원)","해외이용금액
($)",결제방법,가맹점정보,할인금액,적립(예상)포인트리,상태,결제예정일,승인번호
2026-06-01,12:00,홍길동,노리,스타벅스,"4,500",0.00,일시불,,0,0,전표매입,2026-07-14,1001
2026-06-02,12:00,홍길동,노리,NETFLIX,0,9.99,일시불,,0,0,전표매입,2026-07-14,1002""",
        "KRW 4500 0 USD 9.99 0",
    ),
    "a card whose cancelled approval is one row": Export(
        """승인일자,승인시각,가맹점명,승인금액(원),일시불할부구분,할부개월,승인번호,취소여부
2026.06.01,12:00:00,스타벅스,"4,500",일시불,0,1001,-
2026.06.02,12:00:00,쿠팡,"30,000",일시불,0,1002,전체취소
2026.06.02,12:10:00,쿠팡,"-30,000",일시불,0,1002,전체취소""",
        "KRW 34500 30000",
    ),
    "a card with a column of cancelled amounts": Export(
        """이용일자,가맹점명,이용금액,취소금액,승인번호
2026.06.01,스타벅스,"4,500",0,1001
2026.06.02,쿠팡,"30,000","10,000",1002""",
        "KRW 34500 10000",
    ),
    "Banksalad": Export(
        """날짜,시간,타입,대분류,소분류,내용,금액,화폐,결제수단,메모
2026-06-01,09:00,수입,급여,미분류,회사,100000,KRW,통장,
2026-06-02,12:00,지출,카페,커피,스타벅스,-4500,KRW,카드,
2026-06-03,12:00,지출,카페,커피,스타벅스,4500,KRW,카드,
2026-06-04,12:00,지출,식비,한식,김밥,-3000,KRW,카드,""",
        "KRW 7500 104500",
    ),
    "Revolut": Export(
        """Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance
TOPUP,Current,2026-06-01 09:00:00,2026-06-01 09:00:01,Top-Up,100.00,0.00,EUR,COMPLETED,100.00
ATM,Current,2026-06-02 09:00:00,2026-06-03 09:00:01,Cash,-50.00,1.00,EUR,COMPLETED,49.00
CARD_PAYMENT,Current,2026-06-03 09:00:00,,Uber,-7.00,0.00,EUR,REVERTED,
CARD_REFUND,Current,2026-06-04 09:00:00,2026-06-04 09:00:01,Amazon,5.00,0.00,EUR,COMPLETED,54.00
FEE,Current,2026-06-05 09:00:00,2026-06-05 09:00:01,Plan fee,0.00,7.99,EUR,COMPLETED,46.01
CARD_PAYMENT,Current,2026-06-06 09:00:00,,Lidl,-3.00,0.00,EUR,PENDING,""",
        "EUR 58.99 105",
    ),
    "Revolut in German": Export(
        """Art,Produkt,Datum des Beginns,Datum des Abschlusses,Beschreibung,Betrag,Gebühr,Währung,Status,Kontostand
Einzahlung,Giro,2026-06-01 09:00:00,2026-06-01 09:00:01,Einzahlung,100.00,0.00,EUR,ABGESCHLOSSEN,100.00
Kartenbezahlung,Giro,2026-06-02 09:00:00,2026-06-03 09:00:01,Lidl,-50.00,0.50,EUR,ABGESCHLOSSEN,49.50
Kartenbezahlung,Giro,2026-06-03 09:00:00,,Uber,-7.00,0.00,EUR,STORNIERT,
Kartenbezahlung,Giro,2026-06-03 09:00:00,,Aldi,-2.00,0.00,EUR,AUSSTEHEND,""",
        "EUR 50.5 100",
    ),
    "PayPal": Export(
        """"Date","Time","TimeZone","Name","Type","Status","Currency","Gross","Fee","Net","Transaction ID","Balance","Balance Impact"
"06/13/2026","09:00:00","PDT","Ann","Website Payment","Completed","USD","100.00","-3.20","96.80","1A","96.80","Credit"
"06/14/2026","09:00:00","PDT","Shop","General Authorization","Pending","USD","-20.00","0.00","-20.00","2A","96.80","Memo"
"06/14/2026","09:05:00","PDT","Shop","Express Checkout Payment","Completed","USD","-20.00","0.00","-20.00","3A","76.80","Debit"
"06/15/2026","09:00:00","PDT","Ann","Payment Refund","Completed","USD","-10.00","0.30","-9.70","4A","67.10","Debit"
"06/16/2026","09:00:00","PDT","Bob","Website Payment","Refunded","USD","5.00","0.00","5.00","5A","72.10","Credit"
"06/17/2026","09:00:00","PDT","Bob","Payment Refund","Completed","USD","-5.00","0.00","-5.00","6A","67.10","Debit"
"06/18/2026","09:00:00","PDT","Eve","Website Payment","Denied","USD","8.00","0.00","8.00","7A","67.10","Memo\"""",
        "USD 34.7 101.8",
    ),
    "PayPal in German": Export(
        """"Datum","Uhrzeit","Zeitzone","Name","Typ","Status","Währung","Brutto","Gebühr","Netto","Transaktionscode","Guthaben","Auswirkung auf Guthaben"
"01.06.2026","09:00:00","CEST","Ann","Handyzahlung","Abgeschlossen","EUR","1.100,00","-3,20","1.096,80","1A","1.096,80","Haben"
"02.06.2026","09:00:00","CEST","Shop","Allgemeine Autorisierung","Abgeschlossen","EUR","-20,00","0,00","-20,00","2A","1.096,80","Memo"
"02.06.2026","09:00:00","CEST","Shop","PayPal Express-Zahlung","Abgeschlossen","EUR","-20,00","0,00","-20,00","3A","1.076,80","Soll\"""",
        "EUR 20 1096.8",
    ),
    "Stripe's balance": Export(
        """id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Available On (UTC),Description
txn_1,charge,ch_1,100.00,3.20,96.80,usd,2026-06-01 09:00,2026-06-03 00:00,Invoice 1
txn_2,refund,ch_1,-10.00,0.00,-10.00,usd,2026-06-02 09:00,2026-06-03 00:00,REFUND
txn_3,payout,po_1,-50.00,0.00,-50.00,usd,2026-06-04 09:00,2026-06-04 00:00,STRIPE PAYOUT""",
        "USD 63.2 100",
    ),
    "Wise": Export(
        """"TransferWise ID",Date,Amount,Currency,Description,"Payment Reference","Running Balance","Payer Name","Payee Name",Merchant,"Total fees"
CARD-2,15-06-2026,-20.50,EUR,Card transaction,,79.50,,,Lidl,0.50
TRANSFER-1,14-06-2026,100.00,EUR,Received money,,100.00,Ann,,,0.00""",
        "EUR 20.5 100",
    ),
    "Sparkasse CAMT": Export(
        """"Auftragskonto";"Buchungstag";"Valutadatum";"Buchungstext";"Verwendungszweck";"Lastschrift Ursprungsbetrag";"Auslagenersatz Ruecklastschrift";"Beguenstigter/Zahlungspflichtiger";"Betrag";"Waehrung";"Info"
"DE01";"03.06.26";"03.06.26";"KARTENZAHLUNG";"Einkauf";"";"";"REWE";"-9,99";"EUR";"Umsatz vorgemerkt"
"DE01";"02.06.26";"02.06.26";"FOLGELASTSCHRIFT";"Miete";"";"";"Haus";"-1.200,00";"EUR";"Umsatz gebucht"
"DE01";"01.06.26";"01.06.26";"LOHN GEHALT";"Juni";"";"";"Firma";"2800,00";"EUR";"Umsatz gebucht\"""",
        "EUR 1200 2800",
    ),
    "Deutsche Bank": Export(
        """Umsätze Girokonto;;;Kundennummer: 123
Letzter Kontostand;;;;100,00;EUR
Buchungstag;Wert;Umsatzart;Begünstigter / Auftraggeber;Verwendungszweck;IBAN;Betrag;Soll;Haben;Währung
01.06.2026;01.06.2026;SEPA-Gutschrift;Firma;Lohn;DE1;;;2.800,00;EUR
02.06.2026;02.06.2026;Kartenzahlung;REWE;Einkauf;DE2;;-9,99;;EUR
Kontostand;30.06.2026;;;2.890,01;EUR""",
        "EUR 9.99 2800",
    ),
    "comdirect": Export(
        """;
"Umsätze Girokonto";"Zeitraum: 30 Tage";
"Neuer Kontostand";"2.790,01 EUR";

"Buchungstag";"Wertstellung (Valuta)";"Vorgang";"Buchungstext";"Umsatz in EUR";
"offen";"--";"Lastschrift";"Aldi";"-3,00";
"02.06.2026";"02.06.2026";"Lastschrift / Belastung";"REWE";"-9,99";
"01.06.2026";"01.06.2026";"Übertrag / Überweisung";"Firma";"2.800,00";

"Alter Kontostand";"0,00 EUR";""",
        "EUR 9.99 2800",
    ),
    "N26": Export(
        """"Booking Date","Value Date","Partner Name","Partner Iban",Type,"Payment Reference","Account Name","Amount (EUR)","Original Amount","Original Currency","Exchange Rate"
2026-06-01,2026-06-01,Firm,DE1,"Credit Transfer",Pay,Main,2800,,,
2026-06-02,2026-06-02,Netflix,,Presentment,,Main,-9.2,9.99,USD,0.92""",
        "EUR 9.2 2800",
    ),
    "Chase checking": Export(
        """Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
DEBIT,06/15/2026,"SHELL",-40.00,DEBIT_CARD,960.00,,
CREDIT,06/14/2026,"PAYROLL",1000.00,ACH_CREDIT,1000.00,,""",
        "USD 40 1000",
        {"currency": "USD"},
    ),
    "Capital One": Export(
        """Transaction Date,Posted Date,Card No.,Description,Category,Debit,Credit
2026-06-01,2026-06-02,1234,SHELL,Gas,40.00,
2026-06-03,2026-06-03,1234,CAPITAL ONE MOBILE PYMT,Payment/Credit,,25.00""",
        "USD 40 25",
        {"currency": "USD"},
    ),
    "Apple Card": Export(
        """Transaction Date,Clearing Date,Description,Merchant,Category,Type,Amount (USD),Purchased By
06/15/2026,06/16/2026,SHELL 1,Shell,Gas,Purchase,40.00,Ann
06/16/2026,06/16/2026,ACH DEPOSIT,Ach,Payment,Payment,-25.00,Ann
06/17/2026,06/17/2026,MONTHLY INSTALLMENTS,Apple,Installment,Installment,30.00,Ann
06/18/2026,06/18/2026,SHELL 1 (RETURN),Shell,Credit,Credit,-5.00,Ann""",
        "USD 70 30",
    ),
    "American Express": Export(
        """Date,Description,Amount
06/15/2026,SHELL,40.00
06/16/2026,AMAZON,12.00
06/17/2026,NETFLIX,9.00
06/18/2026,AMAZON,-12.00""",
        "USD 61 12",
        {"currency": "USD", "columns": {"withdrawal": "Amount"}},
    ),
    "Monzo": Export(
        """Transaction ID,Date,Time,Type,Name,Emoji,Category,Amount,Currency,Local amount,Local currency,Notes and #tags,Description,Money Out,Money In
tx_1,14/06/2026,09:00:00,Faster payment,Firm,,Income,100.00,GBP,100.00,GBP,,Pay,,100.00
tx_2,15/06/2026,09:00:00,Card payment,Cafe,,Eating out,-4.30,GBP,-5.00,EUR,,CAFE,-4.30,""",
        "GBP 4.3 100",
    ),
    "Venmo": Export(
        """Account Statement - (@ann) ,,,,,,,,,,,
,ID,Datetime,Type,Status,Note,From,To,Amount (total),Amount (fee),Beginning Balance,Ending Balance
,,,,,,,,,,$0.00,
,1,2026-06-01T09:00:00,Payment,Complete,Rent,Bob,Ann,+ $100.00,,,
,2,2026-06-02T09:00:00,Charge,Complete,Pizza,Eve,Ann,- $20.00,,,
,,,,,,,,,,,$80.00""",
        "USD 20 100",
    ),
    "Plaid": Export(
        """[{"account_id": "a", "amount": 12.5, "iso_currency_code": "USD", "date": "2026-06-01", "name": "Taxi", "pending": false},
{"account_id": "a", "amount": -500, "iso_currency_code": "USD", "date": "2026-06-02", "name": "Acme", "pending": false}]""",
        "USD 12.5 500",
    ),
    "rules above and below the rows": Export(
        """Date,Narration,Debit,Credit,Currency
********,*****,*****,******,***
2026-06-01,Lunch,450,,INR
--------,-----,-----,------,---""",
        "INR 450 0",
    ),
    "unsigned amounts beside a balance": Export(
        """Date,Description,Type,Amount,Balance,Currency,Way
2026-06-01,First deposit,Deposit,100.00,100.00,USD,Deposit
2026-06-02,Cafe,Payment,4.00,96.00,USD,Withdrawal
2026-06-03,Ann,Payment,10.00,106.00,USD,Credit""",
        "USD 4 110",
        {"columns": {"type": "Way"}},
    ),
    "a card that bills in another currency": Export(
        """Date,Merchant,Transaction Amount,Transaction Currency,Billing Amount,Billing Currency
2026-06-01,Cafe,-500,JPY,-2.60,GBP
2026-06-02,Tesco,-10.00,GBP,-10.00,GBP""",
        "GBP 12.6 0",
        {"columns": {"amount": "Billing Amount", "currency": "Billing Currency"}},
    ),
    "a declined approval": Export(
        "이용일,가맹점명,이용금액,승인구분\n2026.06.01,GS25,1200,승인\n2026.06.02,CU,3000,거절", "KRW 1200 0"
    ),
    "a cancellation under an unknown name": Export(
        "이용일,가맹점명,이용금액,전표\n" + "2026.06.01,CU,500,정상\n" * 300 + "2026.06.02,CU,500,취소",
        "KRW 150000 500",
        {"columns": {"cancelled": "전표"}},
    ),
    "pending under an unknown name": Export(
        "Date,Description,Amount,Cleared\n2026-06-01,A,-$5,Posted\n2026-06-02,B,-$7,Pending",
        "USD 5 0",
        {"columns": {"cancelled": "Cleared"}},
    ),
    "a flag for pending": Export(
        "date,name,amount,pending,iso_currency_code\n2026-06-01,A,-5,false,USD\n2026-06-02,B,-7,true,USD",
        "USD 5 0",
    ),
    "a list of expenses": Export(
        "날짜,내용,금액\n2026-06-01,점심,9000\n2026-06-02,커피,4000\n2026-06-03,커피 환불,-4000",
        "KRW 13000 4000",
        {"columns": {"withdrawal": "금액"}},
    ),
    "Woori bank": Export(
        """No.,거래일시,적요,기재내용,찾으신금액,맡기신금액,거래후 잔액,취급기관,메모
1,2026.06.02 12:00,체크우리,스타벅스,"5,000",0,"95,000",본점,
2,2026.06.01 09:00,타행,김철수,0,"100,000","100,000",국민,""",
        "KRW 5000 100000",
    ),
    "NH bank": Export(
        """순번,거래일자,거래시간,구분,거래금액(원),거래후잔액(원),거래내용,거래기록사항,거래점
1,2026/06/01,09:00:00,입금,"100,000","100,000",스마트당행,김철수,농협
2,2026/06/02,12:00:00,출금,"5,000","95,000",NH체크,스타벅스,농협
3,2026/06/02,12:10:00,출금취소,"5,000","100,000",NH체크,스타벅스,농협""",
        "KRW 5000 105000",
    ),
    "Korean transfer results": Export(
        """이체일시,결과,출금계좌,입금은행,입금계좌,받는분,이체금액,수수료
2026.06.01 09:00,정상,111,국민,222,김철수,"30,000",500
2026.06.02 09:00,이체불능,111,국민,223,이영희,"10,000",0""",
        "KRW 30500 0",
        {"columns": {"fee": "수수료"}},
    ),
    "Hyundai card's bill": Export(
        """이용일,이용카드,이용가맹점,이용금액,할부/회차,적립/할인율,예상적립/할인,결제원금,결제후잔액,수수료(이자)
2026년 06월 01일,M,스타벅스,"4,500",,1%,45,"4,500",0,0
2026년 06월 02일,M,쿠팡,"-3,000",,,0,"-3,000",0,0""",
        "KRW 4500 3000",
    ),
    "Kakao Pay money": Export(
        """날짜,구분,사용처,금액,잔액
2026-06-01 09:00,충전,국민은행,"+50,000원","50,000원"
2026-06-02 09:00,결제,스타벅스,"-4,500원","45,500원"
2026-06-03 09:00,송금,김철수,"-10,000원","35,500원"
2026-06-04 09:00,받기,이영희,"+3,000원","38,500원\"""",
        "KRW 14500 53000",
    ),
    "Discover": Export(
        """Trans. Date,Post Date,Description,Amount,Category
06/15/2026,06/15/2026,SHELL,40.00,Gasoline
06/16/2026,06/16/2026,INTERNET PAYMENT - THANK YOU,-25.00,Payments and Credits
06/17/2026,06/17/2026,CASHBACK BONUS,-5.00,Awards and Rebate Credits""",
        "USD 40 30",
        {"currency": "USD"},
    ),
    "Citi": Export(
        """Status,Date,Description,Debit,Credit
Cleared,06/15/2026,SHELL,40.00,
Pending,06/16/2026,UBER,7.00,
Cleared,06/16/2026,AUTOPAY,,-25.00""",
        "USD 40 25",
        {"currency": "USD"},
    ),
    "Mint": Export(
        """Date,Description,Original Description,Amount,Transaction Type,Category,Account Name
6/15/2026,Shell,SHELL,$40.00,debit,Gas,Visa
6/16/2026,Firm,PAYROLL,$900.00,credit,Pay,Checking""",
        "USD 40 900",
    ),
    "Cash App": Export(
        """Transaction ID,Date,Transaction Type,Currency,Amount,Fee,Net Amount,Status,Notes
a,2026-06-01 09:00:00 EDT,Received P2P,USD,$100,$0,$100,PAYMENT DEPOSITED,Rent
b,2026-06-02 09:00:00 EDT,Cash out,USD,-$50,-$0.75,-$50.75,TRANSFER SENT,
c,2026-06-03 09:00:00 EDT,Cash Card Debit,USD,-$5,$0,-$5,CARD CHARGED,Cafe""",
        "USD 55.75 100",
    ),
    "Volksbank": Export(
        """Bezeichnung Auftragskonto;IBAN Auftragskonto;Buchungstag;Valutadatum;Name Zahlungsbeteiligter;Buchungstext;Verwendungszweck;Betrag;Waehrung;Saldo nach Buchung
Giro;DE1;02.06.2026;02.06.2026;REWE;Kartenzahlung;Einkauf;-9,99;EUR;2790,01
Giro;DE1;01.06.2026;01.06.2026;Firma;Lohn;Juni;2800,00;EUR;2800,00""",
        "EUR 9.99 2800",
    ),
    "a German credit card": Export(
        """Belegdatum;Buchungsdatum;Originalbetrag;Originalwährung;Umrechnungskurs;Buchungsbetrag;Buchungswährung;Transaktionsbeschreibung
01.06.26;02.06.26;-9,99;USD;1,09;-9,17;EUR;NETFLIX
03.06.26;04.06.26;0,00;;1,00;50,00;EUR;Einzug""",
        "EUR 9.17 50",
    ),
    "a cash book with tax": Export(
        "Datum;Text;Netto;MwSt;Brutto;Währung\n01.06.2026;Papier;-10,00;-1,90;-11,90;EUR",
        "EUR 11.9 0",
    ),
    "HDFC": Export(
        """Date,Narration,Chq./Ref.No.,Value Dt,Withdrawal Amt. (INR),Deposit Amt.,Closing Balance (INR)
14/06/26,NEFT FIRM,01,14/06/26,,"1,00,000.00","1,00,000.00"
15/06/26,UPI CAFE,02,15/06/26,250.00,,"99,750.00\"""",
        "INR 250 100000",
        {"date_order": "dmy"},
    ),
}

SHOPS = {
    "Naver Smart Store": Export(
        """상품주문번호,주문번호,구매자명,구매자ID,주문상태,결제일,상품번호,상품명,옵션정보,수량,옵션가격,상품가격,상품별 할인액,상품별 총 주문금액,배송비 합계
11,1,홍길동,hong,구매확정,2026/06/01 09:00,501,머그,,2,"₩0","₩10,000","₩1,000","₩19,000",₩0
12,1,홍길동,hong,구매확정,2026/06/01 09:00,502,펜,,1,"₩500","₩1,000",₩0,"₩1,500",₩0
13,2,김철수,kim,취소,2026/06/02 09:00,501,머그,,1,"₩0","₩10,000",₩0,"₩10,000",₩0""",
        "KRW 30500 10000",
    ),
    "Naver Smart Store, later": Export(
        """상품주문번호,주문번호,구매자ID,주문상태,결제일,상품명,수량,옵션가격,상품가격,최종 상품별 할인액,최초 상품별 총 주문금액,최종 상품별 총 주문금액
11,1,hong,구매확정,2026/06/01 09:00,머그,2,₩0,"₩10,000","₩1,000","₩19,000","₩19,000"
12,1,hong,구매확정,2026/06/01 09:00,펜,1,₩500,"₩1,000",₩0,"₩1,500","₩1,500\"""",
        "KRW 20500 0",
    ),
    "Coupang Wing": Export(
        """번호,묶음배송번호,주문번호,택배사,주문일,등록상품명,등록옵션명,노출상품ID,결제액,배송비구분,배송비,구매수(수량),옵션판매가(판매단가),구매자,구매자전화번호
1,900,1,CJ,2026-06-01 09:00:00,머그,흰색,501,20000,무료,0,2,10000,홍길동,0502
2,900,1,CJ,2026-06-01 09:00:00,펜,검정,502,1000,무료,0,1,1000,홍길동,0502""",
        "KRW 21000 0",
        {"currency": "KRW", "columns": {"owner": "구매자"}},
    ),
    "Cafe24": Export(
        """쇼핑몰,주문번호,품목별 주문번호,주문자ID,발주일,총 주문금액,총 결제금액,상품번호,주문상품명,수량,판매가,주문 상태
한국어 쇼핑몰,20260601-0000011,20260601-0000011-01,hong,2026-06-01 09:00:00,24000.00,23000.00,1,머그,2,10000.00,배송 완료
한국어 쇼핑몰,20260601-0000011,20260601-0000011-02,hong,2026-06-01 09:00:00,24000.00,23000.00,2,펜,1,1000.00,배송 완료""",
        "KRW 23000 0",
        {"currency": "KRW", "columns": {"total": "총 결제금액"}},
    ),
    "Imweb": Export(
        """주문번호,주문상태,주문자 이메일,주문일,상품명,구매수량,판매가,품목실결제가,배송비,최종주문금액
1,거래종료,a@x,2026-06-01 09:00,머그,2,10000,19000,3000,23000
1,거래종료,a@x,2026-06-01 09:00,펜,1,1000,1000,3000,23000""",
        "KRW 23000 0",
        {"currency": "KRW"},
    ),
    "WooCommerce": Export(
        """Order Number,Order Status,Order Date,Email (Billing),Cart Discount Amount,Order Subtotal Amount,Order Shipping Amount,Order Refund Amount,Order Total Amount,Order Total Tax Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost
1,Completed,2026-06-01 09:00,a@x,0,21,5,1,26,0,M,1,Mug,2,10
1,Completed,2026-06-01 09:00,a@x,0,21,5,1,26,0,P,2,Pen,0,1
2,Failed,2026-06-02 09:00,b@x,0,10,5,0,15,0,M,1,Mug,1,10""",
        "USD 41 16",
        {"currency": "USD"},
    ),
    "Amazon's sellers": Export(
        """amazon-order-id\tpurchase-date\tbuyer-email\torder-status\tproduct-name\tsku\tquantity\tcurrency\titem-price\titem-tax\tshipping-price\titem-promotion-discount
1\t2026-06-01T09:00:00+00:00\ta@x\tShipped\tMug\tM\t2\tUSD\t20.00\t1.60\t4.00\t2.00
2\t2026-06-02T09:00:00+00:00\tb@x\tShipped\tPen\tP\t1\tUSD\t1.00\t\t\t""",
        "USD 21 0",
    ),
    "Amazon's buyers": Export(
        """"Website","Order ID","Order Date","Purchase Order Number","Currency","Unit Price","Unit Price Tax","Shipping Charge","Total Discounts","Total Owed","Shipment Item Subtotal","ASIN","Quantity","Order Status","Shipment Status","Product Name"
"Amazon.com","111-1","2026-06-01T09:00:00Z","Not Applicable","USD","10","0.8","0","'-2'","19.6","21","B1","2","Closed","Shipped","Mug"
"Amazon.com","111-1","2026-06-01T09:00:00Z","Not Applicable","USD","1","0.08","0","0","1.08","21","B2","1","Closed","Shipped","Pen"
"Amazon.com","111-2","2026-06-02T09:00:00Z","Not Applicable","USD","5","0","0","0","0","Not Available","B3","0","Cancelled","Not Available","Ink\"""",
        "USD 20.68 0",
        {"owner": "me"},
    ),
    "eBay": Export(
        """Sales Record Number,Order Number,Buyer Username,Buyer Email,Item Number,Item Title,Quantity,Sold For,Shipping And Handling,Total Price,Sale Date
,,,,,,,,,,
1,01-1,ann,a@x,9,Mug,2,$10.00,$4.00,$24.00,Jun-01-26
2,01-2,bob,b@x,,,2,$11.00,$4.00,$15.00,Jun-02-26
2,01-2,bob,,9,Mug,1,$10.00,,,Jun-02-26
2,01-2,bob,,8,Pen,1,$1.00,,,Jun-02-26

2,record(s) downloaded,
Seller ID : shop""",
        "USD 39 0",
    ),
    "Etsy": Export(
        """Sale Date,Item Name,Buyer,Quantity,Price,Discount Amount,Order Shipping,Item Total,Currency,Transaction ID,Order ID
06/13/26,Mug,ann,2,10.00,0,4.00,20.00,USD,71,1
06/13/26,Pen,ann,1,1.00,0,0,1.00,USD,72,1""",
        "USD 21 0",
    ),
    "Stripe's payments": Export(
        """id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Description,Fee,Status,Customer ID,Customer Email
ch_1,2026-06-01 09:00:00,100.00,10.00,usd,true,Mug,3.20,Paid,cus_1,a@x
ch_2,2026-06-02 09:00:00,50.00,0.00,usd,false,Pen,0.00,Failed,cus_1,a@x""",
        "USD 150 60",
    ),
    "a German shop": Export(
        """Bestell-Nr.;Kunden-Nr.;Bestelldatum;Artikel;Anz.;Preis (EUR);Status
1;7;01.06.2026;Tasse;3;9,50;versendet""",
        "EUR 28.5 0",
    ),
    "a quantity under an unknown name": Export(
        "order,customer,date,product,Cartons,unit price\n1,7,2026-06-01,Mug,3,$2\n2,7,2026-06-01,Pen,1,$1",
        "USD 7 0",
        {"columns": {"quantity": "Cartons"}},
    ),
    "a line's total under an unknown name": Export(
        "주문번호,고객ID,주문일,상품명,수량,단가,할인,실수납\n1,7,2026-06-01,머그,3,2000원,500원,5500원",
        "KRW 5500 0",
        {"columns": {"amount": "실수납"}},
    ),
    "a discount far down": Export(
        "order,customer,product,qty,price,Discount\n" + "1,7,Mug,1,$2,0\n" * 300 + "1,7,Pen,1,$2,10%",
        "USD 602 0",
        {"columns": {"amount": ""}},
    ),
    "a quantity that is 1 until far down": Export(
        "order,customer,product,Cartons,price\n" + "1,7,Mug,1,$1\n" * 300 + "2,7,Pen,5,$1",
        "USD 305 0",
        {"columns": {"quantity": "Cartons"}},
    ),
    "a flag for cancelled": Export(
        "주문번호,고객ID,주문일,결제금액,취소여부\n1,a,2026-06-01,1000원,N\n2,a,2026-06-01,500원,Y",
        "KRW 1500 500",
    ),
    "a claim beside the status": Export(
        """주문번호,고객ID,결제금액,주문상태,클레임상태
1,a,1000원,배송완료,반품철회
2,a,500원,배송완료,반품완료""",
        "KRW 1500 500",
    ),
    "a status under an unknown name": Export(
        "Order ID,Customer ID,Total,Stage\n1,a,$10,Delivered\n2,a,$5,Cancelled",
        "USD 15 5",
        {"columns": {"status": "Stage"}},
    ),
    "refunds by line": Export(
        """주문번호,회원ID,주문일,상품명,상품금액,환불금액
1,7,2026-06-01,머그,10000원,1000원
1,7,2026-06-01,펜,3000원,1000원
1,7,2026-06-01,잉크,2000원,2000원""",
        "KRW 15000 4000",
    ),
    "Gmarket": Export(
        """판매아이디,주문번호,주문일자(결제확인전),구매자ID,상품명,수량,판매단가,판매금액,배송비 금액,진행상태
shop,1,2026-06-01 09:00,hong,머그,2,"10,000원","20,000원","3,000원",구매결정완료
shop,2,2026-06-01 09:00,kim,펜,1,"1,000원","1,000원",0,환불완료""",
        "KRW 21000 1000",
    ),
    "Magento": Export(
        """ID,Purchase Point,Purchase Date,Bill-to Name,Grand Total (Base),Grand Total (Purchased),Status,Customer Email,Subtotal,Total Refunded
000000001,Main,"Jun 1, 2026 9:00:00 AM",Ann,$26.00,$26.00,complete,a@x,$21.00,
000000002,Main,"Jun 2, 2026 9:00:00 AM",Bob,$15.00,$15.00,closed,b@x,$10.00,$15.00""",
        "USD 41 15",
        {"columns": {"total": "Grand Total (Base)"}},
    ),
    "Squarespace": Export(
        """Order ID,Email,Financial Status,Fulfillment Status,Currency,Subtotal,Shipping,Amount Refunded,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price
00001,a@x,PAID,fulfilled,USD,21.00,5.00,1.00,26.00,2026-06-01 09:00:00 -0400,2,Mug,10.00
00001,a@x,,,,,,,,,1,Pen,1.00""",
        "USD 26 1",
    ),
    "Olist": Export(
        """order_id,order_item_id,customer_id,product_id,price,freight_value
a,1,7,p,10.00,2.00
a,2,7,p,10.00,2.00""",
        "BRL 20 0",
        {"currency": "BRL"},
    ),
    "a German shop with net prices": Export(
        """Bestellnummer;Kundennummer;Datum;Artikel;Menge;Einzelpreis;Gesamt netto;Gesamt brutto;Währung
1;7;01.06.2026;Tasse;2;10,00;20,00;23,80;EUR""",
        "EUR 23.8 0",
    ),
    "Superstore": Export(
        """Row ID,Order ID,Order Date,Customer ID,Postal Code,Product ID,Product Name,Sales,Quantity,Discount,Profit
1,CA-1,11/18/2025,CG-1,42420,F-1,Bookcase,261.96,2,0,41.91
2,CA-1,11/18/2025,CG-1,42420,F-2,Chair,731.94,3,0.2,219.58""",
        "USD 993.9 0",
        {"currency": "USD"},
    ),
}
