"""The whole Search RPC against the usual stack, and what changes and restarts cost beside it."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count

from pgvector.asyncpg import register_vector

from neverwho.bench import usual
from neverwho.bench.corpus import Corpus
from neverwho.bench.rig import Rig, in_turns
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import Timing, measure, timed
from neverwho.common.database import Database
from neverwho.local.environment import without_user
from neverwho.retrieval.document_writes import DocumentWrites
from neverwho.retrieval.embedder import DEFAULT_MODEL, Embedder, Vector, load_embedder
from neverwho.retrieval.model import Model
from neverwho.retrieval.threads import Threads
from neverwho.v1 import retrieval_admin_pb2 as admin_pb
from neverwho.v1.retrieval_pb2 import SearchRequest, SearchResponse

_LABELS = 100
_DOCUMENT_PASSAGES = 50
_CALLERS = 32


class _Remembered(Embedder):
    """The default model, with the corpus's cached vectors."""

    def __init__(self, corpus: Corpus) -> None:
        self._real, self._known = load_embedder(), dict(zip(corpus.texts, corpus.vectors, strict=True))
        self.identity, self.dimensions, self.max_tokens = (
            self._real.identity,
            self._real.dimensions,
            self._real.max_tokens,
        )

    def embed_query(self, text: str) -> Vector:
        return self._real.embed_query(text)

    def embed_passage(self, text: str) -> Vector:
        return self._known[text] if text in self._known else self._real.embed_passage(text)


def _put(name: str, texts: Sequence[str], label: int) -> admin_pb.PutDocumentRequest:
    document = admin_pb.Document(name=name, sections=[admin_pb.Section(text=text) for text in texts])
    return admin_pb.PutDocumentRequest(document=document, access=admin_pb.Access(groups=[f"g{label}"]))


async def _fill(rig: Rig, corpus: Corpus, labels: Sequence[int]) -> None:
    """Through the service's own write path, in this process, so that nothing is embedded again."""
    url, secret = without_user(rig.stack.owner_url), rig.stack.secrets.database_secrets["retrieval"]
    writer = await Database.open(url, secret, "retrieval", "writer", init=register_vector)
    with closing(Threads(background=False)) as threads:
        writes = DocumentWrites(writer, Model(DEFAULT_MODEL, _Remembered(corpus)), threads)
        for start in range(0, len(labels), _DOCUMENT_PASSAGES):
            await writes.put(
                "default", _put(str(start), corpus.texts[start : start + _DOCUMENT_PASSAGES], labels[start])
            )
    await writer.close()
    await rig.owner.execute("VACUUM ANALYZE retrieval.passages")
    await usual.fill(rig.owner, corpus, labels)


def _ours(rig: Rig, groups: int) -> Callable[[str], object]:
    return rig.tenant.user(f"in-{groups}", [f"g{label}" for label in range(groups)]).search


def _theirs(rig: Rig, groups: int, ranking: str) -> Callable[[str], object]:
    call = rig.usual.unary_unary(usual.SEARCH, SearchRequest.SerializeToString, SearchResponse.FromString)
    metadata = (("labels", "{" + ",".join(map(str, range(groups))) + "}"),)
    return lambda query: call(SearchRequest(query=query, k=10, ranking=ranking), metadata=metadata)


def _busy(call: Callable[[str], object], queries: Sequence[str]) -> float:
    """The milliseconds between replies while 32 callers keep asking."""
    with ThreadPoolExecutor(_CALLERS) as callers:
        list(callers.map(call, queries[:_CALLERS]))
        start = time.perf_counter()
        list(callers.map(call, queries))
        return (time.perf_counter() - start) * 1000 / len(queries)


def search_rows(rig: Rig, corpus: Corpus) -> Iterator[Row]:
    size, queries = len(corpus.texts), corpus.queries
    rig.run(_fill(rig, corpus, [at // _DOCUMENT_PASSAGES % _LABELS for at in range(size)]))
    for percent in (5, 100):
        peers = {
            "usual stack": _theirs(rig, percent, ""),
            "usual stack, dense alone": _theirs(rig, percent, "dense"),
        }
        ours, case = _ours(rig, percent), f"Search RPC, {size:,} passages, {percent}% visible"
        times, ours_busy = in_turns({"ours": ours} | peers, queries[:200]), _busy(ours, queries)
        for peer, theirs in peers.items():
            yield compare(case, times["ours"], peer, times[peer])
            busy = _busy(theirs, queries[:200])
            yield Row(
                case=f"{case}, {_CALLERS} callers",
                ours_ms=ours_busy,
                peer=peer,
                peer_ms=busy,
                note="time between replies",
            )
    times = in_turns({"many": _ours(rig, 1000), "few": _ours(rig, _LABELS)}, queries[:200])
    yield compare("Search RPC, a user in 1,000 groups", times["many"], f"in {_LABELS} groups", times["few"])
    yield from _change_rows(rig, corpus, times["few"])
    yield _crowded_row(rig, queries, size // 10)


def _crowded_row(rig: Rig, queries: Sequence[str], labels: int) -> Row:
    """Each document is shared with one user and with one group, and so has a label of its own."""

    def put(number: int, text: str) -> None:
        document = admin_pb.Document(name=f"own-{number}", sections=[admin_pb.Section(text=text)])
        access = admin_pb.Access(groups=["crowded"], users=[f"u{number}"])
        rig.tenant.admin.put_document(document, access, replace=True)

    for number in range(labels):
        put(number, f"Note {number}")
    search = rig.tenant.user("in-crowded", ["crowded"]).search
    alone, after = measure(search, queries[:30]), []
    for number, query in enumerate(queries[:30]):
        put(number, query)
        after += [ms for ms, _ in timed(search, [query], 0)]
    case = f"the search after a change, among {labels:,} labels of one group"
    return compare(case, Timing.of(after), "a search alone", alone)


def _change_rows(rig: Rig, corpus: Corpus, idle: Timing) -> Iterator[Row]:
    admin, search, size = rig.tenant.admin.retrieval_admin, _ours(rig, _LABELS), len(corpus.texts)
    changes: dict[str, Callable[[str], object]] = {
        "added": lambda name: admin.PutDocument(_put(name, corpus.texts[:10], 0)),
        "relabelled": lambda name: admin.RelabelDocument(
            admin_pb.RelabelDocumentRequest(name=name, access=admin_pb.Access(groups=["g1"]))
        ),
        "deleted": lambda name: admin.DeleteDocument(admin_pb.DeleteDocumentRequest(name=name)),
    }

    def then_search(change: Callable[[str], object], name: str) -> None:
        change(name)
        search(corpus.queries[0])

    for what, change in changes.items():
        both = measure(partial(then_search, change), [f"new-{n}" for n in range(30)], warm_up=0)
        yield compare(f"10 passages {what} among {size:,}, and the next search", both, "a search alone", idle)

    loading = True

    def load() -> None:
        for n in count():
            if not loading:
                return
            admin.PutDocument(_put(f"bulk-{n}", corpus.texts[:_DOCUMENT_PASSAGES], 0))

    with ThreadPoolExecutor(1) as loader:
        loaded = loader.submit(load)
        try:
            during = measure(search, corpus.queries[:300])
        finally:
            loading = False
        loaded.result()
    yield replace(
        compare("Search RPC during a bulk load", during, "a search alone", idle), note="into a visible label"
    )
