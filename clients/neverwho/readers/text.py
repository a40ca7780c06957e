"""Turns bytes into NFC text, whole or line by line."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile
from itertools import chain
from pathlib import Path

from charset_normalizer import from_bytes
from isal import igzip, isal_zlib

from neverwho.readers.errors import ReadError

MAX_FILE_BYTES = 4 << 30
MAX_UNPACKED_BYTES = 8 << 30
# Real exports and logs pack 5 to 50 times. The ratio applies past the first 64 MiB.
MAX_PACKING_RATIO = 200
MAX_LINE_CHARS = 1 << 20

_ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
# 20°C and süß in Windows-1252 are valid CP949 too. Korean has a common syllable, or a sign outside a word.
_SYLLABLE = re.compile(rb"[\xb0-\xc8][\xa1-\xfe]")
_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xa1-\xfe]{2}")
_BLOCK = 1 << 16
_NAME_IT = "name its encoding with --encoding, as utf-8, utf-16-le, cp949 or cp1252"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a whole file. The caller adds the file's name to a ReadError."""
    name = _known(encoding) if encoding else _detect(io.BytesIO(data))
    try:
        text = data.decode(name)
    except UnicodeError:
        raise ReadError(f"not {name} text; {_NAME_IT}") from None
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedIOBase]:
    """Opens a file, unpacking it if it is gzip."""
    try:
        if path.exists() and not path.is_file():
            raise ReadError(f"{path}: is a folder or a pipe; name a file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ReadError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 30} GiB; split it")
        with path.open("rb") as file:
            is_packed = file.peek(2)[:2] == b"\x1f\x8b"
            yield igzip.open(file) if is_packed else file  # type: ignore[no-untyped-call]
    except (BadGzipFile, EOFError, isal_zlib.error):  # type: ignore[misc]
        raise ReadError(f"{path}: the gzip file is damaged or cut short; copy it again") from None
    except OSError as error:
        raise ReadError(f"{path}: {error.strerror or error}; check the path and its permissions") from None


class TextFile:
    """A text file, plain or gzip, that can be read more than once in flat memory.

    With `lenient`, as for logs, bytes that do not decode are replaced, NULs are dropped,
    and only LF ends a block.
    """

    def __init__(self, path: Path, encoding: str | None = None, *, lenient: bool = False) -> None:
        self.path = path
        self._lenient = lenient
        with open_bytes(path) as file:
            try:
                self.encoding = _known(encoding) if encoding else _detect(file, _unpacked_limit(path))
            except ReadError as error:
                raise ReadError(f"{path}: {error}") from None

    def __iter__(self) -> Iterator[str]:
        """Lines, with their line ends."""
        return chain.from_iterable(io.StringIO(block, newline="") for block in self.blocks())

    def blocks(self, *, whole: bool = False) -> Iterator[str]:
        """Runs of whole lines. With `whole`, a line of any length comes in parts."""
        with open_bytes(self.path) as file:
            limit = _unpacked_limit(self.path)
            errors, newline = ("replace", "\n") if self._lenient else ("strict", "")
            text = io.TextIOWrapper(file, self.encoding, errors, newline)  # type: ignore[type-var]
            try:
                while block := text.read(_BLOCK):
                    rest = text.readline(MAX_LINE_CHARS)
                    if len(rest) == MAX_LINE_CHARS and not whole:
                        raise ReadError(
                            f"{self.path}: a line is longer than the limit of {MAX_LINE_CHARS:,} "
                            "characters; save the file with one record on each line"
                        )
                    if file.tell() > limit:
                        raise ReadError(
                            f"{self.path}: unpacks to more than its limit of {limit >> 20:,} MiB; "
                            "unpack or split it first"
                        )
                    yield self._clean(block + rest)
            except UnicodeError:
                raise ReadError(f"{self.path}: not {self.encoding} text throughout; {_NAME_IT}") from None

    def _clean(self, block: str) -> str:
        if "\0" in block:
            if not self._lenient:
                raise ReadError(f"{self.path}: holds NUL bytes, so it is not text; if it is, {_NAME_IT}")
            block = block.replace("\0", "")
        return block if block.isascii() else unicodedata.normalize("NFC", block.replace("\ufeff", ""))


def _unpacked_limit(path: Path) -> int:
    return min(MAX_UNPACKED_BYTES, max(64 << 20, path.stat().st_size * MAX_PACKING_RATIO))


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise ReadError(f"{encoding!r} is not an encoding; {_NAME_IT}") from None
    return encoding


def _detect(file: io.BufferedIOBase, limit: int = MAX_UNPACKED_BYTES) -> str:
    sample = _sample(file, limit)
    korean = _SYLLABLE.search(sample)
    possible = [name for name in _ENCODINGS if name != "cp949" or korean or _SIGN.search(sample)]
    matches = from_bytes(sample, cp_isolation=possible, threshold=10.0)
    # Bytes are all but never valid UTF-8 by chance, so it outranks whatever merely looks more like prose.
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is not None and best.encoding == "cp949" and not korean:
        raise ReadError("could be CP949 or Windows-1252 text; give --encoding cp949 or --encoding cp1252")
    return "utf_8" if best is None else best.encoding


def _sample(file: io.BufferedIOBase, limit: int) -> bytes:
    """The lines that tell encodings apart, however far into the file they are."""
    if (mark := file.read(4))[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return mark[:2] + b"  "
    file.seek(0)
    sample = bytearray()
    while len(sample) < _BLOCK and file.tell() <= limit and (block := file.read(_BLOCK)):
        block += file.readline(4 * MAX_LINE_CHARS)
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    return bytes(sample)
