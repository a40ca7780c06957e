"""Questions that lie close to another, whose figure would pass for the answer."""

from tests.questions.expecting import Expected, declines, events, no_call, orders, payments, says

out, won = payments("bank-en", "withdrawal"), payments("bank-ko", "withdrawal")
bought, ko_bought, failed = orders("shop-en"), orders("shop-ko"), events("auth_failure")
afternoon = failed.hours("06-24T13:00", "06-24T18:00").number()
morning = out.hours("06-24T00:00", "06-24T12:00")


def units(rows):
    return says(sum(quantity for row in rows.rows for _, quantity, _ in row.items))


ENGLISH = {
    "bank-en": {
        "largest amount at any store except Best Buy": out.but("Best").first("largest"),
        "which merchant did I pay least often in May": out.month(5).top("party", by="count", least=True),
        "how much did I spend yesterday morning": morning.total(),
        "what did I spend on the 2nd and 5th of May": says(out.days("05-02").sum, out.days("05-05").sum),
        "what did I spend the day before May 6": out.days("05-05").total(),
        "spending around May 5": out.days("05-02", "05-08").total(),
        "spending past May 15": out.days("05-16", "06-25").total(),
        "how much did I spend this past May": out.month(5).total(),
        "spending from May 15 on": out.days("05-15", "06-25").total(),
        "how much did I spend until the 15th last month": out.days("05-01", "05-15").total(),
        "how many payments were nearly $50": out.within(45, 55).number(),
        "Friday spending in May": declines("Friday", out.month(5).sum),
        "how much will I spend this month": declines("will", out.month(6).sum),
        "how much did I plan to spend in May": declines("plan", out.month(5).sum),
        "how much of my salary did I spend in May": declines("salary", 4210),
        "how much did I spend in May in euros": declines("EUR"),
        "how many items did I buy at Amazon": declines("how many"),
    },
    "shop-en": {
        "how many units did I buy": units(bought),
        "how many orders did I not receive": bought.having(status="pending shipped").number(),
        "products that cost less than $10": declines("single items"),
        "how many orders contain more than 2 candles": declines("more than 2"),
        "cancelled orders in May and delivered orders in June": declines("cancelled"),
        "how many points did I use": declines("use"),
        f"tracking number for {bought.rows[0].number}": declines("tracking number"),
        "how much did I spend on SKU 6110L": says("Desk Lamp") + bought.items("Lamp"),
        "how many 6110L did I buy": bought.items("Lamp", "quantity") + says("Desk Lamp"),
        "how much on sku 6110L >> and candles?": Expected((bought.items("Candle").holds), ("Lamp",)),
        "status of order #6110L": says("not found"),
        "did I order SKU 9999Z": declines("9999Z"),
    },
    "staff": {
        "failed logins yesterday 1-6pm": afternoon,
        "failed logins from 1 to 6 pm yesterday": afternoon,
        "failed logins between 9 and 2 pm yesterday": failed.hours("06-24T09:00", "06-24T14:00").number(),
        "failed logins on June 20 from 9 to 5": declines("9"),
        "failed sudo attempts": declines("failed"),
        "failed logins before the last successful login": declines("successful"),
        "any failures for deploy on bastion": failed.having(login="deploy", host="bastion").number(),
        "top IP for failed logins >> which accounts >> only on db-01": (
            failed.having(address="203.0.113.7", host="db-01").top("login", by="count")
        ),
    },
}
KOREAN = {
    "bank-ko": {
        "이마트 아닌 데서 쓴 것 중 제일 큰 금액": won.but("이마트").first("largest"),
        "5월에 몇 군데에서 결제했어": says(f"{len({row.party for row in won.month(5).rows})}개"),
        "어제 저녁값 얼마야": declines("저녁", won.days("06-24").sum),
        "새벽에 결제한 내역": declines("새벽"),
        "5월 14일 밤에 얼마 썼어": won.hours("05-14T18:00", "05-15T06:00").total(),
        "5월 15일 지나서 쓴 돈": won.days("05-16", "06-25").total(),
        "5월 전 지출": won.days("2025-01-01", "04-30").total(),
        "5월 전체 지출": won.month(5).total(),
        "5월 10일 전까지 쓴 돈": won.days("2025-01-01", "05-09").total(),
        "5월 지출에서 4월 지출 빼면": declines("4월", won.month(5).sum),
        "김민수가 얼마 받았어": won.at("김민수").total(),
        "영희가 뭐 사는지": no_call("본인"),
        "민수는 지난달 얼마 썼어": no_call("본인"),
        "보람이가 뭐 샀어": says("다른 사람"),
        "민수한테 보낸 돈 총 얼마야": won.at("김민수").total(),
    },
    "shop-ko": {
        "총 몇 개 샀어": units(ko_bought),
        "노트 없는 주문 몇 건": ko_bought.where(lambda row: "노트" not in str(row.items)).number(),
        "텀블러 2개 산 주문": declines("2개"),
        "텀블러만 산 주문": declines("텀블러만"),
        "다음 등급까지 얼마 남았어": declines("다음 등급"),
    },
    "staff": {
        "어제 오후 1~6시 로그인 실패 몇 건": afternoon,
        "6월 22일 밤 10시 넘어서 로그인 실패": failed.hours("06-22T22:00", "06-23T06:00").number(),
        "6월 22일 새벽 로그인 실패": failed.hours("06-22T00:00", "06-22T06:00").number(),
        "bastion에서 deploy 실패 몇 건": failed.having(login="deploy", host="bastion").number(),
        "어제 로그인 실패 없는 서버": declines("없는"),
    },
}
