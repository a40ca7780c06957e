"""The groups of cases, and how large each is."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from neverwho.bench import interface_cases, load_cases, order_cases, search_cases
from neverwho.bench.corpus import FOLDERS, SIZE, Corpus, load_corpus
from neverwho.bench.index_cases import index_rows
from neverwho.bench.rig import rig
from neverwho.bench.rows import Row
from neverwho.bench.workload import Workload

_ORDER_LINES = 541_909


def run(
    groups: Collection[str], size: int, rows: int, text: Sequence[Path], say: Callable[[str], None]
) -> Iterator[Row]:
    """`size` counts passages, and `rows` the orders and events."""

    def report(done: int) -> None:
        if done % 10_000 == 0:
            say(f"{done:,} passages")

    @cache
    def corpus(passages: int) -> Corpus:
        say(f"Reading {passages:,} passages. The first run embeds them, which takes long.")
        return load_corpus(passages, text or FOLDERS, progress=report)

    real = min(size, SIZE)
    if "index" in groups:
        yield from index_rows(Workload(corpus(real), size))
    if not set(groups) - {"index"}:
        return
    calls = min(rows // 100, 500)
    with rig() as running:
        if "orders" in groups:
            yield from order_cases.order_rows(running, rows, 3 * calls)
        if "ask" in groups:
            yield from order_cases.ask_rows(running, calls)
        if "interfaces" in groups:
            yield from interface_cases.interface_rows(running, calls)
        if "load" in groups:
            yield from load_cases.order_line_rows(running, min(_ORDER_LINES, 6 * rows))
            yield from load_cases.document_rows(running, corpus(min(real, 1000)))
        if "events" in groups:
            yield from load_cases.event_rows(running, rows)
        if "search" in groups:
            yield from search_cases.search_rows(running, corpus(real))
