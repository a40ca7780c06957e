import gzip
import os
import unicodedata
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.readers import workbooks
from neverwho.readers.errors import ReadError
from neverwho.readers.tables import read_table
from neverwho.readers.text import MAX_LINE_CHARS, TextFile, decode
from tests.readers.files import grid, workbook


@pytest.fixture
def rows(tmp_path):
    def read(content, **options):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_table(path, **options))

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("id,이름\n1,김철수\n", name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp949")),
        *(("id,name\n1,Müller €\n", name) for name in ("utf-8", "utf-16", "cp1252")),
        *((f"a,{word}\n", "cp1252") for word in ("20°C", "süß", "Größe", "créé", "Äpfel")),
        *((f"a,{word}\n", "cp949") for word in ("김", "B형C", "1000원", "똠방각하")),
        ("Luë Sâmî-Veçbösé", "utf-8"),
        ("Café,−12", "utf-8"),
    ],
)
def test_encodings_are_told_apart(text, encoding):
    assert decode(text.encode(encoding)) == text


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), max_size=30))
def test_utf8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == unicodedata.normalize("NFC", text)


def test_the_encoding_is_found_after_megabytes_of_ascii(tmp_path):
    path = tmp_path / "late.gz"
    path.write_bytes(gzip.compress(b"a,b\n" * 600_000 + "김철수,서울\n".encode("cp949")))
    assert list(TextFile(path))[-1] == "김철수,서울\n"


def test_a_named_encoding_wins_and_a_wrong_one_is_refused(rows):
    assert rows("a,20°C".encode("cp1252"), encoding="cp1252") == [(1, ["a", "20°C"])]
    for encoding in ("utf-8", "klingon", "base64"):
        with pytest.raises(ReadError, match="--encoding"):
            rows("a,김".encode("cp949"), encoding=encoding)


@pytest.mark.parametrize("separator", ";\t|")
def test_decimal_commas_are_not_taken_for_the_separator(rows, separator):
    text = "Titel, mit Komma\nName;Betrag\nMüller, A;1,50\nMeier, B;2,50\n".replace(";", separator)
    assert rows(text)[-1] == (4, ["Meier, B", "2,50"])


def test_a_row_has_the_number_of_its_first_line(rows):
    assert rows('a,b\r\n"x\ny",1\r\nz,2') == [(1, ["a", "b"]), (2, ["x\ny", "1"]), (4, ["z", "2"])]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dictionaries(st.integers(0, 599), st.lists(st.sampled_from(["\n", "\r", "\r\n"]), max_size=3)))
def test_line_numbers_hold_far_into_a_file_with_line_ends_in_cells(tmp_path_factory, ends):
    text, first_lines, line = "", [], 1
    for row in range(600):
        text += f'{row},"{" ".join(ends.get(row, []))}"\n'
        first_lines.append(line)
        line += 1 + len(ends.get(row, []))
    path = tmp_path_factory.mktemp("lines") / "table"
    path.write_bytes(text.encode())
    assert [number for number, _ in read_table(path)] == first_lines
    path.write_bytes(f'{text}last,"open'.encode())
    with pytest.raises(ReadError, match=f"line {line}:"):
        list(read_table(path))


def test_an_open_quote_does_not_swallow_rows(rows):
    with pytest.raises(ReadError, match="line 2"):
        rows('a,b\n1,"x\n2,y\n')


def test_html_spans_keep_cells_under_their_columns(rows):
    page = '<table><tr><td rowspan=2>a<td colspan="2">b<br>c<tr><td>d<td>e</table>'
    assert rows(page) == [(1, ["a", "b c", ""]), (2, ["a", "d", "e"])]


def test_json_lines_have_every_key_in_the_header(rows):
    assert rows('{"a": 1.10}\n\n{"b": {"c": null}, "a": "007"}\n') == [
        (0, ["a", "b.c"]),
        (1, ["1.10", ""]),
        (3, ["007", ""]),
    ]


def test_a_workbook_gives_its_own_row_numbers_and_no_binary_noise(rows):
    assert rows(workbook(S=grid(["007", 17850.0, 0.1 + 0.2], top=3)))[-1] == (3, ["007", "17850", "0.3"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(lambda: workbook(S={"A1": 1, "XFD1048576": 2}), "cells", id="far cell"),
        pytest.param(lambda: workbook(S={"A1": 1})[:200], "not a readable workbook", id="cut workbook"),
        pytest.param(lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "not a readable workbook", id="bad xls"),
        pytest.param(lambda: gzip.compress(b"a,b\n" * 999)[:30], "cut short", id="cut gzip"),
        pytest.param(lambda: gzip.compress((b"a" * 9999 + b"\n") * 7000), "unpacks", id="gzip bomb"),
        pytest.param(lambda: b"a" * (2 * MAX_LINE_CHARS), "longer than", id="long line"),
        pytest.param(lambda: b"%PDF-1.7", "PDF", id="pdf"),
        pytest.param(lambda: b'{"a":' * 100_000, "not a JSON object", id="deep json"),
        pytest.param(lambda: b"<table><tr><td colspan=9999>", "columns", id="wide html"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(rows, content, cause):
    with pytest.raises(ReadError, match=cause):
        rows(content())


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ReadError, match=path.name):
            list(read_table(path))


def test_an_encoding_that_cannot_be_told_is_asked_for(rows):
    with pytest.raises(ReadError, match="--encoding cp949 or"):
        rows("a,金".encode("cp949"))


def test_a_panic_in_the_workbook_library_prints_nothing(rows, capfd, monkeypatch):
    class PanicException(BaseException):
        pass

    def panic(_):
        os.write(2, b"thread panicked")
        raise PanicException

    monkeypatch.setattr(workbooks, "CalamineWorkbook", SimpleNamespace(from_filelike=panic))
    with pytest.raises(ReadError, match="it is damaged"):
        rows(b"\xd0\xcf\x11\xe0" + bytes(600))
    os.write(2, b"later")
    assert capfd.readouterr().err == "later"
