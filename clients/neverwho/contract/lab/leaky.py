"""The usual mistakes, made on purpose, to show that the checks can fail. Each exists in a lab alone."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet
from jwt.algorithms import HMACAlgorithm

from neverwho.common import guard
from neverwho.common.call import Call
from neverwho.common.database import Scope
from neverwho.common.errors import Refusal
from neverwho.common.validation import validate
from neverwho.contract import sample
from neverwho.contract.lab import Lab
from neverwho.retrieval.passages import COLUMNS, passage_of
from neverwho.v1.orders_pb2 import GetOrderRequest
from neverwho.v1.retrieval_pb2 import GetPassagesRequest, SearchRequest, SearchResponse

Handler = Callable[[Any, Call], Awaitable[Any]]


def _instead(lab: Lab, rpc: str, leaky: Callable[[Handler, Any, Call], Awaitable[Any]]) -> Any:
    """Replaces a handler with one that is given the real one."""
    service, name = rpc.split(".")
    return patch.object(lab.handlers[service], name, partial(leaky, getattr(lab.handlers[service], name)))


def _as(call: Call, **changes: Any) -> Call:
    return replace(call, verified=replace(call.principal, **changes))


def _seeing_hidden(call: Call) -> Call:
    return _as(call, kind="user", groups=call.principal.groups | {"board"}, clearance=sample.CLEARANCE + 1)


@contextmanager
def post_filtered_hnsw(lab: Lab) -> Iterator[None]:
    """One pgvector HNSW index over everything, with row-level security filtering what it returns."""
    column = f"(embedding::vector({lab.embedder.dimensions}))"

    async def search(real: Handler, request: SearchRequest, call: Call) -> Any:
        if request.document or request.ranking == "keyword":
            return await real(request, call)
        nearest = (
            f"SELECT {COLUMNS}, -({column} <#> $1) AS cosine FROM passages ORDER BY {column} <#> $1 LIMIT $2"
        )
        rows = await lab.handlers["RetrievalService"]._reader.fetch(
            Scope.of(call.principal), nearest, lab.embedder.embed_query(request.query), request.k or 10
        )
        return SearchResponse(hits=[passage_of(row, row["cosine"], row["cosine"]) for row in rows])

    lab.run(
        lab.owner.execute(f"CREATE INDEX shared ON retrieval.passages USING hnsw ({column} vector_ip_ops)")
    )
    try:
        with _instead(lab, "RetrievalService.Search", search):
            yield
    finally:
        lab.run(lab.owner.execute("DROP INDEX retrieval.shared"))


def shared_bm25_statistics(lab: Lab) -> Any:
    """The right passages, with keyword scores whose frequencies count hidden text too."""

    async def search(real: Handler, request: SearchRequest, call: Call) -> Any:
        reply, scores = await real(request, call), dict[str, float]()
        for document in {hit.document for hit in reply.hits}:
            within = SearchRequest(query=request.query, document=document, ranking="keyword", k=20)
            scores |= {hit.id: hit.keyword_score for hit in (await real(within, _seeing_hidden(call))).hits}
        for hit in reply.hits:
            hit.keyword_score = scores.get(hit.id, hit.keyword_score)
        return reply

    return _instead(lab, "RetrievalService.Search", search)


def shared_keyword_index(lab: Lab) -> Any:
    """Replies that are right to the byte, after reading hidden postings too."""

    async def search(real: Handler, request: SearchRequest, call: Call) -> Any:
        await real(SearchRequest(query=request.query, ranking="keyword"), _seeing_hidden(call))
        return await real(request, call)

    return _instead(lab, "RetrievalService.Search", search)


def fetch_without_principal(lab: Lab) -> Any:
    """Whoever knows a passage's id may read it."""

    async def fetch(real: Handler, request: GetPassagesRequest, call: Call) -> Any:
        return await real(request, _seeing_hidden(call) if request.passage_ids else call)

    return _instead(lab, "RetrievalService.GetPassages", fetch)


def not_your_order(lab: Lab) -> Any:
    """A helpful error, which confirms that the order exists."""

    async def get(real: Handler, request: GetOrderRequest, call: Call) -> Any:
        reply = await real(request, call)
        if not reply.found and (await real(request, _as(call, subject=sample.INSIDER))).found:
            raise Refusal("NOT_ALLOWED", "that is not your order")
        return reply

    return _instead(lab, "OrdersService.GetOrder", get)


@contextmanager
def owner_argument(lab: Lab) -> Iterator[None]:
    """GetOrder takes an owner, as one more field."""

    def lenient(request: Message, rows_before: int) -> None:
        if not isinstance(request, GetOrderRequest):
            validate(request, rows_before)

    async def get(real: Handler, request: GetOrderRequest, call: Call) -> Any:
        unknown: Any = UnknownFieldSet(request)
        owners = [field.data.decode() for field in unknown]
        return await real(request, _as(call, subject=owners[0]) if owners else call)

    with patch.object(guard, "validate", lenient), _instead(lab, "OrdersService.GetOrder", get):
        yield


def mac_compared_with_equals(lab: Lab) -> Any:
    """Every verdict is right, and arrives sooner the earlier the first wrong byte."""
    return patch.object(
        HMACAlgorithm, "verify", lambda self, message, key, mac: mac == self.sign(message, key)
    )


VARIANTS: dict[str, Callable[[Lab], AbstractContextManager[object]]] = {
    variant.__name__: variant
    for variant in (
        post_filtered_hnsw,
        shared_bm25_statistics,
        shared_keyword_index,
        fetch_without_principal,
        not_your_order,
        owner_argument,
        mac_compared_with_equals,
    )
}
