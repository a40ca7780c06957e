"""Product codes. No tool takes one, so it is looked for among the latest orders and asked for by name."""

import re
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Question
from neverwho.llm_gateway.builtin.answers import declined
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money import answer_money
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import quoted, say
from neverwho.v1.orders_pb2 import GetOrderResponse, ListOrdersResponse

_KEPT_FOR_THE_ANSWER = 3
# Letters first make it an order's number.
_A_NUMBER = re.compile(r"\d[\w-]*")
_A_CODE = re.compile(r"(?=.*\d\d)[\w-]{4,40}", re.ASCII)


async def or_by_code(answer: Answer, reading: Reading, question: Question, calls: Calls) -> Answer:
    """A number or word that found nothing may be a code, if it is shaped like one."""
    codes, shape = _codes(reading), _A_NUMBER if reading.has("order_id") else _A_CODE
    if answer.matched_count or calls.left < _KEPT_FOR_THE_ANSWER or not (codes and shape.fullmatch(codes[0])):
        return answer
    return await by_code(reading, question, calls) or answer


def _codes(reading: Reading) -> list[str]:
    return reading.all("sku") or reading.all("order_id") or [name.text for name in reading.names]


async def by_code(reading: Reading, question: Question, calls: Calls) -> Answer | None:
    """None if the number was not called a product's, and is not seen to be one."""
    language, codes = question.language, _codes(reading)
    if len(reading.all("sku") + reading.all("order_id")) + len(reading.names) > 1:
        return declined(codes, language) if reading.has("sku") else None
    if not (product := await _product_of(codes[0].lower(), calls, thorough=reading.has("sku", "spend"))):
        return declined(codes, language, "no_code") if reading.has("sku") else None
    named = replace(reading, names=[Name(codes[0], found_as=[product[:200]])])
    plain = named.saying(sku=[], order_id=[], sure=[], source=["orders"])
    answer = await answer_money(plain, question, calls)
    note = say(language, "by_code", code=quoted(codes[0]), name=quoted(product))
    return replace(answer, text=f"{note}\n{answer.text}")


async def _product_of(code: str, calls: Calls, *, thorough: bool) -> str:
    """A list carries each order's first items, so the longest orders are opened while calls last."""
    reply = (await calls.make("list_orders", {"page_size": MOST_ROWS})).reply
    assert isinstance(reply, ListOrdersResponse)
    items = [item for order in reply.orders for item in order.items]
    unopened = [order for order in reply.orders if thorough and order.item_count > len(order.items)]
    unopened.sort(key=lambda order: order.item_count)
    while not (names := [item.product.strip() for item in items if item.sku.lower() == code]):
        if not unopened or calls.left <= _KEPT_FOR_THE_ANSWER:
            return ""
        opened = (await calls.make("get_order", {"order_id": unopened.pop().order_id})).reply
        assert isinstance(opened, GetOrderResponse)
        items = list(opened.order.items)
    return names[0]
