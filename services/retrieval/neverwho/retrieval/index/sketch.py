"""The second stage of dense search: two bits for each dimension, a quarter of the memory of a record.

A sketch is `width / 4` bytes of levels, then a float32 scale and the record's bias. The level of dimension
`quarter * width / 4 + i` is in bits `2 * quarter` and up of byte `i`; it stands for `(level - 1.5) * scale`.
"""

import math

import numpy as np

from neverwho.retrieval.index.codec import FACTOR_BYTES, factors
from neverwho.retrieval.index.compiled import Native, inline, routine
from neverwho.retrieval.index.machine import level_products, pointer, splat, total


@inline
def sketch_bytes(width: int) -> int:
    return width // 4 + FACTOR_BYTES


@routine
def write_sketch(sketch: int, record: int, width: int) -> None:
    codes, packed = pointer(record, np.int8), pointer(sketch, np.uint8)
    energy = np.int32(0)
    for i in range(width):
        energy = np.int32(energy + codes[i] * codes[i])
    edge = np.int8(math.sqrt(energy / width))  # Steps of one standard deviation lose least.
    kept = np.int32(0)
    for i in range(width):
        kept = np.int32(kept + codes[i] * (2 * _level(codes[i], edge) - 3))
    span = width // 4
    for i in range(span):
        packed[i] = (
            _level(codes[i], edge)
            | _level(codes[i + span], edge) << 2
            | _level(codes[i + 2 * span], edge) << 4
            | _level(codes[i + 3 * span], edge) << 6
        )
    # With this scale, a row's estimate of its product with itself is right.
    factors(sketch, span)[0] = 2 * energy / kept * factors(record, width)[0] if kept else 0
    factors(sketch, span)[1] = factors(record, width)[1]


@inline
def _level(code: Native, edge: Native) -> Native:
    return (code >= -edge) + (code >= 0) + (code > edge)


@inline
def level_sum(sketch: int, query: int, width: int) -> Native:
    """The product of the sketch's levels with the int16 query."""
    span = width // 4
    sums = splat(0)
    for i in range(0, span, 16):
        for quarter in range(4):
            sums = sums + level_products(sketch + i, 2 * quarter, query + 2 * (quarter * span + i))
    return total(sums)
