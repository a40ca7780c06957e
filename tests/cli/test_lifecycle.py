"""A second home, beside the suite's own, taken through its whole life."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import zipfile

import asyncpg
import pytest

from neverwho.local.stack import Stack
from neverwho.sdk.home import Home
from tests.conftest import Command


def sql(stack, statement):
    async def run():
        owner = await asyncpg.connect(stack.owner_url)
        await owner.execute(statement)
        await owner.close()

    asyncio.run(run())


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    made = Home(tmp_path_factory.mktemp("home") / "a folder")
    yield made
    Stack(made).down()


@pytest.fixture(scope="module")
def cli(home):
    return Command(NEVERWHO_HOME=str(home.folder))


@pytest.fixture
def running(home):
    stack = Stack(home)
    stack.up()
    return stack


def test_before_up_each_failure_is_one_line_with_its_remedy(cli):
    assert "run `neverwho up`" in cli.error("ask", "hello", "--as", "ann")
    assert "does not exist" in cli.error("load", "orders", "missing.csv")
    assert "NEVERWHO_KEYS is not set" in cli.error("serve", "orders")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli.error("up", "--port", taken.getsockname()[1])


def test_the_demo_shows_its_scenes_and_leaves_nothing_running(cli, home):
    done = cli.run("demo")
    assert done.returncode == 0, done.stderr
    assert "60,000원" in done.stdout
    assert set(Stack(home).status().values()) == {"stopped"}


def test_data_survives_down_and_up(cli, tmp_path):
    (tmp_path / "leave.md").write_text("# 1.1 Leave\n\nStaff have 15 days of leave.")
    assert cli.json("up")["healthy"]
    cli.json("user", "add", "ann", "--group", "hr")
    cli.json("load", "docs", tmp_path / "leave.md", "--group", "hr")
    before = cli.json("search", "holiday", "--as", "ann")
    assert [hit["document"] for hit in before["hits"]] == ["leave.md"]
    cli.json("down")
    assert cli.run("status").returncode == 1
    cli.json("up")
    assert cli.json("search", "holiday", "--as", "ann") == before


def test_a_stopped_service_is_named_and_up_starts_it_alone(cli, home, running):
    running.processes["orders"].stop(signal.SIGKILL)
    assert "the orders service cannot be reached" in cli.error("call", "list_orders", "--as", "ann")
    assert "orders service" in cli.run("doctor").stdout
    cli.json("up")
    assert cli.json("call", "list_orders", "--as", "ann")["matched_count"] == 0
    assert Stack(home).processes["auth"] == running.processes["auth"]


def test_doctor_finds_a_lock_that_was_taken_off(cli, running):
    assert all(check["ok"] for check in cli.json("doctor")["checks"])
    sql(running, "ALTER TABLE orders.orders DISABLE ROW LEVEL SECURITY")
    done = cli.run("doctor")
    sql(running, "ALTER TABLE orders.orders ENABLE ROW LEVEL SECURITY")
    assert done.returncode == 1
    assert "orders.orders: ALTER TABLE" in done.stdout


def test_a_service_refuses_a_database_newer_than_itself(running):
    sql(running, "INSERT INTO orders.migrations VALUES ('orders', 9999)")
    line = Command(**running.environment("orders")).error("serve", "orders")
    sql(running, "DELETE FROM orders.migrations WHERE number = 9999")
    assert "newer than this version" in line


def test_a_backup_restores_into_a_new_home_and_a_damaged_one_changes_nothing(cli, running, tmp_path):
    cli.json("tenant", "create", "shop", "--time-zone", "Europe/Berlin")
    (tmp_path / "terms.md").write_text("# 1.1 반품\n\n14일\t안에 \\N 반품합니다.")
    (tmp_path / "orders.csv").write_text("order_id,customer_id,date,amount\n1,ann,2026-06-01,12.50\n")
    cli.json("load", "docs", tmp_path / "terms.md", "--customers", "--tenant", "shop")
    cli.json("load", "orders", tmp_path / "orders.csv", "--currency", "EUR", "--tenant", "shop")

    def replies(command):
        reads = (("search", "반품"), ("call", "list_orders"))
        return [command.json(*read, "--as", "ann", "--tenant", "shop") for read in reads]

    file, expected = tmp_path / "backup.zip", replies(cli)
    rows = cli.json("backup", file)["rows"]
    assert "never replaces" in cli.error("backup", file)
    assert "not a neverwho backup" in cli.error("restore", tmp_path / "orders.csv", "--yes")
    with zipfile.ZipFile(file) as whole, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, b"" if name == "orders.orders" else whole.read(name))
    elsewhere = Command(NEVERWHO_HOME=str(tmp_path / "new"))
    try:
        assert elsewhere.json("restore", file, "--yes")["rows"] == rows
        assert "damaged" in elsewhere.run("restore", tmp_path / "cut.zip", "--yes").stderr
        assert replies(elsewhere) == expected
        assert all(check["ok"] for check in elsewhere.json("doctor")["checks"])
    finally:
        elsewhere.json("down")


def test_the_suite_refuses_any_other_database():
    environment = os.environ | {"NEVERWHO_DATABASE_URL": "postgresql://127.0.0.1:1/live"}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", __file__], env=environment, capture_output=True, text=True
    )
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "throwaway database" in done.stderr
