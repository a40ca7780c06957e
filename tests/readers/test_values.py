from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.readers.amounts import Amounts
from neverwho.readers.cells import BadRow, Undecided, identifier
from neverwho.readers.dates import Dates
from neverwho.readers.statuses import order_status

seeded = settings(derandomize=True, max_examples=150, deadline=None)


def dates(*cells, order=None, language=""):
    reader = Dates(order, lambda: cells, language)
    return [reader.iso[cell] for cell in cells]


def amounts(*cells, mark=None, whole=False):
    reader = Amounts(mark, lambda: cells, lambda: whole)
    return [reader.read[cell].value for cell in cells]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2026년 5월 3일 (일)", "2026-05-03"),
        ("2026. 5. 3. 오후 2:03:00", "2026-05-03T14:03:00"),
        ("2026년 05월 03일 14시 3분", "2026-05-03T14:03:00"),
        ("20260503", "2026-05-03"),
        ("20260503140300", "2026-05-03T14:03:00"),
        ("2026-05-03 14:03:00 +0530", "2026-05-03T14:03:00+05:30"),
        ("2026-05-03T14:03:00.5Z", "2026-05-03T14:03:00.500000+00:00"),
        ("2026/5/3 14:03 KST", "2026-05-03T14:03:00+09:00"),
        ("May 3, 2026 12:03 AM", "2026-05-03T00:03:00"),
        ("Sun, 03 May 2026 14:03:00 GMT", "2026-05-03T14:03:00+00:00"),
        ("3. März 2026", "2026-03-03"),
        ("03-May-26", "2026-05-03"),
        ("46145", "2026-05-03"),
        ("1777816980000", "2026-05-03T14:03:00+00:00"),
    ],
)
def test_dates_as_people_write_them(cell, moment):
    assert dates(cell) == [moment]


@pytest.mark.parametrize("cell", ["2026-02-30", "13/13/2026", "2026-05-03 25:00", "soon", "5", "05/03"])
def test_what_is_no_date_is_a_bad_row(cell):
    with pytest.raises(BadRow):
        dates(cell)


def test_day_and_month_are_decided_by_the_whole_file():
    assert dates("01/02/2026", "13/02/2026")[0] == "2026-02-01"
    assert dates("01/02/2026", "02/13/2026")[0] == "2026-01-02"
    assert dates("01/02/2026", order="mdy") == ["2026-01-02"]
    assert dates("01.02.26", language="de") == dates("26.02.01", language="ko") == ["2026-02-01"]
    for cells in (["01/02/2026"], ["01.02.2026"], ["25/12/24"], ["13/02/2026", "02/13/2026"]):
        with pytest.raises(Undecided, match="--date-order"):
            dates(*cells)


@seeded
@given(
    st.lists(st.dates(date(2000, 1, 1), date(2060, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%m/%d/%y", "%Y.%m.%d", "%d %b %Y"]),
)
def test_dates_are_read_rightly_or_asked_about(days, layout):
    try:
        read = dates(*(day.strftime(layout) for day in days))
    except Undecided:
        assert "%b" not in layout and not layout.startswith("%Y")
    else:
        assert read == [day.isoformat() for day in days]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,23,456.78", "123456.78"),
        ("-1.234,50 €", "-1234.5"),
        ("(1,234.50)", "-1234.5"),
        ("12,99-", "-12.99"),
        ("1 234,5", "1234.5"),
        ("CHF 1'234.50", "1234.5"),
        ("₩1,500,000", "1500000"),
        ("−$4.50", "-4.5"),
        ("0.001", "0.001"),
        ("1.5E+3", "1500"),
        ("15.299999999999999", "15.3"),
        ("１２", "12"),
    ],
)
def test_numbers_as_people_write_them(cell, value):
    assert amounts(cell) == [Decimal(value)]


@pytest.mark.parametrize("cell", ["1,2,3", "about 5", "5만원", "inf", "--5", "1.2.3", "12%", "#DIV/0!"])
def test_what_is_no_number_is_a_bad_row(cell):
    with pytest.raises(BadRow):
        amounts(cell)


def test_the_decimal_mark_is_decided_by_the_whole_file():
    assert amounts("1.234", "5,60")[0] == amounts("1.234", mark="comma")[0] == 1234
    assert amounts("1.234", "5.60")[0] == Decimal("1.234")
    assert amounts("32,000", whole=True) == [32000]
    for cells, whole in (
        (["1.234"], False),
        (["1,234"], False),
        (["1.5", "2,5"], False),
        (["32,000", "4,50"], True),
    ):
        with pytest.raises(Undecided, match="--decimal"):
            amounts(*cells, whole=whole)


@seeded
@given(st.text("0123456789.,-+:/ ET()년월일$'²٣", max_size=24))
def test_no_cell_crashes_a_parser(cell):
    for read in (Dates(None, list).iso, Amounts(None, list, bool).read):
        try:
            read[cell]
        except (BadRow, Undecided) as error:
            assert "\n" not in str(error)


def test_ids_lose_a_spreadsheets_point_and_nothing_else():
    cells = ["17850.0", "007", '="007"', " C-1 ", "1.10", "NaN"]
    assert [identifier(cell, "id") for cell in cells] == ["17850", "007", "007", "C-1", "1.10", ""]
    with pytest.raises(BadRow, match="lost digits"):
        identifier("1.23457E+15", "id")


@pytest.mark.parametrize(
    ("status", "spellings"),
    {
        "pending": ["Unpaid", "입금 대기", "Payment pending", "주문접수"],
        "paid": ["결제완료", "PAID"],
        "preparing": ["배송준비중", "상품 준비중", "processing", "not shipped"],
        "shipped": ["배송중", "In transit", "out for delivery", "versandt"],
        "delivered": ["배송 완료", "구매확정", "Delivered", "completed"],
        "cancelled": ["결제취소", "취소완료", "canceled", "voided", "storniert"],
        "returned": ["반품완료", "returned"],
        "refunded": ["환불", "refunded"],
        "partly_refunded": ["부분취소", "partially_refunded", "partly_refunded"],
        "other": ["취소요청", "return requested", "undelivered", "교환완료", "other"],
    }.items(),
)
def test_statuses(status, spellings):
    assert [order_status(words) for words in spellings] == [status] * len(spellings)
