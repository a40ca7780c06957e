"""RetrievalService. It has the reader's pool and no other."""

from itertools import groupby

from neverwho.common.call import Call
from neverwho.common.database import Database, Row, Scope
from neverwho.common.errors import Refusal
from neverwho.common.folding import fold
from neverwho.common.paging import Page
from neverwho.common.principal import Principal
from neverwho.common.token_check import TokenCheck
from neverwho.retrieval import ids
from neverwho.retrieval.analysis import clause_key
from neverwho.retrieval.event_reads import query_events
from neverwho.retrieval.passages import COLUMNS, passage_of
from neverwho.retrieval.searching import Searcher
from neverwho.retrieval.visibility import Read, checked
from neverwho.v1 import retrieval_pb2 as pb

_SUMMARY = ("name", "title", "clause_count", "passage_count")
_STORED = ", ".join(("id", *_SUMMARY))


def _summary(row: Row) -> pb.DocumentSummary:
    return pb.DocumentSummary(document_id=ids.written(row["id"]), **{name: row[name] for name in _SUMMARY})


def _passages_wanted(read: Read, request: pb.GetPassagesRequest) -> str:
    """The most exact condition picks the index, and the others narrow what it finds."""
    columns = f"{COLUMNS}, position, clause_key"
    read.narrow("name = {}", request.document)
    if request.passage_ids:
        if request.clause:
            read.require("clause_key = {}", clause_key(request.clause))
        indexed = f"id = ANY ({read.bind(ids.parsed(request.passage_ids))})"
    elif request.clause:
        indexed = f"clause_key = {read.bind(clause_key(request.clause))}"
    else:
        raise Refusal("INVALID_REQUEST", "give passage_ids or a clause")
    return read.visible("documents", "passages", columns, indexed)


class RetrievalService:
    def __init__(self, reader: Database, searcher: Searcher, tokens: TokenCheck) -> None:
        self._reader = reader
        self._searcher = searcher
        self._tokens = tokens

    async def Search(self, request: pb.SearchRequest, call: Call) -> pb.SearchResponse:
        return pb.SearchResponse(hits=await self._searcher.search(request, call.principal))

    async def GetPassages(self, request: pb.GetPassagesRequest, call: Call) -> pb.GetPassagesResponse:
        principal = call.principal
        read, page = Read(principal), Page.of(request, principal, self._tokens.ring)
        select = read.paged(f"label, {COLUMNS}", _passages_wanted(read, request), "name, position", page)
        rows = await self._fetch(principal, read, select)
        return pb.GetPassagesResponse(
            passages=map(passage_of, checked(principal, rows)),
            matched_count=rows[0]["matched"],
            next_page_token=page.next_token(rows[0]["matched"]),
        )

    async def ListDocuments(self, request: pb.ListDocumentsRequest, call: Call) -> pb.ListDocumentsResponse:
        principal = call.principal
        read, page = Read(principal), Page.of(request, principal, self._tokens.ring)
        read.narrow("strpos(folded, {}) > 0", fold(request.title))
        documents = read.visible("documents", "documents", f"{_STORED}, folded")
        rows = await self._fetch(principal, read, read.paged(f"label, {_STORED}", documents, "name", page))
        return pb.ListDocumentsResponse(
            documents=map(_summary, checked(principal, rows)),
            matched_count=rows[0]["matched"],
            next_page_token=page.next_token(rows[0]["matched"]),
        )

    async def GetOutline(self, request: pb.GetOutlineRequest, call: Call) -> pb.GetOutlineResponse:
        principal = call.principal
        read = Read(principal)
        named = f"name = {read.bind(request.document)}"
        document = read.visible("documents", "documents", _STORED, named)
        select = f"""
            SELECT * FROM {document}, LATERAL (
                SELECT array_agg(clause) AS codes, array_agg(title) AS titles, array_agg(page) AS pages
                FROM (SELECT clause, title, page FROM passages WHERE {read.tenant} AND label = visible.label
                      AND document = visible.id ORDER BY position) in_order) outline"""
        found = checked(principal, await self._fetch(principal, read, select))
        if not found:
            return pb.GetOutlineResponse()
        row = found[0]
        passages = list(zip(row["codes"] or (), row["titles"] or (), row["pages"] or (), strict=True))
        clauses: dict[str, pb.Clause] = {}
        for code, title, page in passages:
            if code and code not in clauses:
                clauses[code] = pb.Clause(code=code, title=title, page=page)
        sections = groupby((code, title) for code, title, _ in passages)
        headings = [title for (code, title), _ in sections if title and not code]
        return pb.GetOutlineResponse(
            found=True, document=_summary(row), clauses=clauses.values(), headings=headings
        )

    async def QueryEvents(self, request: pb.QueryEventsRequest, call: Call) -> pb.QueryEventsResponse:
        page = Page.of(request, call.principal, self._tokens.ring)
        return await query_events(self._reader, request, call.principal, page)

    async def _fetch(self, principal: Principal, read: Read, select: str) -> list[Row]:
        return await self._reader.fetch(Scope.of(principal), read.labelled(select), *read.values)
