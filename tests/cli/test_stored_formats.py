"""What an earlier release stored still opens. Each file in formats/ is a backup of the demo's sample.

Add one whenever a migration, the analysis or the index's entries change, and never replace one.
"""

from pathlib import Path

import pytest

from tests.conftest import Command


@pytest.mark.parametrize(
    "backup", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda file: file.name
)
def test_a_stored_format_opens_whole(backup, tmp_path):
    cli = Command(NEVERWHO_HOME=str(tmp_path), NEVERWHO_TENANT="sample")
    try:
        cli.json("restore", backup, "--yes")
        assert cli.json("call", "summarize_orders", "--as", "C001")["totals"][0]["net"] == "356000"
        assert cli.json("call", "list_transactions", "--as", "C001")["matched_count"] == 23
        assert cli.json("call", "get_my_profile", "--as", "C001")["profile"]["points"] == "12400"
        failures = cli.json("call", "query_events", '{"event_type": "auth_failure"}', "--as", "seoyeon")
        assert failures["matched_count"] == 6
        best = cli.json("search", "퇴직자 인사 기록", "--as", "seoyeon")["hits"][0]
        assert (best["clause"], best["dense_score"] > 0.7, best["keyword_score"] > 0) == ("3.1", True, True)
        assert cli.json("audit", "--rpc", "RelabelDocument")["records"]
    finally:
        cli.json("down")
