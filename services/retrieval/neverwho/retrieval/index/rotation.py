"""A fixed rotation that spreads a vector evenly over its dimensions, so that signs and int8 lose little.

It is rounds of shuffle, sign flip and Hadamard transform. The shuffles come from SHAKE-256 and the rest is
addition in a fixed order, so every machine and library version computes the same bits.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from neverwho.retrieval.index.compiled import Native, routine

BLOCK = 64  # The order of the Hadamard matrix. Vectors are padded to a multiple of it.
_ROUNDS = 3


def shuffles(width: int) -> NDArray[np.int64]:
    """For each round and dimension, the dimension that it reads and the sign that it applies."""
    stream = hashlib.shake_256(b"neverwho rotation").digest(8 * _ROUNDS * width)
    draws = np.frombuffer(stream, "<i8").reshape(_ROUNDS, width)
    return np.stack([np.argsort(draws, kind="stable"), 1 - 2 * (draws & 1)], axis=2)


@routine
def _butterflies(low: Native, high: Native) -> None:
    for i in range(len(low)):
        low[i], high[i] = low[i] + high[i], low[i] - high[i]


@routine
def _hadamard(values: Native) -> None:
    """Transform the columns of `values`, taken as `BLOCK` rows. Lengths grow eightfold."""
    half = len(values) // 2
    for _ in range(6):
        for start in range(0, len(values), 2 * half):
            _butterflies(values[start : start + half], values[start + half : start + 2 * half])
        half //= 2


@routine
def rotate(vector: Native, centre: Native, share: float, rounds: Native) -> Native:
    """`vector - share * centre`, padded and rotated."""
    width = rounds.shape[1]
    values, spare = np.empty(width, np.float64), np.empty(width, np.float64)
    for i in range(width):
        values[i] = vector[i] - share * centre[i] if i < len(vector) else 0.0
    for turn in range(_ROUNDS):
        for i in range(width):
            spare[i] = values[np.uint64(rounds[turn, i, 0])] * rounds[turn, i, 1] * 0.125
        _hadamard(spare)
        values, spare = spare, values
    return values


@routine
def rotate_back(values: Native, rounds: Native) -> Native:
    """Undo `rotate` for many vectors at once, given one dimension after another. `values` is overwritten."""
    spare = np.empty(len(values), values.dtype)
    count = len(values) // rounds.shape[1]
    for turn in range(_ROUNDS - 1, -1, -1):
        _hadamard(values)
        for i in range(rounds.shape[1]):
            source, target = np.uint64(i * count), np.uint64(rounds[turn, i, 0] * count)
            factor = np.float32(rounds[turn, i, 1] * 0.125)
            for j in range(count):
                spare[target + np.uint64(j)] = values[source + np.uint64(j)] * factor
        values, spare = spare, values
    return values
