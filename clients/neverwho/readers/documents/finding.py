"""Finds the documents among files and folders, and names them."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NoReturn

from neverwho.readers.documents.reading import SUFFIXES
from neverwho.readers.errors import ReadError

_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


class DocumentFile(NamedTuple):
    path: Path
    name: str


@dataclass(frozen=True)
class Found:
    files: list[DocumentFile] = field(default_factory=list)
    unsupported: list[DocumentFile] = field(default_factory=list)


def find_documents(paths: Sequence[Path]) -> Found:
    """Names a file by its file name or, in a folder, by its path below that folder.

    A file that is given by itself is always among `files`, as is an old .hwp or .doc, so that
    `read_document` says why it cannot be read.
    """
    found = Found()
    taken: dict[str, Path] = {}
    for given in paths:
        if not given.exists():
            raise ReadError(f"{given}: no such file or folder; check the path")
        is_folder = given.is_dir()
        for path in _walk(given) if is_folder else [given]:
            written = path.relative_to(given).as_posix() if is_folder else path.name
            name = unicodedata.normalize("NFC", written).strip()
            if is_folder and path.suffix.lower() not in SUFFIXES:
                found.unsupported.append(DocumentFile(path, name))
            elif name not in taken:
                taken[name] = path
                found.files.append(DocumentFile(path, name))
            elif taken[name].resolve() != path.resolve():
                raise ReadError(
                    f"{taken[name]} and {path} would both be named {name}; "
                    "rename one, or load the folder that holds both"
                )
    return found


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        folders[:] = sorted(filter(_is_wanted, folders))
        # Links to folders are not followed, and are listed so that nothing is left out unsaid.
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(filter(_is_wanted, files + links)))


def _is_wanted(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _LITTER


def _refuse(error: OSError) -> NoReturn:
    raise ReadError(f"{error.filename}: cannot be listed ({error.strerror}); check its permissions")
