"""A question about a few picked rows: "how many of my last 10 payments were at Starbucks?"

No tool filters after it picks. So the rows are picked, then picked again with the further conditions,
and those that come back both times are the ones asked about.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from neverwho.llm_gateway.answering import Answer, Language, Result
from neverwho.llm_gateway.builtin import events, money_plan, money_probes, rows
from neverwho.llm_gateway.builtin.answers import Unanswerable
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.composing import describe_result
from neverwho.llm_gateway.builtin.conditions import describe_conditions
from neverwho.llm_gateway.builtin.money_plan import Slice, Source
from neverwho.llm_gateway.builtin.money_text import period_label
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS, Shape
from neverwho.llm_gateway.builtin.wording import money, rounded, say, term

_BY_RANK = {"most": "largest", "least": "smallest"}
# What neither part may say.
_BEYOND = ("sku", "times", "order_id", "step_back", "card", "account", "balance", "compare", "trend", "nth")


@dataclass(frozen=True)
class _Row:
    line: str
    facts: dict[str, str]

    @property
    def amount(self) -> Decimal:
        return Decimal(self.facts.get("amount") or 0)


async def answer_among(
    inner: Reading, outer: Reading, topic: str, language: Language, calls: Calls
) -> Answer:
    sorts = [sort for sort in inner.all("sort") if not (inner.has("recently") and sort == "newest")]
    sort = (sorts or inner.all("sort") or [_BY_RANK.get(inner.one("rank"), "newest")])[0]
    count = int(inner.one("count"))
    clash = any(
        getattr(inner, kind) and getattr(outer, kind) for kind in ("periods", "statuses", "excluded_names")
    )
    clash = clash or bool(inner.bounds.keys() & outer.bounds.keys()) or len(inner.periods + outer.periods) > 1
    if beyond := [w for part in (inner, outer) for w in (*part.not_applied, *part.words_for(*_BEYOND))]:
        raise Unanswerable(beyond)
    if clash or inner.has("dimension", "where", "who") or not 0 < count <= MOST_ROWS:
        raise Unanswerable([inner.text])
    fetch = _events if topic == "events" else _money
    first, second = await fetch(inner, outer, sort, count, calls)
    picked = _in_order([row for result in first for row in _rows_of(result, language)], sort)[:count]
    if not picked:
        return Answer("\n".join(describe_result(first[0], language)))
    again = {row["id"] for result in second for row in rows.facts(result.reply)}
    kept = [row for row in picked if row.facts["id"] in again]
    if sort in _BY_RANK.values():
        _one_kind(picked, inner)
    heading = say(
        language,
        "among.all" if first == second else "among",
        n=len(picked),
        order=term(language, sort),
        kept=len(kept),
    )
    described = (
        describe_conditions(results[0].tool, results[0].request, language) for results in (first, second)
    )
    own, both = described
    lines = [
        heading,
        *_about(kept, outer, language),
        say(language, "among.picked", conditions="; ".join(own)),
    ]
    if further := [condition for condition in both if condition not in own]:
        lines.append(say(language, "conditions", conditions="; ".join(further)))
    return Answer("\n".join(lines), len(kept))


async def by_day(
    reading: Reading, sources: Sequence[Source], slices: Sequence[Slice], language: Language, calls: Calls
) -> Answer:
    """No tool groups money by day, so this needs every row on one page."""
    result = await _first_with_rows(reading, sources, slices[0], MOST_ROWS, calls)
    some = _rows_of(result, language)
    of_items = money_plan.source_of(result) == "orders" and reading.names
    beyond = "average" in reading.all("measure") or reading.has("having", "card") or reading.excluded_names
    if not some or len(some) < rows.matched(result) or len(slices) > 1 or of_items or beyond:
        raise Unanswerable(reading.words_for("dimension"), "by_day")
    return Answer(
        "\n".join([*_grouped(some, "day", reading, language), *rows.conditions(result, language)]), len(some)
    )


async def in_hours(
    reading: Reading, sources: Sequence[Source], part: Slice, language: Language, calls: Calls
) -> Answer | None:
    """The tools know days, not hours, so this needs every row of those days on one page, with its time."""
    assert part.period
    result = await _first_with_rows(reading, sources, part, MOST_ROWS, calls)
    some = _rows_of(result, language)
    timed = all(row.facts["moment"][11:19] not in ("", "00:00:00") for row in some)
    of_items = money_plan.source_of(result) == "orders" and (reading.names or reading.excluded_names)
    if not (some and timed) or len(some) < rows.matched(result) or of_items or reading.has("nth", "against"):
        return None
    ends = part.period.arguments(moments=True)
    kept = [
        row for row in some if ends.get("since", "") <= row.facts["moment"][:19] < ends.get("before", "9")
    ]
    heading = say(language, "among.hours", n=len(some), kept=len(kept), hours=period_label(part.period))
    lines = [heading, *_about(kept, reading, language), *rows.conditions(result, language)]
    return Answer("\n".join(lines), len(kept))


async def _first_with_rows(
    reading: Reading, sources: Sequence[Source], part: Slice, count: int, calls: Calls
) -> Result:
    for source in sources:
        result = await calls.make(*money_plan.call_for(reading, source, part, Shape("rows", limit=count)))
        if rows.matched(result):
            break
    return result


def _narrowed(inner: Reading, outer: Reading) -> Reading:
    kinds = ("periods", "names", "excluded_names", "statuses", "excluded_statuses")
    both = replace(inner, bounds=inner.bounds | outer.bounds)
    for kind in kinds:
        setattr(both, kind, getattr(inner, kind) + getattr(outer, kind))
    return both.saying(**{tag: outer.all(tag) for tag in ("outcome", "event", "address") if outer.has(tag)})


async def _events(
    inner: Reading, outer: Reading, sort: str, count: int, calls: Calls
) -> tuple[list[Result], list[Result]]:
    inner = inner.saying(attempt=[""]) if outer.has("outcome") else inner  # "Of the last 20 logins…"
    both = _narrowed(inner, outer)
    if sort not in ("newest", "oldest") or both.excluded_names or both.bounds or both.statuses:
        raise Unanswerable([outer.text])
    view = {"sort": sort, "page_size": count}
    first, second = [
        await calls.make_all(("query_events", part | view) for part in await events.slices_of(reading, calls))
        for reading in (inner, both)
    ]
    return first, second


async def _money(
    inner: Reading, outer: Reading, sort: str, count: int, calls: Calls
) -> tuple[list[Result], list[Result]]:
    shape, both = Shape("rows", limit=count), _narrowed(inner, outer)
    names, loose = money_plan.split_names(both)
    if loose or (inner.names and outer.names) or outer.has("outcome", "address", "login", "transfer"):
        raise Unanswerable([outer.text])
    own = Slice(next(iter(inner.periods), None), inner.names, sort, inner.one("currency"))
    part = Slice(next(iter(both.periods), None), names, sort, outer.one("currency") or own.currency)
    sources = money_plan.sources_of(inner, shape)
    first = await _first_with_rows(inner, sources, own, count, calls)
    source = money_plan.source_of(first)
    if outer.has("type", "spend") and not money_plan.direction_of(inner):
        both = both.saying(type=outer.all("type"), spend=outer.all("spend"))
    elif outer.has("type") and (source == "orders" or outer.all("type") != [money_plan.direction_of(inner)]):
        raise Unanswerable(outer.words_for("type"))
    of_items = source == "orders" and (outer.names or "product" in outer.all("dimension"))
    if (of_items and outer.has("sort", "rank", "group")) or (of_items and _sums_items(outer)):
        raise Unanswerable([outer.text])  # A listed order does not hold all of its items.
    if source == "transactions" and (outer.statuses or outer.excluded_statuses):
        raise Unanswerable(outer.words_for("status"))
    second = await calls.make(*money_plan.call_for(both, source, part, shape))
    if names and not rows.matched(second) and not await money_probes.holding(names, sources, calls):
        raise Unanswerable([name.text for name in names], "no_name")
    return [first], [second]


def _sums_items(outer: Reading) -> bool:
    """As against "how many had a candle?", which counts orders."""
    named = [name.text.lower() for name in outer.names] + outer.words_for("dimension")
    counted = any(f"how many {word}" in outer.text.lower() for word in named) or "몇 개 샀" in outer.text
    return counted or bool(set(outer.all("measure")) - {"count"})


def _rows_of(result: Result, language: Language) -> list[_Row]:
    return list(map(_Row, rows.listed(result.reply, language), rows.facts(result.reply)))


def _in_order(some: Sequence[_Row], sort: str) -> list[_Row]:
    if sort in ("newest", "oldest"):
        return sorted(some, key=lambda row: row.facts["moment"], reverse=sort == "newest")
    return sorted(some, key=lambda row: row.amount, reverse=sort == "largest")


def _one_kind(some: Sequence[_Row], reading: Reading, *facts: str) -> str:
    """Their currency. Amounts in several, and those of events, are neither added nor ranked."""
    kinds = {tuple(row.facts.get(fact, "") for fact in ("currency", *facts)) for row in some}
    if len(kinds) > 1 or any("amount" not in row.facts for row in some):
        raise Unanswerable(reading.words_for("measure", "sort", "rank") or [reading.text])
    return some[0].facts["currency"] if some else ""


def _about(kept: Sequence[_Row], outer: Reading, language: Language) -> list[str]:
    if not kept:
        return []
    by = next((by for by in (*outer.all("group"), *outer.all("dimension")) if by != "product"), "")
    of_money = "amount" in kept[0].facts
    if not by and outer.has("rank") and outer.has("where", "who"):
        by = "counterparty" if of_money else "login_name" if outer.has("who") else "source_address"
    if by:
        return _grouped(kept, by, outer, language)
    if sort := outer.one("sort") or _BY_RANK.get(outer.one("rank"), ""):
        if sort in _BY_RANK.values():
            _one_kind(kept, outer)
        best = [row.line for row in _in_order(kept, sort)[: int(outer.one("count") or 1)]]
        return [say(language, f"first.{sort}"), *rows.bullets(best)]
    lines = []
    if of_money and {"total", "average"} & set(outer.all("measure")):
        currency, total = _one_kind(kept, outer, "type"), sum((row.amount for row in kept), Decimal(0))
        if "average" in outer.all("measure"):
            mean = money(rounded(total / len(kept), currency), currency, language)
            lines.append(say(language, "average", amount=mean))
        lines.append(f"{say(language, 'together')} {money(total, currency, language)}")
    return [*lines, *rows.bullets([row.line for row in kept])]


def _grouped(kept: Sequence[_Row], by: str, outer: Reading, language: Language) -> list[str]:
    if by not in kept[0].facts:
        raise Unanswerable(outer.words_for("dimension", "where", "who"))
    groups: dict[str, list[_Row]] = defaultdict(list)
    for row in kept:
        groups[row.facts[by]].append(row)
    summed = "amount" in kept[0].facts and not (outer.has("often") or "count" in outer.all("measure"))
    currency = _one_kind(kept, outer, "type") if summed else ""
    sizes = {key: sum(row.amount if summed else Decimal(1) for row in some) for key, some in groups.items()}
    least = outer.one("rank") == "least" or outer.one("sort") == "smallest"
    by_date = by in ("day", "month") and not outer.has("rank", "sort")
    keys = sorted(sizes, reverse=True) if by_date else sorted(sizes, key=sizes.__getitem__, reverse=not least)
    lines = [
        f"{term(language, key) or say(language, 'unknown')}: {say(language, 'count', n=len(groups[key]))}"
        + (f", {money(Decimal(sizes[key]), currency, language)}" if summed else "")
        for key in keys
    ]
    return [say(language, "events.by", group=term(language, by)), *rows.bullets(lines)]
