"""The systems that the index is measured against.

Each dense peer is built once, with every label layout, and kept in the cache folder.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import asyncpg
import bm25s
import qdrant_edge as qe
from pgvector.asyncpg import register_vector

from neverwho.bench.cache import cached_folder
from neverwho.bench.workload import K, Layout, Workload
from neverwho.local import postgres
from neverwho.local.processes import any_port
from neverwho.retrieval.analysis import Terms
from neverwho.retrieval.embedder import Vector
from neverwho.retrieval.index import bm25

_BATCH = 5000
_GRAPH: dict[str, Any] = {"m": 16, "ef_construct": 100, "full_scan_threshold": 10_000}
_QUANTISATIONS: dict[str, Any] = {
    "scalar": qe.ScalarQuantizationConfig(qe.ScalarType.Int8, quantile=0.99, always_ram=True),
    "binary": qe.BinaryQuantizationConfig(
        always_ram=True, query_encoding=qe.BinaryQuantizationQueryEncoding.Scalar8Bits
    ),
}


class Setting(NamedTuple):
    name: str
    search: Callable[[Vector], list[int]]


# Settings in order of effort. Each is used before the next is drawn.
Ladder = Iterator[Setting]


@dataclass(frozen=True)
class DensePeer:
    name: str
    nbytes: int
    ladders: Callable[[Layout, range], list[Ladder]]
    """The ways to search among some labels. The filter is made beforehand, and always applied."""


@contextmanager
def qdrant(workload: Workload) -> Iterator[DensePeer]:
    """Qdrant Edge, in this process. The shard with scalar quantisation also serves the plain searches."""
    scalar_folder, binary_folder = (_shard_folder(workload, kind) for kind in _QUANTISATIONS)
    with (
        closing(qe.EdgeShard.load(str(scalar_folder))) as scalar,
        closing(qe.EdgeShard.load(str(binary_folder))) as binary,
    ):

        def ladders(layout: Layout, held: range) -> list[Ladder]:
            among = qe.Filter(must=[qe.FieldCondition(layout.field, match=qe.MatchAny(list(held)))])

            def setting(name: str, shard: qe.EdgeShard, **params: Any) -> Setting:
                return Setting(name, partial(_qdrant_search, shard, among, qe.SearchParams(**params)))

            def ladder(kind: str, shard: qe.EdgeShard, rescored: float, acorn: bool) -> Ladder:
                for ef in (32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096):
                    quantization = qe.QuantizationSearchParams(
                        ignore=not rescored, rescore=bool(rescored), oversampling=max(2, rescored * ef / K)
                    )
                    name = f"{kind}{', ACORN' * acorn}, ef {ef}"
                    hops = qe.AcornSearchParams(enable=acorn, max_selectivity=1.0)
                    yield setting(name, shard, hnsw_ef=ef, quantization=quantization, acorn=hops)

            # With each kind, the share of `ef` that is scored again from the float vectors.
            kinds = ("scalar", scalar, 0.1), ("binary", binary, 1.0), ("plain", scalar, 0.0)
            graphs = [ladder(*kind, acorn=False) for kind in kinds]
            return [*graphs, ladder(*kinds[0], acorn=True), iter([setting("exact", scalar, exact=True)])]

        files = (scalar_folder / "segments").rglob("*")
        yield DensePeer("Qdrant Edge", sum(file.stat().st_blocks * 512 for file in files), ladders)


def _shard_folder(workload: Workload, kind: str) -> Path:
    key = [*workload.key, "qdrant", version("qdrant-edge-py"), kind, str(_GRAPH)]
    return cached_folder(key, partial(_build_shard, workload, _QUANTISATIONS[kind]))


def _build_shard(workload: Workload, quantization: Any, folder: Path) -> None:
    config = qe.EdgeConfig(
        vectors=qe.EdgeVectorParams(workload.codec.dimensions, qe.Distance.Dot),
        hnsw_config=qe.HnswIndexConfig(**_GRAPH),
        quantization_config=quantization,
        optimizers=qe.EdgeOptimizersConfig(
            default_segment_number=1, max_segment_size=2**30, indexing_threshold=1
        ),
    )
    with closing(qe.EdgeShard.create(str(folder), config)) as shard:
        for layout in workload.layouts:
            schema = qe.IntegerIndexParams(lookup=True, range=False)
            shard.update(qe.UpdateOperation.create_field_index(layout.field, schema))
        for first in range(0, workload.size, _BATCH):
            points = [
                qe.Point(at, vector, {layout.field: int(layout.labels[at]) for layout in workload.layouts})
                for at, vector in enumerate(workload.vectors[first : first + _BATCH].tolist(), first)
            ]
            shard.update(qe.UpdateOperation.upsert_points(points))
        shard.optimize()
        shard.flush()


def _qdrant_search(
    shard: qe.EdgeShard, among: qe.Filter, params: qe.SearchParams, query: Vector
) -> list[Any]:
    request = qe.SearchRequest(qe.Query.Nearest(query.tolist()), K, filter=among, params=params)
    return [point.id for point in shard.search(request)]


@contextmanager
def connected(url: str) -> Iterator[tuple[asyncio.Runner, "asyncpg.Connection[asyncpg.Record]"]]:
    """A connection, and the runner that makes its calls blocking."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(url))
        try:
            yield runner, connection
        finally:
            runner.run(connection.close())


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    """Runs the PostgreSQL server that the folder holds, or a new one. Yields its URL."""
    secret = folder / "password"
    if not secret.exists():
        secret.touch(0o600)
        secret.write_text(secrets.token_hex(16))
    port, password = any_port(), secret.read_text()
    server = postgres.start(folder / "postgres", port, password, folder / "postgres.log")
    try:
        yield postgres.owner_url(port, password)
    finally:
        postgres.stop(server)


@contextmanager
def pgvector(workload: Workload) -> Iterator[DensePeer]:
    """pgvector, through one connection to a server of its own. Its times include the round trip."""
    with _serving(_pgvector_folder(workload)) as url, connected(url) as (runner, connection):
        run = runner.get_loop().run_until_complete
        run(register_vector(connection))
        run(
            connection.execute(f"""
                SET hnsw.iterative_scan = relaxed_order; SET hnsw.scan_mem_multiplier = 32;
                SET hnsw.max_scan_tuples = {workload.size};
                SET plan_cache_mode = force_generic_plan; SET jit = off""")
        )

        def ladders(layout: Layout, held: range) -> list[Ladder]:
            among = f"ANY('{{{','.join(map(str, held))}}}'::int[])"

            def setting(name: str, options: str, label: str, distance: str) -> Setting:
                run(connection.execute(options))
                query = f"SELECT id FROM bench_vectors WHERE {label} = {among} ORDER BY {distance} LIMIT {K}"
                statement = run(connection.prepare(query))
                return Setting(name, lambda vector: [row[0] for row in run(statement.fetch(vector))])

            # Adding 0 keeps the planner off an index.
            def exact() -> Ladder:
                yield setting(
                    "exact pre-filter", "RESET enable_seqscan", layout.field, "(embedding <#> $1) + 0"
                )

            def iterative() -> Ladder:
                for ef in (40, 70, 100, 150, 200, 300, 500, 1000):
                    options = f"SET enable_seqscan = off; SET hnsw.ef_search = {ef}"
                    yield setting(
                        f"iterative HNSW, ef {ef}", options, f"{layout.field} + 0", "embedding <#> $1"
                    )

            return [exact(), iterative()]

        nbytes = run(connection.fetchval("SELECT pg_total_relation_size('bench_vectors')"))
        yield DensePeer("pgvector", nbytes, ladders)


def _pgvector_folder(workload: Workload) -> Path:
    def fill(folder: Path) -> None:
        with _serving(folder) as url, connected(url) as (runner, connection):
            runner.run(_load_pgvector(connection, workload))

    return cached_folder([*workload.key, "pgvector", str(postgres.MAJOR)], fill)


async def _load_pgvector(connection: "asyncpg.Connection[asyncpg.Record]", workload: Workload) -> None:
    await register_vector(connection)
    fields = [layout.field for layout in workload.layouts]
    columns = "".join(f", {field} int" for field in fields)
    await connection.execute(
        f"CREATE TABLE bench_vectors (id int, embedding vector({workload.codec.dimensions}){columns})"
    )
    labels = [layout.labels.tolist() for layout in workload.layouts]
    records = zip(range(workload.size), workload.vectors, *labels, strict=True)
    await connection.copy_records_to_table("bench_vectors", records=records)
    for statement in (
        f"SET maintenance_work_mem = '{64 + workload.vectors.nbytes * 2 // 2**20}MB'",
        "CREATE INDEX ON bench_vectors USING hnsw (embedding vector_ip_ops)",
        *(f"CREATE INDEX ON bench_vectors ({field})" for field in fields),
        "VACUUM ANALYZE bench_vectors",
    ):
        await connection.execute(statement)


def bm25s_search(passages: Sequence[Terms]) -> Callable[[Terms], list[float]]:
    """bm25s with its numba backend, on these passages alone. A search gives the best scores."""
    vocabulary: dict[int, int] = {}
    words = (Counter({term: int(count) for term, count in terms.items()}).elements() for terms in passages)
    tokens = [[vocabulary.setdefault(word, len(vocabulary)) for word in some] for some in words]
    model = bm25s.BM25(k1=bm25.K1, b=bm25.B, backend="numba")
    model.index((tokens, {str(term): token for term, token in vocabulary.items()}), show_progress=False)

    def search(terms: Terms) -> list[float]:
        known = [vocabulary[term] for term in terms if term in vocabulary]
        if not known:
            return []
        found = model.retrieve([known], k=min(K, len(passages)), show_progress=False)
        return [score * (bm25.K1 + 1) for score in found.scores[0].tolist() if score]

    return search
