"""eval: search quality on a BEIR folder, through the running service."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import click

from neverwho.cli import connect
from neverwho.cli.beir import Collection, Record, read_collection
from neverwho.cli.interrupts import treat_termination_as_ctrl_c
from neverwho.cli.output import json_option, print_table, progress, say, show
from neverwho.common.api import rule_of
from neverwho.sdk import Tenant, throwaway_tenant
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from neverwho.v1.retrieval_pb2 import SearchRequest

T = TypeVar("T")
R = TypeVar("R")

Measures = dict[str, float]

_DEPTH = 10
_CALLS_AT_ONCE = 4
_MOST_HITS = rule_of(SearchRequest.DESCRIPTOR.fields_by_name["k"]).max
_LONGEST_QUERY = rule_of(SearchRequest.DESCRIPTOR.fields_by_name["query"]).max_length
_LONGEST_TITLE = rule_of(Section.DESCRIPTOR.fields_by_name["title"]).max_length


@click.command("eval")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@json_option
def evaluate(folder: Path) -> None:
    """Measure search quality on a BEIR folder, in a tenant that is deleted afterwards.

    FOLDER holds corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv.
    """
    collection = read_collection(folder)
    if long := sum(len(query) > _LONGEST_QUERY for query in collection.queries.values()):
        say(f"Queries cut to the limit of {_LONGEST_QUERY:,} characters: {long:,}.")
    treat_termination_as_ctrl_c()
    with throwaway_tenant(connect.client(), connect.verifier_credential()) as tenant:
        results = measure_collection(collection, tenant)

    sizes = {"documents": len(collection.documents), "queries": len(collection.queries)}
    rows = [(ranking, *(f"{value:.4f}" for value in result.values())) for ranking, result in results.items()]
    show(
        {**results["hybrid"], "dense": results["dense"], "keyword": results["keyword"], **sizes},
        lambda: print_table(("ranking", "nDCG@10", "recall@10", "MRR@10"), rows),
    )


def measure_collection(collection: Collection, tenant: Tenant) -> dict[str, Measures]:
    """Loads the collection into an empty tenant, and returns each ranking's means over the queries."""
    # A name is searchable, so the collection's own ids, which may give the answer away, stay here.
    ids = {
        f"record{number}": key
        for number, (key, record) in enumerate(collection.documents.items())
        if any(record)
    }

    def load(name: str) -> None:
        tenant.admin.put_document(_document(name, collection.documents[ids[name]]), Access(everyone=True))

    _for_each("Documents loaded", load, list(ids))
    reader = tenant.user("reader")

    def search(ranking: str, query: str) -> Measures:
        request = SearchRequest(
            query=collection.queries[query][:_LONGEST_QUERY], k=_MOST_HITS, ranking=ranking
        )
        hits = reader.retrieval.Search(request).hits if request.query else []
        return measure((ids[hit.document] for hit in hits), collection.grades[query])

    results = {}
    for ranking in ("hybrid", "dense", "keyword"):
        scores = _for_each(f"Queries, {ranking}", partial(search, ranking), list(collection.queries))
        results[ranking] = {name: fmean(score[name] for score in scores) for name in scores[0]}
    return results


def measure(found: Iterable[str], grades: Mapping[str, float]) -> Measures:
    """Scores one query as trec_eval does, at depth 10. A document stands where its best passage does."""
    gains = [grades.get(document, 0) for document in dict.fromkeys(found)][:_DEPTH]
    ranks = [rank for rank, gain in enumerate(gains, 1) if gain]
    return {
        "ndcg_at_10": _discounted(gains) / _discounted(sorted(grades.values(), reverse=True)[:_DEPTH]),
        "recall_at_10": len(ranks) / len(grades),
        "mrr": 1 / ranks[0] if ranks else 0.0,
    }


def _discounted(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))


def _document(name: str, record: Record) -> Document:
    title, text = record
    if len(title) > _LONGEST_TITLE:
        title, text = "", f"{title}\n{text}"
    return Document(name=name, sections=[Section(title=title, text=text)])


def _for_each(what: str, call: Callable[[T], R], items: Sequence[T]) -> list[R]:
    results: list[R] = []
    pool = ThreadPoolExecutor(_CALLS_AT_ONCE)
    try:
        with progress(lambda: f"{what}: {len(results):,} of {len(items):,}"):
            results.extend(pool.map(call, items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
