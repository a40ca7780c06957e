"""Stores, relabels and deletes documents. Text is embedded before the transaction begins."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from neverwho.common.access import Label
from neverwho.common.database import Database, Row, Scope
from neverwho.common.errors import Refusal
from neverwho.common.folding import fold
from neverwho.retrieval import ids
from neverwho.retrieval.analysis import clause_key
from neverwho.retrieval.model import Model
from neverwho.retrieval.splitting import Piece, split
from neverwho.retrieval.threads import Threads
from neverwho.retrieval.writing import Writing
from neverwho.v1 import retrieval_admin_pb2 as pb

_FIND = "SELECT id, label, name, source, digest FROM documents WHERE tenant = $1 AND handle = $2"
_ITS_PASSAGES = "tenant = $1 AND label = $2 AND document = $3"
_ADD_DOCUMENT = """
    INSERT INTO documents (tenant, label, name, id,
                           title, folded, clause_count, passage_count, source, digest)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"""
_ADD_PASSAGE = """
    INSERT INTO passages (tenant, label, document, name, id, position,
                          clause, clause_key, title, page, text, embedded, embedding, entry)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)"""


@dataclass(frozen=True, slots=True)
class _Prepared:
    # From `clause` on, in the order of _ADD_PASSAGE.
    columns: tuple[object, ...]
    was_embedded: bool


class DocumentWrites:
    def __init__(self, writer: Database, model: Model, threads: Threads) -> None:
        self._writer = writer
        self._model = model
        self._threads = threads

    async def put(self, tenant: str, request: pb.PutDocumentRequest) -> pb.PutDocumentResponse:
        document, label = request.document, Label.of(request.access)
        pieces, digest = await self._threads.run(self._split, document)
        reply = pb.PutDocumentResponse(passage_count=len(pieces))
        # Goes round again only if the stored copy matched, and was gone by this call's turn.
        while not reply.outcome:
            held = next(iter(await self._writer.fetch(Scope(tenant), _FIND, tenant, document.name)), None)
            prepared = (
                None if _is_stored(request, digest, held) else await self._prepare(tenant, pieces, held)
            )
            async with self._writer.transaction(Scope(tenant)) as connection:
                writing = await Writing.begin(connection, tenant, "documents")
                await self._model.confirm(connection, hold=True)
                held = await connection.fetchrow(_FIND, tenant, document.name)
                if held and _is_stored(request, digest, held):
                    reply.outcome = "relabelled" if await _relabel(writing, held, label) else "unchanged"
                    await _note_source(writing, held, document.source)
                elif prepared is not None:
                    await self._store(writing, document, label, digest, prepared, held)
                    reply.outcome = "changed" if held else "added"
                reply.embedded_count = sum(passage.was_embedded for passage in prepared or ())
                reply.document_id = ids.written(_document_id(writing, document.name))
        return reply

    async def relabel(self, tenant: str, name: str, label: Label) -> int:
        async with self._writer.transaction(Scope(tenant)) as connection:
            writing = await Writing.begin(connection, tenant, "documents")
            held = await _find(writing, name)
            await _relabel(writing, held, label)
        return int(held["id"])

    async def delete(self, tenant: str, name: str) -> int:
        async with self._writer.transaction(Scope(tenant)) as connection:
            writing = await Writing.begin(connection, tenant, "documents")
            held = await _find(writing, name)
            await _remove(writing, held)
            await _left(writing, held)
        return int(held["id"])

    def _split(self, document: pb.Document) -> tuple[list[Piece], bytes]:
        pieces = split(document, self._model.embedder)
        digest = hashlib.sha256(json.dumps(document.title).encode())
        for piece in pieces:
            shown = (piece.clause, piece.title, piece.page, piece.text)
            digest.update(json.dumps([*shown, piece.embed_text, piece.index_text]).encode())
        return pieces, digest.digest()

    async def _prepare(self, tenant: str, pieces: Sequence[Piece], held: Row | None) -> list[_Prepared]:
        """Takes over the vectors of unchanged text, from this document's stored copy alone."""
        known = {}
        if held:
            select = f"SELECT embedded, embedding FROM passages WHERE {_ITS_PASSAGES}"
            rows = await self._writer.fetch(Scope(tenant), select, tenant, held["label"], held["id"])
            known = {row["embedded"]: row["embedding"] for row in rows}
        return await self._threads.map(lambda piece: self._prepare_one(piece, known), pieces)

    def _prepare_one(self, piece: Piece, known: Mapping[bytes, Any]) -> _Prepared:
        model = self._model
        embedded = hashlib.sha256(piece.embed_text.encode()).digest()
        is_new = embedded not in known
        vector = model.embedder.embed_passage(piece.embed_text) if is_new else known[embedded].to_numpy()
        entry = model.codec.pack(vector, model.analyser.terms(piece.index_text))
        key = clause_key(piece.clause) or None
        return _Prepared(
            (piece.clause, key, piece.title, piece.page, piece.text, embedded, vector, entry), is_new
        )

    async def _store(
        self,
        writing: Writing,
        document: pb.Document,
        label: Label,
        digest: bytes,
        prepared: Sequence[_Prepared],
        held: Row | None,
    ) -> None:
        tenant, name, title = writing.tenant, document.name, document.title
        document_id, label_id = _document_id(writing, name), await writing.add_label(label)
        if held:
            await _remove(writing, held)
        counts = len({passage.columns[0] for passage in prepared} - {""}), len(prepared)
        about = (title, f"{fold(name)}\n{fold(title)}", *counts, document.source, digest)
        await writing.connection.execute(_ADD_DOCUMENT, tenant, label_id, name, document_id, *about)
        shared = (tenant, label_id, document_id, name)
        await writing.connection.executemany(
            _ADD_PASSAGE,
            (
                (*shared, ids.keyed(writing.key, "passage", name, position), position, *passage.columns)
                for position, passage in enumerate(prepared)
            ),
        )
        await writing.note_change(label_id, document_id)
        if held and held["label"] != label_id:
            await _left(writing, held)


def _document_id(writing: Writing, name: str) -> int:
    return ids.keyed(writing.key, "document", name)


def _is_stored(request: pb.PutDocumentRequest, digest: bytes, held: Row | None) -> bool:
    """Whether this very content is stored. Raises if other content is, which the request may not replace."""
    if held is None:
        return False
    if held["digest"] == digest:
        return True
    if request.replace or (held["source"] and held["source"] == request.document.source):
        return False
    raise Refusal(
        "ALREADY_EXISTS", "another document has this name: rename this one, or ask to replace the other"
    )


async def _find(writing: Writing, name: str) -> Row:
    if held := await writing.connection.fetchrow(_FIND, writing.tenant, name):
        return held
    raise Refusal("NOT_FOUND", "no document has this name: check it against the list of stored documents")


async def _note_source(writing: Writing, held: Row, source: str) -> None:
    """A file that has moved can be changed from its new place."""
    if source and source != held["source"]:
        update = "UPDATE documents SET source = $3 WHERE tenant = $1 AND handle = $2"
        await writing.connection.execute(update, writing.tenant, held["name"], source)


async def _relabel(writing: Writing, held: Row, label: Label) -> bool:
    if writing.label_id(label) == held["label"]:
        return False
    connection, tenant, label_id = writing.connection, writing.tenant, await writing.add_label(label)
    await connection.execute(
        "UPDATE documents SET label = $3 WHERE tenant = $1 AND handle = $2", tenant, held["name"], label_id
    )
    await connection.execute(
        f"UPDATE passages SET label = $4 WHERE {_ITS_PASSAGES}", tenant, held["label"], held["id"], label_id
    )
    await writing.note_change(label_id, held["id"])
    await _left(writing, held)
    return True


async def _remove(writing: Writing, held: Row) -> None:
    connection, tenant = writing.connection, writing.tenant
    await connection.execute("DELETE FROM documents WHERE tenant = $1 AND handle = $2", tenant, held["name"])
    await connection.execute(f"DELETE FROM passages WHERE {_ITS_PASSAGES}", tenant, held["label"], held["id"])


async def _left(writing: Writing, held: Row) -> None:
    await writing.note_change(held["label"], held["id"])
    await writing.drop_empty([held["label"]])
