"""Public documents, against counts that were made without these readers."""

import csv
import re

import pytest

from neverwho.readers.documents import read_document
from tests.readers.documents.reading import text_of, titles


def rows(path, delimiter):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def letters(text):
    # The DOCX lacks the escapes, such as \t, that two requirements spell out.
    return re.sub(r"\\\w|[\W_]", "", text)


@pytest.mark.parametrize("language", ["ko", "en"])
def test_isms_p(shared_data, language):
    expected = {row["id"]: row["title"] for row in rows(shared_data / "isms-p/criteria.tsv", "\t")}
    reading = read_document(shared_data / f"isms-p/isms-p-2023-{language}.md", "isms-p")
    assert (reading.clause_count, reading.gaps) == (101, [])
    assert titles(reading).keys() == expected.keys()
    assert language == "en" or titles(reading) == expected


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("personal-information-protection-act.pdf", 126),
        ("labor-standards-act.pdf", 132),
        ("credit-information-act.pdf", 91),
        ("banking-act.pdf", 116),
    ],
)
def test_statutes(shared_data, name, count):
    articles = rows(shared_data / "ko-statutes/articles.tsv", "\t")
    reading = read_document(shared_data / "ko-statutes" / name, name)
    main = {code: title for code, title in titles(reading).items() if not code.startswith("부칙")}
    assert len(main) == count
    assert main == {row["article"]: row["title"] for row in articles if row["file"] == name}
    assert "국가법령정보센터" not in text_of(reading)


@pytest.mark.parametrize("pattern", ["*.pdf", "*.docx", "markdown/*.md"])
def test_asvs(shared_data, pattern):
    folder = shared_data / "owasp-asvs"
    expected = {row["req_id"][1:]: row["req_description"] for row in rows(folder / "asvs-5.0.0-en.csv", ",")}
    readings = [read_document(path, path.name) for path in folder.glob(pattern)]
    found = {code: text_of(reading, code) for reading in readings for code in titles(reading)}
    assert len(expected) == 345
    assert {code for code in found if not code.startswith("V")} == expected.keys()
    assert len(found) == 345 + 80 + 17
    for code, description in expected.items():
        assert letters(description) in letters(found[code]), code
        assert len(letters(found[code])) <= len(letters(f"{code}{description}Level 1")), code


@pytest.mark.parametrize(
    ("name", "fact"),
    [
        ("tailscale-data-retention-deletion.md", "12 months"),
        ("mfds_admin_notice.hwpx", "2025년 12월 12일"),
        ("mpm_recruitment_notice.hwpx", "약 70명"),
        ("seoul_sihaengmun.hwpx", "국토교통부장관"),
    ],
)
def test_facts_in_tables_and_notices(shared_data, name, fact):
    assert fact in text_of(read_document(shared_data / "policy-docs" / name, name))
