"""Fetches and answers a question about orders or transactions."""

from collections.abc import Sequence
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Question, Result
from neverwho.llm_gateway.builtin import money_checks, money_plan, money_probes, money_text, rows
from neverwho.llm_gateway.builtin.among import by_day, in_hours
from neverwho.llm_gateway.builtin.answers import Led, declined, joined, qualified
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money_plan import Slice, Source
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.others import is_the_buyer
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.routing import UNDER_WAY, names_records
from neverwho.llm_gateway.builtin.shaping import Shape, money_shape
from neverwho.llm_gateway.builtin.wording import quoted, say
from neverwho.v1.orders_pb2 import ListOrdersResponse

# A source's results, one for each slice.
Results = list[Result]


async def answer_money(asked: Reading, question: Question, calls: Calls) -> Answer:
    language = question.language
    if asked.has("balance"):
        return Answer(say(language, "no_balance"), not_applied=asked.words_for("balance"))
    if any(period.first and period.first > question.now.date() for period in asked.periods):
        return declined(asked.words_for("period"), language)  # No record lies ahead.
    reading = money_checks.as_meant(asked)
    shape = money_shape(reading)
    names, loose = money_plan.split_names(reading)
    slices = money_plan.slices_of(reading, names, shape)
    sources = money_plan.sources_of(reading, shape)
    if impossible := money_checks.impossible(reading, shape, slices, sources):
        return declined(impossible, language)

    if reading.has("card") and not any(name.role == "account" for name in reading.names):
        reading, loose = await money_probes.on_the_card(reading, loose, calls)
        names = names or money_plan.split_names(reading)[0]
        slices = money_plan.slices_of(reading, names, shape)
    if set(reading.all("type")) == {"deposit", "withdrawal"} and shape.limit == 1 and len(slices) == 1:
        sides = [reading.saying(type=[side]) for side in reading.all("type")]
        return joined([await answer_money(side, question, calls) for side in sides])
    if shape.by == "day" and not ("average" in reading.all("measure") and reading.periods):
        return await by_day(reading, sources, slices, language, calls)
    hours = reading.words_for("period") if any(p.since or p.before for p in reading.periods) else []
    if hours and money_checks.is_of_any_day(reading, question.now):
        return declined(hours, language)
    if hours and len(slices) == 1 and not money_checks.categories(reading, of_orders=False):
        summed = reading.saying(measure=reading.all("measure") or ["total"] * (shape.form == "total"))
        if timed := await in_hours(summed, sources, slices[0], language, calls):
            return qualified(timed, [name.text for name in loose], language)
    if len(slices) * len(sources) > money_checks.MOST_SLICES:
        sources = (await money_probes.holding(names, sources, calls))[:1] or sources[:1]
    made = await calls.make_all(
        money_plan.call_for(reading, source, part, shape) for source in sources for part in slices
    )
    fetched = [made[at : at + len(slices)] for at in range(0, len(made), len(slices))]
    found = [results for results in fetched if any(map(rows.matched, results))]
    if shape.by == "product" or not _either_may_be_meant(reading):
        found = found[:1]

    if not found and (unknown := await money_probes.unknown(reading, names, sources, calls)):
        if any(is_the_buyer(name.text, reading.text) for name in unknown):
            return Answer(say(language, "only_own"))
        renamed = await _renamed(reading, unknown, sources, question, calls, len(slices) * len(sources))
        if not renamed and loose and calls.left >= 2 * len(sources) and not unknown[0].is_evident():
            rest = replace(reading, names=[name for name in reading.names if name not in unknown])
            other = await answer_money(rest, question, calls)  # "the lamp that I bought as a gift"
            renamed = qualified(other, [n.text for n in unknown], language) if other.matched_count else None
        absent = declined([name.text for name in unknown], language, "no_name")
        return renamed or replace(absent, not_applied=[*absent.not_applied, *(name.text for name in loose)])
    if not found and "orders" in sources and (lacking := await money_probes.unrecorded(reading, calls)):
        return declined(lacking, language, "unrecorded")
    if not found and await money_probes.is_another_currency(reading, sources, calls):
        return declined(reading.all("currency"), language, "no_currency")
    if not found and reading.excluded_statuses and not reading.has("source"):
        return declined(reading.words_for("exclusion", "status"), language)  # Only orders have a status.
    of_orders = bool(found) and money_plan.source_of(found[0][0]) == "orders"
    if found and (kinds := money_checks.categories(reading, of_orders=of_orders)):
        return declined(kinds, language, "no_categories")
    if (of_orders or not found) and (prices := money_checks.bounds_on_items(reading)):
        return declined(prices, language, "item_prices")
    if of_orders and len(reading.names) == 1 and calls.left > len(slices) * len(sources):
        if not (name := await money_probes.as_whole_word(reading.names[0], calls)):
            return declined([reading.names[0].text], language, "no_name")
        if name != reading.names[0]:
            return await answer_money(replace(reading, names=[name]), question, calls)
    if of_orders and money_checks.asks_for_a_product(reading):
        return await answer_money(reading.saying(dimension=["product"]), question, calls)
    if of_orders and money_checks.asks_for_a_unit_price(reading):
        priced = reading.saying(dimension=["product"], price=[""], rank=["most"], measure=[])
        return await answer_money(priced, question, calls)
    if found and (fairer := await _ranked_fairly(reading, slices, found[0], calls)):
        return await answer_money(fairer, question, calls)

    if found and (missing := await money_probes.nothing_to_exclude(reading, sources, calls)):
        return declined([name.text for name in missing], language, "no_name")

    told = [
        await _block(
            reading, question, shape, slices, results, calls, labelled=bool(found) and len(sources) > 1
        )
        for results in found or fetched
    ]
    blocks, lacking = [block.text for block in told], [part for block in told for part in block.not_applied]
    if not found and len(slices) == 1 and {"refunded", "returned"} & set(reading.statuses) and calls.left:
        blocks += await money_probes.given_back_otherwise(reading, slices[0], question, calls)
    if not found and len(slices) == 1 and names and reading.statuses and "orders" in sources and calls.left:
        blocks += await money_probes.in_any_status(reading, slices[0], question, calls)
    if reading.has("any_account"):
        blocks.append(say(language, "any_account"))
    first = money_text.leader(found[0][0], shape) if len(found) == len(slices) == 1 else {}
    answer = Led(
        "\n\n".join(blocks),
        _matched(reading, slices, (found or fetched)[0]),
        not_applied=lacking,
        first=first,
    )
    if (
        slices[0].sort in ("newest", "oldest")
        and found
        and any(not row["day"] for row in rows.facts(found[0][0].reply)[:1])
    ):
        return qualified(answer, reading.words_for("sort"), language, "unrecorded")
    uncounted = money_checks.units_asked(reading) if found and not of_orders else []
    return qualified(answer, [*(name.text for name in loose), *hours, *uncounted], language)


async def _renamed(
    reading: Reading,
    unknown: Sequence[Name],
    sources: Sequence[Source],
    question: Question,
    calls: Calls,
    spare: int,
) -> Answer | None:
    """The answer under the name that the records have. A guess at a slip is owned up to."""
    if not (names_records(reading) or reading.periods):
        return None
    full = await money_probes.in_other_order(unknown, sources, calls, spare)
    name = full or await money_probes.misspelt(unknown, sources, calls, spare)
    if not name:
        return None
    names = [name if other is unknown[0] else other for other in reading.names]
    answer = await answer_money(replace(reading, names=names), question, calls)
    guess = say(question.language, "guessed", word=quoted(name.text), name=quoted(name.found_as[0]))
    return answer if full else replace(answer, text=f"{guess}\n{answer.text}")


def _either_may_be_meant(reading: Reading) -> bool:
    """What was spent may be on the card or at the shop. What was bought is in the first that has any."""
    return "goods" not in reading.all("spend") and (
        not reading.has("source") or len(reading.all("source")) > 1
    )


async def _ranked_fairly(
    reading: Reading, slices: Sequence[Slice], results: Results, calls: Calls
) -> Reading | None:
    """The question again, if a ranking by amount met a credit note or several currencies."""
    reply = results[0].reply
    credit_note = isinstance(reply, ListOrdersResponse) and any(o.total.startswith("-") for o in reply.orders)
    if credit_note and reading.all("sort") == ["smallest"] and not reading.statuses:
        return replace(reading, bounds=reading.bounds | {"amount_min": "0"})
    currencies = await money_probes.currencies_ranked(reading, slices, results, calls)
    return reading.saying(currency=currencies) if currencies else None


async def _block(
    reading: Reading,
    question: Question,
    shape: Shape,
    slices: Sequence[Slice],
    results: Results,
    calls: Calls,
    *,
    labelled: bool,
) -> Answer:
    """What one source has to say. Its last line is the conditions, so notes go before that."""
    source = money_plan.source_of(results[0])
    lines = money_text.compose(reading, question, shape, slices, results)
    notes, units = [], []
    # One row is its own total, unless only some of an order's items were asked about.
    shown_whole = 0 if source == "orders" and reading.names else 1
    if len(results) == 1 and shape.form == "total":
        notes = await money_probes.what_came_back(reading, results[0], slices[0], question, calls)
    elif len(results) == 1 and shape.limit == 1 and "product" in reading.all("dimension") and calls.left:
        notes = await money_probes.items_of(results[0], reading.one("item"), question, calls)
    elif len(results) == 1 and shape.with_total and rows.matched(results[0]) > shown_whole and calls.left:
        summary = await calls.make(
            f"summarize_{source}", money_plan.filters(reading, source, slices[0], shape)
        )
        notes = rows.totals(summary, question.language)
    if (
        source == "orders"
        and money_checks.units_asked(reading)
        and shape.form != "rows"
        and len(results) == 1
    ):
        units = await money_probes.units_in(reading, results[0], slices[0], question, calls)
        notes = [*notes, *(note.text for note in units)]
    if source == "orders" and set(reading.statuses) - set(UNDER_WAY) and reading.has("period", "when"):
        notes = [*notes, say(question.language, "order_dates")]
    end = len(lines) - bool(notes and rows.conditions(results[-1], question.language, grouping=False))
    heading = [say(question.language, f"from_{source}")] if labelled else []
    text = "\n".join([*heading, *lines[:end], *notes, *lines[end:]])
    return Answer(text, not_applied=[part for note in units for part in note.not_applied])


def _matched(reading: Reading, slices: Sequence[Slice], results: Results) -> int:
    """Of periods or currencies side by side, all; of a comparison, the first."""
    counts = [rows.matched(result) for result in results]
    if len(slices) in (len(reading.periods), len(reading.all("currency"))) and not reading.has("compare"):
        return sum(counts)
    return counts[-1 if slices[-1].together else 0]
