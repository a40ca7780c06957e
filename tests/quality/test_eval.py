import json
import math
import subprocess
import sys

import pytest

from neverwho.cli.beir import Record, read_collection
from neverwho.cli.evaluate import measure
from neverwho.readers.errors import ReadError
from neverwho.v1.auth_pb2 import ListTenantsRequest

CORPUS = [
    {"_id": '법 "가" / 1.pdf', "title": "연차", "text": "연차휴가는 15일이다."},
    {"_id": 7, "title": None, "text": "Passwords have fourteen\0 characters."},
    {"_id": "empty", "title": "", "text": " "},
    {"_id": "title", "title": "Bicycles " * 200, "text": ""},
]
QUERIES = [
    {"_id": "a", "text": "연차휴가"},
    {"_id": 7, "text": "passwords " * 300},
    {"_id": "unjudged", "text": "bicycles"},
]
JUDGMENTS = 'query-id\tcorpus-id\tscore\na\t법 "가" / 1.pdf\t1\n7\t7\t2\n7\tempty\t1\nunjudged\ttitle\t0\n'


@pytest.fixture
def folder(tmp_path):
    for name, records in (("corpus", CORPUS), ("queries", QUERIES)):
        (tmp_path / f"{name}.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    (tmp_path / "qrels.tsv").write_text(JUDGMENTS)
    return tmp_path


def tenants(stack, client):
    return client.operator(stack.secrets.operator_credential).ListTenants(ListTenantsRequest())


def test_measures_are_graded_and_count_a_document_once():
    scores = measure(["x", "x", "low", "high", "low"], {"high": 3, "low": 1, "missed": 1})
    assert scores == pytest.approx(
        {
            "ndcg_at_10": (1 / math.log2(3) + 3 / 2) / (3 + 1 / math.log2(3) + 1 / 2),
            "recall_at_10": 2 / 3,
            "mrr": 1 / 2,
        }
    )


def test_measures_stop_at_ten():
    assert set(measure("abcdefghijk", {"k": 1}).values()) == {0}
    assert measure("abcdefghijk", dict.fromkeys("abcdefghijk", 1))["ndcg_at_10"] == 1


def test_odd_records_are_read(folder):
    collection = read_collection(folder)
    assert collection.grades == {"a": {'법 "가" / 1.pdf': 1}, "7": {"7": 2, "empty": 1}}
    assert collection.queries.keys() == {"a", "7"}
    assert collection.documents["7"] == Record("", "Passwords have fourteen  characters.")


@pytest.mark.parametrize(
    "saved",
    [
        JUDGMENTS.partition("\n")[2],
        "\ufeff" + JUDGMENTS.replace("\n", "\r\n\r\n"),
        'a\t0\t법 "가" / 1.pdf\t1\n7\t0\t7\t2.0\n7\t0\tempty\t1\n7\t0\ttitle\t-1',
    ],
)
def test_judgments_may_be_saved_in_other_ways(folder, saved):
    clean = read_collection(folder)
    (folder / "qrels.tsv").unlink()
    (folder / "qrels").mkdir()
    (folder / "qrels" / "test.tsv").write_bytes(saved.encode())
    assert read_collection(folder) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("corpus.jsonl", '{"_id": 7, "text": "a"}\n{"_id"', "line 2 is not a JSON object"),
        ("corpus.jsonl", "[1]", "line 1 is not a JSON object"),
        ("corpus.jsonl", '{"_id": 7, "text": "a"}\n{"_id": "7", "text": "b"}', "uses the id '7' again"),
        ("corpus.jsonl", "", "marks no document"),
        ("qrels.tsv", "a\t7\t1\na\t7\tyes", "line 2 is not a query id"),
        ("qrels.tsv", "b\t7\t1", "query 'b' is not in"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(folder, name, content, cause):
    (folder / name).write_text(content)
    with pytest.raises(ReadError, match=cause):
        read_collection(folder)


def test_eval_reports_each_ranking_and_leaves_no_tenant(stack, client, cli, folder):
    before = tenants(stack, client)
    result = cli.json("eval", folder)
    # The empty document is relevant to one of the two queries, and cannot be found.
    expected = {"ndcg_at_10": (1 + 2 / (2 + 1 / math.log2(3))) / 2, "recall_at_10": 0.75, "mrr": 1}
    for scores in (result, result["dense"], result["keyword"]):
        assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert tenants(stack, client) == before


def test_a_stopped_eval_leaves_no_tenant(stack, client, folder):
    many = ({"_id": f"more {number}", "text": f"passage {number}"} for number in range(20_000))
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, [*CORPUS, *many])))
    before = tenants(stack, client)
    with subprocess.Popen(
        [sys.executable, "-m", "neverwho.cli", "eval", folder], stderr=subprocess.PIPE
    ) as run:
        assert any(line.startswith(b"Documents loaded") for line in run.stderr)
        assert tenants(stack, client) != before
        run.terminate()
        run.communicate()
    assert run.returncode == 130
    assert tenants(stack, client) == before


def test_a_folder_of_something_else_is_refused(cli, tmp_path):
    assert "name a BEIR folder" in cli.error("eval", tmp_path)
