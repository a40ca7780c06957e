"""Before any call: what a question about money means, and what of it no tool can do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial

from neverwho.llm_gateway.builtin.money_plan import OUTGOINGS, Slice, Source
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.routing import UNDER_WAY
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS, Shape

_in_any_case = partial(re.compile, flags=re.IGNORECASE)

MOST_SLICES = 6
_MOST_NAMES = 5
_THE_REST = ("the rest", "나머지", "그 외")
_GROUPS = ("", "month", "status", "product", "counterparty")
_NOT_GOODS = _in_any_case(
    "기준|기간|조건|배송|적용|period|if|will|how is|how are|does|do(?: we| you)?|.*[요까죠]"
)
# "Did I spend over $100 in May?" asks about the total, not about single payments.
_TOTAL_AGAINST_AMOUNT = _in_any_case(
    r"\b(?:did|have|if|whether) i (?:\w+ly |already |just )?(?:spen[dt]|deposit(?:ed)?)"
    r" (?:more|less|over|under|at least)"
    r"|(?:넘게|이상) ?(?:썼|지출했|입금했)(?!던)|(?:지출|합계|총액)[이가은]? .{1,12}넘(?![는은])"
)
# "In which months did I spend over $1,000?" asks about each month's total.
_GROUP_AGAINST_AMOUNT = _in_any_case(
    r"\bspen[dt] (?:more|less|over|under|at least)|(?:넘게|이상|이하로?|미만으로) ?(?:쓴|지출한)"
)
_A_THING = _in_any_case(r"\bthing\b|[싼] ?[거것게] ?(?:뭐 ?)?(?:샀|산)|(?:산|구매한) [거것] ?중")
# A filter keeps the orders with any of the products, not with all of them or with them alone.
_IN_ONE_ORDER = _in_any_case(
    r"\bboth\b|\bsame order|(?:had|have|with|contain\w*) only\b"
    r"|(?:같이|함께|둘 ?다)(?= ?(?:산|샀|주문|구매|들어))"
    r"|\S+만(?= (?:산|시킨|구매한|들어 ?[간있]는?|있는) 주문)"
)
_THE_MOST_I = _in_any_case(r"(?:'s|is|was) the (?:most|least) (?:that )?i\b")
_IN_THAT_ORDER = _in_any_case(r"\bin my (?:last|latest|first|most recent) order\b(?=\W*$| cost)")
_IN_ONE_OF_MINE = _in_any_case(
    r"\b(?:in|of|from) my (?:last|latest|first|most recent) order\b|(?:마지막|최근|첫) ?주문(?:에서| ?중)"
)
_ALL_THERE = _in_any_case(
    r"^(?:has|have|did|is|are|was|were) (?:everything|all)\b|(?:전부|모두|\b다) (?:배송|도착|발송)"
)
_ON_WHAT = _in_any_case(
    r"spen(?:d|t|ding) (?:it |; |that |(?:my |the )?money )?on(?=\W*$| (?:in|last|this) )|\bon what\W*$"
    r"|뭐에|어디에"
)
_ON_A_KIND = _in_any_case(
    r"(?<=\bon )(?:bills|shopping)\b|(?<=\bon my )bills\b|(?<=spen[dt] )(?:shopping|going out|in stores)\b"
    r"|쇼핑(?=에|으로|하는 ?데|하느라| ?비)"
)
_BEGAN = _in_any_case(r"\b(?:start|beg[aiu]n)|시작|언제부터")
_HOW_MUCH_IS = _in_any_case(
    r"how much (?:is|are|do|does)\b|얼마(?:[예에]요|야|인가|입니까|임| ?받| ?들어[오와])"
)
_HOW_MUCH_IS_ONE = _in_any_case(r"how much (?:is|was|does|did(?: i pay for)?) (?:an?|one|each) ")
_HOW_MANY_PIECES = _in_any_case("(몇 ?개)[나를]? ?(?:샀|산|구[매입]|주문[했한])")
_TO_COME = _in_any_case(
    r"\b(?:will (?:i|we|my)|(?:i|we)(?:'ll| will)|(?:am i|are we|i'm|i am) (?:going to|gonna|likely to))"
    r"(?= (?:have |be |end up )?(?:spen|pay|paid|owe|earn|charged|total|bill))"
    r"|(?:쓰게|내게|나가게) ?[될되]|(?:쓸|나올|나갈|들어올) ?(?:까|[것거] ?같)"
    r"|다음(?= ?(?:월급|급여|결제|입금))"
)
_SO_MANY_BOUGHT = _in_any_case(
    r"개[씩를]? (?:산|샀|구매|주문[한했]|시[킨켰]|들어)"
    r"|\b(?:buy|bought|order(?:ed)?|with|of|had) (?:\d|two|three|four)"
)
_OF_TODAY = _in_any_case(r"day|this|tonight|hour|min|\dth|오늘|금일|시간|분|\d일")
_HOW_MANY_DAYS = _in_any_case("how many (?:days|months)(?! ago)")
_WHEN_IT_COMES = _in_any_case(r"\bwhen (?:will|is|does|do)\b.*\barriv|언제 ?(?:쯤 )?(?:와|오|도착[하해])")


def as_meant(reading: Reading) -> Reading:
    if reading.has("policy", "general"):
        reading = replace(reading, names=_with_goods(reading))
    if (
        reading.statuses
        and _ALL_THERE.search(reading.text)
        and not reading.has("listing", "measure", "which")
    ):
        return replace(reading, statuses=[]).saying(group=["status"])
    if (
        reading.has("state")
        and _WHEN_IT_COMES.search(reading.text)
        and not (reading.statuses or reading.names or reading.has("sort", "period"))
    ):
        return replace(reading, statuses=list(UNDER_WAY))
    if not reading.names and "get paid" in reading.words_for("type") and _asks_what_it_is(reading):
        reading = replace(reading, names=[Name("salary")])
    if _asks_for_the_last_pay(reading):
        return reading.saying(sort=["newest"], measure=[])
    if reading.has("when") and not reading.has("sort", "rank") and _BEGAN.search(reading.text):
        return reading.saying(sort=["oldest"], plural=[])
    by_time = [sort for sort in reading.all("sort") if sort in ("newest", "oldest")]
    if len(by_time) == 1 and (pick := item_picked(reading)) and _IN_ONE_OF_MINE.search(reading.text):
        return reading.saying(sort=by_time, item=[pick], dimension=["product"], price=[], measure=[])
    if reading.names and _IN_THAT_ORDER.search(reading.text) and len(reading.all("sort")) == 1:
        # The order is shown whole; the last one with candles may be another.
        return replace(reading, names=[]).saying(dimension=["product"])
    if reading.has("rank") and _THE_MOST_I.search(reading.text) and not reading.has("dimension"):
        return reading.saying(single=[""])
    if reading.has("which") and not reading.has("dimension", "sort") and _ON_WHAT.search(reading.text):
        return reading.saying(dimension=["counterparty"], group=["counterparty"])
    if reading.has("compare") and len(reading.names) < 2 and _spans_months(reading):
        return reading.saying(compare=[], group=["month"], dimension=["month"])
    of_groups = reading.one("dimension") in ("month", "counterparty") and not reading.has("group", "sort")
    if len(reading.bounds) == 1 and of_groups and _GROUP_AGAINST_AMOUNT.search(reading.text):
        return replace(reading, bounds={}).saying(having=[*reading.bounds, *reading.bounds.values()])
    asks_otherwise = reading.has("listing", "measure", "which", "when", "where")
    if len(reading.bounds) == 1 and not asks_otherwise and _TOTAL_AGAINST_AMOUNT.search(reading.text):
        return replace(reading, bounds={}).saying(measure=["total"], against=list(reading.bounds.values()))
    return reading


def item_picked(reading: Reading) -> str:
    """Largest or smallest, if the question could be for that one of an order's items."""
    sizes = [sort for sort in reading.all("sort") if sort in ("largest", "smallest")]
    more = reading.names or reading.excluded_names or reading.bounds
    plain = not (more or reading.has("count", "nth", "rank", "plural", "group", "ever", "several"))
    return sizes[0] if plain and len(sizes) == 1 else ""


def _asks_for_the_last_pay(reading: Reading) -> bool:
    """Neither "how much is my salary?" nor 월급 들어왔어? asks for all the pay there ever was."""
    if len(reading.names) != 1 or not reading.names[0].is_a_salary():
        return False
    more = reading.has("period", "sort", "rank", "group", "ever", "listing", "plural", "trend", "compare")
    return not more and (not reading.has("measure") or _asks_what_it_is(reading))


def _asks_what_it_is(reading: Reading) -> bool:
    """With "how much is", as against "how much was it in all"."""
    return (
        bool(_HOW_MUCH_IS.search(reading.text))
        and len(reading.words_for("measure")) == 1
        and not (reading.has("past", "whole") or re.search("총|total", reading.text))
    )


def _spans_months(reading: Reading) -> bool:
    """As in "compare my spending over the last 3 months"."""
    plain = len(reading.periods) == 1 and not reading.has("and", "dimension", "rank", "sort")
    return plain and reading.periods[0].days > 31 and len(reading.all("type")) < 2


def asks_for_a_product(reading: Reading) -> bool:
    """The most expensive thing is a product where there are orders, and else a payment."""
    return reading.has("price") and not reading.has("dimension") and bool(_A_THING.search(reading.text))


def asks_for_a_unit_price(reading: Reading) -> bool:
    """As in "how much is a lamp?", which is not what all the lamps came to."""
    asked = reading.has("unit_price") or _HOW_MUCH_IS_ONE.search(reading.text)
    return bool(asked and reading.names) and not reading.has("dimension", "sort", "rank")


def is_of_any_day(reading: Reading, now: datetime) -> bool:
    """Hours with no day resolve to today's, but 새벽에 이체한 내역 asks about every day."""
    today = all(period.first == now.date() for period in reading.periods)
    return today and not _OF_TODAY.search(" ".join(reading.words_for("period")))


def units_asked(reading: Reading) -> list[str]:
    """The words that ask how many things were bought, which is not how many times."""
    measures = reading.all("measure")
    things = "count" in measures and "product" in reading.all("dimension")
    pieces = _HOW_MANY_PIECES.search(reading.text)
    if pieces:
        return [pieces[1]]
    return reading.words_for("measure") if things or "quantity" in measures else []


def bounds_on_items(reading: Reading) -> list[str]:
    """The tools bound an order's total, and "products under $10" is about each item's price."""
    of_items = "product" in reading.all("noun") and not reading.has("source")
    return reading.words_for("amount") if of_items and reading.bounds else []


def categories(reading: Reading, *, of_orders: bool) -> list[str]:
    """Words for a kind of spending, where no name says whose. "On bills" is not on everything."""
    if reading.names:
        return []
    words = reading.words_for("category")
    if of_orders:  # Every order is shopping.
        return words
    return words + [found[0] for found in _ON_A_KIND.finditer(reading.text)]


def _with_goods(reading: Reading) -> list[Name]:
    """Words that would mark a question about rules are here what was paid for: fees, an insurance policy."""
    names = list(reading.names)
    for word in reading.words_for("policy", "general") if reading.has("spend", "type", "measure") else []:
        if _NOT_GOODS.fullmatch(word.lower()):
            continue
        for index, name in enumerate(names):
            phrases = [
                text for text in (f"{name.text} {word}", f"{word} {name.text}") if text in reading.text
            ]
            names[index] = replace(name, text=phrases[0]) if phrases else name
        if not any(word in name.text for name in (*names, *reading.excluded_names)):
            names.append(Name(word))
    return names


def impossible(
    reading: Reading, shape: Shape, slices: Sequence[Slice], sources: Sequence[Source]
) -> list[str]:
    """The question's own words for each thing that cannot be applied."""
    parts = [*reading.not_applied, *reading.words_for(*_stray_tags(reading, shape, slices, sources))]
    parts += reading.words_for("group")[1:] + _TO_COME.findall(reading.text)
    if shape.form == "groups":  # "the highest and the lowest month"
        parts += [*reading.words_for("rank"), *reading.words_for("sort")][1:] if _both_ends(reading) else []
    if reading.names and "orders" in reading.all("source") and "total" not in reading.all("measure"):
        parts += _IN_ONE_ORDER.findall(reading.text)
    if shape.sorts and shape.limit == 1 and len(slices) == 1:  # "the largest in each of three months"
        parts += [
            word for word in reading.words_for("each") if word.lower() in ("each", "every", "각", "마다")
        ]
    least, most = (
        [Decimal(value) for bound, value in reading.bounds.items() if bound.endswith(ends)]
        for ends in (("min", "over"), ("max", "under"))
    )
    if least and most and max(least) > min(most):  # "under $20 or over $250"
        parts += reading.words_for("and") or reading.words_for("amount")
    if reading.names and not reading.excluded_names:  # "I have seen Uber. What was the rest?"
        parts += [word for word in reading.words_for("rest") if word.lower() in _THE_REST]
    if OUTGOINGS & {word.lower() for word in reading.words_for("spend")} and not reading.has("and"):
        parts += [name.text for name in reading.names if name.is_a_salary()]  # "How much of it did I spend?"
    if sources == ["orders"]:
        parts += [name.text for name in reading.names if name.role == "account"]
    if len(slices) > MOST_SLICES or max(len(reading.names), len(reading.excluded_names)) > _MOST_NAMES:
        parts.append(reading.text)
    return parts


def _both_ends(reading: Reading) -> bool:
    return len(reading.all("rank")) > 1 or {"largest", "smallest"} <= set(reading.all("sort"))


def _stray_tags(
    reading: Reading, shape: Shape, slices: Sequence[Slice], sources: Sequence[Source]
) -> Iterator[str]:
    yield from ("times", "address", "outcome", "order_id", "clause", "login", "step_back")
    if shape.by not in (*_GROUPS, "day"):
        yield "dimension"
    if sources == ["orders"]:
        yield from (
            "card",
            "transfer",
            *(("dimension", "where", "who") if shape.by == "counterparty" else ()),
        )
    if shape.by == "status" and "transactions" in sources:
        yield from ("status", "state")
    if sources == ["transactions"]:
        refunds = "refunded" in reading.statuses
        if reading.excluded_statuses or (reading.statuses and not refunds):
            yield from ("status", "state")
        if reading.all("source") == ["orders"]:
            yield "source"
    if len(reading.all("currency")) > 1 and reading.bounds:
        yield "currency"
    if int(reading.one("count") or 0) > MOST_ROWS and not reading.has("sort", "rank"):
        yield "count"
    if reading.has("single") and reading.has("rank") and "product" in reading.all("dimension"):
        yield "dimension"  # "the order with the most items"
    of_goods = reading.names and sources[0] == "orders" and not reading.has("measure", "sum")
    if reading.has("single") and of_goods and "any" not in reading.all("spend"):
        yield "rank"  # "the order with the most candles"
    if reading.has("single") and reading.has("group") and reading.has("sort"):
        yield "group"  # "the biggest purchase of each month"
    if (
        "average" in reading.all("measure")
        and shape.by == "product"
        and not (reading.has("group") or reading.names)
    ):
        yield "dimension"  # "the average number of items"
    by_size = {"largest", "smallest"} & set(shape.sorts)
    if ((shape.rank or shape.sorts) and "average" in reading.all("measure")) or (
        by_size and "quantity" in reading.all("measure")
    ):
        yield "measure"
    by_time = {"newest", "oldest"} & set(reading.all("sort"))
    sized = reading.has("rank") or len(by_time) < len(reading.all("sort"))
    both = any("and" in token and reading.text[token.start] != "," for token in reading.tokens)
    if by_time and sized and not (both or reading.has("several")):
        yield "sort"  # "the cheapest item in my last order"
    if reading.has("group") and shape.by == "month" and any(period.days == 1 for period in reading.periods):
        yield "period"  # "the 1st of each month"
    if len(reading.all("count")) > 1 or sum("count" in token for token in reading.tokens) > len(slices):
        yield "count"  # "the last 2 at Uber and the last 2 at Shell"
    if not reading.statuses and "both" not in reading.all("type"):
        yield "remaining"  # "what is left of my salary"
    if shape.form == "rows" and len(slices) < 2 and len(reading.all("type")) < 2:
        yield "compare"
    if shape.rank and shape.by != "month" and len(reading.names) < 2:
        yield "compare"  # "the shop that went up the most"
    if shape.form == "groups":
        if set(reading.all("dimension")) - {shape.by}:
            yield "dimension"  # "which shop, in which month?"
        if shape.by in ("month", "day", "status") and not reading.has("single"):
            yield from ("where", "who")
        if by_time and not reading.has("several"):
            yield "sort"
    elif shape.form == "rows" and reading.has("count") and reading.has("nth"):
        yield "nth"
    if reading.has("dimension") and _HOW_MANY_DAYS.search(reading.text) and not reading.has("having"):
        yield "dimension"
    if reading.names and _SO_MANY_BOUGHT.search(reading.text) and not reading.has("sort", "rank"):
        yield "count"  # "orders of 2 lamps"
    if shape.form == "total":
        yield "count"
        if {"average", "count"} <= set(reading.all("measure")):
            yield "measure"  # "how many on average" is not the average amount
        if not reading.periods and {"month", "day"} & set(reading.all("dimension")):
            yield "dimension"  # "in a month", of no month
        if len(slices) < 2 and len(reading.all("type")) + reading.has("spend") < 2:
            yield "compare"  # "more", than nothing
