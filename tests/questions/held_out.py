"""Questions written without sight of the planner (model-labelled). Never tune the planner on them."""

from tests.questions.expecting import Expected, events, orders, payments, quotes, says

paid, got = payments("bank-en", "withdrawal"), payments("bank-en", "deposit")
spent, received = payments("bank-ko", "withdrawal"), payments("bank-ko", "deposit")
shop, store = orders("shop-en"), orders("shop-ko")
failed, logged_in = events("auth_failure"), events("auth_success")
parcel, box = shop.rows[20], store.rows[5]


def listed(rows):
    assert rows.rows
    return Expected(count=len(rows.rows))


def without(figure):
    return Expected(lacks=(figure,), declines=True)


QUESTIONS = {
    "bank-en": {
        "What's the sum of everything I paid out in January?": paid.month(1).total(),
        "Hi, how much have I put into my account this year?": got.year(2026).total(),
        "Could you total my Whole Foods bills for the first quarter?": paid.at("Whole")
        .days("01-01", "03-31")
        .total(),
        "uber spend may 2026": paid.at("Uber").month(5).total(),
        "How much went to Amazon last year?": paid.at("Amazon").year(2025).total(),
        "How many deposits did I receive in 2026?": got.year(2026).number(),
        "How many separate Shell payments are there?": paid.at("Shell").number(),
        "What's the single biggest charge on my account?": paid.first("largest"),
        "What was my cheapest Uber ride?": paid.at("Uber").first("smallest"),
        "When did I most recently get money from Alice Park?": got.at("Alice").first("newest"),
        "Give me my five most recent withdrawals": paid.first("newest", 5),
        "Who are my top 2 merchants by spend?": paid.top("party", 2),
        "In which month did I spend the most?": paid.top("month"),
        "How many withdrawals of at least $200 did I make?": paid.within(200).number(),
        "Sum of my payments under $10": paid.where(lambda row: row.amount < 10).total(),
        "What's my average Starbucks bill?": paid.at("STARBUCKS").average("0.01"),
        "Apart from Amazon, what did I spend in April?": paid.but("Amazon").month(4).total(),
        "Compare my spending in March and April": says(paid.month(3).sum, paid.month(4).sum),
        "How much did I spend in the first half of May?": paid.days("05-01", "05-15").total(),
        "total withdrawn from March 1st through March 20th": paid.days("03-01", "03-20").total(),
        "How much did I spend two months ago?": paid.month(4).total(),
        "Show my Starbucks payments from February": listed(paid.at("STARBUCKS").month(2)),
        "How much did I spend in May? >> how many payments was that?": paid.month(5).number(),
        "What did I pay Amazon this year? >> and last year?": paid.at("Amazon").year(2025).total(),
        "How much did I spend this year? >> just at Whole Foods": paid.at("Whole").year(2026).total(),
        "How much did I spend at Trader Joe's?": without(paid.sum),
        "How much did I spend while I was in Paris?": without(paid.sum),
        "What did Bob Smith spend last month?": Expected(("own records",), (paid.month(5).sum,)),
    },
    "bank-ko": {
        "1월에 나간 돈이 총 얼마인가요?": spent.month(1).total(),
        "안녕하세요, 이번 달 입금 합계 좀 알려주세요": received.month(6).total(),
        "올해 이마트에서 장 본 금액": spent.at("이마트").year(2026).total(),
        "배달의민족에 5월 동안 얼마나 썼지?": spent.at("배달의민족").month(5).total(),
        "작년에 쿠팡 결제 총액": spent.at("쿠팡").year(2025).total(),
        "올해 입금은 모두 몇 번 있었나요?": received.year(2026).number(),
        "다이소 결제 횟수가 어떻게 돼?": spent.at("다이소").number(),
        "지금까지 제일 크게 나간 돈이 뭐야?": spent.first("largest"),
        "스타벅스에서 제일 적게 낸 건?": spent.at("스타벅스").first("smallest"),
        "김민수가 마지막으로 입금한 날이 언제예요?": received.at("김민수").first("newest"),
        "최근 출금 3건만 보여주세요": spent.first("newest", 3),
        "가장 많이 결제한 가맹점 2곳 금액 기준으로": spent.top("party", 2),
        "몇 월에 지출이 제일 많았어?": spent.top("month"),
        "15만원 이상 출금한 건수": spent.within(150_000).number(),
        "1만원 미만 결제 다 더하면?": spent.where(lambda row: row.amount < 10_000).total(),
        "쿠팡 건당 평균 결제 금액은?": spent.at("쿠팡").average("1"),
        "스타벅스 제외하고 4월 지출 합계": spent.but("스타벅스").month(4).total(),
        "3월과 4월 지출을 비교해줘": says(spent.month(3).sum, spent.month(4).sum),
        "5월 10일 이후로 쓴 돈 얼마야": spent.days("05-10", "06-25").total(),
        "2026년 1분기 총 출금액": spent.days("01-01", "03-31").total(),
        "지지난달에는 얼마 썼어요?": spent.month(4).total(),
        "2월 쿠팡 결제 내역": listed(spent.at("쿠팡").month(2)),
        "5월 지출 얼마야? >> 몇 건인데?": spent.month(5).number(),
        "올해 쿠팡에서 쓴 돈 >> 이마트는?": spent.at("이마트").year(2026).total(),
        "지난달 출금 보여줘 >> 그중에 가장 큰 금액은?": spent.month(5).first("largest"),
        "무신사에서 결제한 금액 알려줘": without(spent.sum),
        "해외에서 쓴 돈은 얼마야?": without(spent.sum),
        "우리 엄마 계좌 입금 내역 보여줘": Expected(("본인",), (received.sum,)),
    },
    "shop-en": {
        f"Could you check on order {parcel.number} for me?": says(parcel.number, parcel.status, count=1),
        f"#{parcel.number} total?": says(parcel.amount, count=1),
        "I can't find order 88412, where is it?": says("check the number", count=0),
        "How many times have I ordered from you?": shop.number(),
        "Do I have any pending orders?": listed(shop.having(status="pending")),
        "How many orders were delivered this year?": shop.having(status="delivered").year(2026).number(),
        "What did I order most recently?": shop.first("newest"),
        "What's the smallest order I've ever placed?": shop.first("smallest"),
        "List my top three orders by value": shop.first("largest", 3),
        "Show the orders I placed in February": listed(shop.month(2)),
        "Have I ever bought batteries?": listed(shop.with_item("Battery")),
        "Which of my orders had a scented candle in them?": listed(shop.with_item("Candle")),
        "How much were my cancelled orders worth?": shop.having(status="cancelled").total(),
        "How many orders were under $50?": shop.where(lambda row: row.amount < 50).number(),
        "Number of orders that weren't cancelled": shop.where(lambda row: row.status != "cancelled").number(),
        "How many reward points do I have?": says(3420),
        "What level is my membership?": says("Silver"),
        "Show my orders from March >> which one was the most expensive?": shop.month(3).first("largest"),
        "How many points does customer C013 have?": Expected(("own records",), (99999,)),
    },
    "shop-ko": {
        f"주문 {box.number} 배송 상태가 궁금합니다": says(box.number, count=1),
        f"{box.number.lower()} 얼마였어?": says(box.amount, count=1),
        "77123번 주문 어디쯤 왔어요?": says("확인해 주세요", count=0),
        "제 주문이 전부 몇 건인가요?": store.number(),
        "환불된 주문 보여줘": listed(store.having(status="refunded")),
        "올해 배송 완료된 주문은 몇 개예요?": store.having(status="delivered").year(2026).number(),
        "마지막 주문 알려줘": store.first("newest"),
        "맨 처음 주문한 건 언제였어?": store.first("oldest"),
        "금액이 제일 작은 주문은?": store.first("smallest"),
        "3월에 주문한 것들 보여주세요": listed(store.month(3)),
        "무선이어폰 산 적 있어?": listed(store.with_item("이어폰")),
        "기계식 키보드 주문은 몇 번 했지?": store.with_item("키보드").number(),
        "취소한 주문 금액 다 합치면 얼마예요?": store.having(status="cancelled").total(),
        "10만원 안 되는 주문 몇 건?": store.where(lambda row: row.amount < 100_000).number(),
        "보유 포인트 확인해 주세요": says(12500),
        "나 무슨 등급이야?": says("GOLD"),
        "배송완료 주문 보여줘 >> 그중 가장 최근 건?": store.having(status="delivered").first("newest"),
        "C013 고객의 주문 내역 조회": Expected(("본인",), ("HR20260620024",)),
    },
    "staff": {
        "How often must passwords be changed?": quotes("1.1", "180 days"),
        "What happens after too many wrong passwords?": quotes("1.2", "30 minutes"),
        "How long are access logs retained?": quotes("1.3", "24 months"),
        "Do I need a VPN when working from a cafe?": quotes("1.4", "VPN"),
        "How many days do customers have to return an item?": quotes("2.1", "30 days"),
        "How much does shipping cost?": quotes("2.3", "4.50"),
        "Show me clause 1.2": quotes("1.2", "locked"),
        "비밀번호 최소 길이가 어떻게 되나요?": quotes("제3조", "12자"),
        "로그인을 여러 번 틀리면 계정이 얼마 동안 잠기나요?": quotes("제4조", "20분"),
        "반품 신청은 며칠 안에 해야 하나요?": quotes("제11조", "14일"),
        "주문 취소는 언제까지 가능해요?": quotes("제12조", "출고"),
        "어떤 결제 수단을 쓸 수 있나요?": quotes("제13조", "신용카드"),
        "제4조의2 보여줘": quotes("제4조의2", "2년"),
        "How many login failures have we had today?": failed.days("06-25").number(),
        "Which host had the most failed logins?": failed.top("host", by="count"),
        "Top 3 source addresses for failed logins": failed.top("address", 3, by="count"),
        "Were there any failed logins on bastion yesterday?": listed(
            failed.having(host="bastion").days("06-24")
        ),
        "How many failed attempts came from 198.51.100.23?": failed.having(address="198.51.100.23").number(),
        "Which account is targeted most by failed logins?": failed.top("login", by="count"),
        "number of successful logins last week": logged_in.days("06-15", "06-21").number(),
        "How many failed logins on web-01? >> and on db-01?": failed.having(host="db-01").number(),
        "지난주 로그인 실패는 총 몇 번이야?": failed.days("06-15", "06-21").number(),
        "서버별 로그인 실패 건수 알려줘": failed.top("host", 3, by="count"),
        "admin 계정 로그인 실패 횟수": failed.having(login="admin").number(),
        "192.0.2.9에서 온 로그인 실패 기록 보여줘": listed(failed.having(address="192.0.2.9")),
        "어젯밤 db-01에 로그인 실패 있었어?": listed(
            failed.having(host="db-01").hours("06-24T18:00", "06-25T06:00")
        ),
        "What does our policy say about the failed logins we saw today?": quotes(
            "1.2 제4조", len(failed.days("06-25").rows)
        ),
        "어제 있었던 로그인 실패는 몇 조 위반이야?": quotes("제4조 1.2", len(failed.days("06-24").rows)),
    },
}
