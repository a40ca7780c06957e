"""A condition that comes from another answer: "there", "that month", "since my last salary"."""

from dataclasses import replace
from datetime import date, datetime

from neverwho.llm_gateway.answering import Answer
from neverwho.llm_gateway.builtin.answers import Led, Unanswerable
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.periods import Period, resolve


def with_leader(reading: Reading, field: str, inner: Answer, topic: str, now: datetime) -> Reading:
    """The reading, narrowed to what the first row or group of the inner answer has in that field."""
    facts = inner.first if isinstance(inner, Led) and not inner.not_applied else {}
    if field == "counterparty" and topic == "events":  # "there"
        field = "host" if "host" in facts else "source_address"
    if not (value := facts.get("day" if field == "since" else field)):
        raise Unanswerable([reading.text])
    if field == "since":
        exact = topic == "events" and "moment" in facts
        moment = datetime.fromisoformat(facts["moment"]) if exact else None
        return replace(reading, periods=[Period(date.fromisoformat(value), now.date(), moment)])
    if field in ("day", "month"):
        return replace(reading, periods=[period for period in [resolve(value, now)] if period])
    if field == "source_address":
        return reading.saying(address=[value])
    role = field if topic == "events" else "at" if field == "counterparty" else ""
    return replace(reading, names=[*reading.names, Name(value, role, found_as=[value[:200]])])
