"""Tables in the layouts of many banks, cards, shops and directories."""

from decimal import Decimal

import pytest

from neverwho.readers.customers import read_customers
from neverwho.readers.errors import ReadError
from neverwho.readers.events import read_events
from neverwho.readers.transactions import read_transactions
from neverwho.readers.users import read_users
from tests.readers.files import load, read_orders, total


def moves(folder, text, **options):
    """Lines are divided by |, and @ stands for a date."""
    text = text.replace("|", "\n").replace("@", "2026-06-01")
    rows, _ = load(read_transactions, folder, text, owner="me", currency="USD", **options)
    found = [row.transaction for row in rows]
    return [(Decimal(t.amount) * (1 if t.type == "deposit" else -1), t.counterparty) for t in found]


@pytest.mark.parametrize(
    "text",
    [
        "거래일시,내용,거래금액,,잔액|,,출금,입금,|@,Cafe,4,,1|@,Firm,,9,10",
        "Transaction,,Amount,|Date,Description,Debit,Credit|@,Cafe,4,|@,Firm,,9",
        "<table><tr><th rowspan=2>날짜<th colspan=2>금액<th rowspan=2>내용<tr><th>출금<th>입금"
        "<tr><td>@<td>4<td><td>Cafe<tr><td>@<td><td>9<td>Firm</table>",
        "Buchungstag;Name;Umsatz;|@;Cafe;4;S|@;Firm;9;H|@;Anfangssaldo;5;H",
        "Date,Payee,Amount,Type,Indicator|@,Cafe,4,POS,DBIT|@,Firm,9,ACH,CRDT",
        "Buchungstag;Text;Betrag|offen;Taxi;-1|@;Cafe;-4|@;Firm;9",
        "Date,Description,Debit,Credit,Balance|@,Opening Balance,,5,5|@,Cafe,4,,1|@,Firm,,9,10",
        "Date,Description,Amount,Balance|@,Beginning balance as of @,,5|@,Cafe,-4,1|@,Firm,9,10",
        "Date,Description,Amount,Memo|@,Cafe,-4,|@,Firm,9,",
        "Date,Description,Card Member,Account #,Amount|@,Cafe,Ann,1,4|@,Firm,Ann,1,-9",
        "Date,Name,Gross,Net,Balance Impact|@,Cafe,-4,-4,Memo|@,Cafe,-4,-4,Debit|@,Firm,10,9,Credit",
        "거래일,가맹점명,금액,취소상태|@,Cafe,4,|@,Firm,9,취소",
        "이용일자,이용가맹점(은행)명,이용금액,매출구분|@,Cafe,4,일시불|@,Firm,9,취소",
        "거래일시,출금금액,입금금액,거래내용,거래기록사항|@,4,,체크,Cafe|@,,9,Firm,",
        "거래 일시,적요,거래 금액,메모|@,Cafe,-4,|@,Firm,9,",
    ],
)
def test_statements(tmp_path, text):
    assert moves(tmp_path, text) == [(-4, "Cafe"), (9, "Firm")]


def test_a_sender_cannot_hide_a_payment_as_a_balance(tmp_path):
    text = "Date,Description,Amount,Balance|@,Closing balance,-4,10"
    assert moves(tmp_path, text) == [(-4, "Closing balance")]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Date,Payee,Gone,Credit|@,Cafe,4,|@,Firm,,9", "Gone"),
        ("Trans. Date,Post Date,Payee,Amount|@,@,Cafe,4|@,@,Firm,-9", "Amount"),
        ("Date,Payee,Amount|@,Cafe,4|@,PAYMENT - THANK YOU,-9", "Amount"),
    ],
)
def test_an_unknown_side_or_sign_is_asked_for(tmp_path, text, column):
    with pytest.raises(ReadError, match="--map withdrawal="):
        moves(tmp_path, text)
    assert [amount for amount, _ in moves(tmp_path, text, columns={"withdrawal": column})] == [-4, 9]


@pytest.mark.parametrize(
    "header",
    [
        "주문번호,회원ID,판매일자,상품명(옵션포함),수량(개),옵션판매가(판매단가),재고수량",
        "order_id,customer_id,order_purchase_timestamp,product,units_sold,Price Per Item,x",
        "Order Number,Email (Billing),Order Date,Item Name,Quantity (- Refund),Item Cost,x",
        "Order,,Customer,,,,\nID,Date,ID,Product,Qty,Price,x",
    ],
)
def test_orders(tmp_path, header):
    who_and_when = "2026-06-01,7" if "\n" in header else "7,2026-06-01"
    [row], _ = load(read_orders, tmp_path, f"{header}\n1,{who_and_when},Mug,3,2,50\n", currency="KRW")
    order = row.order
    assert (row.owner, order.order_id, order.ordered_at[:10]) == ("7", "1", "2026-06-01")
    assert (order.items[0].product, total(order)) == ("Mug", 6)


def test_amazons_item_price_is_for_the_line(tmp_path):
    text = "order-id\tbuyer-email\tquantity-purchased\titem-price\n1\ta@x\t2\t$20\n"
    assert total(load(read_orders, tmp_path, text)[0][0].order) == 20


@pytest.mark.parametrize("header", ["id,Loyalty Status,Reward Points Balance", "아이디,등급,사용가능 적립금"])
def test_customers(tmp_path, header):
    [row], _ = load(read_customers, tmp_path, f"{header}\n1,Gold,12\n")
    assert (row.profile.grade, row.profile.points) == ("Gold", "12")


def test_a_status_disables_those_who_left_and_enables_nobody(tmp_path):
    users, _ = load(read_users, tmp_path, "id,status\na,Terminated\nb,퇴사\nc,Active\n")
    assert [user.disabled for user in users if user.HasField("disabled")] == [True, True]


@pytest.mark.parametrize(
    "text",
    [
        "접속일시,구분,성공여부\n2026-06-01 10:00,로그인,N\n",
        "Login Time,Login Status\n2026-06-01 10:00,Failed\n",
        "TimeCreated,Id,Message\n2026-06-01 10:00,4625,An account failed to log on.\n",
        "일시,아이디,접속IP,결과\n2026-06-01 10:00,ann,::1,비밀번호 오류\n",
        "timestamp,event,success\n2026-06-01 10:00,login,0.0\n",
        "timestamp,message\n2026-06-01 10:00,sshd[1]: Failed password for ann from ::1 port 5 ssh2\n",
        "_time,_raw\n2026-06-01 10:00,Jun  1 10:00:00 h sshd[1]: Failed password for ann from ::1\n",
        '{"time": "2026-06-01 10:00", "type": "LOGIN_ERROR"}',
        '{"published": "2026-06-01T10:00Z", "eventType": "user.session.start", "result": "FAILURE"}',
        '{"eventTime": "2026-06-01T10:00Z", "eventName": "ConsoleLogin", '
        '"responseElements": {"ConsoleLogin": "Failure"}}',
        "Mon 2026-06-01 10:00:00 UTC h sshd[1]: Failed password for ann from ::1 port 5 ssh2\n",
    ],
)
def test_failed_logins(tmp_path, text):
    [event], _ = load(read_events, tmp_path, text)
    assert (event.event_type, event.occurred_at[:16]) == ("auth_failure", "2026-06-01T10:00")


def test_a_table_of_events_is_read_with_its_outcomes_and_counts(tmp_path):
    rows = ["password_change,success,1", "sudo,denied,1", "login,rejected,2"]
    text = "time,event,result,count\n" + "".join(f"2026-06-01 10:00,{row}\n" for row in rows)
    events, _ = load(read_events, tmp_path, text)
    assert [event.event_type for event in events] == ["account_change", "other", *["auth_failure"] * 2]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("\n", "holds no events"),
        ("time,message\n", "holds no events"),
        ("time,result\n2026-06-01 10:00,7\n", "all have the type other"),
        ("2026-06-01 10:00:00 h su[1]: (to root) ann on tty\n1/6 10h sshd: Failed\n", "no known time"),
    ],
)
def test_a_log_that_was_not_understood_says_so(tmp_path, text, note):
    [said] = load(read_events, tmp_path, text)[1].notes
    assert note in said
