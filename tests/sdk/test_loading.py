import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.sdk import batches
from neverwho.v1.retrieval_admin_pb2 import Access, LoadEventsRequest
from neverwho.v1.retrieval_pb2 import Event

# Around the sizes at which a length takes one more byte.
SIZES = st.sampled_from([0, 1, *range(123, 129), *range(16_378, 16_385), 300_000, 2**21])


@settings(max_examples=40)
@given(st.lists(SIZES, max_size=8))
def test_messages_hold_every_row_in_order_and_only_the_last_ends(sizes):
    rows, access = [Event(message="x" * size) for size in sizes], Access(groups=["ops"])
    messages = list(batches(LoadEventsRequest, rows, access=access))
    assert [row for message in messages for row in message.rows] == rows
    assert [message.end for message in messages] == [False] * (len(messages) - 1) + [True]
    assert all(message.access == access for message in messages)


def test_a_row_of_another_kind_is_refused():
    with pytest.raises(TypeError, match="must be an Event, not Access"):
        list(batches(LoadEventsRequest, [Access()]))
