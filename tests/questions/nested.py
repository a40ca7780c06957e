"""Questions within questions, guesses, and follow-ups that point at an answer. ">>" parts the turns."""

from tests.questions import world
from tests.questions.expecting import Expected, Rows, declines, events, orders, payments, quotes, says

out, into = payments("bank-en", "withdrawal"), payments("bank-en", "deposit")
won, bought, ko_bought = payments("bank-ko", "withdrawal"), orders("shop-en"), orders("shop-ko")
failed, succeeded = events("auth_failure"), events("auth_success")
last_ten, worst = out.take("newest", 10), failed.having(address="203.0.113.7")
logins = Rows(world.EVENTS).having(type="auth_failure auth_success")

ENGLISH = {
    "bank-en": {
        "How many of my last 10 payments were at Starbucks?": last_ten.at("STARBUCKS").number(),
        "What's the average of my last 10 payments?": last_ten.average("0.01"),
        "Of my 5 biggest payments, which was the most recent?": out.take("largest", 5).first("newest"),
        "my last 10 payments >> which of those were over $20?": last_ten.over(20).number(),
        "my last 5 payments >> the second one": out.first("newest", skip=1),
        "In the month I spent the most, what was my biggest payment?": out.month(5).first("largest"),
        "Which month did I spend the most? >> what did I spend it on?": out.month(5).top("party"),
        "What was my biggest payment? >> how much have I spent there?": out.at("Best Buy").total(),
        "How much have I spent since my last paycheck?": out.days("06-10", "06-25").total(),
        "Which shop was my biggest payment at?": out.first("largest"),
        "Was my biggest payment at Amazon?": out.first("largest"),
        "Is Uber where I spend the most?": out.top("party"),
        "daily spending this week": says("2026-06-25", out.days("06-25").sum),
        "last 3 months of deposits": into.days("03-25", "06-25").total(),
        "How much did I get in May?": into.month(5).total(),
        "spending at Amazon in May >> what about everything else?": out.month(5).but("Amazon").total(),
        "How much at Amazon in May? >> how much did I spend in total?": out.month(5).total(),
        "spending in April >> and the month after?": out.month(5).total(),
        "spending in May >> Hi there, how much did I deposit?": into.total(),
        "Which months did I not go to Shell?": declines("not"),
        "Which shop went up the most since last month?": declines("went up"),
        "How much is left of my salary?": declines("left"),
        "I have $500. How much did I spend in May?": declines("$500") + out.month(5).total(),
        "I didn't go to Starbucks in May, did I?": declines("didn't"),
        "the last 2 Uber payments and the last 2 Shell payments": declines("2"),
        "Where do I usually shop?": out.top("party", by="count"),
        "Take my last 10 payments. What's the biggest?": last_ten.first("largest"),
        "How much did I spend on the day of my biggest payment?": out.days("05-05").total(),
        "Did I spend the most in April?": out.top("month"),
        "my last payment >> and before that?": out.first("newest", skip=1),
        "my last payment >> and those?": declines("those"),
        "spending per day": declines("day"),
    },
    "shop-en": {
        "Did any of my last 5 orders include a candle?": bought.take("newest", 5)
        .with_item("Candle")
        .number(),
        "How much did I spend on candles in my last 5 orders?": declines("candles"),
        "What did I order before my last order?": bought.first("newest", skip=1),
        "my most expensive order >> was it delivered?": bought.first("largest"),
        "my orders in May >> which had a candle?": bought.month(5).with_item("Candle").number(),
        "What's the minimum order 50?": says("documents"),
    },
    "staff": {
        "which of the last 10 failed logins were for root?": (
            failed.take("newest", 10).having(login="root").number()
        ),
        "last 10 failed logins for root": failed.having(login="root").first("newest", 10),
        "Of the last 30 logins, how many failed?": (
            logins.take("newest", 30).having(type="auth_failure").number()
        ),
        "Which usernames did the top attacking IP try?": worst.top("login", 2, by="count"),
        "Which IP failed to log in the most? >> did it ever log in successfully?": (
            succeeded.having(address="203.0.113.7").number()
        ),
        "Which account is attacked most? >> from which IPs?": failed.having(login="root").top(
            "address", by="count"
        ),
        "failed logins for root >> on web-01?": failed.having(login="root", host="web-01").number(),
        "failed logins yesterday by host and by IP": says("web-01", "203.0.113.7"),
        "Which host had the biggest increase in failed logins?": declines("increase"),
        "last login for each user": declines("last"),
        "logins that were not successful": failed.number(),
        "Which users never failed to log in today?": declines("never"),
        "top IP for failed logins": failed.top("address", 2, by="count"),
        "Which IP hit the most hosts?": declines("hosts"),
        "failed logins today >> any successful from the same IPs?": declines("same"),
    },
}
KOREAN = {
    "bank-ko": {
        "5월 말고 4월 지출": won.month(4).total(),
        "지출 하위 2곳": won.top("party", 2, least=True),
        "가장 많이 출금된 건?": won.first("largest"),
        "최근 결제 10건 중 스타벅스는 몇 건이야?": won.take("newest", 10).at("스타벅스").number(),
        "제일 많이 쓴 달에 어디서 제일 많이 썼어?": won.month(5).top("party"),
        "제일 큰 지출이 뭐야 >> 그날 총 얼마 썼어?": won.days("2025-12-14").total(),
        "제일 큰 지출 >> 어디서 쓴 거야?": won.first("largest"),
        "제일 큰 지출이 쿠팡이었어?": won.first("largest"),
        "마지막 월급 이후로 얼마 썼어?": won.days("06-10", "06-25").total(),
        "올해 스벅 얼마 썼어 >> 몇 번 갔어?": won.at("스타벅스").year(2026).number(),
        "제일 많이 쓴 곳은? >> 2등은?": says("2번째", "이마트", won.at("이마트").sum),
        "5월 쿠팡 지출 >> 이마트도 합치면?": won.at("쿠팡", "이마트").month(5).total(),
        "김민수한테 받은 돈이랑 보낸 돈 얼마야": says("입금", won.at("김민수").sum),
    },
    "shop-ko": {
        "최근 주문 10건 중 취소된 건 몇 개야?": ko_bought.take("newest", 10)
        .having(status="cancelled")
        .number(),
        "마지막 주문 바로 전 주문은?": ko_bought.first("newest", skip=1),
    },
    "staff": {
        "정보보안규정 제5조": Expected(cites="제5조", calls=frozenset({"search_documents", "get_passages"})),
        "로그인 실패가 제일 많은 IP가 노린 계정은?": worst.top("login", 2, by="count"),
        "어제 bastion 로그인 실패는 어떤 규정에 해당돼?": (
            failed.having(host="bastion").days("06-24").number() + quotes("제4조")
        ),
    },
}
