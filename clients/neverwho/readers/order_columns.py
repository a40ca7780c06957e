"""The columns of an order file, and whether its amounts are for lines or for whole orders."""

from shlex import quote

from neverwho.readers.amounts import EXACT, Amounts
from neverwho.readers.cells import BadRow, Undecided, plain
from neverwho.readers.columns import CURRENCIES, EMAILS, OWNER_IDS, Vocabulary
from neverwho.readers.records import Records

_ORDER_TOTALS = (
    "ordertotal grandtotal orderamount ordervalue invoicetotal 총주문금액 총결제금액 주문총액 bestellwert "
    "bestellsumme rechnungsbetrag ordertotalamount 최종주문금액 최종결제금액"
)
_LINE_AMOUNTS = (
    "linetotal lineamount itemtotal itemamount lineitemtotal extendedprice 상품별총주문금액 품목금액 "
    "positionsbetrag totalowed 최종상품별총주문금액 품목실결제가 품목별결제금액"
)

ORDERS = Vocabulary(
    "orders",
    {
        "order_id": "ordernumber orderno ordernum ordernr 주문번호 bestellnummer bestellnr | orderid "
        "amazonorderid 주문id 주문코드 bestellid auftragsnummer auftragsnr | invoiceno invoicenumber "
        "invoiceid invoice rechnungsnummer rechnungsnr | order bestellung auftrag | id "
        "| transactionid transactionno receiptno receiptnumber 거래번호 영수증번호",
        "owner": f"{OWNER_IDS} | {EMAILS} customer user username client buyer 고객 회원 아이디 kunde",
        "date": "orderedat orderdate orderdatetime ordertime 주문일시 주문일 주문일자 주문날짜 "
        "bestelldatum auftragsdatum | createdat placedat purchasedate purchasedat dateordered ordered "
        "구매일 구매일시 구매일자 kaufdatum | date datetime invoicedate datecreated createddate created "
        "날짜 일자 일시 datum rechnungsdatum | paidat 결제일시 결제일 결제일자 거래일시 "
        "거래일 timestamp transactiondate",
        "time": "time ordertime 주문시간 주문시각 시간 시각 uhrzeit",
        "status": "status orderstatus financialstatus 주문상태 상태 진행상태 처리상태 bestellstatus "
        "paymentstatus 결제상태 zahlungsstatus",
        "fulfilment": "fulfillmentstatus fulfilmentstatus shippingstatus deliverystatus 배송상태 "
        "lieferstatus versandstatus",
        "cancelled": "cancelledat canceledat 취소일 취소일시 클레임상태 cancelled canceled iscancelled "
        "returned 취소여부 반품여부 환불여부 storniert",
        "currency": CURRENCIES,
        "product": "product productname lineitemname itemname item producttitle itemtitle itemproduct "
        "itemproductname 상품명 상품 제품명 제품 품목명 품목 품명 주문상품 등록상품명 produkt produktname "
        "artikelbezeichnung artikelname artikel bezeichnung description itemdescription items products "
        "title beschreibung",
        "sku": "sku lineitemsku itemsku stockcode productcode productid itemid itemcode itemproductid "
        "상품코드 상품번호 품목코드 artikelnummer artikelnr asin",
        "quantity": "quantity qty lineitemquantity itemquantity itemqty quantityordered units 수량 "
        "주문수량 구매수량 개수 menge anzahl stueckzahl stueck 구매수 anz stk pcs pieces 갯수",
        "unit_price": "unitprice lineitemprice itemunitprice priceeach priceperunit 단가 판매단가 itemcost "
        "einzelpreis stueckpreis | price itemprice productprice 가격 판매가 상품가격 preis",
        "total": f"{_ORDER_TOTALS} | total totalamount totalprice 총액 총금액 합계 합계금액 gesamt "
        "gesamtbetrag gesamtpreis gesamtsumme summe gesamtbrutto bruttobetrag summebrutto grosstotal",
        "amount": f"{_LINE_AMOUNTS} | 결제금액 결제액 실결제금액 amountpaid paidamount | amount 금액 betrag "
        "| 주문금액 구매금액 | 상품금액 판매금액 sales revenue 매출액 판매액",
        "refunded": "refunded refundedamount refundamount totalrefunded 환불금액 환불액 erstattungsbetrag",
    },
    required=[["order_id"], ["owner"], ["amount", "total", "unit_price"]],
    never_guessed=["owner", "order_id", "amount", "total"],
    subtotal_labels=["product", "sku", "status"],
    patterns=[
        (
            "date",
            r"(?:order|purchase|sales?|주문|구매|판매)(?:purchase|placed|created?)?"
            r"(?:date|time|timestamp|at|on|일자?|일시)(?:utc|kst)?",
        ),
        (
            "quantity",
            r"(?!\w*(?:stock|return|cancel|재고|반품|취소))"
            r"(?:\w*(?:quantity|qty|수량|menge)\w*|units\w+)",
        ),
        ("status", r"\w*(?:order|payment|주문|결제|bestell)\w*(?:status|state|상태)"),
        ("refunded", r"(?:order|total)?(?:amount)?refund(?:ed|s)?(?:amount|total)?|총?(?:환불|취소)금?액"),
        ("unit_price", r"\w*(?:unitprice|priceper(?:item|piece)|(?<!원)단가)"),
        ("product", r"\w*(?:상품명|제품명|productname|itemname)\w*"),
    ],
    dialects=[
        ("lineitemname", "name", "ordernumber"),
        ("financialstatus", "name", "ordernumber"),
        ("quantitypurchased", "itemprice", "linetotal"),
        ("amazonorderid", "itemprice", "linetotal"),
    ],
)

# How many orders are remembered while looking for one with several lines.
_REMEMBERED = 100_000


def money_fields(records: Records, amounts: Amounts) -> tuple[str, str]:
    """The field that holds a line's amount and the one that holds the order's total. Either may be empty.

    Columns called Amount or Total are used for both, so orders with several lines decide.
    """
    field = "total" if "total" in records else "amount"
    if (
        field not in records
        or field in records.options.columns
        or records.key(field) in f"{_ORDER_TOTALS} {_LINE_AMOUNTS}".split()
    ):
        return "amount", "total"
    seen = _evidence(records, amounts, field)
    per_line, per_order = (field, ""), ("amount" if field == "total" else "", field)
    if "differs" in seen:
        return per_line
    if seen & {"stated once", "is not the line's price"}:
        return per_order
    if "is the line's price" in seen:
        return per_line
    if field == "total":
        return per_order if seen or "amount" in records or "unit_price" in records else per_line
    if "repeats for another product" in seen:
        name = quote(records.name(field))
        raise Undecided(
            f"the column {name} is the same on every line of an order; give --map total={name} "
            f"if it is the order's total, or --map amount={name} if it is each line's"
        )
    return per_line


def _evidence(records: Records, amounts: Amounts, field: str) -> set[str]:
    seen: set[str] = set()
    firsts: dict[str, tuple[str, str, tuple[str, str]]] = {}
    number = ""
    rows = records.scan("order_id", "owner", field, "product", "sku", "quantity", "unit_price", "amount")
    for cell, owner, stated, product, sku, quantity, price, amount in rows:
        number, owner = plain(cell) or number, plain(owner)
        first = firsts.get(number)
        if first is None or (owner and first[0] and owner != first[0]):
            if len(firsts) >= _REMEMBERED:
                firsts.clear()
            firsts[number] = (owner, stated, (product, sku))
            continue
        try:
            before, now = amounts.read[first[1]], amounts.read[stated]
            if before is None or now is None:
                if before or now:
                    seen.add("stated once")
                    firsts[number] = first if before else (owner, stated, (product, sku))
                continue
            if before.value != now.value:
                return {"differs"}
            each, count = amounts.read[price], amounts.read[quantity]
            own = EXACT.multiply(each.value, count.value if count else 1) if each else None
            if field == "total" and (line := amounts.read[amount]):
                own = line.value
        except BadRow:
            continue
        if own is not None and now.value:
            seen.add("is the line's price" if own == now.value else "is not the line's price")
        seen.add("repeats" if first[2] == (product, sku) else "repeats for another product")
    return seen
