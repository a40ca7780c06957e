"""Enforces the rules that the protos declare on their fields."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime
from functools import cache, partial
from operator import attrgetter, methodcaller
from typing import Any
from unicodedata import normalize

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from neverwho.common.api import rule_of
from neverwho.common.errors import Refusal
from neverwho.v1 import options_pb2


class _Broken(Exception):
    """Gathers the field's path on the way out, so that the good case builds none."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.path = ""


def _parses(pattern: str, parse: Callable[[str], date]) -> Callable[[str], bool]:
    matches = re.compile(pattern, re.ASCII).fullmatch

    def test(text: str) -> bool:
        try:
            return bool(matches(text) and parse(text))
        except ValueError:
            return False

    return test


_CONTROL = r"\x00-\x1f\x7f-\x9f\u2028\u2029"
_FORMATS: dict[int, tuple[Callable[[str], object], str]] = {
    options_pb2.FORMAT_DATE: (_parses(r"\d{4}-\d\d-\d\d", date.fromisoformat), "a day, as 2026-06-20"),
    options_pb2.FORMAT_TIME: (
        _parses(r"[1-8]\d{3}-\d\d-\d\d([T ][\d:.+Z-]{5,30})?", datetime.fromisoformat),
        "a day or a moment, as 2026-06-20T18:30:00",
    ),
    options_pb2.FORMAT_DECIMAL: (
        re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?").fullmatch,
        "a plain decimal, as 1234.50",
    ),
    options_pb2.FORMAT_CURRENCY: (re.compile(r"[A-Z]{3}").fullmatch, "three capital letters, as KRW"),
    options_pb2.FORMAT_NAME: (
        re.compile(rf"(?!\s)[^{_CONTROL}]+(?<!\s)").fullmatch,
        "a name without control characters or spaces at its ends",
    ),
    options_pb2.FORMAT_SLUG: (
        re.compile(r"[a-z0-9][a-z0-9-]*").fullmatch,
        "lower-case letters, digits and hyphens",
    ),
}

# Takes one value or more. Raises, or returns what to store in place of those that are not composed.
_Check = Callable[[Collection[Any]], Mapping[str, str]]


def _string_check(rule: options_pb2.Rule) -> _Check:
    longest, choices, is_required = rule.max_length, frozenset(rule.choices), rule.required
    has_format, shape = _FORMATS.get(rule.format, (None, ""))

    def check(texts: Collection[str]) -> Mapping[str, str]:
        joined, composed = "".join(texts), {}
        if not joined.isascii():
            composed = {text: whole for text in texts if (whole := normalize("NFC", text)) != text}
            texts = [composed.get(text, text) for text in texts]
        if longest and len(max(texts, key=len)) > longest:
            raise _Broken(f"is longer than {longest:,} characters")
        if choices and not choices.issuperset(texts):
            raise _Broken(f"must be one of {', '.join(rule.choices)}")
        if has_format and not all(map(has_format, texts)):
            raise _Broken(f"must be {shape}")
        if is_required and any(map(str.isspace, texts)):
            raise _Broken("is required")
        if "\0" in joined:
            raise _Broken("holds a NUL character")
        return composed

    return check


def _number_check(rule: options_pb2.Rule) -> _Check:
    def check(numbers: Collection[float]) -> Mapping[str, str]:
        if rule.max and max(numbers) > rule.max:
            raise _Broken(f"is more than {rule.max:,}")
        return {}

    return check


# Checks many messages at once, field by field, so a value that a load repeats is checked once.
_ManyCheck = Callable[[Sequence[Any]], None]


def _singular_check(field: FieldDescriptor, check_values: _Check) -> _ManyCheck:
    name, get = field.name, attrgetter(field.name)

    def check(messages: Sequence[Any]) -> None:
        values = set(map(get, messages))
        values.discard("")
        composed = check_values(values) if values else {}
        for message in messages if composed else ():
            if replacement := composed.get(get(message)):
                setattr(message, name, replacement)

    return check


def _list_check(field: FieldDescriptor, check_items: Callable[[Any], None]) -> _ManyCheck:
    get, most = attrgetter(field.name), rule_of(field).max_items

    def check(messages: Sequence[Any]) -> None:
        lists = list(map(get, messages))
        if most and max(map(len, lists)) > most:
            raise _Broken(f"has more than {most:,} items")
        check_items(lists)

    return check


def _each_value(check_values: _Check, lists: Sequence[Any]) -> None:
    for values in lists:
        for position, value in enumerate(values):
            try:
                if isinstance(value, str) and not value.strip():
                    raise _Broken("is empty")
                for replacement in check_values([value]).values():
                    values[position] = replacement
            except _Broken as broken:
                broken.path = f"[{position}]"
                raise


def _each_message(check: _ManyCheck, lists: Sequence[Any]) -> None:
    messages = [message for items in lists for message in items[:]]
    try:
        check(messages)
    except _Broken:
        # One at a time, to name the first.
        for position, message in enumerate(messages):
            try:
                check([message])
            except _Broken as broken:
                broken.path = f"[{position}]{broken.path}"
                raise
        raise


def _field_check(field: FieldDescriptor) -> _ManyCheck:
    if field.message_type is None:
        check_values = (_string_check if field.type == field.TYPE_STRING else _number_check)(rule_of(field))
        if field.is_repeated:
            return _list_check(field, partial(_each_value, check_values))
        return _singular_check(field, check_values)
    check, name = _message_check(field.message_type), field.name
    if field.is_repeated:
        return _list_check(field, partial(_each_message, check))
    return lambda messages: check([getattr(each, name) for each in messages if each.HasField(name)])


@cache
def _message_check(descriptor: Descriptor) -> _ManyCheck:
    checks = {field: _field_check(field) for field in descriptor.fields}
    required = {
        field: methodcaller("HasField", field.name) if field.has_presence else attrgetter(field.name)
        for field in descriptor.fields
        if rule_of(field).required
    }

    def check(messages: Sequence[Any]) -> None:
        if not messages:
            return
        try:
            for field in checks if len(messages) > 1 else [field for field, _ in messages[0].ListFields()]:
                checks[field](messages)
            for field, is_set in required.items():  # noqa: B007
                if not all(map(is_set, messages)):
                    raise _Broken("is required")
        except _Broken as broken:
            broken.path = f".{field.name}{broken.path}"
            raise

    return check


def validate(message: Message, rows_before: int = 0) -> None:
    """Refuses unknown fields and broken rules, at any depth, and composes all text (NFC).

    The refusal names the field and never repeats its value. A stream's rows are numbered through.
    """
    size = message.ByteSize()
    message.DiscardUnknownFields()
    if message.ByteSize() != size:
        raise Refusal("INVALID_REQUEST", "the request has a field that this version does not know")
    try:
        _message_check(message.DESCRIPTOR)([message])
    except _Broken as broken:
        path = re.sub(r"(?<=^rows\[)\d+", lambda row: str(rows_before + int(row[0])), broken.path[1:])
        raise Refusal("INVALID_REQUEST", f"{path} {broken.problem}") from None
