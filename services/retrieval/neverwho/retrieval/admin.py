"""RetrievalAdminService."""

from collections.abc import AsyncIterator

from neverwho.common.access import Label
from neverwho.common.call import Call
from neverwho.common.database import Database, Row, Scope
from neverwho.common.errors import Refusal
from neverwho.retrieval import ids
from neverwho.retrieval.document_writes import DocumentWrites
from neverwho.retrieval.event_keys import BY_TIME
from neverwho.retrieval.event_writes import EventWrites
from neverwho.retrieval.model import Model
from neverwho.retrieval.threads import Threads
from neverwho.retrieval.writing import wait_turn
from neverwho.v1 import retrieval_admin_pb2 as pb

# Keeps a message within its limit even if each label is as large as can be.
_DOCUMENTS_IN_A_MESSAGE = 50

_STORED = """
    SELECT name, id, passage_count, own.* FROM documents, LATERAL (
        SELECT clearance, members FROM labels WHERE tenant = $1 AND label = documents.label OFFSET 0) own
    WHERE tenant = $1 AND handle >= '' ORDER BY handle"""

_LABELS = f"""
    SELECT clearance, members,
           sum((SELECT count(*) FROM documents WHERE tenant = $1 AND label = its.label))::bigint AS documents,
           sum((SELECT count(*) FROM events WHERE tenant = $1 AND label = its.label
                AND {BY_TIME}))::bigint AS events
    FROM labels its WHERE tenant = $1 GROUP BY members, clearance ORDER BY members, clearance"""

# By table, a condition that holds for every row and lets an index find the tenant's.
_EVERYTHING = {
    "documents": "handle >= ''",
    "events": "copy > 0",
    "passages": f"document >= {ids.LOWEST}",
    **dict.fromkeys(("changes", "stamps", "audiences", "labels", "tenants"), "true"),
}


def _access(row: Row) -> pb.Access:
    return Label(row["clearance"], frozenset(row["members"])).to_access()


class RetrievalAdminService:
    def __init__(self, writer: Database, model: Model, threads: Threads) -> None:
        self._writer = writer
        self._documents = DocumentWrites(writer, model, threads)
        self._events = EventWrites(writer, threads)

    async def PutDocument(self, request: pb.PutDocumentRequest, call: Call) -> pb.PutDocumentResponse:
        return await self._documents.put(call.principal.tenant, request)

    async def RelabelDocument(
        self, request: pb.RelabelDocumentRequest, call: Call
    ) -> pb.RelabelDocumentResponse:
        document = await self._documents.relabel(
            call.principal.tenant, request.name, Label.of(request.access)
        )
        return pb.RelabelDocumentResponse(document_id=ids.written(document))

    async def DeleteDocument(
        self, request: pb.DeleteDocumentRequest, call: Call
    ) -> pb.DeleteDocumentResponse:
        document = await self._documents.delete(call.principal.tenant, request.name)
        return pb.DeleteDocumentResponse(document_id=ids.written(document))

    async def ListStoredDocuments(
        self, request: pb.ListStoredDocumentsRequest, call: Call
    ) -> AsyncIterator[pb.ListStoredDocumentsResponse]:
        tenant = call.principal.tenant
        async with self._writer.transaction(Scope(tenant)) as connection:
            cursor = await connection.cursor(_STORED, tenant)
            while rows := await cursor.fetch(_DOCUMENTS_IN_A_MESSAGE):
                yield pb.ListStoredDocumentsResponse(
                    documents=[
                        pb.StoredDocument(
                            name=row["name"],
                            document_id=ids.written(row["id"]),
                            access=_access(row),
                            passage_count=row["passage_count"],
                        )
                        for row in rows
                    ]
                )

    async def ListLabels(self, request: pb.ListLabelsRequest, call: Call) -> pb.ListLabelsResponse:
        tenant = call.principal.tenant
        return pb.ListLabelsResponse(
            labels=[
                pb.LabelUse(access=_access(row), document_count=row["documents"], event_count=row["events"])
                for row in await self._writer.fetch(Scope(tenant), _LABELS, tenant)
            ]
        )

    async def LoadEvents(
        self, batches: AsyncIterator[pb.LoadEventsRequest], call: Call
    ) -> pb.LoadEventsResponse:
        return await self._events.load(call, batches)

    async def EraseRetrieval(
        self, request: pb.EraseRetrievalRequest, call: Call
    ) -> pb.EraseRetrievalResponse:
        if request.whole_tenant == bool(request.host or request.login_name or request.before):
            raise Refusal("INVALID_REQUEST", "give whole_tenant alone, or any of host, login_name and before")
        if request.whole_tenant:
            return pb.EraseRetrievalResponse(erased=await self._erase_tenant(call.principal.tenant))
        return pb.EraseRetrievalResponse(erased=await self._events.erase(call.principal, request))

    async def _erase_tenant(self, tenant: str) -> int:
        """Returns how many documents and events there were."""
        erased = {}
        async with self._writer.transaction(Scope(tenant)) as connection:
            await wait_turn(connection, tenant, "documents")
            await wait_turn(connection, tenant, "events")
            for table, every_row in _EVERYTHING.items():
                status = await connection.execute(
                    f"DELETE FROM {table} WHERE tenant = $1 AND {every_row}", tenant
                )
                erased[table] = int(status.split()[-1])
        return erased["documents"] + erased["events"]
