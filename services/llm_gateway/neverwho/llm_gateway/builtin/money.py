"""Fetches and answers a question about orders or transactions."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from neverwho.llm_gateway.answering import Answer, Question, Result
from neverwho.llm_gateway.builtin import money_plan, money_text, rows
from neverwho.llm_gateway.builtin.answers import declined, qualified
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.lexicon.names import CARD_WORDS
from neverwho.llm_gateway.builtin.money_plan import Slice, Source
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.routing import names_records
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS, Shape, money_shape
from neverwho.llm_gateway.builtin.wording import say
from neverwho.v1.orders_pb2 import ListOrdersResponse, SummarizeOrdersResponse, SummarizeTransactionsResponse

_MOST_SLICES = 6
_MOST_NAMES = 5


async def answer_money(reading: Reading, question: Question, calls: Calls) -> Answer:
    language = question.language
    if reading.has("balance"):
        return Answer(say(language, "no_balance"), not_applied=reading.words_for("balance"))
    reading = _as_meant(reading)
    shape = money_shape(reading)
    names, loose = money_plan.split_names(reading)
    slices = money_plan.slices_of(reading, names, shape)
    sources = money_plan.sources_of(reading, shape)
    if impossible := _impossible(reading, shape, slices, sources):
        return declined(impossible, language)

    if reading.has("card") and not any(name.role == "account" for name in reading.names):
        reading, loose = await _on_the_card(reading, loose, calls)
    if len(slices) * len(sources) > _MOST_SLICES:
        sources = (await _holding(names, sources, calls))[:1] or sources[:1]
    fetched = await asyncio.gather(*(_fetch(reading, source, slices, shape, calls) for source in sources))
    found = [results for results in fetched if any(map(rows.matched, results))]
    if not found and (unknown := await _unknown(reading, names, sources, calls)):
        spare = len(slices) * len(sources)
        if names_records(reading) and (full := await _in_other_order(unknown, sources, calls, spare)):
            renamed = [full if name is unknown[0] else name for name in reading.names]
            return await answer_money(replace(reading, names=renamed), question, calls)
        return declined([name.text for name in (*unknown, *loose)], language, "no_name")
    if found and _leads_with_a_credit_note(reading, found[0][0]):
        return await answer_money(
            replace(reading, bounds={**reading.bounds, "amount_min": "0"}), question, calls
        )
    if len(found) > 1 and (shape.by == "product" or not _either_may_be_meant(reading)):
        found = found[:1]

    if found and (currencies := await _currencies_ranked(reading, slices, found[0], calls)):
        return await answer_money(
            replace(reading, said=reading.said | {"currency": currencies}), question, calls
        )

    blocks = []
    for results in found or fetched[:1]:
        lines = money_text.compose(reading, question, shape, slices, results)
        if len(sources) > 1 and found:
            lines.insert(0, say(language, f"from_{money_plan.source_of(results[0])}"))
        if shape.with_total and len(results) == 1 and rows.matched(results[0]) > 1 and calls.left:
            source = money_plan.source_of(results[0])
            summary = await calls.make(
                f"summarize_{source}", money_plan.filters(reading, source, slices[0], shape)
            )
            lines[-1:-1] = rows.totals(summary, language)
        if shape.form == "total" and len(results) == 1:
            lines[-1:-1] = await _what_came_back(reading, results[0], slices[0], question, calls)
        blocks.append("\n".join(lines))
    if not found and len(sources) > 1:
        blocks.append("\n".join(money_text.compose(reading, question, shape, slices, fetched[1])))
    if not found and len(slices) == 1 and {"refunded", "returned"} & set(reading.statuses) and calls.left:
        blocks += await _given_back_otherwise(reading, slices[0], question, calls)
    counts = [rows.matched(result) for result in (found or fetched)[0]]
    added = len(slices) in (len(reading.periods), len(reading.all("currency"))) and not reading.has("compare")
    answer = Answer("\n\n".join(blocks), sum(counts) if added else counts[-1 if slices[-1].together else 0])
    # These tools know days, not hours.
    hours = reading.words_for("period") if any(p.since or p.before for p in reading.periods) else []
    return qualified(answer, [*(name.text for name in loose), *hours, *reading.asides], language)


def _as_meant(reading: Reading) -> Reading:
    """Words that would mark a policy question are, in a question about records, part of what was bought."""
    words = reading.words_for("policy", "general") if reading.has("spend", "type", "measure") else []
    goods = [word for word in words if word.lower() not in money_text.NOT_GOODS]
    names = list(reading.names)
    for word in goods:
        for index, name in enumerate(names):
            if phrase := next(
                (p for p in (f"{name.text} {word}", f"{word} {name.text}") if p in reading.text), ""
            ):
                names[index] = replace(name, text=phrase)
        if not any(word in name.text for name in (*names, *reading.excluded_names)):
            names.append(Name(word))
    reading = replace(reading, names=names)
    if (
        money_text.TOTAL_AGAINST_AMOUNT.search(reading.text)
        and len(reading.bounds) == 1
        and not reading.has("listing", "measure", "which", "when", "where")
    ):
        said = reading.said | {"measure": ["total"], "against": list(reading.bounds.values())}
        return replace(reading, bounds={}, said=said)
    return reading


def _impossible(
    reading: Reading, shape: Shape, slices: Sequence[Slice], sources: Sequence[Source]
) -> list[str]:
    parts = [
        *reading.not_applied,
        *reading.words_for("times", "address", "outcome", "order_id", "clause", "login", "step_back"),
    ]
    per_day = shape.by == "day" and "average" in reading.all("measure") and reading.periods
    if shape.by not in ("", "month", "status", "product", "counterparty") and not per_day:
        parts += reading.words_for("dimension")
    if sources == ["transactions"] and (
        shape.by == "status"
        or reading.excluded_statuses
        or (reading.statuses and "refunded" not in reading.statuses)
    ):
        parts += reading.words_for("status", "state")
    if sources == ["orders"]:
        parts += reading.words_for("card", "transfer") + [
            n.text for n in reading.names if n.role == "account"
        ]
    if sources == ["transactions"] and reading.all("source") == ["orders"]:
        parts += reading.words_for("source")
    if sources == ["orders"] and shape.by == "counterparty":
        parts += reading.words_for("dimension", "where", "who")
    if len(reading.all("currency")) > 1 and reading.bounds:
        parts += reading.words_for("currency")
    if shape.form == "total":
        parts += reading.words_for("count")
    if (
        not reading.periods
        and not shape.by
        and shape.form == "total"
        and {"month", "day"} & set(reading.all("dimension"))
    ):
        parts += reading.words_for("dimension")
    if (
        reading.has("compare")
        and len(slices) < 2
        and shape.form == "total"
        and len(reading.all("type")) + reading.has("spend") < 2
    ):
        parts += reading.words_for("compare")
    if int(reading.one("count") or 0) > MOST_ROWS and not reading.has("sort", "rank"):
        parts += reading.words_for("count")
    if len(reading.all("group")) > 1:
        parts += reading.words_for("group")[1:]
    if len(slices) > _MOST_SLICES or max(len(reading.names), len(reading.excluded_names)) > _MOST_NAMES:
        parts.append(reading.text)
    return parts


async def _currencies_ranked(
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
    source = money_plan.source_of(result)
    reply = (
        await calls.make(f"summarize_{source}", money_plan.filters(reading, source, part, Shape("rows")))
    ).reply
    assert isinstance(reply, SummarizeOrdersResponse | SummarizeTransactionsResponse)
    return [total.currency for total in reply.totals] if len(reply.totals) > 1 else []


def _leads_with_a_credit_note(reading: Reading, result: Result) -> bool:
    """A credit note's total is below zero, and nobody means it by "my smallest order"."""
    page = result.reply.orders if isinstance(result.reply, ListOrdersResponse) else []
    return (
        reading.all("sort") == ["smallest"]
        and not reading.statuses
        and bool(page)
        and page[0].total.startswith("-")
    )


def _either_may_be_meant(reading: Reading) -> bool:
    """ "Spent" may mean the card or the shop. "Bought" and "ordered" mean the first that has any."""
    return "goods" not in reading.all("spend") and (
        not reading.has("source") or len(reading.all("source")) > 1
    )


async def _fetch(
    reading: Reading, source: Source, slices: Sequence[Slice], shape: Shape, calls: Calls
) -> list[Result]:
    return await asyncio.gather(
        *(calls.make(*money_plan.call_for(reading, source, part, shape)) for part in slices)
    )


async def _on_the_card(reading: Reading, loose: list[Name], calls: Calls) -> tuple[Reading, list[Name]]:
    """Only an account's name can tell a card's payments from others."""
    for word in CARD_WORDS:
        if rows.matched(await calls.make("summarize_transactions", {"account": word})):
            return replace(reading, names=[*reading.names, Name(word, "account")]), loose
    return reading, [*loose, Name(reading.words_for("card")[0])]


async def _holding(names: Sequence[Name], sources: Sequence[Source], calls: Calls) -> list[Source]:
    """The sources that have these names in any record, whatever its date or amount."""
    probes = [calls.make(f"summarize_{source}", money_plan.name_filter(source, names)) for source in sources]
    return [
        source
        for source, result in zip(sources, await asyncio.gather(*probes), strict=True)
        if rows.matched(result)
    ]


async def _unknown(
    reading: Reading, names: Sequence[Name], sources: Sequence[Source], calls: Calls
) -> Sequence[Name]:
    """With no match, tells "none that month" from a word that is in no record and may be no name at all."""
    if not names:
        return [name for name in reading.names if name.role == "account"]
    narrowed = reading.periods or reading.bounds or reading.has("status", "currency", "type")
    return [] if narrowed and calls.left >= len(sources) and await _holding(names, sources, calls) else names


async def _in_other_order(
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


async def _given_back_otherwise(reading: Reading, part: Slice, question: Question, calls: Calls) -> list[str]:
    """One shop's refund is another's cancellation, so "none" is not the whole answer."""
    widened = replace(reading, statuses=list(rows.GIVEN_BACK))
    result = await calls.make("summarize_orders", money_plan.filters(widened, "orders", part, Shape("total")))
    lines = [say(question.language, "orders.otherwise"), *rows.totals(result, question.language)]
    return [" ".join(lines)] if rows.matched(result) else []


async def _what_came_back(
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
