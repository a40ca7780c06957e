"""The tool calls for a question about orders or transactions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from neverwho.llm_gateway.answering import Result
from neverwho.llm_gateway.builtin.lexicon.names import INCOME, REFUND_WORDS, SAME_NAME, TRANSFER_WORDS
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import Shape
from neverwho.llm_gateway.builtin.tokens import MONEY
from neverwho.llm_gateway.periods import Period

Source = Literal["orders", "transactions"]
Arguments = dict[str, object]
MOST_TEXTS = 8
# These cannot describe a deposit, as "payment" can.
OUTGOINGS = {"expenses", "spending", "spend", "spent", "지출", "소비", "쓴", "썼"}
_THEY_RECEIVED = re.compile(r"[이가] (?:총 )?(?:얼마나? )?받[았은아]")


@dataclass(frozen=True)
class Slice:
    """One of the things that a question asks about side by side."""

    period: Period | None = None
    names: Sequence[Name] = ()
    sort: str = ""
    currency: str = ""
    # The names of the other slices at once.
    together: bool = False


def sources_of(reading: Reading, shape: Shape) -> list[Source]:
    """Where the answer may be, the likelier first."""
    if (
        shape.by == "status"
        and not reading.has("type", "transfer")
        and "transactions" not in reading.all("source")
    ):
        return ["orders"]
    at_a_shop = any(name.role in ("at", "from") for name in reading.names)
    if reading.has("price") and shape.by == "product":
        return ["orders"]
    if reading.all("source") == ["orders"] and reading.has("card", "account") and not reading.has("type"):
        return ["orders"]
    if reading.has("type", "transfer", "card", "account") or "transactions" in reading.all("source"):
        return (
            ["orders", "transactions"]
            if "orders" in reading.all("source") and reading.has("and")
            else ["transactions"]
        )
    if "orders" in reading.all("source"):
        return (
            ["orders", "transactions"] if reading.names and not reading.has("status", "state") else ["orders"]
        )
    if reading.statuses:
        return ["orders", "transactions"] if _asks_for_refunds(reading) else ["orders"]
    if reading.excluded_statuses or reading.has("state"):
        return ["orders"]
    if "goods" in reading.all("spend") or shape.by == "product":
        return ["transactions", "orders"] if at_a_shop else ["orders", "transactions"]
    return ["transactions", "orders"]


def source_of(result: Result) -> Source:
    return "orders" if result.tool.endswith("orders") else "transactions"


def _asks_for_refunds(reading: Reading) -> bool:
    return "refunded" in reading.statuses and not reading.excluded_statuses


def split_names(reading: Reading) -> tuple[list[Name], list[Name]]:
    """The names to look for, and those that would have to hold as well, which no tool can ask."""
    chains: list[list[Name]] = []
    for name in reading.names:
        said_before = any(name.text in chain[0].spellings()[1:] for chain in chains)  # ATM에서 현금
        if name.role != "account" and not said_before:
            chains += [] if chains and name.joined else [[]]
            chains[-1].append(name)
    if not chains:
        return [], []

    def weight(chain: list[Name]) -> tuple[bool, bool, bool]:
        roles = {name.role for name in chain}
        return bool(roles & {"at", "to", "from"}), chain[0].text.lower() in SAME_NAME, bool(roles - {""})

    best = max(chains, key=weight)
    return best, [name for chain in chains if chain is not best for name in chain]


def slices_of(reading: Reading, names: Sequence[Name], shape: Shape) -> list[Slice]:
    apart = len(names) > 1 and shape.form == "total"
    periods: Sequence[Period | None] = reading.periods or [None]
    slices = [
        Slice(period, some, sort, currency)
        for period in periods
        for some in ([[name] for name in names] if apart else [names])
        for sort in shape.sorts or [""]
        for currency in reading.all("currency") or [""]
    ]
    if apart and len(slices) == len(names) and not reading.has("compare"):
        slices.append(replace(slices[0], names=names, together=True))
    return slices


def direction_of(reading: Reading) -> str:
    types = set(reading.all("type"))
    roles = {name.role for name in reading.names}
    if (reading.has("spend") or "orders" in reading.all("source")) and (
        not types
        or reading.has("compare")
        or _side_by_side(reading)
        or OUTGOINGS & {word.lower() for word in reading.words_for("spend")}
    ):
        types.add("withdrawal")
    if reading.has("transfer") and types == {"deposit"} and _side_by_side(reading):
        types.add("withdrawal")  # 받은 돈이랑 보낸 돈
    if reading.has("transfer") and not types:
        sent = any(word.lower() not in ("transfer", "transfers") for word in reading.words_for("transfer"))
        if roles & {"from", "subject"} or reading.has("to_me") or "누가" in reading.text:
            types = {"deposit"}
        elif sent or "to" in roles:
            types = {"withdrawal"}
    if "subject" in roles and not reading.has("me") and _THEY_RECEIVED.search(reading.text):
        types = {"withdrawal"}
    if not types and reading.has("price"):
        types = {"withdrawal"}
    if not types and reading.has("to_me"):
        types = {"deposit"}
    if (
        not types
        and not reading.has("source", "transfer")
        and ({"counterparty", "product"} & set(reading.all("dimension")) or _ranks_months(reading))
    ):
        types = {"withdrawal"}
    if any(name.is_a_salary() for name in reading.names) and not reading.has("and"):
        return "deposit"  # "Was my salary paid?"
    if _asks_for_refunds(reading) or (
        not types and any(name.text.lower() in INCOME for name in reading.names)
    ):
        return "deposit"
    return types.pop() if len(types) == 1 and "both" not in types else ""


def _ranks_months(reading: Reading) -> bool:
    return "month" in reading.all("dimension") and reading.has("sort", "rank") and not reading.names


def _side_by_side(reading: Reading) -> bool:
    """Whether an "and" stands between the words for a type and for spending."""
    places = [
        find(word) for word in reading.words_for(*MONEY) for find in (reading.text.find, reading.text.rfind)
    ]
    between = reading.text[min(places, default=0) : max(places, default=0)]
    return any(word in between for word in reading.words_for("and"))


def _texts(names: Sequence[Name]) -> list[str]:
    """Each name's own spelling first, so that a cut takes only other spellings."""
    if not names:
        return []
    spellings = [name.spellings() for name in names]
    ranked = sorted(
        (place, index, text) for index, row in enumerate(spellings) for place, text in enumerate(row)
    )
    return list(dict.fromkeys(text for *_, text in ranked))[: max(MOST_TEXTS, len(names))]


def name_filter(source: Source, names: Sequence[Name]) -> Arguments:
    return {"products" if source == "orders" else "counterparties": _texts(names)}


def filters(reading: Reading, source: Source, part: Slice, shape: Shape) -> Arguments:
    arguments: Arguments = {**(part.period.arguments() if part.period else {}), **reading.bounds}
    arguments |= name_filter(source, part.names) | {"currency": part.currency}
    excluded = _texts(reading.excluded_names)
    if source == "orders":
        # Spending "except on postage" leaves out lines; orders "without postage" are whole orders.
        lines = shape.by == "product" or (shape.form != "rows" and "count" not in reading.all("measure"))
        arguments |= {
            "statuses": reading.statuses,
            "exclude_statuses": reading.excluded_statuses,
            "exclude_items" if lines else "exclude_products": excluded,
        }
    else:
        if not part.names and (reading.has("transfer") or reading.statuses) and shape.by != "counterparty":
            arguments["counterparties"] = REFUND_WORDS if reading.statuses else TRANSFER_WORDS
        arguments |= {
            "type": direction_of(reading),
            "exclude_counterparties": excluded + (TRANSFER_WORDS if reading.has("not_transfer") else []),
            "account": next((name.text for name in reading.names if name.role == "account"), ""),
        }
    return {name: value for name, value in arguments.items() if value}


def call_for(reading: Reading, source: Source, part: Slice, shape: Shape) -> tuple[str, Arguments]:
    arguments = filters(reading, source, part, shape)
    if shape.form == "rows":
        return f"list_{source}", arguments | {"page_size": shape.limit} | (
            {"sort": part.sort} if part.sort else {}
        )
    if shape.by in ("counterparty", "product"):
        by_quantity = shape.rank_by == "quantity" and source == "transactions"
        arguments["group_by"] = "product" if source == "orders" else "counterparty"
        arguments["group_sort"] = "count" if by_quantity else shape.rank_by.replace("price", "amount")
    elif shape.by in ("month", "status"):
        arguments |= {"group_by": shape.by} | (
            {"group_sort": shape.rank_by.replace("quantity", "count")} if shape.rank else {}
        )
    elif part.names and not part.together:
        # The groups show which merchants or products the text found.
        arguments["group_by"] = "product" if source == "orders" else "counterparty"
    return f"summarize_{source}", arguments
