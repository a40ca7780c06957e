"""load docs. Each document is all or nothing, and one that fails does not stop the rest."""

import hashlib
from pathlib import Path
from typing import Any

import click

from neverwho.cli import connect
from neverwho.cli.access import access_options, given_access, required_access
from neverwho.cli.output import counted, progress, say, show
from neverwho.cli.reading import FILE
from neverwho.common.errors import Refusal
from neverwho.common.narrowing import to_json
from neverwho.readers.documents import DocumentFile, find_documents, read_document, read_manifest
from neverwho.readers.errors import ReadError
from neverwho.sdk import Session
from neverwho.v1.retrieval_admin_pb2 import Access


def _labels(files: list[DocumentFile], manifest_path: str | None) -> dict[str, Access]:
    """Settled before anything is loaded, so that a mistake in the manifest publishes nothing."""
    names = [file.name for file in files]
    if manifest_path is None:
        return dict.fromkeys(names, required_access())
    otherwise, manifest, labels = given_access(), read_manifest(Path(manifest_path)), {}
    if unused := manifest.unused(names):
        raise ReadError(f"{manifest_path}: the row {unused[0]} matches no file; correct or remove it")
    for name in names:
        access = manifest.access_for(name) or otherwise
        if access is None:
            raise ReadError(
                f"{manifest_path} gives {name} no access: add a row for it, or give ACCESS for the rest"
            )
        labels[name] = access
    return labels


def _put(
    admin: Session, file: DocumentFile, access: Access, replace: bool, encoding: str | None
) -> dict[str, Any]:
    reading = read_document(file.path, file.name, encoding=encoding)
    reading.document.source = hashlib.sha256(bytes(file.path.resolve())).hexdigest()
    try:
        reply = admin.put_document(reading.document, access, replace=replace)
    except Refusal as refusal:
        if refusal.reason == "ALREADY_EXISTS":
            raise ReadError(
                f"{file.name}: another file has this name; rename it, or give --replace"
            ) from None
        if refusal.reason == "INVALID_REQUEST":
            raise ReadError(f"{file.name}: {refusal.message}") from None
        raise
    found = {
        "clause_count": reading.clause_count,
        "gaps": reading.gaps,
        "scanned_pages": reading.scanned_pages,
    }
    return {"name": file.name, **to_json(reply), **found}


def _lines(loaded: dict[str, Any]) -> list[str]:
    counts = ", ".join(counted(loaded[f"{noun}_count"], noun) for noun in ("clause", "passage"))
    counts += f", {loaded['embedded_count']:,} embedded"
    lines = [f"{loaded['name']}: {loaded['outcome']}; {counts}"]
    if loaded["gaps"]:
        lines.append(f"  Gaps in the numbering: {', '.join(loaded['gaps'])}")
    if pages := loaded["scanned_pages"]:
        lines.append(f"  Pictures with no text, which were not read, on pages {', '.join(map(str, pages))}")
    return lines


@click.command("docs")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path), metavar="PATH..."
)
@access_options
@click.option(
    "--manifest", type=FILE, help="A table that gives each file's access. ACCESS covers the other files."
)
@click.option(
    "--replace", is_flag=True, help="Replace a document of the same name that came from another file."
)
@click.option("--encoding", help="For text files, as cp949. Default: detected.")
@connect.tenant_options
def load_documents(
    paths: tuple[Path, ...], manifest: str | None, replace: bool, encoding: str | None
) -> None:
    """Load PDF, DOCX, HWPX, HTML, Markdown and text files, or folders of them."""
    found = find_documents(paths)
    if not found.files:
        raise ReadError(f"{paths[0]} holds no PDF, DOCX, HWPX, HTML, Markdown or text file: check the path")
    labels, admin = _labels(found.files, manifest), connect.admin()
    loaded: list[dict[str, Any]] = []
    failed: list[dict[str, str]] = []
    for number, file in enumerate(found.files, 1):
        with progress(f"Loading {file.name} ({number} of {len(found.files)})"):
            try:
                loaded.append(_put(admin, file, labels[file.name], replace, encoding))
            except ReadError as error:
                failed.append({"name": file.name, "cause": str(error)})
    skipped = [
        file.name
        for file in found.unsupported
        if not (manifest and file.path.resolve() == Path(manifest).resolve())
    ]
    lines = [line for document in loaded for line in _lines(document)]
    lines += [f"{name}: skipped, as it is not a kind of document that can be read" for name in skipped]
    show({"documents": loaded, "failed": failed, "skipped": skipped}, "\n".join(lines))
    if len(found.files) == len(failed) == 1:
        raise ReadError(failed[0]["cause"])
    for failure in failed:
        say(failure["cause"])
    if failed:
        raise ReadError(f"{len(failed)} of {len(found.files)} documents were not loaded")
