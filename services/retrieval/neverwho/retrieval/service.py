"""Opens the retrieval service."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing

import asyncpg
from pgvector.asyncpg import register_vector
from pydantic import Field

from neverwho.common.database import Row
from neverwho.common.server import Service
from neverwho.common.settings import StoreSettings
from neverwho.common.storage import open_storage
from neverwho.common.token_check import TokenCheck
from neverwho.retrieval import index
from neverwho.retrieval.admin import RetrievalAdminService
from neverwho.retrieval.embedder import DEFAULT_MODEL, Embedder, load_embedder
from neverwho.retrieval.model import Model
from neverwho.retrieval.reading import RetrievalService
from neverwho.retrieval.replica import Replica
from neverwho.retrieval.searching import Searcher
from neverwho.retrieval.threads import Threads

# Leaves each statement one plan, however large the tables were when it was prepared.
_PLANS = """
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off;
    SET enable_incremental_sort = off; SET enable_material = off"""


class RetrievalSettings(StoreSettings):
    embedder: str = Field(DEFAULT_MODEL, description="A sentence-transformers model, by name or folder.")
    index_megabytes: float = Field(
        2048,
        gt=0,
        description="Memory for indexes. Beyond it, the tenants searched longest ago are unloaded.",
    )
    index_sweep_seconds: float = Field(
        5, gt=0, description="How often an index frees what was deleted. Searches are fresh regardless."
    )


async def prepare_connection(connection: "asyncpg.Connection[Row]") -> None:
    await register_vector(connection)
    await connection.execute(_PLANS)


def _load_model(name: str, embedder: Embedder | None) -> Model:
    model = Model(name, embedder or load_embedder(name))
    index.warm_up()
    return model


@asynccontextmanager
async def open_service(
    settings: RetrievalSettings | None = None, *, embedder: Embedder | None = None
) -> AsyncIterator[Service]:
    """Yields once the index is loaded. `embedder`, if given, stands in for the one that settings name."""
    settings = settings or RetrievalSettings.load()
    tokens = TokenCheck("retrieval", settings.key_ring())
    async with AsyncExitStack() as stack:
        storage = await stack.enter_async_context(open_storage("retrieval", settings, prepare_connection))
        reader, writer, indexer = (storage.pools[job] for job in ("reader", "writer", "indexer"))
        model = await asyncio.to_thread(_load_model, settings.embedder, embedder)
        await model.record(writer, indexer)

        replica = stack.enter_context(closing(Replica(model, int(settings.index_megabytes * 2**20))))
        await replica.warm_up(indexer)
        stack.callback(
            asyncio.create_task(replica.keep_current(indexer, settings.index_sweep_seconds)).cancel
        )

        searching = stack.enter_context(closing(Threads(background=False)))
        loading = stack.enter_context(closing(Threads(background=True)))
        handlers = {
            "RetrievalService": RetrievalService(reader, Searcher(reader, replica, model, searching), tokens),
            "RetrievalAdminService": RetrievalAdminService(writer, model, loading),
            "AuditService": storage.audit_service,
        }
        yield Service("retrieval", settings, handlers, tokens.authenticate, storage.trail, tokens.use)
