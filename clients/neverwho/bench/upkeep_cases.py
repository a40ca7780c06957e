"""What it costs to keep the index: a change of one document, a start from PostgreSQL, and memory."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import asyncpg

from neverwho.bench.peers import connected
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import Timing, measure
from neverwho.bench.workload import Workload
from neverwho.retrieval.index import TenantIndex

_SMALL = 2000
_CHANGES = 100
_STARTS = 3
_BATCH = 20_000


def change_rows(workload: Workload) -> Iterator[Row]:
    """Each change and the new view after it, where one label holds everything, against a small index."""
    small = min(_SMALL, workload.size)
    ours, theirs = _changes(workload, workload.size), _changes(workload, small)
    for change in ours:
        case = f"one document {change}, {workload} in one label"
        yield compare(case, ours[change], f"the same among {small:,}", theirs[change])


def _changes(workload: Workload, size: int) -> dict[str, Timing]:
    index = TenantIndex(workload.codec)
    index.apply(0, (), workload.passages[:size])
    held = [list(passages) for _, passages in groupby(workload.passages[:size], itemgetter(0))]
    spread = held[:: max(2, len(held) // _CHANGES)]
    new = [[(~document, ~passage, entry) for document, passage, entry in passages] for passages in spread]

    def change(
        source: int | None, target: int | None, documents: list[list[tuple[int, int, bytes]]]
    ) -> Timing:
        def one(passages: list[tuple[int, int, bytes]]) -> None:
            if source is not None:
                index.apply(source, [passages[0][0]], ())
            if target is not None:
                index.apply(target, (), passages)
            index.view([0, 1])

        return measure(one, documents, warm_up=0)

    return {
        "added": change(None, 0, new),
        "relabelled": change(0, 1, spread[::2]),
        "deleted": change(0, None, spread[1::2]),
    }


def start_rows(workload: Workload, url: str) -> Iterator[Row]:
    """Reading the entries out of a throwaway database and indexing them, against only reading them."""
    with connected(url) as (runner, connection):
        for layout in workload.layouts:
            if layout.by != "document":
                continue
            runner.run(_store(connection, workload, layout.labels.tolist()))
            ours = measure(
                lambda _: runner.run(_read(connection, TenantIndex(workload.codec))),
                range(_STARTS),
                warm_up=1,
            )
            bare = measure(lambda _: runner.run(_read(connection, None)), range(_STARTS), warm_up=0)
            row = compare(f"index start, {workload}, {layout}", ours, "reading the rows", bare)
            yield replace(row, ours_bytes=workload.index(layout).nbytes // workload.size)
            runner.run(connection.execute("DROP TABLE bench_entries"))


async def _store(
    connection: "asyncpg.Connection[asyncpg.Record]", workload: Workload, labels: list[int]
) -> None:
    await connection.execute("CREATE TABLE bench_entries (label int8, document int8, id int8, entry bytea)")
    rows = ((label, *passage) for label, passage in zip(labels, workload.passages, strict=True))
    await connection.copy_records_to_table("bench_entries", records=rows)
    await connection.execute("CREATE INDEX ON bench_entries (label)")
    await connection.execute("VACUUM ANALYZE bench_entries")


async def _read(connection: "asyncpg.Connection[asyncpg.Record]", index: TenantIndex | None) -> None:
    async with connection.transaction():
        cursor = await connection.cursor(
            "SELECT label, document, id, entry FROM bench_entries ORDER BY label"
        )
        while rows := await cursor.fetch(_BATCH):
            if index is not None:
                for label, passages in groupby(rows, itemgetter(0)):
                    index.apply(label, (), list(map(itemgetter(1, 2, 3), passages)))
