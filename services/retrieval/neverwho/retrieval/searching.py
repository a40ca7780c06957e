"""A search: candidates from memory, then one statement to re-rank and fetch them and prove them fresh."""

from collections.abc import Awaitable, Callable
from functools import partial

from neverwho.common.database import Connection, Database, Row, Scope
from neverwho.common.principal import Principal
from neverwho.retrieval import ranking
from neverwho.retrieval.analysis import clause_codes
from neverwho.retrieval.embedder import Vector
from neverwho.retrieval.index import View
from neverwho.retrieval.memory import Seen
from neverwho.retrieval.model import Model
from neverwho.retrieval.passages import COLUMNS, passage_of
from neverwho.retrieval.replica import Replica
from neverwho.retrieval.threads import Threads
from neverwho.retrieval.visibility import Read, checked
from neverwho.v1 import retrieval_pb2 as pb

_DEFAULT_K = 10

Fetch = Callable[..., Awaitable[list[Row]]]


class Searcher:
    def __init__(self, reader: Database, replica: Replica, model: Model, threads: Threads) -> None:
        self._reader = reader
        self._replica = replica
        self._model = model
        self._threads = threads

    async def search(self, request: pb.SearchRequest, principal: Principal) -> list[pb.Passage]:
        search = _Search(request, principal, self._model, self._threads)
        if seen := self._replica.last_seen(principal):
            hits, is_fresh = await search.run(seen, partial(self._reader.fetch, Scope.of(principal)))
            if is_fresh:
                return hits

        async def in_snapshot(seen: Seen, connection: Connection) -> list[pb.Passage]:
            hits, _ = await search.run(seen, connection.fetch)
            return hits

        return await self._replica.caught_up(self._reader, principal, in_snapshot)


class _Search:
    def __init__(
        self, request: pb.SearchRequest, principal: Principal, model: Model, threads: Threads
    ) -> None:
        self._request = request
        self._principal = principal
        self._model = model
        self._threads = threads
        self._k = request.k or _DEFAULT_K
        self._vector: Vector | None = None

    async def run(self, seen: Seen, fetch: Fetch) -> tuple[list[pb.Passage], bool]:
        """Returns the hits, and whether the database still agrees with what was seen."""
        document, pinned = await self._named(fetch)
        if self._request.document and document is None:
            return [], True
        shortlist = await self._threads.run(self._shortlist, seen.view, document, pinned)

        read = Read(self._principal)
        labels, ids, vector = map(read.bind, (shortlist.labels, shortlist.ids, self._vector))
        found = f"""
            SELECT passage.* FROM unnest({labels}::bigint[], {ids}::bigint[]) AS wanted (label, id),
            LATERAL (SELECT label, {COLUMNS}, -(embedding <#> {vector}) AS cosine FROM passages
                     WHERE {read.tenant} AND label = wanted.label AND id = wanted.id OFFSET 0) passage"""
        select = f"SELECT {read.stamp} AS stamp, hit.* FROM (SELECT) one LEFT JOIN ({found}) hit ON true"
        rows = await fetch(read.labelled(select), *read.values)

        by_id = {row["id"]: row for row in checked(self._principal, rows)}
        best = ranking.finish(shortlist, {passage: row["cosine"] for passage, row in by_id.items()}, self._k)
        hits = [passage_of(by_id[hit.id], hit.score, hit.dense_score, hit.keyword_score) for hit in best]
        return hits, rows[0]["stamp"] == seen.stamp

    async def _named(self, fetch: Fetch) -> tuple[int | None, list[int]]:
        """Of what is visible: the document that the request names, and the passages of the query's codes."""
        name, codes = self._request.document, clause_codes(self._request.query)
        if not name and not codes:
            return None, []
        read = Read(self._principal)
        document = pinned = "NULL"
        if name:
            named = f"name = {read.bind(name)}"
            document = f"(SELECT id FROM {read.visible('documents', 'documents', 'id', named)})"
        if codes:
            coded = f"clause_key = ANY ({read.bind(codes)})"
            pinned = f"ARRAY(SELECT id FROM {read.visible('documents', 'passages', 'id', coded)})"
        row = (await fetch(f"SELECT {document} AS document, {pinned} AS pinned", *read.values))[0]
        return row["document"], row["pinned"] or []

    def _shortlist(self, view: View, document: int | None, pinned: list[int]) -> ranking.Shortlist:
        query, order = self._request.query, self._request.ranking or "hybrid"
        if self._vector is None:
            self._vector = self._model.embedder.embed_query(query)
        terms = self._model.analyser.query_terms(query)
        candidates = view.candidates(
            None if order == "keyword" else self._vector,
            terms,
            ranking.POOL,
            document=document,
            include=pinned,
        )
        return ranking.shortlist(candidates, self._k, order, pinned, len(terms))
