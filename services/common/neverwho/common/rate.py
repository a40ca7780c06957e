"""Token buckets, one for each key."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from neverwho.common.errors import Refusal

_KEYS = 100_000


class RateLimit:
    def __init__(self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._burst = burst
        self._clock = clock
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, key: Hashable) -> None:
        now = self._clock()
        left, then = self._buckets.pop(key, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _KEYS:
            self._buckets.popitem(last=False)
        if left < 1:
            raise Refusal("OVERLOADED", "too many requests: wait, then try again")

    def forget(self, key: Hashable) -> None:
        self._buckets.pop(key, None)
