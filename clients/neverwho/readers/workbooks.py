"""Rows of text from XLSX and XLS workbooks."""

import io
import os
import re
import threading
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from neverwho.readers.cells import Native
from neverwho.readers.errors import ReadError
from neverwho.readers.text import open_bytes

MAX_WORKBOOK_BYTES = 256 << 20
MAX_WORKBOOK_UNPACKED_BYTES = 1 << 30
MAX_COLUMNS = 2000
MAX_CELLS = 50_000_000

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)

_STDERR = threading.Lock()

# A line number and its cells.
Row = tuple[int, list[str]]


def read_workbook(path: Path, sheet: str | None) -> dict[str, Callable[[], Iterator[Row]]]:
    """The sheet with this name or number, or else every visible one."""
    with open_bytes(path) as file:
        data = file.read(MAX_WORKBOOK_BYTES + 1)
    if len(data) > MAX_WORKBOOK_BYTES:
        raise ReadError(f"{path}: larger than the limit of {MAX_WORKBOOK_BYTES >> 20} MiB; save it as CSV")
    try:
        if data.startswith(b"PK"):
            _check_size(path, zipfile.ZipFile(io.BytesIO(data)))
        with _without_panic_text():
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            choices = {str(number): name for number, name in enumerate(names, 1)}
            choices |= {_text(name).casefold(): name for name in book.sheet_names}
            if (chosen := choices.get(_text(sheet).casefold())) is None:
                raise ReadError(f"{path}: has no sheet {sheet!r}; give --sheet one of {', '.join(names)}")
            names = [chosen]
        with _without_panic_text():
            return {n: partial(_rows, book.get_sheet_by_name(n, load_merged_cells=False)) for n in names}
    except BaseException as error:
        # calamine panics on some damaged files, and a Rust panic has no class that can be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error).split()) if isinstance(error, _DAMAGE) else "it is damaged"
        raise ReadError(
            f"{path}: not a readable workbook ({cause}); save it as XLSX or CSV, without a password"
        ) from None


@contextmanager
def _without_panic_text() -> Iterator[None]:
    """Rust prints a panic itself. So standard error is held back, and passed on if nothing failed."""
    with _STDERR, TemporaryFile() as held, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)
        held.seek(0)
        stderr.write(held.read())


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far-off cell in a tiny file can take gigabytes."""
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_UNPACKED_BYTES:
        limit = MAX_WORKBOOK_UNPACKED_BYTES >> 30
        raise ReadError(f"{path}: unpacks to more than the limit of {limit} GiB; save it as CSV")
    cells = 0
    for member in archive.infolist():
        height = width = 0
        with archive.open(member) as part:
            tail = b""
            while block := part.read(1 << 20):
                # Cells with a value: those that are only formatted close at once.
                found = re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]{0,99}>', tail + block)
                tail = block[-128:]
                for letters in {letters for letters, _ in found}:
                    width = max(width, sum((c - 64) * 26**i for i, c in enumerate(reversed(letters))))
                height = max([height, *map(int, {digits for _, digits in found})])
        cells += height * width
        if cells > MAX_CELLS:
            raise ReadError(f"{path}: spans more than the limit of {MAX_CELLS:,} cells; save it as CSV")


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, row in enumerate(rows, 1):
            yield number, [_text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.replace("\0", "").strip())
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits: past them lies binary noise, or an id that lost its end.
        digits = f"{cell:.15g}"
        return Native(digits if abs(cell) >= 1e15 else f"{Decimal(digits):f}")
    if isinstance(cell, datetime):
        return (cell + timedelta(milliseconds=cell.year < 9999 and 500)).isoformat(" ", "seconds")
    return cell.value if isinstance(cell, CellError) else str(cell)
