import unicodedata

import pytest

from neverwho.readers.documents import find_documents, limits, read_manifest
from neverwho.readers.errors import ReadError
from neverwho.v1.retrieval_admin_pb2 import Access
from tests.readers.documents.reading import read, text_of

COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Text.")


def test_names_in_a_folder(tmp_path):
    decomposed = unicodedata.normalize("NFD", "인사/규정.md")
    touch(tmp_path, decomposed, "A.PDF", "old.hwp", "logo.png", ".hidden.md", ".git/a.md", "~$lock.docx")
    found = find_documents([tmp_path, tmp_path / "A.PDF"])
    assert [file.name for file in found.files] == ["A.PDF", "old.hwp", "인사/규정.md"]
    assert [file.name for file in found.unsupported] == ["logo.png"]


def test_two_files_with_one_name(tmp_path):
    touch(tmp_path, "a/policy.md", "b/policy.md")
    with pytest.raises(ReadError, match="would both be named policy"):
        find_documents([tmp_path / "a", tmp_path / "b"])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.hwp", COMPOUND_FILE, "old binary .hwp"),
        ("a.doc", COMPOUND_FILE, "old binary .doc"),
        ("a.docx", COMPOUND_FILE, "encrypted"),
        ("a.docx", b"PK\x03\x04 cut short", "corrupt"),
        ("a.hwpx", b"words", "corrupt"),
        ("a.pdf", b"%PDF-1.7 cut short", "corrupt"),
        ("a.txt", b"", "empty"),
        ("a.md", b" \n\n", "empty"),
        ("a.html", b"<script>app()</script>", "empty"),
        ("a.txt", bytes(100), "binary"),
        ("a.txt", b"%PDF-1.7 words", "PDF"),
        ("a.html", b"<div>" * 6000, "nested too deeply"),
        ("a.md", b"Text.\n\n" + b"> " * 200 + b"More.", "nested too deeply"),
        ("a.png", b"picture", "not a kind"),
        ("a.html", b"<table><tr><td>" * 2000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_reason(tmp_path, name, content, reason):
    with pytest.raises(ReadError, match=f"^{name}: .*{reason}"):
        read(tmp_path, name, content)


@pytest.mark.parametrize("limit", ["TEXT_FILE_BYTES", "CHARACTERS", "SECTIONS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(ReadError, match="split it"):
        read(tmp_path, "a.md", "# One\n\nText.\n\n# Two\n\nText.")


def test_stray_controls_are_removed(tmp_path):
    reading = read(tmp_path, "a.txt", "Pass\0words are con\u00adﬁdential.", encoding="utf-8")
    assert text_of(reading) == "Passwords are confidential."


def manifest(folder, text):
    (folder / "access.csv").write_text(text, encoding="utf-8")
    return read_manifest(folder / "access.csv")


def test_manifest_order_cannot_open_a_file_up(tmp_path):
    found = manifest(tmp_path, "file,everyone,groups\n*,yes,\n*.md,yes,\nhr/,,hr\n")
    assert found.access_for("hr/pay.pdf") == Access(groups=["hr"])
    with pytest.raises(ReadError, match="different access"):
        found.access_for("hr/pay.md")


def test_manifest_takes_the_narrowest_row(tmp_path):
    found = manifest(
        tmp_path,
        "Who sees what\n\nFile,Everyone,Groups,Users,Clearance\n"
        'hr/*,,"hr, legal",,2\n*.md,YES,,,\nhr\\[붙임] pay.md,no,,ana,3.0\n'
        "Secret.md,,board,,\ntypo.pdf,yes,,,\n",
    )
    assert found.access_for("hr/2024/leave.pdf") == Access(groups=["hr", "legal"], clearance=2)
    assert found.access_for(unicodedata.normalize("NFD", "hr/[붙임] pay.md")) == Access(
        users=["ana"], clearance=3
    )
    assert found.access_for("secret.md") == Access(groups=["board"])
    assert found.access_for("intro.md") == Access(everyone=True)
    assert found.access_for("intro.pdf") is None
    assert found.unused(["hr/[붙임] pay.md", "secret.md"]) == ["typo.pdf"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("file,groups,clearance\na.md,,2\n", "line 2: a.md has an empty audience"),
        ("file,everyone,clearence\na.md,yes,2\n", "unknown column 'clearence'"),
        ("file,everyone\na.md,maybe\n", "line 2: everyone .maybe. is neither yes nor no"),
        ("file,groups,clearance\na.md,hr,high\n", "not a whole number"),
        ("file,groups\na.md,hr,legal\n", "under no column"),
        ("file,groups\na.md,hr\na.md,legal\n", "listed twice"),
        ("a.md,hr\n", "needs a header"),
    ],
)
def test_manifest_refusals(tmp_path, text, reason):
    with pytest.raises(ReadError, match=reason):
        manifest(tmp_path, text)
