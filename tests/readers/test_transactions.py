from decimal import Decimal
from functools import partial

import pytest

from neverwho.readers.errors import ReadError
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.transactions import read_transactions
from tests.readers.files import load


@pytest.fixture
def read(tmp_path):
    return partial(load, read_transactions, tmp_path, owner="me")


def signed(rows):
    return [Decimal(r.transaction.amount) * (1 if r.transaction.type == "deposit" else -1) for r in rows]


def dated(header, *rows):
    return f"date,{header}\n" + "".join(f"2026-06-01,{row}\n" for row in rows)


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("type,amount", ["입금,5", "출금,3", "Deposit,2", "withdrawal,1"], [5, -3, 2, -1]),
        ("type,amount", ["deposit,5", "withdrawal,-3"], [5, -3]),
        ("amount", ["5", "-3"], [5, -3]),
        ("type,amount", ["Sale,-3", "Payment,9", "Return,1"], [-3, 9, 1]),
        ("type,amount", ["Purchase,3", "Payment,-9"], [-3, 9]),
        ("가맹점,이용금액", ["카페,-3"], [3]),
        ("가맹점,금액,취소여부", ["카페,3,N", "카페,3,Y"], [-3, 3]),
        ("가맹점,금액,구분", ["카페,-3,지출", "회사,9,수입"], [-3, 9]),
        ("debit,credit", ["3,", ",5", "-1,"], [-3, 5, 1]),
        ("debit,credit", ["-3,", ",5"], [-3, 5]),
        ("debit,credit,status", ["3,,done", "4,,cancelled"], [-3]),
        ("amount,status", ["-3,done", "-4,declined", "-5,pending"], [-3]),
        ("amount,merchant", ["-3,Total", "-3,소계"], [-3]),
        ("amount,memo,balance", ["-3,합계,10"], [-3]),
    ],
)
def test_money_in_and_out(read, header, rows, expected):
    assert signed(read(dated(header, *rows), currency="KRW")[0]) == expected


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (dated("amount", "$5"), "--map withdrawal=amount"),
        (dated("type,amount", "deposit,$5", "gift,$1"), "line 3.*'gift'"),
        (dated("type,amount", "withdrawal,$5", "withdrawal,-$1"), "line 3.*either way"),
        (dated("amount", "-5"), "--currency"),
        (dated("출금,입금", "5.25,0"), "--currency"),
        (dated("customer_id,amount", "other,-$5"), "belongs to 'other'"),
        ("date,amount\nnever,-$5\n", "line 2: 'never'"),
        ("date,amount\n,-$5\n", "no date"),
        ("date,withdrawal,deposit,refunded amount\n,,,$5\n", "no date"),
    ],
)
def test_a_refusal_names_its_remedy(read, text, remedy):
    with pytest.raises(ReadError, match=remedy):
        read(text)


def test_mapping_says_which_way_unsigned_amounts_go(read):
    rows, _ = read(dated("amount,type", "$5,", "-$1,", "$2,refund"), columns={"withdrawal": "amount"})
    assert signed(rows) == [-5, 1, 2]


@pytest.mark.parametrize(
    ("text", "given", "currency"),
    [
        (dated("Betrag (€)", "-5"), None, "EUR"),
        (dated("amount_usd", "-5"), None, "USD"),
        ("통화: JPY\n" + dated("출금,입금", "5,"), None, "JPY"),
        (dated("출금,입금", "5,"), None, "KRW"),
        (dated("출금,입금", "5,"), "USD", "USD"),
        (dated("amount", "-$5"), None, "USD"),
        (dated("amount", "-$5"), "CAD", "CAD"),
    ],
)
def test_the_currency(read, text, given, currency):
    assert read(text, currency=given)[0][0].transaction.currency == currency


def test_a_statement_saved_two_ways_gives_equal_transactions(read):
    one, _ = read('No,거래일시,출금,입금,내용,잔액\n1,2026.06.01 09:05:00,"3,000",0,카페,"7,000"\n')
    two, _ = read(
        "No\t거래일자\t거래시간\t출금\t입금\t내용\t잔액\n9\t20260601\t090500\t3000\t\t카페 \t7000.0\n"
    )
    assert one == two
    assert one[0].transaction.reference == "7000"


@pytest.mark.parametrize(
    ("name", "count", "currency", "out", "into"),
    [
        ("kr-bank-html-table.xls", 4, "KRW", "462070", "38000"),
        ("kr-card-html-table.xls", 4, "KRW", "1256800", "4500"),
        ("kr-passbook-tab-cp949.txt", 3, "KRW", "62000", "1500000"),
        ("kr-bank-in-out-columns.csv", 46, "KRW", "2437520", "3800000"),
        ("kr-kb-card.csv", 3, "KRW", "40300", "0"),
        ("kr-kakao-pay.csv", 3, "KRW", "26200", "4500"),
        ("kr-naver-pay.csv", 3, "KRW", "43600", "5000"),
        ("de-ing.csv", 3, "EUR", "22.98", "2800"),
        ("de-dkb.csv", 3, "EUR", "22.98", "2800"),
        ("de-sparkasse-year.csv", 101, "EUR", "4247.68", "39200"),
    ],
)
def test_known_totals(shared_data, name, count, currency, out, into):
    report = Report()
    rows = list(read_transactions(shared_data / "export-layouts" / name, ReadOptions(owner="me"), report))
    amounts = signed(rows)
    assert (len(rows), {row.transaction.currency for row in rows}) == (count, {currency})
    assert -sum(amount for amount in amounts if amount < 0) == Decimal(out)
    assert sum(amount for amount in amounts if amount > 0) == Decimal(into)
    assert all(row.transaction.counterparty for row in rows)
    assert report.skipped_count == (name == "kr-bank-html-table.xls")
