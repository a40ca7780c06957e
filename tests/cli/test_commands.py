import gzip
import subprocess
import sys

ORDERS = """order_id,customer_id,date,product,quantity,unit_price,status
1001,007,2026-06-01,Mug,2,4.50,delivered
1001,007,2026-06-01,Tea,1,3.00,delivered
1002,17850.0,2026-06-02,Lamp,1,20.00,pending
1003,,2026-06-03,Pen,1,1.00,pending
"""
FAILURE = "Jun 20 23:10:0{} {} sshd[1{}]: Failed password for root from 203.0.113.7 port 1 ssh2\n"


def test_orders_load_and_belong_to_their_owners(cli, tmp_path):
    file = tmp_path / "orders.csv.gz"
    file.write_bytes(gzip.compress(ORDERS.encode()))
    assert "--currency" in cli.error("load", "orders", file)
    loaded = cli.json("load", "orders", file, "--currency", "usd")
    assert (loaded["added"], loaded["lines"], loaded["without_owner"]) == (2, 4, 1)
    assert cli.json("call", "summarize_orders", "--as", "007")["totals"][0]["net"] == "12.00"
    assert cli.json("call", "get_order", '{"order_id": 1002}', "--as", "17850")["found"]
    assert cli.json("call", "get_order", '{"order_id": "1002"}', "--as", "007") == {
        "found": False,
        "order": None,
    }
    assert "customer_id" in cli.error("call", "list_orders", '{"customer_id": "17850"}', "--as", "007")
    assert "once" in cli.error("call", "list_orders", '{"products": "a", "products": "b"}', "--as", "007")
    assert "query is required" in cli.error("search", "  ", "--as", "007")
    assert "--yes" in cli.error("erase", "subject", "007")
    assert cli.json("erase", "subject", "007", "--yes")["erased"] == 1


def test_a_bad_row_changes_nothing_and_a_good_file_is_answered_from(cli, tmp_path):
    file = tmp_path / "bank.csv"
    good = "거래일시,입금액,출금액,내용\n"
    good += "2026-06-01,50000,0,용돈\n2026-06-02,10000,0,중고\n2026-06-03,0,3000,편의점\n"
    file.write_text(good + "언젠가,1,0,?\n", "cp949")
    assert "line 5" in cli.error("load", "transactions", file, "--owner", "C001")
    assert cli.json("call", "list_transactions", "--as", "C001")["matched_count"] == 0
    assert cli.json("load", "transactions", file, "--owner", "C001", "--skip-bad-rows")["added"] == 3
    answer = cli.json("ask", "이번 달에 얼마 입금했어?", "--as", "C001", "--today", "2026-06-25")
    assert "60,000" in answer["answer"]
    assert (answer["matched_count"], answer["citations"]) == (2, [])
    assert answer["steps"][0]["arguments"]["date_from"] == "2026-06-01"
    chat = cli.run("chat", "--as", "C001", "--today", "2026-07-09", stdin="이번 달 출금 합계\n지난달은?\n")
    assert "3,000" in chat.stdout


def test_documents_follow_their_labels(cli, tenant, tmp_path):
    folder = tmp_path / "policies"
    (folder / "hr").mkdir(parents=True)
    (folder / "hr" / "pay.md").write_text(
        "# 1.1 Pay\n\nSalaries \x1b[2J are paid monthly.\n\n# 1.3 Bonus\n\nYearly."
    )
    (folder / "old.hwp").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "--everyone" in cli.error("load", "docs", folder, "--clearance", 1)
    done = cli.run("load", "docs", folder, "--group", "hr", "--clearance", 2)
    assert done.returncode == 1
    assert "hr/pay.md: added; 2 clauses" in done.stdout
    assert "1.2" in done.stdout
    assert "old.hwp" in done.stderr
    cli.json("user", "add", "ann", "--group", "hr", "--clearance", 2)
    assert [c["code"] for c in cli.json("docs", "show", "hr/pay.md", "--as", "ann")["clauses"]] == [
        "1.1",
        "1.3",
    ]
    found = cli.run("search", "salary", "--as", "ann").stdout
    assert "hr/pay.md 1.1" in found
    assert "\x1b" not in found
    assert "anm is not in the directory" in cli.run("ask", "When are salaries paid?", "--as", "anm").stderr
    assert cli.json("audit", "--rpc", "putusers", "--outcome", "OK")["records"]
    assert "--rpc" in cli.error("audit", "--rpc", "PutUser")
    assert cli.json("search", "salary", "--as", "ann", "--customer")["hits"] == []
    cli.json("user", "set", "ann", "--group", "dev")
    assert cli.error("docs", "show", "hr/pay.md", "--as", "ann") == cli.error(
        "docs", "show", "none", "--as", "ann"
    )
    cli.json("docs", "relabel", "hr/pay.md", "--user", "ann")
    assert [each["name"] for each in cli.json("docs", "list", "--as", "ann")["documents"]] == ["hr/pay.md"]
    cli.json("docs", "delete", "hr/pay.md")
    assert tenant.user("ann").search("salary") == []


def test_another_file_of_the_same_name_never_silently_replaces_the_first(cli, tmp_path):
    first, second = tmp_path / "policy.md", tmp_path / "other" / "policy.md"
    second.parent.mkdir()
    for file, text, outcome in ((first, "One.", "added"), (first, "Two.", "changed")):
        file.write_text(text)
        assert cli.json("load", "docs", file, "--everyone")["documents"][0]["outcome"] == outcome
    second.write_text("Three.")
    assert "--replace" in cli.error("load", "docs", second, "--everyone")
    assert cli.json("load", "docs", second, "--everyone", "--replace")["documents"][0]["outcome"] == "changed"


def test_overlapping_logs_are_labelled_by_host_and_count_once(cli, tenant, tmp_path):
    lines = [FAILURE.format(n, host, n) for n, host in enumerate(["web-1", "pay", "web-2", "web-1"])]
    logs = [tmp_path / "a.log", tmp_path / "b.log"]
    logs[0].write_text("".join(lines[:3]))
    logs[1].write_text("".join(lines[1:]))
    manifest = tmp_path / "hosts.csv"
    manifest.write_text("host,groups\nweb-*,dev\n")
    (empty := tmp_path / "empty.log").touch()
    assert "is empty" in cli.error("load", "events", empty, "--group", "hr")
    assert "'pay'" in cli.error("load", "events", *logs, "--manifest", manifest)
    assert (
        cli.json("load", "events", *logs, "--manifest", manifest, "--group", "hr", "--year", 2026)["added"]
        == 4
    )
    failures = {"event_type": "auth_failure"}
    assert [
        tenant.user(team, [team]).call("query_events", failures).matched_count for team in ("dev", "hr")
    ] == [3, 1]


def test_users_sign_in_and_are_disabled(cli, tmp_path):
    file = tmp_path / "users.csv"
    file.write_text('id,groups,clearance\nann,"hr;dev",2\nbob,,0\n')
    assert cli.json("user", "import", file)["added"] == 2
    cli.json("user", "set", "ann", "--password", stdin="correct horse battery\n")
    assert cli.json("user", "list")["users"][0]["groups"] == ["dev", "hr"]
    cli.json("login", "ann", stdin="correct horse battery\n")
    assert cli.json("call", "get_my_profile")["found"] is False
    cli.json("user", "disable", "ann")
    assert "sign in again" in cli.error("call", "get_my_profile")
    assert "disabled" in cli.error("call", "get_my_profile", "--as", "ann")
    cli.json("logout")


def test_asking_imports_nothing_heavy(tenant):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "neverwho.cli",
        "ask",
        "내 주문",
        "--as",
        "C001",
        "--tenant",
        tenant.name,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "grpc" in imported
    assert not imported & {"torch", "numba", "numpy", "asyncpg", "pydantic", "rich"}


def test_a_clearance_without_an_audience_is_refused_beside_a_manifest_too(cli, tmp_path):
    (tmp_path / "pay.md").write_text("Salaries are paid monthly.")
    (tmp_path / "a.log").write_text(FAILURE.format(0, "web", 0))
    manifest = tmp_path / "access.csv"
    for kind, file, rows in (
        ("docs", "pay.md", "file,groups\npay.md,hr\n"),
        ("events", "a.log", "host,groups\nweb,hr\n"),
    ):
        manifest.write_text(rows)
        assert "--clearance" in cli.error(
            "load", kind, tmp_path / file, "--manifest", manifest, "--clearance", 3
        )
    assert cli.json("docs", "labels")["documents"] == []


def test_a_chat_goes_on_after_a_line_in_another_encoding(tenant):
    lines = "내 주문\n".encode("cp949") + b"Show my orders\n"
    command = [sys.executable, "-m", "neverwho.cli", "chat", "--as", "C001", "--tenant", tenant.name]
    done = subprocess.run(command, input=lines, capture_output=True, check=True)
    assert b"not UTF-8" in done.stderr
    assert done.stdout.count(b"No matching orders") == 1
