"""What turns text into vectors and index entries, and the database's record of it."""

from neverwho.common.database import Connection, Database, Scope
from neverwho.common.errors import Refusal, SetupError
from neverwho.retrieval.analysis import ANALYSIS_VERSION, Analyser
from neverwho.retrieval.embedder import Embedder
from neverwho.retrieval.index import ENTRY_VERSION, Codec


class Model:
    def __init__(self, name: str, embedder: Embedder) -> None:
        self.name = name
        self.embedder = embedder
        self.analyser = Analyser()
        self.codec = Codec(embedder.dimensions, embedder.centre)
        self.identity = f"{embedder.identity}, analysis {ANALYSIS_VERSION}, entries {ENTRY_VERSION}"

    async def record(self, writer: Database, indexer: Database) -> None:
        """Makes this the database's model, unless that holds documents from another."""
        async with writer.transaction(Scope("")) as connection:
            if await connection.fetchval("SELECT identity FROM model") == self.identity:
                return
            # Waits for the writes in progress, which share this row.
            name, identity = (await connection.fetch("SELECT name, identity FROM model FOR UPDATE"))[0]
            if identity != self.identity and await tenants_with_documents(indexer):
                raise SetupError(
                    f"the stored documents were indexed with {name} ({identity}), not {self.name} "
                    f"({self.identity}): set NEVERWHO_EMBEDDER back, or load them into a new database"
                )
            await connection.execute("UPDATE model SET name = $1, identity = $2", self.name, self.identity)

    async def confirm(self, connection: Connection, *, hold: bool = False) -> None:
        """Refuses if another replica has changed the model since this one started."""
        select = "SELECT identity FROM model" + (" FOR SHARE" if hold else "")
        if await connection.fetchval(select) != self.identity:
            raise Refusal(
                "UNAVAILABLE", "the database now has another embedder: restart this replica with it"
            )


async def tenants_with_documents(indexer: Database) -> list[str]:
    tenants = [row["tenant"] for row in await indexer.fetch(Scope(""), "SELECT tenant FROM tenants")]
    any_label = "SELECT label FROM labels WHERE tenant = $1 AND kind = 'documents' LIMIT 1"
    return [tenant for tenant in tenants if await indexer.fetch(Scope(tenant), any_label, tenant)]
