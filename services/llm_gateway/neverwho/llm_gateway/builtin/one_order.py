"""Fetches and answers a question about one order, and about the rules that bear on it."""

import re
from collections.abc import Sequence
from decimal import Decimal
from string import ascii_letters

from neverwho.llm_gateway.answering import Answer, Language
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.answers import joined, qualified
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.documents import search
from neverwho.llm_gateway.builtin.money_checks import item_picked
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import money, say
from neverwho.v1.orders_pb2 import GetOrderResponse, ListOrdersResponse

_MOST_ORDERS = 5
_NOT_RECORDED = re.compile(
    r"tracking (?:number|id|code)|(?:which|what) card|payment method|(?:shipping|delivery) address"
    r"|운송장|송장 ?번호|배송지|결제 ?수단|택배사",
    re.IGNORECASE,
)
_LATEST = re.compile(r"\bmy (?:last|latest|most recent) order\b|(?:마지막|가장 최근) ?주문", re.IGNORECASE)


async def by_number(reading: Reading, language: Language, calls: Calls) -> Answer:
    numbers = reading.all("order_id")
    replies = await _fetched(numbers[:_MOST_ORDERS], calls)
    if len(numbers) == 1 and not replies[0].found and (full := await _with_its_letters(numbers[0], calls)):
        replies = await _fetched([full], calls)
    pick = item_picked(reading) if len(numbers) == 1 else ""
    text = "\n\n".join("\n".join(rows.one_order(reply, language, pick)) for reply in replies)
    found = [reply.order for reply in replies if reply.order.total]
    alike = len(found) == len(numbers) > 1 and len({order.currency for order in found}) == 1
    if alike and ("total" in reading.all("measure") or reading.has("both")):
        total = sum(Decimal(order.total) for order in found)
        text += f"\n\n{say(language, 'together')} {money(str(total), found[0].currency, language)}"
    answer = qualified(Answer(text, sum(reply.found for reply in replies)), numbers[_MOST_ORDERS:], language)
    if not (answer.matched_count and reading.has("policy")):
        lacking = _NOT_RECORDED.findall(reading.text) if answer.matched_count else []
        return qualified(answer, lacking, language, "unrecorded")
    query = reading.text
    for number in numbers:
        query = query.replace(number, "")
    return await _with_rules(answer, query, reading, language, calls)


async def latest_with_rules(reading: Reading, language: Language, calls: Calls) -> Answer | None:
    """As in "can I still return my last order?"."""
    if reading.names or reading.periods or not (reading.has("policy") and _LATEST.search(reading.text)):
        return None
    result = await calls.make("list_orders", {"sort": "newest", "page_size": 1})
    assert isinstance(result.reply, ListOrdersResponse)
    if not any(order.ordered_at for order in result.reply.orders):
        return None
    latest = Answer(f"{say(language, 'first.newest')} {rows.listed(result.reply, language)[0]}", 1)
    return await _with_rules(latest, _LATEST.sub("", reading.text), reading, language, calls)


async def _fetched(numbers: Sequence[str], calls: Calls) -> list[GetOrderResponse]:
    results = await calls.make_all(("get_order", {"order_id": number[:128]}) for number in numbers)
    return [result.reply for result in results if isinstance(result.reply, GetOrderResponse)]


async def _with_its_letters(number: str, calls: Calls) -> str:
    """The asker's order W2378156 for 2378156, if just one of the latest has those digits."""
    if not (digits := re.sub("[ -]", "", number)).isdigit() or calls.left < 3:
        return ""
    reply = (await calls.make("list_orders", {"page_size": MOST_ROWS})).reply
    assert isinstance(reply, ListOrdersResponse)
    ids = [order.order_id for order in reply.orders]
    fitting = [own for own in ids if re.sub("[ #-]", "", own).lstrip(ascii_letters) == digits]
    return fitting[0] if len(fitting) == 1 else ""


async def _with_rules(
    order: Answer, query: str, reading: Reading, language: Language, calls: Calls
) -> Answer:
    rules = await search(query, language, calls)
    note = [Answer(say(language, "read_only"))] if reading.has("action") else []
    return joined([order, *note, *([rules] if rules.citations else [])])
