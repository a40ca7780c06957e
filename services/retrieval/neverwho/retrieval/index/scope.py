"""Finding a view's rows by document and by id. A scope is a pair: whether it is one document, and which."""

import numpy as np

from neverwho.retrieval.index.compiled import Native, inline, routine
from neverwho.retrieval.index.layout import place
from neverwho.retrieval.index.machine import address_of, pointer

_SIEVE = 4096


@inline
def _rank(address: int, size: int, value: int, inclusive: bool) -> int:
    """How many of the ascending int64 at the address are below the value or, if `inclusive`, equal to it."""
    values = pointer(address, np.int64)
    low, high = 0, size
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < value or (inclusive and values[middle] == value):
            low = middle + 1
        else:
            high = middle
    return low


@inline
def row_range(segment: Native, scope: Native) -> tuple[int, int]:
    narrowed, document = scope
    if not narrowed:
        return 0, segment.rows
    first = _rank(segment.documents, segment.rows, document, not narrowed)
    return first, _rank(segment.documents, segment.rows, document, narrowed)


@routine
def live_places(table: Native, scope: Native, ids: Native) -> Native:
    """The places of the live rows in scope; if there are `ids`, which ascend, of those rows alone."""
    sieve = np.empty(_SIEVE, np.bool_)
    for i in range(_SIEVE):
        sieve[i] = len(ids) == 0
    for passage in ids:
        sieve[passage & (_SIEVE - 1)] = True
    room = 0
    for number in range(len(table)):
        first, stop = row_range(table[number], scope)
        room += stop - first
    places = np.empty(room, np.int64)
    filled = 0
    for number in range(len(table)):
        segment = table[number]
        first, stop = row_range(segment, scope)
        for row in range(first, stop):
            if len(ids):
                passage = pointer(segment.ids, np.int64)[row]
                if not sieve[passage & (_SIEVE - 1)]:
                    continue
                at = _rank(address_of(ids), len(ids), passage, len(ids) == 0)
                if at == len(ids) or ids[at] != passage:
                    continue
            if not segment.alive or pointer(segment.alive, np.uint8)[row]:
                places[filled] = place(number, row)
                filled += 1
    return places[:filled]
