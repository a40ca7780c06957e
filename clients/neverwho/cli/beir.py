"""Reads a test collection in the BEIR layout: corpus.jsonl, queries.jsonl and the judgments."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from neverwho.readers.errors import ReadError
from neverwho.readers.text import decode, open_bytes

_JUDGMENTS = ("qrels.tsv", "qrels/test.tsv")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Record(NamedTuple):
    title: str
    text: str


@dataclass(frozen=True)
class Collection:
    documents: dict[str, Record]
    queries: dict[str, str]
    """Those with a relevant document."""
    grades: dict[str, dict[str, float]]
    """By query, then by document; above zero."""


def read_collection(folder: Path) -> Collection:
    judgments = next((folder / name for name in _JUDGMENTS if (folder / name).exists()), None)
    if judgments is None:
        raise ReadError(f"{folder}: holds neither {' nor '.join(_JUDGMENTS)}; name a BEIR folder")
    grades = _grades(judgments)
    queries, documents = _records(folder / "queries.jsonl"), _records(folder / "corpus.jsonl")
    if unknown := grades.keys() - queries.keys():
        raise ReadError(f"{judgments}: query {min(unknown)!r} is not in queries.jsonl; check the ids")
    if not any(document in documents for judged in grades.values() for document in judged):
        raise ReadError(f"{judgments}: marks no document of corpus.jsonl as relevant; check the ids")
    return Collection(documents, {query: queries[query].text for query in grades}, grades)


def _records(path: Path) -> dict[str, Record]:
    records: dict[str, Record] = {}
    with open_bytes(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                fields = json.loads(line)
                name, record = (
                    _clean(fields["_id"]),
                    Record(_clean(fields.get("title")), _clean(fields["text"])),
                )
            except (ValueError, KeyError, TypeError):
                raise ReadError(
                    f"{path}: line {number} is not a JSON object with _id and text; mend or remove it"
                ) from None
            if records.setdefault(name, record) != record:
                raise ReadError(f"{path}: line {number} uses the id {name!r} again; give each record its own")
    return records


def _grades(path: Path) -> dict[str, dict[str, float]]:
    with open_bytes(path) as file:
        lines = decode(file.read()).split("\n")
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()]
    grades: dict[str, dict[str, float]] = {}
    for number, cells in rows:
        # TREC's layout has a fourth column, between the query and the document.
        if len(cells) in (3, 4) and re.fullmatch(r"-?\d{1,6}(\.\d+)?", cells[-1].strip()):
            if (grade := float(cells[-1])) > 0:
                grades.setdefault(_clean(cells[0]), {})[_clean(cells[-2])] = grade
        elif number != rows[0][0]:
            raise ReadError(
                f"{path}: line {number} is not a query id, a document id and a grade between tabs"
            )
    return grades


def _clean(value: object) -> str:
    return "" if value is None else unicodedata.normalize("NFC", _UNSTORABLE.sub(" ", str(value))).strip()
