from decimal import Decimal
from typing import get_args

import pytest
from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, struct_pb2
from hypothesis import given
from hypothesis import strategies as st

from neverwho.common import api, policy
from neverwho.common.errors import Reason, Refusal, SetupError
from neverwho.common.narrowing import TOOLS, check_narrowing
from neverwho.common.validation import validate
from neverwho.v1 import errors_pb2, options_pb2, orders_pb2

Field = descriptor_pb2.FieldDescriptorProto


def request_with(unique, *, nested=False, is_map=False, bounded=True, **field):
    file = descriptor_pb2.FileDescriptorProto(name=f"{unique}.proto", package=unique, syntax="proto3")
    file.dependency.extend(module.DESCRIPTOR.name for module in (any_pb2, struct_pb2))
    inner = file.message_type.add(name="Inner")
    if is_map:
        entry = inner.nested_type.add(name="TextEntry", options={"map_entry": True})
        entry.field.add(name="key", number=1, type=Field.TYPE_STRING)
        entry.field.add(name="value", number=2, type=Field.TYPE_STRING)
        field |= {"type_name": "TextEntry", "label": Field.LABEL_REPEATED}
    added = inner.field.add(
        number=1, type=Field.TYPE_MESSAGE if "type_name" in field else Field.TYPE_STRING, **field
    )
    if bounded:
        added.options.Extensions[options_pb2.rule].MergeFrom(options_pb2.Rule(max_length=9, max_items=9))
    file.message_type.add(name="Outer").field.add(
        name="query", number=1, type=Field.TYPE_MESSAGE, type_name="Inner"
    )
    messages = descriptor_pool.Default().AddSerializedFile(file.SerializeToString()).message_types_by_name
    return messages["Outer" if nested else "Inner"]


def test_a_reviewed_and_bounded_field_passes_at_any_depth():
    assert check_narrowing(request_with("fine", name="text", nested=True)) is None


@pytest.mark.parametrize(
    ("shape", "problem"),
    [
        ({"unique": "owner", "name": "customer_id"}, "not a reviewed"),
        ({"unique": "deep", "name": "on_behalf_of", "nested": True}, "not a reviewed"),
        ({"unique": "mapped", "name": "text", "is_map": True}, "could carry anything"),
        (
            {"unique": "structured", "name": "text", "type_name": ".google.protobuf.Struct"},
            "could carry anything",
        ),
        ({"unique": "anything", "name": "text", "type_name": ".google.protobuf.Any"}, "could carry anything"),
        ({"unique": "endless", "name": "text", "bounded": False}, "no limit"),
    ],
)
def test_a_request_with_room_for_an_identity_is_refused(shape, problem):
    with pytest.raises(SetupError, match=problem):
        check_narrowing(request_with(**shape))


def test_every_rpc_is_in_the_table_and_any_other_is_denied():
    assert set(policy.TABLE) == {f"{m.containing_service.name}.{m.name}" for _, m in api.methods()}
    assert {name for names in api.HOSTED.values() for name in names} == set(api.SERVICES)
    with pytest.raises(Refusal, match="nobody"):
        policy.caller_for("OrdersService", "GetAnyOrder")


def test_reasons_are_those_that_the_proto_documents():
    documented = {name.removeprefix("REASON_") for name in errors_pb2.Reason.keys()}  # noqa: SIM118
    assert set(get_args(Reason)) == documented - {"UNSPECIFIED"}


def test_an_unknown_field_is_refused():
    smuggled = orders_pb2.GetOrderRequest(order_id="1").SerializeToString() + b"\x7a\x04C013"
    with pytest.raises(Refusal, match="does not know"):
        validate(orders_pb2.GetOrderRequest.FromString(smuggled))


@pytest.mark.parametrize(
    "arguments",
    [
        {"customer_id": "C013"},
        {"date_from": "C013"},
        {"date_to": "2026-02-30"},
        {"amount_min": "NaN"},
        {"amount_min": True},
        {"page_size": 51},
        {"page_size": -1},
        {"statuses": ["lost"]},
        {"products": [" "]},
        {"products": ["a\0b"]},
        {"products": ["x"] * 9},
        {"products": [None]},
        {"currency": "won"},
    ],
)
def test_a_bad_argument_is_refused_and_named_never_dropped(arguments):
    with pytest.raises(Refusal, match=next(iter(arguments))):
        TOOLS["list_orders"].request(arguments)


def test_arguments_are_read_as_declared_and_composed():
    request = TOOLS["list_orders"].request(
        {"amount_min": 5000, "products": "\u1112\u1161\u11ab", "sort": None}
    )
    assert request == orders_pb2.ListOrdersRequest(amount_min="5000", products=["한"])


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=3
)


@given(st.data(), st.sampled_from([tool for tool in TOOLS.values() if tool.schema["properties"]]))
def test_any_arguments_give_a_request_or_a_refusal(data, tool):
    arguments = data.draw(st.dictionaries(st.sampled_from(list(tool.schema["properties"])), JSON))
    try:
        assert tool.request(arguments).DESCRIPTOR is tool.method.input_type
    except Refusal as refusal:
        assert refusal.reason == "INVALID_REQUEST"


@pytest.mark.parametrize("number", [1001, 1001.0, Decimal("1001.0")])
def test_a_number_names_the_same_order_however_json_spells_it(number):
    assert TOOLS["get_order"].request({"order_id": number}).order_id == "1001"


@pytest.mark.parametrize("size", ["1.5", "-0.5", "1e99999999"])
def test_a_count_that_is_not_a_small_whole_number_is_refused(size):
    with pytest.raises(Refusal, match="page_size"):
        TOOLS["list_orders"].request({"page_size": Decimal(size)})


@pytest.mark.parametrize("arguments", [{"\ud800": 1}, {"products": ["\ud800"]}])
def test_half_a_character_is_refused_in_words_that_can_be_sent(arguments):
    with pytest.raises(Refusal) as refused:
        TOOLS["list_orders"].request(arguments)
    assert refused.value.message.isascii()
