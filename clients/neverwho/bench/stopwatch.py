"""Wall-clock timing of one call at a time."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

_In = TypeVar("_In")
_Out = TypeVar("_Out")


@dataclass(frozen=True)
class Timing:
    p50_ms: float
    p99_ms: float

    @classmethod
    def of(cls, samples_ms: Iterable[float]) -> Self:
        p50, p99 = np.percentile(list(samples_ms), [50, 99])
        return cls(float(p50), float(p99))


def timed(
    call: Callable[[_In], _Out], inputs: Sequence[_In], warm_up: int = 3
) -> Iterator[tuple[float, _Out]]:
    """The milliseconds and the result for each input, after untimed calls with the last `warm_up`."""
    for given in inputs[::-1][:warm_up]:
        call(given)
    for given in inputs:
        start = time.perf_counter()
        result = call(given)
        yield (time.perf_counter() - start) * 1000, result


def measure(call: Callable[[_In], object], inputs: Sequence[_In], warm_up: int = 3) -> Timing:
    return Timing.of(ms for ms, _ in timed(call, inputs, warm_up))
