"""A segment's terms and postings, in as few bits as its size allows.

The top `bucket_bits` of a key name its bucket. The directory has a word for each: 32 bits of Bloom filter,
which turns most absent terms away, and above them where the bucket's terms begin, in bits from the directory.

    terms     upwards from there, in order of key: the rest of the key, holders - 1, whether it is the last
    postings  downwards from there, term by term and in order of row: row, count - 1

Before it is packed, a posting is loose: key, row and count in one int64.
"""

import numpy as np

from neverwho.retrieval.index.codec import KEY_BITS
from neverwho.retrieval.index.compiled import Native, inline, integer, routine
from neverwho.retrieval.index.layout import ROW_BITS, ROW_MASK
from neverwho.retrieval.index.machine import pointer, put_word, word

MAX_POSTINGS = 2**24  # In a segment, so that every bucket begins within 2**31 bits.
_KEY_SHIFT = ROW_BITS + 8
_BUCKET_TERMS = 12  # At most, on average.


@inline
def _low(value: int, bits: int) -> int:
    return value & ((1 << bits) - 1)


@inline
def _bits_for(largest: int) -> int:
    bits = 0
    while largest >> bits:
        bits += 1
    return bits


@inline
def loose(key: int, row: int, count: int) -> int:
    return key << _KEY_SHIFT | row << 8 | count


@inline
def key_of(posting: int) -> int:
    return (posting >> _KEY_SHIFT) & ((1 << KEY_BITS) - 1)


@inline
def row_of(posting: int) -> int:
    return (posting >> 8) & ROW_MASK


@inline
def posting_bits(segment: Native) -> int:
    return integer(segment.row_bits + segment.count_bits)


@inline
def _rest_bits(segment: Native) -> int:
    return integer(KEY_BITS - segment.bucket_bits)


@inline
def _term_bits(segment: Native) -> int:
    return integer(_rest_bits(segment) + segment.row_bits + 1)


@inline
def _filter_bits(key: int) -> int:
    return 1 << (key & 31) | 1 << ((key >> 5) & 31)


@inline
def directory_word(segment: Native, key: int) -> int:
    """Its address."""
    return integer(segment.directory + 8 * (key >> _rest_bits(segment)))


@inline
def bucket_of(segment: Native, key: int) -> tuple[int, bool]:
    """The address in bits of the key's bucket, and whether the key may be there."""
    listed = word(directory_word(segment, key))
    return 8 * segment.directory + (listed >> 32), listed & _filter_bits(key) == _filter_bits(key)


@inline
def _term_at(segment: Native, at: int) -> tuple[int, int, int]:
    term = word(at >> 3) >> (at & 7)
    above = term >> _rest_bits(segment)
    row_bits = integer(segment.row_bits)
    return _low(term, _rest_bits(segment)), 1 + _low(above, row_bits), (above >> row_bits) & 1


@inline
def find(segment: Native, bucket: int, key: int) -> tuple[int, int]:
    """The address in bits of the key's first posting, and how many it has."""
    wanted, at, before = _low(key, _rest_bits(segment)), bucket, 1
    while True:
        rest, holders, is_last = _term_at(segment, at)
        if (rest >= wanted) | is_last:
            return bucket - before * posting_bits(segment), holders * (rest == wanted)
        at += _term_bits(segment)
        before += holders


@inline
def posting_at(at: int, row_bits: int, count_bits: int) -> tuple[int, int]:
    """The row and the count at an address in bits. The term's next posting lies just below."""
    posting = word(at >> 3) >> (at & 7)
    return _low(posting, row_bits), 1 + _low(posting >> row_bits, count_bits)


@routine
def measure(segment: Native, postings: Native) -> int:
    """Set the segment's widths for these sorted loose postings, and return the bytes that they will take."""
    terms, previous, counts = 0, -1, 0
    for posting in postings:
        terms += key_of(posting) != previous
        previous = key_of(posting)
        counts |= (posting & 255) - 1
    segment.bucket_bits = _bits_for(terms // _BUCKET_TERMS)
    segment.row_bits, segment.count_bits = _bits_for(segment.rows - 1), _bits_for(counts)
    bits = terms * _term_bits(segment) + len(postings) * posting_bits(segment)
    return integer((8 << segment.bucket_bits) + bits // 8 + 8)


@inline
def _append(at: int, pending: int, value: int, bits: int) -> tuple[int, int]:
    """Write at an address in bits. `pending` is what the byte there holds so far."""
    pending |= value << (at & 7)
    put_word(at >> 3, pending)
    return at + bits, pending >> (((at & 7) + bits) & ~7)


@routine
def pack(segment: Native, postings: Native) -> None:
    directory, rest_bits = pointer(segment.directory, np.int64), _rest_bits(segment)
    row_bits, each, term_bits = integer(segment.row_bits), posting_bits(segment), _term_bits(segment)
    at, pending, stop = 8 * (segment.directory + (8 << segment.bucket_bits)), integer(0), 0
    for bucket in range(1 << segment.bucket_bits):
        first = stop
        while stop < len(postings) and key_of(postings[stop]) >> rest_bits == bucket:
            stop += 1
        for i in range(stop - 1, first - 1, -1):
            posting = ((postings[i] & 255) - 1) << row_bits | row_of(postings[i])
            at, pending = _append(at, pending, posting, each)
        listed = (at - 8 * segment.directory) << 32
        for i in range(first, stop):
            key, is_last = key_of(postings[i]), i + 1 == stop
            if is_last or key_of(postings[i + 1]) != key:
                term = (is_last << row_bits | i - first) << rest_bits | _low(key, rest_bits)
                at, pending = _append(at, pending, term, term_bits)
                listed |= _filter_bits(key)
                first = i + 1
        directory[bucket] = listed


@routine
def unpack(segment: Native) -> Native:
    """The sorted loose postings."""
    postings, filled = np.empty(segment.postings, np.int64), 0
    for bucket in range(1 << segment.bucket_bits):
        listed = word(segment.directory + 8 * bucket)
        at = below = 8 * segment.directory + (listed >> 32)
        is_last = integer(listed & 0xFFFFFFFF == 0)
        while not is_last:
            rest, holders, is_last = _term_at(segment, at)
            at += _term_bits(segment)
            for _ in range(holders):
                below -= posting_bits(segment)
                row, count = posting_at(below, integer(segment.row_bits), integer(segment.count_bits))
                postings[filled] = loose(bucket << _rest_bits(segment) | rest, row, count)
                filled += 1
    return postings
