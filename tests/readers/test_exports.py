"""An export gives its true sums, or is refused with the option that it needs. It never gives other sums."""

from collections import defaultdict
from decimal import Decimal

import pytest

from neverwho.readers.errors import ReadError
from neverwho.readers.statuses import GIVEN_BACK
from neverwho.readers.transactions import read_transactions
from tests.readers.exports import SHOPS, STATEMENTS
from tests.readers.files import load, read_orders, total


def read(folder, name, **options):
    sums = defaultdict(lambda: [Decimal(0), Decimal(0)])
    if name in STATEMENTS:
        rows, report = load(read_transactions, folder, STATEMENTS[name].text, owner="me", **options)
        for made in (row.transaction for row in rows):
            sums[made.currency][made.type == "deposit"] += Decimal(made.amount)
    else:
        rows, report = load(read_orders, folder, SHOPS[name].text, **options)
        for order in (row.order for row in rows):
            back = total(order) if order.status in GIVEN_BACK else Decimal(order.refunded or 0)
            sums[order.currency][0] += total(order)
            sums[order.currency][1] += back
    return " ".join(f"{c} {a.normalize():f} {b.normalize():f}" for c, (a, b) in sorted(sums.items())), report


@pytest.mark.parametrize("name", STATEMENTS | SHOPS)
def test_true_sums_or_a_question(tmp_path, name):
    export = (STATEMENTS | SHOPS)[name]
    sums, report = read(tmp_path, name, **export.needs)
    assert sums == export.sums
    assert not any("balance" in note for note in report.notes)
    for option in export.needs:
        with pytest.raises(ReadError, match="--map" if option == "columns" else option.replace("_", "-")):
            read(tmp_path, name, **{key: value for key, value in export.needs.items() if key != option})


def test_an_empty_mapping_answers_the_question(tmp_path):
    assert read(tmp_path, "a fee and no balance", columns={"fee": ""})[0] == "USD 20 90"
    assert read(tmp_path, "a quantity under an unknown name", columns={"quantity": ""})[0] == "USD 3 0"


def test_a_fee_is_a_transaction_of_its_own(tmp_path):
    rows, _ = load(read_transactions, tmp_path, STATEMENTS["Revolut"].text, owner="me")
    fee = rows[2].transaction
    assert (fee.type, fee.amount, fee.counterparty, fee.memo) == ("withdrawal", "1.00", "Cash", "Fee")


def test_amounts_that_are_in_no_total_are_named(tmp_path):
    [note] = read(tmp_path, "Amazon's sellers")[1].notes
    assert "'item-tax', 'shipping-price', 'item-promotion-discount'" in note


def test_a_balance_that_does_not_follow_is_pointed_out(tmp_path):
    text = "date,amount,levy,balance\n2026-06-01,-5,0,95\n2026-06-02,-5,1,89\n2026-06-03,-5,0,84\n"
    _, report = load(read_transactions, tmp_path, text, owner="me", currency="USD")
    assert any("first on line 3" in note for note in report.notes)


def test_times_are_in_the_zone_that_their_column_names(tmp_path):
    rows, _ = load(read_transactions, tmp_path, STATEMENTS["Stripe's balance"].text, owner="me")
    assert rows[0].transaction.occurred_at == "2026-06-01T09:00:00+00:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(단위: 천원)\n일자,적요,출금,입금\n2026-06-01,A,5,0\n", "천원.*in full"),
        ("Date,Debit,Credit\n2026-06-01,$5,\nDate,Credit,Debit\n2026-06-02,$7,\n", "line 3: another table"),
        ("2026-06-01,-45.10,Market\n2026-06-02,1500.00,Pay\n", "first row is data"),
    ],
)
def test_what_no_option_can_mend_is_refused(tmp_path, text, cause):
    with pytest.raises(ReadError, match=cause):
        load(read_transactions, tmp_path, text, owner="me", skip_bad_rows=True)


@pytest.mark.parametrize("name", ["total_cents", "Amount (¢)", "centAmount", "amount_minor", "SUM PENCE"])
def test_minor_units_are_not_read_as_whole_ones(tmp_path, name):
    text = f"order_id,customer_id,currency,{name}\n1,7,USD,1250\n"
    for columns in ({}, {"total": name}):
        with pytest.raises(ReadError, match="minor units"):
            load(read_orders, tmp_path, text, columns=columns)


def test_a_sum_beside_a_gross_one_is_asked_about(tmp_path):
    with pytest.raises(ReadError, match="--map total"):
        load(read_orders, tmp_path, "Bestellnr;Kdnr;Summe;Summe brutto\n1;7;10,00 €;11,90 €\n")


def test_a_name_that_only_ends_like_a_minor_unit_is_read(tmp_path):
    text = "order_id,customer_id,currency,Most recent\n1,7,USD,1250\n"
    [row], _ = load(read_orders, tmp_path, text, columns={"total": "Most recent"})
    assert row.order.total == "1250"


@pytest.mark.parametrize("priced", ["Price\n1,7,Mug,$20", "Qty,Price\n1,7,Mug,2,$10"])
@pytest.mark.parametrize(
    "extra", ["Category 3", "Points 24", "Weight 14", "Cost 12", "Paid 1", "Subtotal 20", "적립금 20"]
)
def test_a_harmless_column_is_not_asked_about(tmp_path, priced, extra):
    (header, row), (name, value) = priced.split("\n"), extra.split()
    [owned], _ = load(read_orders, tmp_path, f"Transaction ID,Customer,Item,{header},{name}\n{row},{value}")
    assert total(owned.order) == 20


def test_many_days_of_one_year_are_not_many_years(tmp_path):
    text = "date,debit,credit\n" + "".join(f"{day}/01/26,$5,\n" for day in range(13, 19))
    rows, _ = load(read_transactions, tmp_path, text, owner="me")
    assert rows[0].transaction.occurred_at.startswith("2026-01-13")
