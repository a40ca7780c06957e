"""Product codes, which may be shaped like an order's number."""

from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Question
from neverwho.llm_gateway.builtin.answers import declined
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money import answer_money
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import quoted, say
from neverwho.v1.orders_pb2 import ListOrdersResponse

# One to check the code, and one to each source of the answer.
_CALLS = 3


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
    # Each order lists its matching items first. One may match by its name alone, as "500" does "500 ml".
    firsts = [order.items[0] for order in reply.orders]
    if not firsts or any(item.sku.lower() != code.lower() for item in firsts):
        return declined(codes, language, "no_code") if reading.has("sku") else None
    named = replace(reading, names=[Name(code, found_as=[code])])
    plain = named.saying(sku=[], order_id=[], sure=[], source=["orders"])
    answer = await answer_money(plain, question, calls)
    note = say(language, "by_code", code=quoted(code), name=quoted(firsts[0].product.strip() or code))
    return replace(answer, text=f"{note}\n{answer.text}")
