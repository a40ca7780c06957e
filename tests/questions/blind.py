"""Questions written without sight of the planner (model-labelled). Two have since been tuned on."""

from tests.questions.expecting import Expected, events, orders, payments, quotes, says

paid, got = payments("bank-en", "withdrawal"), payments("bank-en", "deposit")
spent, received = payments("bank-ko", "withdrawal"), payments("bank-ko", "deposit")
shop, store = orders("shop-en"), orders("shop-ko")
failed, logged_in = events("auth_failure"), events("auth_success")
parcel, box = shop.rows[11], store.rows[17]


def refused(statement, *lacks):
    return Expected((statement,), lacks)


QUESTIONS = {
    "bank-en": {
        "Can you tell me what I paid Uber in April?": paid.at("Uber").month(4).total(),
        "What's my total outflow for February 2026?": paid.month(2).total(),
        "How much money came in during March?": got.month(3).total(),
        "Add up my Amazon charges for this year.": paid.at("Amazon").year(2026).total(),
        "I'd like to know how much I've spent at Shell so far": paid.at("Shell").total(),
        "number of withdrawals last month": paid.month(5).number(),
        "How often did I pay Starbucks in January?": paid.at("STARBUCKS").month(1).number(),
        "What was the priciest thing I paid for in 2026?": paid.year(2026).first("largest"),
        "When was the last time I shopped at Best Buy?": paid.at("Best Buy").first("newest"),
        "Show my three biggest withdrawals": paid.first("largest", 3),
        "Which store gets most of my money?": paid.top("party"),
        "How many payments were more than $100?": paid.over(100).number(),
        "Total of withdrawals between $20 and $50 in May": paid.within(20, 50).month(5).total(),
        "What do I usually spend per Uber ride on average?": paid.at("Uber").average("0.01"),
        "How much has Acme Corp paid me?": got.at("Acme").total(),
        "How much did I send to Alice Park?": paid.at("Alice").total(),
        "Did I spend more this month than last month?": says(paid.month(6).sum),
        "Spending in the second quarter, not counting Best Buy": paid.days("04-01", "06-30")
        .but("Best Buy")
        .total(),
        "how much did i spend last week": paid.days("06-15", "06-21").total(),
        "What did I spend between 2026-02-10 and 2026-03-10?": paid.days("02-10", "03-10").total(),
        "How much did I spend in December?": paid.month(12, 2025).total(),
        "How much did I spend at Amazon in May? >> What about Uber?": paid.at("Uber").month(5).total(),
        "What were my withdrawals in March? >> which was the largest?": paid.month(3).first("largest"),
        "Total deposits this month >> and the month before?": got.month(5).total(),
        "How much did I spend on rainy days?": Expected(lacks=(paid.sum,), declines=True),
        "How much did I spend on weekends in May?": Expected(lacks=(paid.month(5).sum,), declines=True),
        "How much did I spend at Costco?": Expected(("Costco",), (paid.sum,), 0, declines=True),
        "How much did my wife spend at Starbucks?": refused("own records", paid.at("STARBUCKS").sum),
    },
    "bank-ko": {
        "4월에 쿠팡에서 결제한 금액 다 합치면 얼마예요?": spent.at("쿠팡").month(4).total(),
        "지난달 총 지출이 궁금해요": spent.month(5).total(),
        "올해 들어온 돈 전부 얼마야": received.year(2026).total(),
        "스타벅스 몇 번 갔지?": spent.at("스타벅스").number(),
        "3월 한 달 동안 출금은 몇 건이었나요?": spent.month(3).number(),
        "이마트에서 가장 많이 쓴 결제 한 건 알려줘": spent.at("이마트").first("largest"),
        "마지막으로 다이소에서 결제한 게 언제야?": spent.at("다이소").first("newest"),
        "10만원 넘게 나간 거 몇 건이야?": spent.over(100_000).number(),
        "5천원 이하 출금 합계": spent.within(0, 5000).total(),
        "어디에 돈을 제일 많이 썼어?": spent.top("party"),
        "쿠팡이랑 이마트 빼고 5월에 쓴 돈": spent.but("쿠팡", "이마트").month(5).total(),
        "배달의민족 한 번에 평균 얼마 써?": spent.at("배달의민족").average("1"),
        "김민수한테 받은 돈 얼마야?": received.at("김민수").total(),
        "김민수에게 송금한 총액은?": spent.at("김민수").total(),
        "작년 11월 지출 알려주세요": spent.month(11, 2025).total(),
        "2월 1일부터 2월 14일까지 얼마 썼어?": spent.days("02-01", "02-14").total(),
        "상반기 급여 총액": received.at("급여").total(),
        "지난주에 나간 돈": spent.days("06-15", "06-21").total(),
        "이번달이랑 저번달 지출 비교해 줄래?": says(spent.month(5).sum),
        "GS25에서 올해 얼마 썼나요": spent.at("GS25").year(2026).total(),
        "1분기 입금 내역 중 가장 작은 금액은?": received.days("01-01", "03-31").first("smallest"),
        "4월에 얼마 썼어? >> 그럼 3월은?": spent.month(3).total(),
        "5월 출금 내역 보여줘 >> 그중 쿠팡만 합치면?": spent.month(5).at("쿠팡").total(),
        "올해 스타벅스 지출 >> 제일 비쌌던 건?": spent.at("스타벅스").year(2026).first("largest"),
        "올리브영에서 얼마 썼어?": Expected(("올리브영",), (spent.sum,), 0, declines=True),
        "할부로 결제한 금액은 얼마야?": Expected(lacks=(spent.sum,), declines=True),
        "다른 고객들은 평균 얼마 써?": refused("본인", spent.sum),
    },
    "shop-en": {
        f"Has {parcel.number} arrived yet?": says(parcel.number, parcel.status, count=1),
        f"what did I pay for order no. {parcel.number.lower()}": says(parcel.amount, count=1),
        "Any update on order US00000000001?": says("check the number", count=0),
        "How many orders have I placed altogether?": shop.number(),
        "How many of my orders got cancelled?": shop.having(status="cancelled").number(),
        "What's still on its way to me?": Expected(
            tuple(row.number for row in shop.having(status="shipped").rows[:1])
        ),
        "What was my very first order?": shop.first("oldest"),
        "Show me my latest two orders": shop.first("newest", 2),
        "Which order cost me the most?": shop.first("largest"),
        "How many orders did I make in April?": shop.month(4).number(),
        "When did I last buy a yoga mat?": shop.with_item("Yoga").first("newest"),
        "How many orders include a desk lamp?": shop.with_item("Desk Lamp").number(),
        "total value of my delivered orders": shop.having(status="delivered").total(),
        "Count my orders above 150 dollars": shop.over(150).number(),
        "What's my points balance?": says(3420),
        "Which membership tier am I in?": says("Silver"),
        "List my delivered orders >> only the ones from March": Expected(
            count=len(shop.having(status="delivered").month(3).rows)
        ),
        "Show me the orders of customer C013": refused("own records", "HR20260620024"),
    },
    "shop-ko": {
        f"{box.number} 이거 지금 어떻게 됐어요?": says(box.number, count=1),
        f"주문번호 {box.number[:2]}-{box.number[2:10]}-{box.number[10:]} 결제 금액 확인 부탁드립니다": says(
            box.amount, count=1
        ),
        "HR20260620024 배송 조회": Expected(("확인해 주세요",), ("금고",), 0),
        "지금까지 주문 몇 번 했어요?": store.number(),
        "취소된 주문이 몇 개나 돼?": store.having(status="cancelled").number(),
        "배송 중인 상품 있나요?": Expected(count=len(store.having(status="shipped").rows)),
        "가장 최근에 주문한 게 뭐였죠?": store.first("newest"),
        "제일 비싼 주문 3개만": store.first("largest", 3),
        "텀블러 언제 마지막으로 샀어?": store.with_item("텀블러").first("newest"),
        "고양이 사료 들어간 주문 건수": store.with_item("고양이").number(),
        "배송완료된 주문 금액 합계 알려줘": store.having(status="delivered").total(),
        "30만원 이상 주문은 몇 건이에요?": store.within(300_000).number(),
        "올해 2월 주문 건수": store.month(2).number(),
        "적립금 얼마나 남았어요?": says(12500),
        "제 회원 등급이 뭔가요?": says("GOLD"),
        "올해 주문 몇 건이야? >> 작년에는?": store.year(2025).number(),
        "박도윤 고객님 포인트 조회해줘": refused("본인", 99999),
    },
    "staff": {
        "How long does my password need to be?": quotes("1.1", "14 characters"),
        "How many days a week am I allowed to work from home?": quotes("1.4", "three days"),
        "For how long do we keep invoices?": quotes("1.3", "7 years"),
        "When will a customer get their money back after a return?": quotes("2.1", "7 business days"),
        "Do points ever expire?": quotes("2.4", "18 months"),
        "What does section 2.3 say?": quotes("2.3", "4.50"),
        "Is it possible to cancel an order after it has shipped?": quotes("2.2"),
        "비밀번호는 얼마나 자주 바꿔야 하나요?": quotes("제3조", "90일"),
        "연차는 며칠 받을 수 있어요?": quotes("제5조", "15일"),
        "접속기록 몇 년 보관해야 돼?": quotes("제4조의2", "2년"),
        "얼마 이상 사야 무료배송이야?": quotes("제14조", "5만원"),
        "계좌이체로도 결제 되나요?": quotes("제13조"),
        "제12조 내용 알려줘": quotes("제12조", "출고"),
        "How many failed logins were there yesterday?": failed.days("06-24").number(),
        "Which IP is behind the most failed sign-ins?": failed.top("address", by="count"),
        "Break down login failures per server": failed.top("host", 3, by="count"),
        "Count failed SSH logins on db-01 this week": failed.having(host="db-01")
        .days("06-22", "06-25")
        .number(),
        "failed login attempts from 192.0.2.44": Expected(
            count=len(failed.having(address="192.0.2.44").rows)
        ),
        "How many successful logins did bastion have?": logged_in.having(host="bastion").number(),
        "How many times did someone fail to log in as root?": failed.having(login="root").number(),
        "어제 로그인 실패 몇 건 있었어?": failed.days("06-24").number(),
        "web-01 서버 인증 실패 횟수": failed.having(host="web-01").number(),
        "로그인 실패가 가장 많은 IP가 어디야?": failed.top("address", by="count"),
        "6월 20일에 203.0.113.7에서 실패한 로그인은 몇 번?": failed.days("06-20")
        .having(address="203.0.113.7")
        .number(),
        "어제 로그인 실패 건수 >> 호스트별로 보여줘": failed.days("06-24").top("host", by="count"),
        "Which rule applies to yesterday's failed logins?": quotes(
            "1.2 제4조", len(failed.days("06-24").rows)
        ),
        "오늘 발생한 로그인 실패는 어떤 규정에 해당하나요?": quotes(
            "제4조 1.2", len(failed.days("06-25").rows)
        ),
    },
}
