"""A request's conditions in words."""

from google.protobuf.message import Message

from neverwho.llm_gateway.answering import Language
from neverwho.llm_gateway.builtin.wording import knows, moment, money, quoted, say, term

# These choose how much of the result comes back, not what matches.
_NOT_CONDITIONS = {"page_size", "page_token", "k", "ranking"}
_CHOICES = {"statuses", "exclude_statuses", "type", "event_type", "sort", "group_by", "group_sort"}
_SINGLE = (str, int, float, Message)
_TIMES = {"date_from", "date_to", "since", "before"}


def describe_conditions(tool: str, request: Message, language: Language) -> list[str]:
    """Every condition that is set. A field of a team's own tool is given by its name."""
    values = {field.name: value for field, value in request.ListFields() if field.name not in _NOT_CONDITIONS}
    described, currency = [], str(values.get("currency", ""))
    if "date_from" in values and "date_to" in values:
        first, last = values.pop("date_from"), values.pop("date_to")
        described.append(first if first == last else say(language, "if.dates", a=first, b=last))
    for name, value in values.items():
        items = [value] if isinstance(value, _SINGLE) else value
        words = say(language, "or").join([_in_words(name, str(item), currency, language) for item in items])
        known = knows(f"if.{name}") and (name != "type" or tool.endswith("_transactions"))
        described.append(say(language, f"if.{name}", value=words) if known else f"{name}: {words}")
    return described


def _in_words(name: str, value: str, currency: str, language: Language) -> str:
    if name in _CHOICES:
        return term(language, value)
    if name in _TIMES:
        return moment(value)
    if name.startswith("amount_") and value.removeprefix("-").replace(".", "", 1).isdecimal():
        return money(value, currency, language)
    return value if name == "currency" else quoted(value)
