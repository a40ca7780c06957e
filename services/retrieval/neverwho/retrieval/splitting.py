"""Cuts a document's sections into the passages that are searched."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from semantic_text_splitter import TextSplitter

from neverwho.retrieval.embedder import Embedder
from neverwho.v1.retrieval_admin_pb2 import Document

# Sizes are in UTF-8 bytes, of which a token holds about four in Korean and in English alike.
_BYTES_PER_TOKEN = 4
_PASSAGE_BYTES = 1800
# The splitter's time grows with the square of a paragraph's length, so it gets a block at a time.
_BLOCK_CHARACTERS = 16_000


@dataclass(frozen=True, slots=True)
class Piece:
    clause: str
    title: str
    page: int
    text: str
    """What a reader is shown."""
    embed_text: str
    """What the vector is made from."""
    index_text: str
    """What the keywords are taken from."""


def split(document: Document, embedder: Embedder) -> list[Piece]:
    """Returns the passages in reading order. None spans two sections."""
    size = min(_PASSAGE_BYTES, embedder.max_tokens * _BYTES_PER_TOKEN)
    splitter = TextSplitter.from_callback(lambda text: len(text.encode()), size, overlap=size // 8)
    document_title = _composed(document.title)
    # So that "Banking Act, Article 7" prefers that act's article to every other's.
    source = _composed(document.name).removesuffix(PurePosixPath(document.name).suffix)
    pieces = []
    for section in document.sections:
        clause, title = _composed(section.clause), _composed(section.title)
        heading = title or document_title
        context = "\n".join(dict.fromkeys(filter(None, [source, document_title, clause, title])))
        texts = [text for block in _blocks(_composed(section.text)) for text in splitter.chunks(block)]
        # A clause with only a title, such as a deleted article, can still be cited.
        for text in texts or filter(None, [title or clause]):
            embed_text = text if text.startswith(heading) else f"{heading}\n{text}"
            pieces.append(Piece(clause, title, section.page, text, embed_text, f"{context}\n{text}"))
    # Every passage is found by the document's title, so the title alone would only outrank them.
    return [piece for piece in pieces if piece.clause or piece.text != document_title] or pieces


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _BLOCK_CHARACTERS:
        limit = start + _BLOCK_CHARACTERS
        breaks = (
            text.rfind(mark, limit - _BLOCK_CHARACTERS // 2, limit) for mark in ("\n\n", "\n", ". ", " ")
        )
        end = next((at + 1 for at in breaks if at >= 0), limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()
