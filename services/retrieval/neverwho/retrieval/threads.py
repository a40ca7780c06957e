"""Threads for the work that must stay off the event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

_CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
_ITEMS_AT_ONCE = 4


def _give_way() -> None:
    """Only Linux gives each thread a priority of its own."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        with suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + 10)


class Threads:
    """One for each core. Those in the background run when searches leave a core free."""

    def __init__(self, *, background: bool) -> None:
        self._pool = ThreadPoolExecutor(_CORES, initializer=_give_way if background else None)

    async def run(self, work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.get_running_loop().run_in_executor(self._pool, partial(work, *args, **kwargs))

    async def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Queues a few items at a time, so that callers take turns and a cancelled one stops."""
        step = min(_ITEMS_AT_ONCE, -(-len(items) // _CORES)) or 1
        starts = range(0, len(items), step)
        waiting, done = iter(starts), dict[int, list[R]]()

        async def feed() -> None:
            for start in waiting:
                done[start] = await self.run(list, map(work, items[start : start + step]))

        await asyncio.gather(*(feed() for _ in range(min(2 * _CORES, len(starts)))))
        return [result for start in starts for result in done[start]]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
