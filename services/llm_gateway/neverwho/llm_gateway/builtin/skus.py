"""Product codes, which may be shaped like an order's number."""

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
from neverwho.v1.orders_pb2 import ListOrdersResponse, OrderItem, SummarizeOrdersResponse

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
    products = [item.product for order in reply.orders for item in order.items if _has(item, code)]
    if not products:
        return declined(codes, language, "no_code") if reading.has("sku") else None
    if await _may_count_others(code, reply, calls):
        return declined(codes, language, "shared_code")
    named = replace(reading, names=[Name(code, found_as=[code])])
    plain = named.saying(sku=[], order_id=[], sure=[], source=["orders"])
    answer = await answer_money(plain, question, calls)
    note = say(language, "by_code", code=quoted(code), name=quoted(products[0].strip() or code))
    return replace(answer, text=f"{note}\n{answer.text}")


async def _may_count_others(code: str, reply: ListOrdersResponse, calls: Calls) -> bool:
    """The tools match names too, so that "500" would count "Water 500 ml", whatever its own code."""

    def is_in(name: str) -> bool:
        return fold(code) in fold(name)

    if any(is_in(item.product) and not _has(item, code) for order in reply.orders for item in order.items):
        return True
    # An order lists only some items, the matching ones first.
    cut_after = [order.items[-1] for order in reply.orders if len(order.items) < order.item_count]
    if not reply.next_page_token and not any(_has(item, code) for item in cut_after):
        return False
    summary = (await calls.make("summarize_orders", {"products": [code], "group_by": "product"})).reply
    assert isinstance(summary, SummarizeOrdersResponse)
    return bool(summary.next_page_token) or any(is_in(group.key) for group in summary.groups)


def _has(item: OrderItem, code: str) -> bool:
    return item.sku.lower() == code.lower()
