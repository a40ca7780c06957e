"""Puts the results for orders or transactions into words, in the shape that was asked for."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

from neverwho.llm_gateway.answering import Language, Question, Result
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.amounts import BOUND_TESTS
from neverwho.llm_gateway.builtin.money_plan import Slice
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import Shape
from neverwho.llm_gateway.builtin.wording import money, number, one_line, rounded, say, term
from neverwho.llm_gateway.periods import Period
from neverwho.v1 import orders_pb2 as orders

_MOST_NAMES_SHOWN = 5
Summary = orders.SummarizeOrdersResponse | orders.SummarizeTransactionsResponse


def compose(
    reading: Reading, question: Question, shape: Shape, slices: Sequence[Slice], results: Sequence[Result]
) -> list[str]:
    language = question.language
    labels = [_label(part, slices, language) for part in slices]
    lines = []
    for part, label, result in zip(slices, labels, results, strict=True):
        if shape.form == "rows":
            body = _rows(reading, result, part, shape, language)
        elif shape.form == "groups":
            body = _groups(reading, result, part, shape, question)
        else:
            body = _total(reading, result, language)
        lines += [
            f"{label} {body[0]}".strip(),
            *body[1:],
            *rows.conditions(result, language, grouping=shape.form == "groups"),
        ]
    apart = [index for index, part in enumerate(slices) if not part.together]
    if shape.form == "total" and len(apart) == 2 and slices[0].currency == slices[1].currency:
        lines += _difference(
            reading, [labels[i].rstrip(":") for i in apart], [results[i] for i in apart], language
        )
        if len(slices) == 2 and slices[0].period != slices[1].period and not reading.has("compare"):
            lines += _sum(slices, results, language)
    elif shape.form == "total" and len(reading.periods) == len(slices) > 2:
        lines += _sum(slices, results, language)
    return lines


def period_label(period: Period) -> str:
    first, last = period.first, period.last
    if period.since or period.before:
        return " ~ ".join(
            f"{end:%Y-%m-%d %H:%M}" if end else "" for end in (period.since, period.before)
        ).strip()
    if period.is_a_month:
        return f"{first:%Y-%m}"
    return str(first) if first == last else f"{first or ''} ~ {last or ''}".strip()


def _label(part: Slice, slices: Sequence[Slice], language: Language) -> str:
    if part.together:
        return say(language, "together")
    words = (
        [period_label(part.period)] if part.period and any(s.period != part.period for s in slices) else []
    )
    words += [one_line(name.text) for name in part.names if any(s.names != part.names for s in slices)]
    words += [part.currency] if any(s.currency != part.currency for s in slices) else []
    return " ".join(words) + ":" if words else ""


def _summary(result: Result) -> Summary:
    assert isinstance(result.reply, orders.SummarizeOrdersResponse | orders.SummarizeTransactionsResponse)
    return result.reply


def _total(reading: Reading, result: Result, language: Language) -> list[str]:
    reply, lines = _summary(result), rows.totals(result, language)
    totals: list[rows.Total] = list(reply.totals)
    for index, total in enumerate(totals):
        figure = _figure(result, total)
        if "average" in reading.all("measure"):
            of_orders = isinstance(total, orders.OrderTotal) and total.item_quantity
            key = "average.order" if of_orders else "average"
            lines[index] = (
                say(language, key, amount=money(total.average, total.currency, language)) + " " + lines[index]
            )
        if reading.has("against"):
            amounts = [money(value, total.currency, language) for value in (figure, reading.one("against"))]
            lines.append(
                compared(amounts, figure - Decimal(reading.one("against")), total.currency, language)
            )
    if "count" in reading.all("measure") and _is_mixed([result]) and reply.matched_count:
        lines.insert(0, say(language, "transactions.count", n=reply.matched_count))
    if names := list(dict.fromkeys(one_line(group.key, 60) for group in reply.groups if group.key)):
        rest = len(names) - _MOST_NAMES_SHOWN
        listed = ", ".join(names[:_MOST_NAMES_SHOWN]) + (" …" if rest > 0 else "")
        lines.append(say(language, "matched_names", names=listed))
    return lines


def came_back(reply: orders.SummarizeTransactionsResponse, language: Language) -> list[str]:
    return [
        say(
            language, "total.came_back", amount=money(total.deposits, total.currency, language), n=total.count
        )
        for total in reply.totals
    ]


def _figure(result: Result, total: rows.Total) -> Decimal:
    """The one amount that a total is compared by."""
    if isinstance(total, orders.OrderTotal):
        return Decimal(
            total.item_amount or (total.net if getattr(result.request, "statuses", ()) else total.spent) or 0
        )
    by_type = {"deposit": total.deposits, "withdrawal": total.withdrawals}
    return Decimal(by_type.get(_direction(result), total.net) or 0)


def _direction(result: Result) -> str:
    """The type that was asked for; or withdrawals, if there is nothing else."""
    only_out = not any(getattr(total, "deposit_count", 0) for total in _summary(result).totals)
    return getattr(result.request, "type", "") or ("withdrawal" if only_out else "")


def _figures(result: Result) -> dict[str, Decimal]:
    return {total.currency: _figure(result, total) for total in _summary(result).totals}


def compared(labels: Sequence[str], gap: Decimal, currency: str | None, language: Language) -> str:
    by = say(language, "count", n=int(abs(gap))) if currency is None else money(abs(gap), currency, language)
    return say(language, "more" if gap > 0 else "less" if gap else "same", a=labels[0], b=labels[1], by=by)


def _difference(
    reading: Reading, labels: Sequence[str], results: Sequence[Result], language: Language
) -> list[str]:
    if len(reading.names) > 1 and reading.all("spend") == ["goods"] and not reading.has("measure"):
        return []  # "Which did I buy more of?" is about the quantities, which are shown.
    if "count" in reading.all("measure"):
        return [
            compared(labels, Decimal(rows.matched(results[0]) - rows.matched(results[1])), None, language)
        ]
    if "average" in reading.all("measure") or _is_mixed(results):
        return []
    one, other = map(_figures, results)
    return [
        compared(labels, one.get(currency, Decimal(0)) - other.get(currency, Decimal(0)), currency, language)
        for currency in one | other
    ]


def _is_mixed(results: Sequence[Result]) -> bool:
    """Deposits and withdrawals together have no one figure."""
    return not all(map(_direction, results))


def _sum(slices: Sequence[Slice], results: Sequence[Result], language: Language) -> list[str]:
    """Periods that do not overlap, added up."""
    days = [part.period for part in slices if part.period]
    if len(days) < len(slices) or _is_mixed(results) or any(a.overlaps(b) for a, b in combinations(days, 2)):
        return []
    sums: dict[str, Decimal] = {}
    for currency, figure in (pair for result in results for pair in _figures(result).items()):
        sums[currency] = sums.get(currency, Decimal(0)) + figure
    amounts = ", ".join(money(figure, currency, language) for currency, figure in sums.items())
    count = say(language, "count", n=sum(map(rows.matched, results)))
    return [f"{say(language, 'together')} {amounts} ({count})"] if sums else []


def _rows(reading: Reading, result: Result, part: Slice, shape: Shape, language: Language) -> list[str]:
    kind, count = result.tool.partition("_")[2], rows.matched(result)
    page = rows.listed(result.reply, language)
    if not page:
        return [say(language, f"{kind}.none")]
    heading = say(language, f"{kind}.count", n=count)
    if shape.nth:
        chosen = page[shape.nth - 1 :]
        return [f"{say(language, 'nth', n=shape.nth)} {chosen[0]}" if chosen else heading]
    if shape.limit == 1 and part.sort:
        return [f"{say(language, f'first.{part.sort}')} {page[0]}"]
    lines = [heading, *rows.bullets(page), *rows.shown(len(page), count, language)]
    listed = getattr(result.reply, kind)
    if (
        "total" in reading.all("measure")
        and len({(row.currency, getattr(row, "type", "")) for row in listed}) == 1
    ):
        amount = sum(Decimal(getattr(row, "amount", "") or getattr(row, "total", "") or 0) for row in listed)
        lines.append(f"{say(language, 'together')} {money(Decimal(amount), listed[0].currency, language)}")
    return lines


def leader(result: Result, shape: Shape) -> dict[str, str]:
    """The facts of the row or group that the answer puts first."""
    place = max(0, shape.nth - 1)
    if shape.form == "rows":
        return next(iter(rows.facts(result.reply)[place:]), {}) if shape.nth or shape.limit == 1 else {}
    reply = _summary(result)
    whole = shape.rank == "most" or len(reply.groups) == reply.group_count
    if not (shape.rank and whole and len(reply.totals) == 1) or shape.rank_by == "price":
        return {}
    leading = _ranked(result, shape)[place:]
    return {shape.by: leading[0].key} if leading else {}


def _ranked(result: Result, shape: Shape) -> list[rows.Total]:
    groups: list[rows.Total] = list(_summary(result).groups)
    if shape.rank and shape.by == "month":
        groups.sort(key=lambda total: -(total.count if shape.rank_by != "amount" else _figure(result, total)))
    return groups[::-1] if shape.rank == "least" else groups


def _groups(reading: Reading, result: Result, part: Slice, shape: Shape, question: Question) -> list[str]:
    language, reply = question.language, _summary(result)
    by = getattr(result.request, "group_by", "")
    if not reply.matched_count:
        return rows.totals(result, language)
    if "average" in reading.all("measure") and shape.by in ("month", "day"):
        return [
            *_average_over_time(result, part.period, shape.by, question, "count" in reading.all("measure")),
            *rows.totals(result, language),
        ]
    groups: list[rows.Total] = list(reply.groups)
    if shape.rank_by == "price" and by == "product":
        return _by_price(reply, shape, language)
    if reading.has("having"):
        return _having(reading, result, language)
    if shape.rank == "least" and len(groups) < reply.group_count:
        return [say(language, "groups.too_many", n=reply.group_count)]
    groups = _ranked(result, shape)
    # Amounts in different currencies do not rank against each other.
    apart = {total.currency if shape.rank and shape.rank_by == "amount" else "" for total in groups}
    ranked = ([total for total in groups if currency in ("", total.currency)] for currency in sorted(apart))
    groups = [total for some in ranked for total in some[: shape.limit]]
    lines = [rows.group(total, by, language) for total in groups]
    if "average" in reading.all("measure"):
        lines = [
            f"{line}. {say(language, 'average', amount=money(total.average, total.currency, language))}"
            for line, total in zip(lines, groups, strict=False)
        ]
    if shape.nth and len(apart) == 1 and len(lines) >= shape.nth:
        return [f"{say(language, 'nth', n=shape.nth)} {lines[shape.nth - 1]}"]
    if shape.rank:
        return [say(language, f"groups.{shape.rank}"), *rows.bullets(lines)]
    heading = rows.totals(result, language)
    if "count" in reading.all("measure") and by in ("product", "counterparty") and len(reply.totals) == 1:
        heading.append(say(language, "groups.count", group=term(language, by), n=reply.group_count))
    return [*heading, *rows.bullets(lines), *rows.shown(len(lines), reply.group_count, language)]


def _having(reading: Reading, result: Result, language: Language) -> list[str]:
    """The groups whose own total passes the question's amount."""
    reply, (bound, value) = _summary(result), reading.all("having")
    if len(reply.groups) < reply.group_count:
        return [say(language, "groups.too_many", n=reply.group_count)]
    groups: list[rows.Total] = list(reply.groups)
    kept = [total for total in groups if BOUND_TESTS[bound](_figure(result, total), Decimal(value))]
    lines = [rows.group(total, getattr(result.request, "group_by", ""), language) for total in kept]
    return [
        say(language, "groups.having", words=reading.words_for("amount")[0], n=len(kept)),
        *rows.bullets(lines),
    ]


def _by_price(reply: Summary, shape: Shape, language: Language) -> list[str]:
    if len(reply.groups) < reply.group_count:
        return [say(language, "groups.too_many", n=reply.group_count)]
    prices = [
        (rounded(Decimal(total.item_amount) / Decimal(total.item_quantity), total.currency), total)
        for total in reply.groups
        if isinstance(total, orders.OrderTotal)
        and total.item_amount
        and Decimal(total.item_quantity or 0) > 0
    ]
    prices.sort(key=lambda pair: pair[0], reverse=shape.rank == "most")
    lines = [f"{one_line(total.key)}: {money(price, total.currency, language)}" for price, total in prices]
    return [
        say(language, "groups.prices" if lines else "groups.no_prices"),
        *rows.bullets(lines[: shape.limit]),
    ]


def _average_over_time(
    result: Result, period: Period | None, unit: str, question: Question, counted: bool
) -> list[str]:
    """Over the period up to today, or else from the first month with a record to the last."""
    reply, today = _summary(result), question.now.date()
    if period and period.first:
        first, last = period.first, max(period.first, min(period.last or today, today))
        months = (last.year - first.year) * 12 + last.month - first.month + (first.day == 1)
        count = (last - first).days + 1 if unit == "day" else max(1, months)
    else:
        numbers = [int(group.key[:4]) * 12 + int(group.key[5:7]) for group in reply.groups if group.key]
        if not numbers or len(reply.groups) < reply.group_count:
            return []
        count = max(numbers) - min(numbers) + 1
    if counted:
        each = number(round(Decimal(reply.matched_count) / count, 2))
        return [
            say(question.language, f"average.{unit}", n=count, amount=say(question.language, "count", n=each))
        ]
    lines = []
    for currency, figure in _figures(result).items():
        mean = rounded(figure / count, currency)
        lines.append(
            say(
                question.language, f"average.{unit}", n=count, amount=money(mean, currency, question.language)
            )
        )
    return lines
