"""The XML inside a DOCX or HWPX file, read within limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import Unreadable

Element = etree._Element


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self._unpacked = 0
        self.names = set(file.namelist())

    def xml(self, name: str) -> Element:
        """A part's root, with namespaces stripped from its tags, as each format has several."""
        part = self._file.getinfo(name)
        if part.flag_bits & 1:
            raise Unreadable("is encrypted; save it without a password")
        # zipfile never unpacks more than the size that a part declares.
        self._unpacked += part.file_size
        ordinary = max(10 * limits.MEBIBYTE, part.compress_size * limits.PACKING_RATIO)
        if self._unpacked > limits.UNPACKED_BYTES or part.file_size > ordinary:
            raise Unreadable(
                f"unpacks to more than {limits.UNPACKED_BYTES // limits.MEBIBYTE} MiB of XML, or to "
                f"{limits.PACKING_RATIO} times its size; split it into several files"
            )
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        with self._file.open(part) as stream:
            root = etree.parse(stream, parser).getroot()
        for element in root.iter("{*}*"):
            element.tag = element.tag.rpartition("}")[2]
        return root

    def optional_xml(self, name: str) -> Element:
        return self.xml(name) if name in self.names else etree.Element("absent")


@contextmanager
def open_archive(path: Path, kind: str) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(path) as file:
            yield Archive(file)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError, SyntaxError):
        raise Unreadable(f"is corrupt or is not a {kind} file; open it and save it again") from None


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute in any namespace."""
    for key, value in element.items() if element is not None else ():
        if str(key).rpartition("}")[2] == name:
            return str(value)
    return default
