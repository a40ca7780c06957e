"""Kernels that lay entries out as a segment, and read them back."""

import numpy as np

from neverwho.retrieval.index.codec import FACTOR_BYTES, HEADER_BYTES, KEY_BITS, TERM_BYTES
from neverwho.retrieval.index.compiled import Native, inline, integer, kernel, routine
from neverwho.retrieval.index.layout import (
    OFFSET_BITS,
    OFFSET_MASK,
    POSTING_BYTES,
    ROW_MASK,
    STRIP,
    home_slot,
)
from neverwho.retrieval.index.machine import address_of, at_least, load, pointer, store, word
from neverwho.retrieval.index.sketch import sketch_bytes, write_sketch

_KEY_MASK = (1 << KEY_BITS) - 1


@inline
def _put(address: int, value: int, size: int) -> None:
    for i in range(size):
        pointer(address, np.uint8)[i] = value >> 8 * i


@inline
def _copy_record(target: int, source: int, width: int) -> None:
    for i in range(0, width, 32):
        store(target + i, load(source + i))
    _put(target + width, word(source + width), FACTOR_BYTES)


@inline
def _key(packed: Native) -> int:
    return (integer(packed) >> OFFSET_BITS) & _KEY_MASK


@kernel
def read_postings(data: Native, starts: Native, sizes: Native, tag: int, width: int, out: Native) -> bool:
    """Write every term as key, row and count in 64 bits. Return whether all entries are well formed."""
    head = HEADER_BYTES + width + FACTOR_BYTES
    for row in range(len(starts)):
        if sizes[row] < head or (sizes[row] - head) % TERM_BYTES:
            return False
        if word(address_of(data) + starts[row]) & 0xFFFFFFFF != tag:
            return False
    filled = np.uint64(0)
    for row in range(len(starts)):
        entry = address_of(data) + starts[row]
        for at in range(entry + head, entry + sizes[row], TERM_BYTES):
            term = word(at - 2) >> 16  # Reads no byte past the term.
            out[filled] = (term >> 8) << OFFSET_BITS | row << 8 | term & 255
            filled += np.uint64(1)
    return True


@kernel
def measure_dictionary(postings: Native) -> tuple[int, int]:
    """The home slots for these sorted postings, and the slots in all, with overflow and two end marks."""
    terms, previous = 0, -1
    for posting in postings:
        terms += _key(posting) != previous
        previous = _key(posting)
    slots = terms + terms // 4
    free, previous = 0, -1
    for posting in postings:
        key = _key(posting)
        home = home_slot(key, slots)
        free = (home if home > free else free) + (key != previous)
        previous = key
    return slots, (slots if slots > free else free) + 2


@routine
def _write_terms(segment: Native, postings: Native, capacity: int) -> None:
    # A gap repeats the key before it with the offset after it, so the slot after a term ends its postings.
    dictionary = pointer(segment.dictionary, np.int64)
    free, previous = 0, -1
    for number in range(len(postings)):
        key = _key(postings[number])
        if key != previous:
            while free < home_slot(key, segment.slots):
                dictionary[free] = (previous if previous > 0 else 0) << OFFSET_BITS | number
                free += 1
            dictionary[free] = key << OFFSET_BITS | number
            free += 1
            previous = key
        _put(segment.postings + POSTING_BYTES * number, integer(postings[number]), POSTING_BYTES)
    for slot in range(free, capacity):
        dictionary[slot] = _KEY_MASK << OFFSET_BITS | len(postings)


@routine
def _write_signs(segment: Native, width: int, spare: Native) -> None:
    size = width + FACTOR_BYTES
    if not segment.stride:
        for row in range(segment.rows):
            _copy_record(address_of(spare), segment.records + row * size, width)
            for i in range(width // 64):
                pointer(segment.signs, np.int64)[row * (width // 64) + i] = at_least(spare, 64 * i, 128)
        return
    for first in range(0, segment.rows, STRIP):
        rows = STRIP if first + STRIP < segment.rows else segment.rows - first
        span = (rows + 7) // 8
        for byte in range(span):
            for i in range(width):
                spare[i] = 0
            for row in range(byte, rows, span):
                codes = pointer(segment.records + (first + row) * size, np.int8)
                bit = np.uint8(1 << row // span)
                for i in range(width):
                    spare[i] |= bit if codes[i] < 0 else np.uint8(0)
            column = pointer(segment.signs + first // 8 + byte, np.uint8)
            for i in range(width):
                column[i * segment.stride] = spare[i]


@kernel
def write_segment(
    table: Native, data: Native, starts: Native, postings: Native, capacity: int, width: int
) -> None:
    """Fill the memory that `table[0]` describes, but for ids and documents."""
    segment = table[0]
    for row in range(segment.rows):
        entry = address_of(data) + starts[row]
        length = pointer(segment.lengths, np.float32)
        length[row] = (word(entry) >> 32) & 0xFFFFFFFF
        segment.live_length += integer(length[row])
        _copy_record(segment.records + row * (width + FACTOR_BYTES), entry + HEADER_BYTES, width)
        write_sketch(segment.sketches + row * sketch_bytes(width), entry + HEADER_BYTES, width)
    _write_signs(segment, width, np.empty(width + FACTOR_BYTES, np.uint8))
    _write_terms(segment, postings, capacity)


@kernel
def read_entries(table: Native, postings: int, tag: int, width: int, data: Native, ends: Native) -> None:
    """Write the entry of every row of `table[0]` into `data`, and where each ends into the zeroed `ends`."""
    segment = table[0]
    for number in range(postings):
        ends[(word(segment.postings + POSTING_BYTES * number) >> 8) & ROW_MASK] += TERM_BYTES
    start = 0
    for row in range(segment.rows):
        entry = address_of(data) + start
        _put(entry, integer(pointer(segment.lengths, np.float32)[row]) << 32 | tag, HEADER_BYTES)
        _copy_record(entry + HEADER_BYTES, segment.records + row * (width + FACTOR_BYTES), width)
        terms = start + HEADER_BYTES + width + FACTOR_BYTES
        start = terms + ends[row]
        ends[row] = terms
    dictionary = pointer(segment.dictionary, np.int64)
    slot = 0
    for number in range(postings):
        while dictionary[slot + 1] & OFFSET_MASK <= number:
            slot += 1
        posting = word(segment.postings + POSTING_BYTES * number)
        row = (posting >> 8) & ROW_MASK
        _put(address_of(data) + ends[row], _key(dictionary[slot]) << 8 | posting & 255, TERM_BYTES)
        ends[row] += TERM_BYTES
