"""Real passages and queries with their vectors, built once and kept in the user's cache folder.

`python -m neverwho.bench.corpus [FOLDER]...` builds all of it ahead of a run, and resumes if stopped.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from neverwho.bench.cache import cached_array
from neverwho.common.errors import SetupError
from neverwho.retrieval.embedder import DEFAULT_MODEL, Vector, load_embedder

SIZE = 100_000
QUERIES = 1000
PASSAGE_WORDS = 80

PACKAGES = "python3-doc linux-doc perl-doc llvm-19-doc git-doc cmake-doc python-sqlalchemy-doc"
FOLDERS = (
    Path("/usr/share/doc/python3-doc/html/_sources"),
    Path("/usr/share/doc/linux-doc/html/_sources"),
    Path("/usr/share/perl"),
    Path("/usr/share/doc/llvm-19-doc/html/_sources"),
    Path("/usr/share/doc/git-doc"),
    Path("/usr/share/doc/cmake-data/html/_sources"),
    Path("/usr/share/doc/python-sqlalchemy-doc/rst"),
)

_STRIDE_WORDS = 70
_SHARD = 1000
# One file in this many gives queries and no passages.
_HELD_OUT = 25
_QUERIES_PER_FILE = 20
_SENTENCE = re.compile(r"(?<=\. )[A-Z][a-z]+(?: [\w,'-]+){4,14}(?=\. )")
# Keeps a word of reStructuredText or POD, without the marks around it.
_MARKUP = re.compile(r":[a-z:]{1,20}:(?=`)|\b[A-Z]<|^=[a-z]+\d?|[`*<>|]", re.MULTILINE)


class CorpusError(SetupError):
    """There is too little text for the size asked."""


@dataclass(frozen=True)
class Corpus:
    texts: list[str]
    documents: NDArray[np.int64]
    """For each passage, the number of its file. A file's passages are consecutive."""
    vectors: Vector
    queries: list[str]
    """Sentences from files that gave no passage."""
    query_vectors: Vector
    centre: Vector
    """The model's centre, which the index's codec needs."""


def load_corpus(
    size: int = SIZE,
    folders: Sequence[Path] = FOLDERS,
    model: str = DEFAULT_MODEL,
    progress: Callable[[int], object] = lambda done: None,
) -> Corpus:
    """Returns `size` passages, embedding those not yet cached. A smaller corpus is a larger one's start."""
    files = _files(folders)
    passages = list(
        islice(_passages([file for at, file in enumerate(files) if at % _HELD_OUT]), size + _SHARD)
    )
    queries = list(dict.fromkeys(_queries(files[::_HELD_OUT])))[:QUERIES]
    if len(passages) < size or not queries:
        raise CorpusError(
            f"the text gives {len(passages):,} of {size:,} passages and {len(queries):,} queries; "
            f"run `apt-get install {PACKAGES}`, or give a larger folder of text files"
        )
    texts = [text for _, text in passages]
    embedder = cache(lambda: load_embedder(model))

    query_vectors = cached_array(
        [model, "queries", *queries], lambda: [embedder().embed_query(q) for q in queries]
    )
    centre = cached_array([model, "centre"], lambda: [embedder().centre])[0]

    def shard(start: int) -> Vector:
        part = texts[start : start + _SHARD]
        vectors = cached_array(
            [model, "passages", *part], lambda: [embedder().embed_passage(t) for t in part]
        )
        progress(min(start + _SHARD, size))
        return vectors

    vectors = np.concatenate([shard(start) for start in range(0, size, _SHARD)])
    documents = np.array([number for number, _ in passages[:size]], np.int64)
    return Corpus(texts[:size], documents, vectors[:size], queries, query_vectors, centre)


def _files(folders: Sequence[Path]) -> list[Path]:
    """Shuffled by name, so that any start of the list mixes all the sources."""
    found = {
        hashlib.sha256(f"{number}/{file.relative_to(folder)}".encode()).digest(): file
        for number, folder in enumerate(folders)
        for file in folder.rglob("*")
        if file.suffix in (".txt", ".rst", ".md", ".pod")
        and file.is_file()
        and "translations" not in file.parts
    }
    return [found[key] for key in sorted(found)]


def _words(file: Path) -> list[str]:
    words = _MARKUP.sub("", file.read_text("utf-8", "replace")).split()
    return [word for word in words if len(word) <= 40 and word.isprintable() and re.search(r"[^\W_]", word)]


def _passages(files: Sequence[Path]) -> Iterator[tuple[int, str]]:
    seen = set()
    for number, file in enumerate(files):
        words = _words(file)
        for start in range(0, len(words) - PASSAGE_WORDS // 2, _STRIDE_WORDS):
            text = " ".join(words[start : start + PASSAGE_WORDS])
            if text not in seen:
                seen.add(text)
                yield number, text


def _queries(files: Sequence[Path]) -> Iterator[str]:
    for file in files:
        yield from _SENTENCE.findall(" ".join(_words(file)))[:_QUERIES_PER_FILE]


if __name__ == "__main__":
    load_corpus(
        folders=[Path(folder) for folder in sys.argv[1:]] or FOLDERS,
        progress=lambda done: print(f"{done:,} of {SIZE:,} passages", file=sys.stderr),
    )
