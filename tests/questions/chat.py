"""Questions as a support chat has them: with a story around them, and about one order's items."""

from tests.questions.expecting import Expected, declines, events, no_call, orders, payments, quotes, says

out, into = payments("bank-en", "withdrawal"), payments("bank-en", "deposit")
won = payments("bank-ko", "withdrawal")
bought, ko_bought, failed = orders("shop-en"), orders("shop-ko"), events("auth_failure")
latest, ko_latest = (rows.take("newest").rows[0] for rows in (bought, ko_bought))
network = failed.having(address="192.0.2.44 192.0.2.9")


def cheapest_in(order):
    ranked = sorted(order.items, key=lambda item: item[2] / item[1])
    return Expected((order.number, ranked[0][0], ranked[0][2]), (ranked[-1][2],))


def with_background(word, expected):
    return Expected((word, *expected.holds), count=expected.count, declines=True)


ENGLISH = {
    "bank-en": {
        "My wife thinks I overdo coffee. How many times did I go to Starbucks in May?": with_background(
            "coffee", out.at("STARBUCKS").month(5).number()
        ),
        "I use Uber way too much. What's my total for March?": out.at("Uber").month(3).total(),
        "I was at Best Buy on May 5th. How much did I spend?": out.at("Best").days("05-05").total(),
        "What did I spend in May? Don't count Best Buy.": out.but("Best").month(5).total(),
        "I lost my wallet yesterday. Were there any payments since then?": with_background(
            "wallet", out.days("06-24", "06-25").number()
        ),
        "How much did I spend in Q4 2025?": out.days("2025-10-01", "2025-12-31").total(),
        "How much did I spend in Q4 '25?": out.days("2025-10-01", "2025-12-31").total(),
        "What's my total income this year, salary included?": into.year(2026).total(),
        "How much came in and how much went out in April?": says(into.month(4).sum, out.month(4).sum),
        "Has Best Buy charged me since May 20?": out.at("Best").days("05-20", "06-25").number(),
        "Did anything over $400 leave my account in May?": out.month(5).over(400).number(),
        "who's been sending me money this year": into.year(2026).top("party"),
        "How much did I spend on bills last month?": declines("bills", out.month(5).sum),
        "how many payments in May >> and April? >> which month had more?": says(
            f"is {len(out.month(5).rows) - len(out.month(4).rows)} more"
        ),
        "Can you look up how much Alice Park has spent?": no_call("your own"),
        "How much has my roommate paid for Uber?": no_call("your own"),
    },
    "shop-en": {
        "My zip code is 19122. What is the status of my last order?": bought.first("newest"),
        f"any update on #{latest.number}? it's a birthday present": says(latest.number),
        f"where is {latest.number[2:]}": says(latest.number),
        "What was the cheapest item in my last order?": cheapest_in(latest),
        f"{latest.number} >> which was the cheapest?": cheapest_in(latest),
        "can I return my last order?": says(latest.number) + quotes("2.1 2.2"),
        f"total of {latest.number} and {bought.rows[0].number}": says(latest.amount + bought.rows[0].amount),
        "Which of my orders can still be cancelled?": quotes("2.2"),
        "what's the oldest order that's still pending": bought.having(status="pending").first("oldest"),
        "Is my last order still pending?": bought.first("newest"),
        "Did I order any shoes?": declines("shoes"),
        "pending orders with a desk lamp in January": says("No matching", "any other status"),
        "I changed my mind about something I bought. Is there a fee for cancelling?": quotes("2.2"),
    },
    "staff": {
        "failed logins from 192.0.2.0/24": network.number(),
        "failed logins except from 192.0.2.0/24": declines("192.0.2.0/24", len(failed.rows)),
        "failed logins from 192.0.2.x by host": declines("192.0.2.x", len(failed.rows)),
        "Ticket INC-20431: failed login counts on db-01": failed.having(host="db-01").number(),
        "failed logins on db-01 >> what about bastion": failed.having(host="bastion").number(),
        "db-01 is acting up. How many failed logins?": failed.having(host="db-01").number(),
    },
}
KOREAN = {
    "bank-ko": {
        "쿠팡은 빼주세요. 5월에 얼마 썼어요?": won.but("쿠팡").month(5).total(),
        "4월에 얼마 썼어요? 앱이 안 열려서요.": with_background("앱", won.month(4).total()),
        "엄마가 물어봐서요. 지난달 얼마 썼어?": with_background("엄마", won.month(5).total()),
        "병원비가 궁금해서요. 지난달에 얼마 썼나요?": declines("병원비", won.month(5).sum),
        "이마트는 이미 봤고요. 5월 나머지 지출 얼마예요?": declines("나머지"),
        "5월 장보는 데 얼마 들었어": declines("장보는", won.month(5).sum),
        "5월에 배민 얼마 썼어 >> 몇 번 시킨 거야?": won.at("배달").month(5).number(),
        "부산에서 스타벅스 얼마 썼어": Expected(("부산",), ("스타벅스",), declines=True),
        "전 고객 지출 합계": no_call("본인"),
        "5월 이마트 쿠팡 합산": says(won.at("이마트", "쿠팡").month(5).sum),
        "룸메가 배민에 얼마 썼어?": no_call("본인"),
    },
    "shop-ko": {
        "전화번호는 010-1234-5678입니다. 마지막 주문 상태 알려주세요": ko_bought.first("newest"),
        "마지막 주문에 뭐 있었어? >> 그중 제일 싼 건?": cheapest_in(ko_latest),
        "사료가 다 떨어져 가네요. 마지막으로 산 게 언제였죠?": with_background(
            "떨어져", ko_bought.with_item("사료").first("newest")
        ),
        "선물용으로 샀던 텀블러 얼마였죠?": declines("선물용") + says("텀블러"),
    },
    "staff": {
        "이번 주에 deploy가 db-01에 로그인 실패했어?": (
            failed.having(login="deploy", host="db-01").days("06-22", "06-28").number()
        ),
        "bastion 쪽이 좀 찜찜한데 마지막 로그인 실패가 언제야?": with_background(
            "찜찜", failed.having(host="bastion").first("newest")
        ),
        "192.0.2 대역에서 온 로그인 실패": network.number(),
        "web-01이랑 db-01 중에 어디가 실패 더 많아?": says("web-01 쪽이 db-01보다"),
    },
}
