"""Korean and English names of periods, resolved towards the past in the time zone of `now`."""

from neverwho.llm_gateway.periods.finding import Found, find, lowered, resolve
from neverwho.llm_gateway.periods.period import Period

__all__ = ["Found", "Period", "find", "lowered", "resolve"]
