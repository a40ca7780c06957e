"""Further look-ups, for what the first result of a question about money leaves in doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from unicodedata import normalize

from neverwho.llm_gateway.answering import Answer, Question, Result
from neverwho.llm_gateway.builtin import money_plan, money_text, rows
from neverwho.llm_gateway.builtin.answers import declined
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.lexicon.names import CARD_WORDS, TRANSFER_WORDS
from neverwho.llm_gateway.builtin.money_checks import units_asked
from neverwho.llm_gateway.builtin.money_plan import Slice, Source
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS, Shape
from neverwho.llm_gateway.builtin.wording import number, say
from neverwho.v1.orders_pb2 import (
    GetOrderResponse,
    ListOrdersResponse,
    ListTransactionsResponse,
    SummarizeOrdersResponse,
    SummarizeTransactionsResponse,
)

# In letters, of which a Korean syllable has two or three.
_SHORTEST_GUESS = 5
_LATEST = 3
# 통신비 is paid to 가나통신.
_A_CHARGE = re.compile("([가-힣]{2,})(?:비|료|요금)")


async def currencies_ranked(
    reading: Reading, slices: Sequence[Slice], results: Sequence[Result], calls: Calls
) -> list[str]:
    """The currencies of rows that were ranked by amount, if several: 5,000 won is not more than $100."""
    part, result = slices[0], results[0]
    if (
        part.sort not in ("largest", "smallest")
        or part.currency
        or rows.matched(result) < 2
        or not calls.left
    ):
        return []
    page = getattr(result.reply, money_plan.source_of(result))
    if len(page) == rows.matched(result) and len({row.currency for row in page}) == 1:
        return []
    source = money_plan.source_of(result)
    reply = (
        await calls.make(f"summarize_{source}", money_plan.filters(reading, source, part, Shape("rows")))
    ).reply
    assert isinstance(reply, SummarizeOrdersResponse | SummarizeTransactionsResponse)
    return [total.currency for total in reply.totals] if len(reply.totals) > 1 else []


async def on_the_card(reading: Reading, loose: list[Name], calls: Calls) -> tuple[Reading, list[Name]]:
    """Only an account's name can tell a card's payments from others."""
    own = reading.words_for("card")[0].removesuffix("값")
    for word in dict.fromkeys(
        [own, *CARD_WORDS] if own.lower().rstrip("s") not in CARD_WORDS else CARD_WORDS
    ):
        if rows.matched(await calls.make("summarize_transactions", {"account": word})):
            return replace(reading, names=[*reading.names, Name(word, "account")]), loose
    latest = (await calls.make("list_transactions", {"page_size": MOST_ROWS})).reply
    assert isinstance(latest, ListTransactionsResponse)
    unnamed = not any(row.account for row in latest.transactions)
    paid = {row.counterparty for row in latest.transactions if row.type == "withdrawal"}
    if unnamed and all(row.counterparty in paid for row in latest.transactions):
        return reading, loose  # Only refunds come in, so this is the card's own statement.
    # A bank may say 체크카드 in the memo instead.
    if not reading.names and rows.matched(
        await calls.make("summarize_transactions", {"counterparties": [own]})
    ):
        return replace(reading, names=[Name(own)]), loose
    if unnamed:
        return reading.saying(any_account=[""]), loose
    return reading, [*loose, Name(reading.words_for("card")[0])]


async def holding(names: Sequence[Name], sources: Sequence[Source], calls: Calls) -> list[Source]:
    """The sources that have these names in any record, whatever its date or amount."""
    made = await calls.make_all((f"summarize_{s}", money_plan.name_filter(s, names)) for s in sources)
    return [source for source, result in zip(sources, made, strict=True) if rows.matched(result)]


async def unknown(
    reading: Reading, names: Sequence[Name], sources: Sequence[Source], calls: Calls
) -> Sequence[Name]:
    """With no match, tells "none that month" from a word that is in no record and may be no name at all."""
    if not names and reading.has("transfer"):  # Only a memo can say that a payment was a transfer.
        names = [Name(reading.words_for("transfer")[0], found_as=TRANSFER_WORDS)]
        return [] if not calls.left or await holding(names, ["transactions"], calls) else names
    if not names:
        return [name for name in reading.names if name.role == "account"]
    narrowed = reading.periods or reading.bounds or reading.has("status", "currency", "type")
    return [] if narrowed and calls.left >= len(sources) and await holding(names, sources, calls) else names


async def unrecorded(reading: Reading, calls: Calls) -> list[str]:
    """The words for a period or status, if the asker's orders have none. "No orders in May" would mislead."""
    if not (calls.left and (reading.periods or reading.statuses)):
        return []
    reply = (await calls.make("list_orders", {"sort": "oldest", "page_size": 10})).reply
    assert isinstance(reply, ListOrdersResponse)
    lacking = ["period"] if not any(order.ordered_at for order in reply.orders) else []
    lacking += ["status"] if not any(order.status for order in reply.orders) else []
    return reading.words_for(*lacking) if reply.orders else []


async def is_another_currency(reading: Reading, sources: Sequence[Source], calls: Calls) -> bool:
    """Whether the asker has records, and none in the currency named. "None over $500" would mislead."""
    if not reading.has("currency") or calls.left < len(sources):
        return False
    held: set[str] = set()
    for result in await calls.make_all((f"summarize_{source}", {}) for source in sources):
        assert isinstance(result.reply, SummarizeOrdersResponse | SummarizeTransactionsResponse)
        held |= {total.currency for total in result.reply.totals}
    return bool(held) and held.isdisjoint(reading.all("currency"))


async def in_other_order(
    names: Sequence[Name], sources: Sequence[Source], calls: Calls, spare: int
) -> Name | None:
    """Finds "Wireless Optical Mouse" for "wireless mouse": the names that hold every word, wherever."""
    words = [Name(word).spellings()[0].lower() for word in names[0].text.split()]
    if len(names) > 1 or len(words) < 2 or names[0].found_as:
        return None
    for source in sources:
        if calls.left <= spare:
            break
        by = "product" if source == "orders" else "counterparty"
        arguments = money_plan.name_filter(source, [Name("", found_as=[max(words, key=len)])])
        reply = (await calls.make(f"summarize_{source}", arguments | {"group_by": by})).reply
        assert isinstance(reply, SummarizeOrdersResponse | SummarizeTransactionsResponse)
        keys = sorted(
            {group.key[:200] for group in reply.groups if all(word in group.key.lower() for word in words)}
        )
        if 0 < len(keys) <= money_plan.MOST_TEXTS and not reply.next_page_token:
            return replace(names[0], found_as=keys)
    return None


async def as_whole_word(name: Name, calls: Calls) -> Name | None:
    """A pen is no pencil. None if the name only ever starts a word or is inside one."""
    word = name.spellings()[0].lower()
    if not re.fullmatch("[a-z]+", word) or len(name.spellings()) > 1 or name.found_as:
        return name
    reply = (await calls.make("summarize_orders", {"products": [word], "group_by": "product"})).reply
    assert isinstance(reply, SummarizeOrdersResponse)
    keys = {group.key[:200] for group in reply.groups}
    whole = sorted(key for key in keys if re.search(rf"{word}(?:e?s)?(?![a-z])", key.lower()))
    if len(whole) == len(keys) or len(whole) > money_plan.MOST_TEXTS or reply.next_page_token:
        return name
    if whole:
        return replace(name, found_as=whole)
    return name if len(word) >= _SHORTEST_GUESS else None


async def misspelt(names: Sequence[Name], sources: Sequence[Source], calls: Calls, spare: int) -> Name | None:
    """Finds "Starbucks" for "starbuks", among the words of the asker's main merchants or products."""
    typed = normalize("NFD", names[0].text.lower())
    if len(names) == 1 and not names[0].found_as and (paid := _A_CHARGE.fullmatch(names[0].text)):
        stem = replace(names[0], found_as=[paid[1]])
        if calls.left >= spare + len(sources) and await holding([stem], sources, calls):
            return stem
    for source in (
        sources if len(names) == 1 and len(typed) >= _SHORTEST_GUESS and not names[0].found_as else ()
    ):
        if calls.left <= spare:
            break
        by = "product" if source == "orders" else "counterparty"
        reply = (await calls.make(f"summarize_{source}", {"group_by": by})).reply
        assert isinstance(reply, SummarizeOrdersResponse | SummarizeTransactionsResponse)
        keys = [group.key[:200].lower() for group in reply.groups]
        pieces = (re.findall(r"\w+", key) + re.findall(r"^\w+ \w+", key) for key in keys)
        known = {normalize("NFD", word) for word in (*keys, *(word for some in pieces for word in some))}
        close = [word for word in known if word.replace(" ", "") == typed]  # "wholefoods"
        close = close or get_close_matches(typed, sorted(known), 2, 0.84 if typed.isascii() else 0.8)
        if len(close) == 1:
            return replace(names[0], found_as=[normalize("NFC", close[0])])
    return None


async def given_back_otherwise(reading: Reading, part: Slice, question: Question, calls: Calls) -> list[str]:
    """One shop's refund is another's cancellation, so "none" is not the whole answer."""
    widened = replace(reading, statuses=list(rows.GIVEN_BACK))
    result = await calls.make("summarize_orders", money_plan.filters(widened, "orders", part, Shape("total")))
    lines = [say(question.language, "orders.otherwise"), *rows.totals(result, question.language)]
    return [" ".join(lines)] if rows.matched(result) else []


async def in_any_status(reading: Reading, part: Slice, question: Question, calls: Calls) -> list[str]:
    """Whoever asks whether the lamp has arrived wants to know where it is if it has not."""
    arguments = money_plan.filters(replace(reading, statuses=[]), "orders", part, Shape("rows"))
    result = await calls.make("list_orders", arguments | {"page_size": _LATEST})
    page = rows.bullets(rows.listed(result.reply, question.language))
    rest = rows.shown(len(page), rows.matched(result), question.language)
    return ["\n".join([say(question.language, "orders.any_status"), *page, *rest])] if page else []


async def what_came_back(
    reading: Reading, result: Result, part: Slice, question: Question, calls: Calls
) -> list[str]:
    """Refunds and cancellations that the figure for a merchant or product does not show."""
    reply, language = result.reply, question.language
    if not (part.names or reading.excluded_names) or not rows.matched(result) or not calls.left:
        return []
    if isinstance(reply, SummarizeOrdersResponse):
        if reading.statuses or not any(Decimal(total.given_back or 0) for total in reply.totals):
            return []
        arguments = money_plan.filters(reading, "orders", part, Shape("total"))
        excluded = list(dict.fromkeys([*reading.excluded_statuses, *rows.GIVEN_BACK]))
        kept = await calls.make(result.tool, arguments | {"exclude_statuses": excluded})
        return [" ".join([say(language, "orders.kept"), *rows.order_totals(kept, language)])]
    if (
        not part.names
        or not reading.has("spend")
        or money_plan.direction_of(reading) != "withdrawal"
        or reading.bounds
    ):
        return []
    arguments = money_plan.filters(reading, "transactions", part, Shape("total"))
    back = (await calls.make(result.tool, arguments | {"type": "deposit"})).reply
    assert isinstance(back, SummarizeTransactionsResponse)
    return money_text.came_back(back, language)


async def units_in(
    reading: Reading, result: Result, part: Slice, question: Question, calls: Calls
) -> list[Answer]:
    """A summary adds quantities if it is to rank by them."""
    if (part.names and not reading.has("dimension")) or not (rows.matched(result) and calls.left):
        return []
    arguments = money_plan.filters(reading, "orders", part, Shape("groups", by="product"))
    reply = (await calls.make("summarize_orders", arguments | {"group_sort": "quantity"})).reply
    assert isinstance(reply, SummarizeOrdersResponse)
    quantities = [total.item_quantity for total in reply.totals]
    if not all(quantities):  # The sum of the known ones would pass for the whole.
        return [declined(units_asked(reading), question.language, "unrecorded")]
    quantity = sum(map(Decimal, quantities), Decimal(0))
    return [Answer(say(question.language, "groups.quantity", quantity=number(quantity)))] if quantity else []


async def items_of(result: Result, pick: str, question: Question, calls: Calls) -> list[str]:
    """A listed order carries only its first items, and no quantities are shown for them."""
    if not isinstance(result.reply, ListOrdersResponse) or not result.reply.orders:
        return []
    reply = (await calls.make("get_order", {"order_id": result.reply.orders[0].order_id})).reply
    assert isinstance(reply, GetOrderResponse)
    return rows.one_order(reply, question.language, pick)[1:]


async def nothing_to_exclude(reading: Reading, sources: Sequence[Source], calls: Calls) -> list[Name]:
    """The excluded words that are in no record. "Except food" must not pass for applied."""
    absent = []
    for name in reading.excluded_names:
        if not name.is_a_shop() and calls.left >= len(sources) and not await holding([name], sources, calls):
            absent.append(name)
    return absent
