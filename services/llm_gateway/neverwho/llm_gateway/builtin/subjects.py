"""A remark may name what the question leaves unsaid: "bastion is slow. When was the last failed login?"."""

from dataclasses import replace

from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money_plan import name_filter
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.routing import Topic

_MOST_TRIED = 2


async def with_subject(reading: Reading, topic: Topic, calls: Calls) -> Reading:
    """Applies a background word if it is a host or, where "buy" lacks its object, a product."""
    if not reading.asides or reading.names or reading.has("dimension", "source"):
        return reading
    lacks_goods = "goods" in reading.all("spend") and (
        reading.has("when") or "count" in reading.all("measure")
    )
    for word in reading.asides[:_MOST_TRIED]:
        if topic == "events" and word.isascii():
            name = Name(word, "host")
            found = await calls.make("query_events", {"host": word[:200], "page_size": 1})
        elif topic == "money" and lacks_goods and len(word) > 1:
            name = Name(word)
            found = await calls.make("summarize_orders", name_filter("orders", [name]))
        else:
            continue
        if rows.matched(found):
            return replace(reading, names=[name], asides=[other for other in reading.asides if other != word])
    return reading
