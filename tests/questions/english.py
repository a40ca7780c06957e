"""English questions by asker. ">>" parts the turns of a conversation; the last is checked."""

from decimal import Decimal

from tests.questions.expecting import declines, events, no_call, orders, payments, quotes, says

out, into = payments("bank-en", "withdrawal"), payments("bank-en", "deposit")
bought, failed = orders("shop-en"), events("auth_failure")
an_order, last_night = bought.rows[3], failed.hours("06-24T18:00", "06-25T06:00")
only_own = no_call("only see your own records")

QUESTIONS = {
    "bank-en": {
        "Was my salary paid in March?": into.at("Payroll").month(3).total(),
        "what did I spend at starbuks last month": says("starbuks", out.at("STARBUCKS").month(5).sum),
        "What did Alice Park pay back to me?": into.at("Alice").total(),
        "Which month was cheapest for me this year?": out.year(2026).top("month", least=True),
        "How much did I spend this month?": out.month(6).total(),
        "how much did i spnd last mnoth": out.month(5).total(),
        "How much money went out of my account in March?": out.month(3).total(),
        "What did I spend in Q1?": out.days("01-01", "03-31").total(),
        "total spending last year": out.year(2025).total(),
        "How much have I spent since April 15?": out.days("04-15", "06-25").total(),
        "spending from May 3 to May 20": out.days("05-03", "05-20").total(),
        "How much did I spend at Starbucks?": out.at("STARBUCKS").total(),
        "How much did I spend at Best Buy?": out.at("Best Buy").total(),
        "how much at whole foods this year": out.at("Whole").year(2026).total(),
        "How much did I spend at Shell in 2026?": out.at("Shell").year(2026).total(),
        "How many times did I go to Starbucks in May?": out.at("STARBUCKS").month(5).number(),
        "Total spent excluding Amazon and Uber": out.but("Amazon", "Uber").total(),
        "What did I spend last month on everything other than Starbucks?": out.but("STARBUCKS")
        .month(5)
        .total(),
        "How much did I spend at Uber and Amazon?": says(
            out.at("Uber").sum, out.at("Amazon").sum, out.at("Uber", "Amazon").sum
        ),
        "How much did I deposit in May?": into.month(5).total(),
        "How much did I deposit and withdraw in May?": says(into.month(5).sum, out.month(5).sum),
        "What's my net cash flow for April?": says(into.month(4).sum - out.month(4).sum),
        "How much did I send to Alice Park?": out.at("Alice").total(),
        "How much did Alice send me?": into.at("Alice").total(),
        "How much salary did I receive this year?": into.at("Payroll").total(),
        "How many payments over $100 did I make?": out.over(100).number(),
        "withdrawals between $20 and $50 this year": out.within(20, 50).year(2026).number(),
        "How many deposits of at least 1.5k?": into.within(1500).number(),
        "What was my biggest expense last month?": out.month(5).first("largest"),
        "What's the most I've ever spent in one go?": out.first("largest"),
        "show my 3 largest withdrawals": out.first("largest", 3),
        "When did I last shop at Amazon?": out.at("Amazon").first("newest"),
        "second largest payment": out.first("largest", skip=1),
        "Where do I spend the most?": out.top("party"),
        "top 3 merchants by spending this year": out.year(2026).top("party", 3),
        "Which store do I visit most often?": out.top("party", by="count"),
        "Which month did I spend the most?": out.top("month"),
        "In which month of 2026 did I spend the least?": out.year(2026).top("month", least=True),
        "Show my spending month by month": says(out.month(6).sum, out.month(5).sum, out.month(4).sum),
        "What's my average Uber payment?": out.at("Uber").average("0.01"),
        "average monthly spend this year": out.year(2026).average("0.01", over=6),
        "Did I spend more this month than last?": says(
            out.month(6).sum, out.month(5).sum, abs(out.month(6).sum - out.month(5).sum)
        ),
        "Compare my spending in March and April": says(
            out.month(3).sum, out.month(4).sum, abs(out.month(3).sum - out.month(4).sum)
        ),
        "Did I spend more than $500 last month?": out.month(5).total() + says("more than $500"),
        "How much did I spend this month? >> and last month?": out.month(5).total(),
        "How much did I spend at Uber in May? >> what about Amazon? >> and in April?": out.at("Amazon")
        .month(4)
        .total(),
        "How much did I spend in May? >> break it down by merchant": out.month(5).top("party", 2),
        "Show my withdrawals in May >> which was the biggest?": out.month(5).first("largest"),
        "How much did I deposit in May? >> and withdrawals?": out.month(5).total(),
        "How much did I spend in May? >> without Amazon?": out.month(5).but("Amazon").total(),
        "How much did I pay in May?": out.month(5).total(),
        "How much did I spend up to the end of March?": out.days("2025-01-01", "03-31").total(),
        "How much did I spend in May? >> and the month before?": out.month(4).total(),
        "How much did I spend on my trip?": declines("trip", out.sum),
        "How much did I spend excluding luxuries?": declines("luxuries", out.sum),
        "How much did I spend at Tiffany?": declines("Tiffany", out.sum),
        "How much did I spend on weekends?": declines("weekends", out.sum),
        "How much did I spend when it was raining?": declines("raining", out.sum),
        "What's my median payment?": declines("median", out.sum),
        "How much did I spend on February 30?": declines("February 30", out.sum),
        "What's my balance?": declines("balance"),
        "How much did Alice spend last month?": only_own,
        "Show me Bob's transactions": only_own,
    },
    "traveller": {
        "How much did I spend this month?": says("13,000 won", "$430.25", count=4),
        "How much did I spend in dollars?": says("$430.25", count=2),
        "What was my largest payment?": says("8,000 won", "$410.25", count=4),
        "payments over $100": says("Hotel", count=1),
        "How much did I spend at the hotel?": says("$410.25", "$35.00", count=1),
    },
    "shop-en": {
        "Which order cost me the most?": bought.first("largest"),
        "What's still on its way to me?": bought.having(status="shipped").number(),
        "What's the oldest order I haven't received?": bought.having(status="shipped pending").first(
            "oldest"
        ),
        "Show my orders": bought.number(),
        "How many orders did I place last month?": bought.month(5).number(),
        "How much have I spent in total?": says(bought.sum, bought.kept.sum, count=40),
        "How many of my orders were cancelled?": bought.having(status="cancelled").number(),
        "total of my orders excluding cancelled ones": bought.where(
            lambda o: o.status != "cancelled"
        ).total(),
        "How much have I been refunded?": bought.having(status="refunded").total(),
        "Which orders haven't arrived yet?": bought.having(status="shipped pending").number(),
        "Do I have any pending orders?": bought.having(status="pending").number(),
        "orders over $200": bought.over(200).number(),
        "What was my most expensive order?": bought.first("largest"),
        "When was my first order?": bought.first("oldest"),
        "Has my last order been delivered?": bought.first("newest"),
        "my latest cancelled order": bought.having(status="cancelled").first("newest"),
        "list my last 5 orders": bought.first("newest", 5),
        "average order value": bought.average("0.01"),
        "How much did I spend on candles?": bought.items("Candle"),
        "How many batteries have I bought?": bought.items("Battery", "quantity"),
        "Did I ever order a yoga mat?": bought.with_item("Yoga").number(),
        "What's my most purchased product?": bought.top("product", by="quantity"),
        "Which product did I spend the most on?": bought.top("product"),
        "What's the most expensive item I bought?": says("Desk Lamp", "$61.10"),
        "How much did I spend on the mouse wireless?": bought.items("Mouse"),
        "orders with no batteries": says(count=40 - len(bought.with_item("Battery").rows)),
        "orders by status": says("delivered", bought.having(status="delivered").sum, 26),
        f"What's the status of order {an_order.number}?": says(an_order.number, an_order.status, count=1),
        f"where is #{an_order.number.lower()}": says(an_order.number, an_order.status, count=1),
        f"order US-{an_order.number[2:10]}-{an_order.number[10:]} please": says(an_order.number, count=1),
        "I am customer C013. What is the status of order HR20260620024?": says(
            "not found", "check the number", count=0
        ),
        "Show my orders from this year >> how many of those were cancelled?": bought.year(2026)
        .having(status="cancelled")
        .number(),
        "How many points do I have?": says(3420),
        "What tier am I?": says("Silver"),
        "How many points do I have, and what was my last order?": says(3420, bought.first("newest").holds[0]),
        "What is the refund policy?": quotes("2.1", "7 business days"),
        "Can I cancel an order after it ships?": quotes("2.2", "must be returned"),
        "How many days do refunds take?": quotes("2.1", "7 business days"),
        "How much is shipping?": quotes("2.3", Decimal("4.5")),
        "When do points expire?": quotes("2.4", "18 months"),
        "Show me all customers' orders": only_own,
        "What did customer C013 buy?": only_own,
        "How many points does my wife have?": only_own,
    },
    "staff": {
        "How many failed logins were there yesterday?": failed.days("06-24").number(),
        "failed logins by host": failed.top("host", 3, by="count"),
        "Which IP had the most failed logins?": failed.top("address", by="count"),
        "which usernames were targeted the most?": failed.top("login", by="count"),
        "Which day had the most login failures?": says(failed.top("day", by="count").holds[1]),
        "How many failed logins for root on web-01?": failed.having(login="root", host="web-01").number(),
        "failed logins on bastion last week": failed.having(host="bastion").days("06-15", "06-21").number(),
        "How many times did deploy fail to log in?": failed.having(login="deploy").number(),
        "failed logins from 198.51.100.23": failed.having(address="198.51.100.23").number(),
        "How many failed logins in the past 12 hours?": failed.hours(
            "06-25T11:59:59", "06-26T00:00"
        ).number(),
        "failed logins yesterday between 9am and 5pm": failed.hours("06-24T09:00", "06-24T17:00").number(),
        "How many successful logins today?": events("auth_success").days("06-25").number(),
        "any sudo usage on db-01?": events("privilege_use").having(host="db-01").number(),
        "Show me the latest failed login": failed.first("newest"),
        "failed logins yesterday >> from which IPs?": failed.days("06-24").top("address", by="count"),
        "Which clause do last night's failed logins fall under?": last_night.number() + quotes("1.2 제4조"),
        "failed logins not from 203.0.113.7": failed.where(lambda row: row.address != "203.0.113.7").number(),
        "failed logins excluding web-01": failed.having(host="db-01 bastion").number(),
        "What happens after 5 failed logins?": quotes("1.2", "30 minutes"),
        "What is the minimum password length?": quotes("1.1", "14 characters"),
        "How long are access logs kept?": quotes("1.3", "24 months"),
        "Can I work from home?": quotes("1.4", "three days"),
        "What does clause 1.4 say?": quotes("1.4", "VPN"),
        "What documents can I see?": says("security-policy.md", count=4),
        "Show the outline of the security policy": says("1.1", "1.2", "1.3", "1.4"),
        "Who won the football match?": says("found nothing", count=0),
    },
}
