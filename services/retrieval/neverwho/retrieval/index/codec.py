"""One passage's entry: what the store keeps so that a replica embeds and tokenises nothing again.

An entry is, little-endian:

    header   uint16 version, uint16 dimensions, uint32 length (the sum of the term counts)
    record   int8[width] codes, float32 scale, float32 bias
    terms    for each, in order of key: uint8 count, uint40 key

With centre c, `codes * scale` is the rotated x - c, and `bias` is c.(x - c). So for a query q and any s,
q.x = (q - s c).(x - c) + s bias + q.c, and only the first part is estimated.
"""

import struct
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neverwho.retrieval.index.compiled import Native, inline, integer, kernel, routine
from neverwho.retrieval.index.machine import address_of, pointer
from neverwho.retrieval.index.rotation import BLOCK, rotate, rotate_back, shuffles

ENTRY_VERSION = 1  # Raise it when `pack` would give other bytes: stored entries must then be packed again.

HEADER_BYTES = 8
FACTOR_BYTES = 8
TERM_BYTES = 6
KEY_BITS = 40  # One query term in a million meets a false match in a vocabulary of a million.
MAX_TERMS = 65_535
_MAX_COUNT = 255  # BM25 has all but saturated by then.


def term_keys(terms: Mapping[int, float]) -> list[tuple[int, float]]:
    """The terms of positive weight under their evenly spread keys, in order of key."""
    weights: dict[int, float] = {}
    for term, weight in sorted(terms.items()):
        if weight > 0:
            key = (int(term) * 0x9E3779B97F4A7C15 & (1 << 64) - 1) >> 64 - KEY_BITS
            weights[key] = weights.get(key, 0) + weight
    return sorted(weights.items())


class Codec:
    """Packs passages for one embedding model. It learns nothing from them."""

    def __init__(self, dimensions: int, centre: ArrayLike) -> None:
        self.dimensions = dimensions
        self.width = -(-dimensions // BLOCK) * BLOCK
        self.centre = self.checked(centre).copy()
        self.rounds = shuffles(self.width)
        self.tag = dimensions << 16 | ENTRY_VERSION
        self.head_bytes = HEADER_BYTES + self.width + FACTOR_BYTES

    def checked(self, vector: ArrayLike) -> NDArray[np.float32]:
        """A copy of the vector in the one array type for which the kernels are compiled."""
        array = np.array(vector, np.float32)
        if array.shape != (self.dimensions,):
            raise ValueError(f"expected a vector of {self.dimensions} dimensions, got shape {array.shape}")
        return array

    def pack(self, vector: ArrayLike, terms: Mapping[int, float]) -> bytes:
        """The entry of a passage with this unit vector and these term counts."""
        if len(terms) > MAX_TERMS:
            raise ValueError(f"a passage has {len(terms)} distinct terms; split it to at most {MAX_TERMS}")
        record = np.empty(self.width + FACTOR_BYTES, np.int8)
        _encode(self.checked(vector), self.centre, self.rounds, record)
        counts = [(key, max(1, round(count))) for key, count in term_keys(terms)]
        header = struct.pack("<II", self.tag, sum(count for _, count in counts))
        packed = [(key << 8 | min(count, _MAX_COUNT)).to_bytes(TERM_BYTES, "little") for key, count in counts]
        return b"".join([header, record.tobytes(), *packed])

    def vectors(self, records: NDArray[np.int64]) -> NDArray[np.float32]:
        """The vectors that the records at these addresses stand for. The caller keeps the records alive."""
        vectors = np.empty((len(records), self.dimensions), np.float32)
        if len(records):
            _decode(records, self.centre, self.rounds, vectors)
        return vectors


@inline
def factors(record: int, width: int) -> Native:
    """A record's scale and bias."""
    return pointer(record + width, np.float32)


@routine
def quantise(values: Native, limit: int, codes: Native) -> float:
    """Round to whole numbers up to `limit` in size, and return the size of one step."""
    largest = check = 0.0
    for value in values:
        check += value
        if abs(value) > largest:
            largest = abs(value)
    if not np.isfinite(check):
        raise ValueError("a vector holds a value that is not finite")
    steps = limit / largest if largest else 0.0
    for i in range(len(values)):
        codes[i] = np.rint(values[i] * steps)
    return largest / limit


@kernel
def _encode(vector: Native, centre: Native, rounds: Native, record: Native) -> None:
    bias = 0.0
    for i in range(len(vector)):
        bias += centre[i] * (np.float64(vector[i]) - centre[i])
    tail = factors(address_of(record), rounds.shape[1])
    tail[0] = quantise(rotate(vector, centre, 1.0, rounds), integer(127), record)
    tail[1] = bias


@kernel
def _decode(records: Native, centre: Native, rounds: Native, vectors: Native) -> None:
    width, count = rounds.shape[1], len(records)
    values = np.empty(width * count, np.float32)
    for row in range(count):
        codes, scale = pointer(records[row], np.int8), factors(records[row], width)[0]
        for i in range(width):
            values[np.uint64(i * count + row)] = np.float32(codes[i]) * scale
    offsets = rotate_back(values, rounds)
    for row in range(count):
        for i in range(len(centre)):
            vectors[row, i] = offsets[np.uint64(i * count + row)] + centre[i]
