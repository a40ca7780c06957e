"""The cases that go through the services, at a size that says nothing about speed."""

from tests.conftest import Command


def test_every_case_that_needs_no_corpus_gives_rows(tmp_path):
    groups = [f"--only={group}" for group in ("orders", "ask", "interfaces", "events")]
    rows = Command(NEVERWHO_HOME=str(tmp_path)).json("bench", "--rows=1000", *groups)["rows"]
    assert all(row["ours_ms"] > 0 and row["peer_ms"] > 0 and row["peer"] for row in rows)
    cases = {row["case"] for row in rows}
    assert cases >= {"GetOrder, 1,000 orders", "neverwho ask", "search_documents, MCP over HTTP"}
    assert {case.split(",")[0] for case in cases} >= {"Ask", "ListOrders", "QueryEvents"}
