"""The conditions that a question states, for checking a plan that a model made."""

from dataclasses import dataclass, replace
from itertools import product

from neverwho.llm_gateway.answering import Question
from neverwho.llm_gateway.builtin import events, money_checks, money_plan
from neverwho.llm_gateway.builtin.conversation import plans_of
from neverwho.llm_gateway.builtin.implied import with_implied_periods
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import money_shape
from neverwho.llm_gateway.periods import Period

# More than a question's calls could cover.
_MOST = 9


@dataclass(frozen=True)
class Stated:
    """Conditions that one look-up has to apply together. A name is given as its spellings."""

    period: Period | None
    names: list[list[str]]
    excluded_names: list[list[str]]
    bounds: dict[str, str]
    # One word's statuses: "refunded" has two.
    statuses: list[str]
    # Those of all its words.
    any_status: list[str]
    excluded_statuses: list[str]
    # Deposit, withdrawal or a type of event.
    type: str
    sort: str
    # Every word was understood, and no earlier turn can have added a condition.
    is_whole: bool = False
    # A word such as "transfer", "card" or "where is" may fairly be sent as a name or a status.
    hints: bool = False


def is_for_the_builtin_planner(question: Question) -> bool:
    """About somebody else; or what takes several calls: a network, a checked code, a nested question."""
    return any(
        part.about_another or part.inner or part.reading.has("network", "sku") for part in plans_of(question)
    )


def order_numbers_in(question: Question) -> list[str]:
    return [n for part in plans_of(question) if "order" in part.topics for n in part.reading.all("order_id")]


def stated_in(question: Question) -> list[Stated]:
    """One for each of the periods, shops, statuses and so on that are asked about side by side."""
    stated = []
    for part in plans_of(question):
        dated, vague = with_implied_periods(part.reading, question.now)
        reading = part.reading.without("sort") if vague else dated
        whole = not (question.history or reading.not_applied or reading.asides or reading.has("recently"))
        if "money" in part.topics:
            own = _of_money(money_checks.as_meant(reading))
        else:
            own = _of_events(reading, prose="documents" in part.topics) if "events" in part.topics else []
        hints = reading.has("transfer", "not_transfer", "card", "account", "state", "where", "status")
        stated += [
            replace(one, is_whole=whole and len(reading.names) == len(one.names), hints=hints) for one in own
        ]
    return stated


def _of_money(reading: Reading) -> list[Stated]:
    names, _ = money_plan.split_names(reading)
    accounts = [name for name in reading.names if name.role == "account"]
    shape = money_shape(reading)
    return _each(
        reading,
        [[name, *accounts] for name in names] or [accounts],
        [money_plan.direction_of(reading)],
        list(shape.sorts),
    )


def _of_events(reading: Reading, *, prose: bool) -> list[Stated]:
    names = [name for name in events.names_in(reading) if not prose or events.is_surely_a_name(name)]
    addresses = [Name(address) for address in reading.all("address")]
    choices = [[name] for name in names] if any(name.joined for name in names[1:]) else [names]
    return _each(
        Reading(reading.text, periods=reading.periods),
        [[*some, address] for some in choices for address in addresses] or choices,
        events.types_of(reading) if reading.has("event", "outcome") else [""],
        [sort for sort in reading.all("sort") if sort in ("newest", "oldest")],
    )


def _each(reading: Reading, names: list[list[Name]], types: list[str], sorts: list[str]) -> list[Stated]:
    statuses = [[s for s in word.split(",") if s in reading.statuses] for word in reading.all("status")]
    periods: list[Period | None] = [*reading.periods] or [None]
    return [
        Stated(
            period=period,
            names=[name.spellings() for name in some],
            excluded_names=[name.spellings() for name in reading.excluded_names],
            bounds=reading.bounds,
            statuses=own,
            any_status=reading.statuses,
            excluded_statuses=reading.excluded_statuses,
            type=kind,
            sort=sort,
        )
        for period, some, own, kind, sort in product(
            periods[:_MOST], names[:_MOST], [*filter(None, statuses)] or [[]], types, sorts or [""]
        )
    ]
