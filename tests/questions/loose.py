"""Everyday wording that is easily read as its opposite, or as a wider question."""

from tests.questions.expecting import declines, events, orders, payments, quotes, says

out, into = payments("bank-en", "withdrawal"), payments("bank-en", "deposit")
won, won_in = payments("bank-ko", "withdrawal"), payments("bank-ko", "deposit")
bought, ko_bought, failed = orders("shop-en"), orders("shop-ko"), events("auth_failure")
but_amazon, but_coupang = out.month(5).but("Amazon").total(), won.month(5).but("쿠팡").total()

ENGLISH = {
    "bank-en": {
        "total spend excluding transfers to Alice": out.but("Alice").total(),
        "take Amazon out of May's spending": but_amazon,
        "spending in May, Amazon aside": but_amazon,
        "forget amazon, how much did i spend in may": but_amazon,
        "spending at uber >> not uber, shell": out.at("Shell").total(),
        "I didnt get paid this month": into.month(6).total(),
        "How much is my salary?": into.at("Acme").first("newest"),
        "how much salary have I received": into.at("Acme").total(),
        "when did i start using uber": out.at("Uber").first("oldest"),
        "spending in April >> biggest purchase?": out.month(4).first("largest"),
        "how much at starbucks in april >> and in total?": out.at("STARBUCKS").total(),
        "payments from the start of this month": out.month(6).number(),
        "what was that 63.94 charge": says("Amazon", count=1),
        "how much did I make in May vs how much I spent": says(into.month(5).sum, out.month(5).sum),
        "am I spending more this month than usual": declines("more"),
        "how much did I spend next month": declines("next month"),
        "can you send 50 dollars to Alice": says("changed nothing"),
    },
    "shop-en": {
        "orders that didnt get cancelled": bought.where(lambda row: row.status != "cancelled").number(),
        "how much is a desk lamp": says("$61.10"),
        "what arrived last week": says("Dates are those of ordering"),
        "has my last order gone out yet": bought.first("newest"),
        "how many points do i get per dollar": quotes("2.4"),
    },
    "staff": {
        "who couldn't log in yesterday": failed.days("06-24").top("login", by="count"),
        "failed logins today >> successful logins?": events("auth_success").days("06-25").number(),
        "failed logins >> how many were for root": failed.having(login="root").number(),
        "how many times did I log in today": declines('"I"'),
        "what did deploy do yesterday": says('login name "deploy"'),
        "how many failed logins are too many": quotes("1.2"),
    },
}
KOREAN = {
    "bank-ko": {
        "김민수한테 보낸 거 빼고 총 지출": won.but("김민수").total(),
        "한빛상사에서 들어온 거 빼고 입금": won_in.but("한빛").total(),
        "5월 지출 >> 쿠팡 제하고": but_coupang,
        "쿠팡 없이 5월 지출": but_coupang,
        "5월 지출 >> 5월이 아니라 4월": won.month(4).total(),
        "쿠팡 결제 안 된 거 있어?": declines("안 된"),
        "이번달 월급 아직 안 들어왔어?": won_in.month(6).total(),
        "제 월급이 얼마예요?": won_in.at("한빛").first("newest"),
        "지난달 수입 지출 각각 얼마야": says(won_in.month(5).sum, won.month(5).sum),
        "5월 거래내역 >> 입금만 보여줘": won_in.month(5).number(),
        "5월 지출 >> 10만원 넘는 결제만": won.month(5).over(100_000).number(),
    },
    "shop-ko": {
        "텀블러 하나에 얼마였죠": says(18_300),
        "가장 최근에 받은 상품이 뭐죠": ko_bought.having(status="delivered").first("newest"),
        "저 VIP인가요?": says("GOLD"),
    },
    "staff": {
        "공격 제일 많이 받은 서버가 어디야": failed.top("host", by="count"),
        "bastion 마지막 로그인 실패 시각": failed.having(host="bastion").first("newest"),
        "어제 로그인 실패한 사람": failed.days("06-24").top("login", by="count"),
    },
}
