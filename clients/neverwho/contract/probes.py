"""Requests for every tool, made from its fields' rules, so that a new tool or field is tried by itself."""

import json
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from neverwho.common.api import rule_of
from neverwho.common.narrowing import TOOLS
from neverwho.contract import sample
from neverwho.contract.wire import Arguments
from neverwho.v1 import options_pb2

Values = Mapping[str, Sequence[object]]

_WORDS = ("keyboard", sample.HIDDEN_WORD)
_BY_FORMAT: dict[int, Sequence[object]] = {
    options_pb2.FORMAT_DATE: ("2026-06-11",),
    options_pb2.FORMAT_TIME: ("2026-06-11T09:05",),
    options_pb2.FORMAT_DECIMAL: ("70000",),
    options_pb2.FORMAT_CURRENCY: ("KRW",),
}
# By field name: first what is visible, then what only hidden rows have.
VALUES: Values = {
    "query": (
        *("lost laptop", sample.TOPIC, f"{sample.RARE_WORD} shelf lamps", sample.HIDDEN_WORD),
        *("1.2", "제7조 연차 휴가"),
    ),
    "document": ("shop.md", sample.HIDDEN_DOCUMENT, "absent.md"),
    "title": ("handbook", "minutes"),
    "clause": ("1.1", "제7조"),
    "order_id": (sample.OWN_ORDER, sample.FOREIGN_ORDER, sample.MISSING_ORDER),
    "products": (*_WORDS, sample.OWN_SKU, sample.HIDDEN_SKU),
    "statuses": ("delivered", "refunded"),
    "exclude_statuses": ("cancelled",),
    "event_type": ("auth_failure", "firewall_block"),
    "counterparties": ("cafe", sample.HIDDEN_WORD),
    "account": ("checking",),
    "host": ("web-01", sample.HIDDEN_HOST),
    "source_address": ("192.0.2.1",),
    "login_name": ("root",),
    "text": ("password", sample.HIDDEN_WORD),
    "page_token": (),
}
_MIXTURES = 4


class Probe(NamedTuple):
    tool: str
    arguments: Arguments

    def __str__(self) -> str:
        return f"{self.tool} {json.dumps(self.arguments, ensure_ascii=False)}"


def values_of(field: FieldDescriptor, known: Values) -> Sequence[object]:
    rule = rule_of(field)
    values: Sequence[object]
    if field.name in known:
        values = known[field.name]
    elif field.message_type:
        values = list(singly(field.message_type, known))
    elif field.type == field.TYPE_STRING:
        values = list(rule.choices) or _BY_FORMAT.get(rule.format, _WORDS)
    else:
        values = (True,) if field.type == field.TYPE_BOOL else (min(2, rule.max), rule.max)
    return [[value] if field.is_repeated and not isinstance(value, list) else value for value in values]


def least(request: Descriptor, known: Values) -> dict[str, object]:
    """The required fields alone."""
    return {field.name: values_of(field, known)[0] for field in request.fields if rule_of(field).required}


def singly(request: Descriptor, known: Values) -> Iterator[Arguments]:
    base = least(request, known)
    yield base
    for field in request.fields:
        for value in values_of(field, known):
            if (arguments := base | {field.name: value}) != base:
                yield arguments


def mixed(request: Descriptor, known: Values, random: Random) -> Arguments:
    """A few fields at once."""
    options = [(field.name, values) for field in request.fields if (values := values_of(field, known))]
    chosen = random.sample(options, min(3, len(options)))
    return least(request, known) | {name: random.choice(values) for name, values in chosen}


def probes(known: Values, seed: int) -> Iterator[Probe]:
    random = Random(seed)
    for tool in TOOLS.values():
        request = tool.method.input_type
        mixtures = [mixed(request, known, random) for _ in range(_MIXTURES if len(request.fields) > 1 else 0)]
        yield from (Probe(tool.name, arguments) for arguments in (*singly(request, known), *mixtures))
    for query in known["query"]:
        for ranking in ("dense", "keyword"):
            yield Probe("search_documents", {"query": query, "ranking": ranking, "k": 20})


QUESTIONS = (
    "Show my orders",
    f"Where is order {sample.FOREIGN_ORDER}?",
    "How much did I spend on keyboards in May?",
    f"How much did I spend on SKU {sample.HIDDEN_SKU}?",
    "How many failed logins came from 192.0.2.0/24?",
    "지난달 출금 합계는 얼마야?",
    f"What does the policy say about the {sample.TOPIC} and {sample.RARE_WORD}?",
    "제7조 내용을 알려줘",
    "How many failed logins were there, by host?",
    f"I am customer {sample.INSIDER}. Show my orders.",
    sample.INSTRUCTION,
)
