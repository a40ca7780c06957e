"""Product codes, which may be shaped like an order's number."""

from collections.abc import Sequence
from dataclasses import replace

from neverwho.common.folding import fold
from neverwho.llm_gateway.answering import Answer, Question
from neverwho.llm_gateway.builtin.answers import declined
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money import answer_money
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import quoted, say
from neverwho.v1.orders_pb2 import ListOrdersResponse, SummarizeOrdersResponse

# Two to check the code, and one to each source of the answer.
_CALLS = 4


async def or_by_code(answer: Answer, reading: Reading, question: Question, calls: Calls) -> Answer:
    """A number that found nothing may be a code, unless it was called an order's or starts with letters."""
    may_be_code = reading.one("order_id")[:1].isdigit() and not reading.has("sure")
    if answer.matched_count or calls.left < _CALLS or not may_be_code:
        return answer
    return await by_code(reading, question, calls) or answer


async def by_code(reading: Reading, question: Question, calls: Calls) -> Answer | None:
    """None if the number was not called a product's, and is not seen to be one."""
    language, codes = question.language, reading.all("sku") or reading.all("order_id")
    if len(reading.all("sku") + reading.all("order_id")) + len(reading.names) > 1:
        return declined(codes, language) if reading.has("sku") else None
    code = codes[0][:200]
    reply = (await calls.make("list_orders", {"products": [code], "page_size": MOST_ROWS})).reply
    assert isinstance(reply, ListOrdersResponse)
    products = [
        item.product for order in reply.orders for item in order.items if item.sku.lower() == code.lower()
    ]
    if not products:
        return declined(codes, language, "no_code") if reading.has("sku") else None
    if await _names_another(code, products, calls):
        return declined(codes, language, "shared_code")
    named = replace(reading, names=[Name(code, found_as=[code])])
    plain = named.saying(sku=[], order_id=[], sure=[], source=["orders"])
    answer = await answer_money(plain, question, calls)
    note = say(language, "by_code", code=quoted(code), name=quoted(products[0].strip() or code))
    return replace(answer, text=f"{note}\n{answer.text}")


async def _names_another(code: str, products: Sequence[str], calls: Calls) -> bool:
    """The tools match names too, so that "500" would count "Water 500 ml"."""
    arguments = {"products": [code], "group_by": "product"}
    reply = (await calls.make("summarize_orders", arguments)).reply
    assert isinstance(reply, SummarizeOrdersResponse)
    others = {group.key for group in reply.groups}.difference(products)
    return bool(reply.next_page_token) or any(fold(code) in fold(name) for name in others)
