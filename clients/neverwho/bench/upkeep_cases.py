"""What it costs to keep the index: a change of one document, a start from PostgreSQL, and memory."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, repeat
from operator import itemgetter

import asyncpg

from neverwho.bench.peers import connected
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import Timing, measure
from neverwho.bench.workload import Workload
from neverwho.retrieval.index import Passage, TenantIndex
from neverwho.retrieval.memory import Memory

_SMALL = 2000
_CHANGES = 100
_STARTS = 3
_BATCH = 20_000
_TENANT = "bench"


def change_rows(workload: Workload) -> Iterator[Row]:
    """Each change and the new view after it, where one label holds everything, against a small index."""
    small = min(_SMALL, workload.size)
    ours, theirs = _changes(workload, workload.size), _changes(workload, small)
    for change in ours:
        case = f"one document {change}, {workload} in one label"
        yield compare(case, ours[change], f"the same among {small:,}", theirs[change])


def _changes(workload: Workload, size: int) -> dict[str, Timing]:
    index = TenantIndex(workload.codec)
    passages = list(workload.passages(repeat(0, size)))
    index.add(passages)
    held = [list(some) for _, some in groupby(passages, itemgetter(1))]
    spread = held[:: max(2, len(held) // _CHANGES)]
    new = [[(0, ~document, ~passage, entry) for _, document, passage, entry in some] for some in spread]
    moved = [[(1, *passage[1:]) for passage in some] for some in spread[::2]]

    def change(documents: list[list[Passage]], *, removes: bool, adds: bool) -> Timing:
        def one(document: list[Passage]) -> None:
            if removes:
                index.remove(0, [document[0][1]])
            if adds:
                index.add(document)
            index.view([0, 1])

        return measure(one, documents, warm_up=0)

    return {
        "added": change(new, removes=False, adds=True),
        "relabelled": change(moved, removes=True, adds=True),
        "deleted": change(spread[1::2], removes=True, adds=False),
    }


def start_rows(workload: Workload, url: str) -> Iterator[Row]:
    """A replica's own loading from a throwaway database, against one plain scan of the same entries."""
    with connected(url) as (runner, connection):
        for layout in workload.layouts:
            if layout.by != "document":
                continue
            runner.run(_store(connection, workload.passages(layout.labels.tolist())))
            sizes: list[int] = []

            def start(labels: range, sizes: list[int] = sizes) -> None:
                sizes.append(runner.run(_load(connection, Memory(_TENANT, workload.codec), labels)))

            ours = measure(start, [layout.held(100)] * _STARTS, warm_up=0)
            bare = measure(lambda _: runner.run(_scan(connection)), range(_STARTS), warm_up=0)
            row = compare(f"index start, {workload}, {layout}", ours, "reading the rows", bare)
            yield replace(row, ours_bytes=sizes[0] // workload.size)
            runner.run(connection.execute("DROP TABLE passages"))


async def _store(connection: "asyncpg.Connection[asyncpg.Record]", passages: Iterator[Passage]) -> None:
    """The columns and the index of the service's table that loading uses."""
    await connection.execute(f"""
        CREATE TABLE passages (
            tenant text COLLATE "C" DEFAULT '{_TENANT}', label int8, document int8, id int8, entry bytea
        ) WITH (toast_tuple_target = 8160)""")
    await connection.copy_records_to_table(
        "passages", records=passages, columns=["label", "document", "id", "entry"]
    )
    await connection.execute("CREATE INDEX ON passages (tenant, label, document)")
    await connection.execute("VACUUM ANALYZE passages")


async def _load(connection: "asyncpg.Connection[asyncpg.Record]", memory: Memory, labels: range) -> int:
    """Returns the bytes that the index takes."""
    async with connection.transaction():
        await memory.catch_up(connection, dict.fromkeys(labels, (1, 1)))
    return memory.nbytes


async def _scan(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    async with connection.transaction():
        cursor = await connection.cursor("SELECT label, document, id, entry FROM passages")
        while await cursor.fetch(_BATCH):
            pass
