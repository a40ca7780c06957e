"""Kernels that lay entries out as segments, many in one call, and read them back."""

import numpy as np

from neverwho.retrieval.index import postings
from neverwho.retrieval.index.codec import FACTOR_BYTES, HEADER_BYTES, KEY_BITS, TERM_BYTES
from neverwho.retrieval.index.compiled import Native, inline, integer, kernel, routine
from neverwho.retrieval.index.layout import STRIP
from neverwho.retrieval.index.machine import LINE, address_of, at_least, load, pointer, put_word, store, word
from neverwho.retrieval.index.sketch import sketch_bytes, write_sketch

ROW = np.dtype([(name, np.int64) for name in ("document", "id", "start", "size")])  # Of the entry, in `data`.

_MIN_SLICED_ROWS = 32  # Fewer rows are scanned faster row by row than dimension by dimension.
_DIGITS = KEY_BITS // 8


@inline
def _copy_record(target: int, source: int, width: int) -> None:
    for i in range(0, width, 32):
        store(target + i, load(source + i))
    put_word(target + width, word(source + width))


@routine
def _read_terms(data: Native, rows: Native, tag: int, width: int, out: Native) -> bool:
    """Write the rows' loose postings. Return whether all entries are well formed."""
    filled = np.uint64(0)
    for row in range(len(rows)):
        entry, previous = address_of(data) + rows[row].start, -1
        if word(entry) & 0xFFFFFFFF != tag:
            return False
        for at in range(entry + HEADER_BYTES + width + FACTOR_BYTES, entry + rows[row].size, TERM_BYTES):
            term = word(at - 2)  # Reads no byte past the term.
            key, count = postings.key_of(term), (term >> 16) & 255
            if key <= previous or not count:
                return False
            out[filled], previous = postings.loose(key, row, count), key
            filled += np.uint64(1)
    return True


@routine
def _sort_by_key(source: Native, target: Native) -> None:
    """A radix sort, which keeps each term's rows in order. `source` is overwritten."""
    next_free = np.empty((_DIGITS, 256), np.uint32)
    for digit in range(_DIGITS):
        for value in range(256):
            next_free[digit, value] = 0
    for posting in source:
        for digit in range(_DIGITS):
            next_free[digit, (postings.key_of(posting) >> 8 * digit) & 255] += 1
    for digit in range(_DIGITS):  # An odd number of passes ends in `target`.
        free, before = next_free[digit], 0
        for value in range(256):
            free[value], before = before, before + free[value]
        for posting in source:
            value = (postings.key_of(posting) >> 8 * digit) & 255
            target[free[value]] = posting
            free[value] += 1
        source, target = target, source


@inline
def _stride(rows: int) -> int:
    size = (rows + 7) // 8
    if size < LINE:
        return size if rows >= _MIN_SLICED_ROWS else 0
    lines = (size + LINE - 1) // LINE
    return LINE * (lines + (lines % 4 == 0))  # A multiple of four would crowd a few sets of the cache.


@inline
def _lay_out(segment: Native, start: int, width: int) -> None:
    """Set the addresses. A wide load that overruns the signs stays within the segment."""
    rows = segment.rows
    segment.signs = start
    segment.sketches = start + (width * segment.stride if segment.stride else rows * width // 8)
    segment.records = segment.sketches + rows * sketch_bytes(width)
    segment.documents = segment.records + rows * (width + FACTOR_BYTES)
    segment.ids = segment.documents + 8 * rows
    segment.lengths = segment.ids + 8 * rows
    segment.directory = segment.lengths + 8 * ((rows + 1) // 2)


@kernel
def plan(
    table: Native, data: Native, rows: Native, tag: int, width: int, loose: Native, sizes: Native
) -> bool:
    """For segments of which `rows` and `postings` are set, fill `loose` and the bytes that each needs.

    Returns whether all entries are well formed.
    """
    for number in range(len(table)):
        segment = table[number]
        unsorted, own = np.empty(segment.postings, np.int64), loose[: segment.postings]
        if not _read_terms(data, rows[: segment.rows], tag, width, unsorted):
            return False
        _sort_by_key(unsorted, own)
        segment.stride = _stride(segment.rows)
        _lay_out(segment, integer(LINE), width)  # With room to start on a cache line.
        sizes[number] = segment.directory + postings.measure(segment, own)
        rows, loose = rows[segment.rows :], loose[segment.postings :]
    return True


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
def write(table: Native, data: Native, rows: Native, width: int, loose: Native, addresses: Native) -> None:
    """Write the planned segments into the memory at these addresses."""
    spare = np.empty(width + FACTOR_BYTES, np.uint8)
    for number in range(len(table)):
        segment = table[number]
        _lay_out(segment, (addresses[number] + LINE - 1) & -LINE, width)
        lengths = pointer(segment.lengths, np.float32)
        for row in range(segment.rows):
            entry = address_of(data) + rows[row].start
            pointer(segment.documents, np.int64)[row] = rows[row].document
            pointer(segment.ids, np.int64)[row] = rows[row].id
            lengths[row] = (word(entry) >> 32) & 0xFFFFFFFF
            segment.live_length += integer(lengths[row])
            _copy_record(segment.records + row * (width + FACTOR_BYTES), entry + HEADER_BYTES, width)
            write_sketch(segment.sketches + row * sketch_bytes(width), entry + HEADER_BYTES, width)
        _write_signs(segment, width, spare)
        postings.pack(segment, loose[: segment.postings])
        rows, loose = rows[segment.rows :], loose[segment.postings :]


@kernel
def read_entries(table: Native, tag: int, width: int, data: Native, ends: Native) -> None:
    """Write the entry of every row of `table[0]` into `data`, and where each ends into the zeroed `ends`."""
    segment = table[0]
    loose = postings.unpack(segment)
    for posting in loose:
        ends[postings.row_of(posting)] += TERM_BYTES
    start = 0
    for row in range(segment.rows):
        entry = address_of(data) + start
        put_word(entry, integer(pointer(segment.lengths, np.float32)[row]) << 32 | tag)
        _copy_record(entry + HEADER_BYTES, segment.records + row * (width + FACTOR_BYTES), width)
        terms = start + HEADER_BYTES + width + FACTOR_BYTES
        start = terms + ends[row]
        ends[row] = terms
    for posting in loose:
        row, term = postings.row_of(posting), postings.key_of(posting) << 8 | posting & 255
        for i in range(TERM_BYTES):
            data[ends[row] + i] = term >> 8 * i
        ends[row] += TERM_BYTES
