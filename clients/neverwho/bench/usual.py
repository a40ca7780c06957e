"""The server that ours is measured against: an empty gRPC call, and the usual search stack behind gRPC.

That stack is sentence-transformers in float32, then pgvector's HNSW and `tsvector` under row-level
security, fused by reciprocal rank. It checks no token and writes no audit record.
"""

import asyncio
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import asyncpg
import grpc
import uvloop
from grpc_health.v1 import health, health_pb2_grpc
from pgvector.asyncpg import register_vector

from neverwho.bench.corpus import Corpus
from neverwho.common.channels import open_channel
from neverwho.common.database import Row
from neverwho.common.server import OPTIONS
from neverwho.local.processes import Process, any_port
from neverwho.local.stack import Stack, is_serving
from neverwho.retrieval.embedder import DEFAULT_MODEL
from neverwho.v1.retrieval_pb2 import Passage, SearchRequest, SearchResponse

EMPTY = "/usual/Empty"
SEARCH = "/usual/Search"

_DENSE = "SELECT id, text FROM usual ORDER BY embedding <#> $1 LIMIT $2"
_HYBRID = """
    WITH dense AS (SELECT id, row_number() OVER () AS rank
                   FROM (SELECT id FROM usual ORDER BY embedding <#> $1 LIMIT 20) nearest),
    keyword AS (SELECT id, row_number() OVER () AS rank FROM (
        SELECT id FROM usual, plainto_tsquery('english', $3) query WHERE words @@ query
        ORDER BY ts_rank_cd(words, query) DESC LIMIT 20) matching)
    SELECT id, text FROM dense FULL JOIN keyword USING (id) JOIN usual USING (id)
    ORDER BY coalesce(1.0 / (60 + dense.rank), 0) + coalesce(1.0 / (60 + keyword.rank), 0) DESC LIMIT $2"""


@cache
def float32_model() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(DEFAULT_MODEL, device="cpu").float()


async def fill(owner: "asyncpg.Connection[Row]", corpus: Corpus, labels: Sequence[int]) -> None:
    await register_vector(owner)
    await owner.execute(f"""
        CREATE TABLE usual (id int PRIMARY KEY, label int, text text,
            embedding vector({corpus.vectors.shape[1]}),
            words tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)""")
    records = zip(range(len(labels)), labels, corpus.texts, corpus.vectors, strict=True)
    await owner.copy_records_to_table("usual", records=records, columns=("id", "label", "text", "embedding"))
    await owner.execute("""
        SET maintenance_work_mem = '1GB';
        CREATE INDEX ON usual USING hnsw (embedding vector_ip_ops);
        CREATE INDEX ON usual USING gin (words);
        CREATE INDEX ON usual (label);
        ALTER TABLE usual ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY visible ON usual
            USING (label = ANY ((SELECT current_setting('usual.labels'))::int[]))""")
    await owner.execute("VACUUM ANALYZE usual")


async def _serve(address: str, url: str) -> None:
    settings = {"hnsw.iterative_scan": "relaxed_order", "jit": "off"}
    pool = await asyncpg.create_pool(
        url, min_size=1, max_size=8, init=register_vector, server_settings=settings
    )
    # One call at a time, on all cores, is faster than several that compete for them.
    encoder = ThreadPoolExecutor(1)

    async def empty(request: bytes, context: object) -> bytes:
        return b""

    async def search(request: SearchRequest, context: Any) -> SearchResponse:
        encode = partial(float32_model().encode, request.query, show_progress_bar=False)
        vector = await asyncio.get_running_loop().run_in_executor(encoder, encode)
        statement = (
            (_DENSE, vector, request.k) if request.ranking else (_HYBRID, vector, request.k, request.query)
        )
        async with pool.acquire() as connection, connection.transaction():
            labels = dict(context.invocation_metadata())["labels"]
            await connection.execute("SELECT set_config('usual.labels', $1, true)", labels)
            rows = await connection.fetch(*statement)
        return SearchResponse(hits=[Passage(id=str(row["id"]), text=row["text"]) for row in rows])

    handlers: dict[str, Any] = {
        "Empty": grpc.unary_unary_rpc_method_handler(empty),
        "Search": grpc.unary_unary_rpc_method_handler(
            search, SearchRequest.FromString, SearchResponse.SerializeToString
        ),
    }
    server = grpc.aio.server(None, [grpc.method_handlers_generic_handler("usual", handlers)], options=OPTIONS)
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


@contextmanager
def served(stack: Stack) -> Iterator[grpc.Channel]:
    """A process of its own, like ours, on the stack's database."""
    address, log = f"127.0.0.1:{any_port()}", stack.log("usual")
    environment = os.environ | {"USUAL_DATABASE_URL": stack.owner_url}
    process = Process.spawn([sys.executable, "-P", "-m", __name__, address], environment, log)
    try:
        process.wait_until(partial(is_serving, address), "the peer's server", log, 120)
        with open_channel(address) as channel:
            yield channel
    finally:
        process.stop()


if __name__ == "__main__":
    uvloop.run(_serve(sys.argv[1], os.environ["USUAL_DATABASE_URL"]))
