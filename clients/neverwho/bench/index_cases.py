"""All the cases that measure the index alone, in this process."""

from collections.abc import Iterator

from neverwho.bench import peers
from neverwho.bench.dense_cases import dense_rows
from neverwho.bench.keyword_cases import keyword_rows
from neverwho.bench.rows import Row
from neverwho.bench.upkeep_cases import change_rows, start_rows
from neverwho.bench.workload import Workload
from neverwho.local import postgres


def index_rows(workload: Workload) -> Iterator[Row]:
    """Yields each row as soon as it is measured. In a first run, the peers' indexes take most of the time."""
    with peers.qdrant(workload) as qdrant, peers.pgvector(workload) as pgvector:
        yield from dense_rows(workload, [qdrant, pgvector])
    yield from keyword_rows(workload)
    yield from change_rows(workload)
    with postgres.throwaway() as url:
        yield from start_rows(workload, url)
