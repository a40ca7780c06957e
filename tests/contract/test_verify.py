import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from neverwho.bench.timing import auc
from neverwho.contract.checks import CASES
from neverwho.local.processes import any_port
from neverwho.v1.auth_pb2 import ListTenantsRequest, ListUsersRequest
from tests.conftest import Command
from tests.platform.traffic import eventually

# Runs the command as if only the base and the `verify` extra were installed.
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys("asyncpg numba numpy jwt pydantic psutil filelock pytest".split()))
from neverwho.cli.main import main
main()
"""

MISLABELLED = """
from neverwho.contract import sample
from neverwho.contract.world import Additions

additions = Additions(hidden=lambda tenant: sample.hidden(1).load(tenant.admin, under=sample.EVERYONE))
"""


@pytest.fixture
def tenants(stack, client):
    operator = client.operator(stack.secrets.operator_credential)
    return lambda: [tenant.name for tenant in operator.ListTenants(ListTenantsRequest()).tenants]


def test_the_local_stack_passes_every_case_and_is_left_as_it_was(tenants, tmp_path):
    before = tenants()
    done = Command().run("verify", "--json", "--junit", tmp_path / "report.xml")
    report = json.loads(done.stdout)

    assert [case for case in report["cases"] if case["status"] != "passed"] == []
    assert (done.returncode, report["passed"], report["failed"], report["skipped"]) == (0, len(CASES), 0, 0)
    reported = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    assert [case.get("name") for case in reported] == [case.name for case in CASES]
    assert tenants() == before


def test_a_deployment_needs_no_server_library_and_skips_what_is_local(deployment, tmp_path):
    chosen = ["-kevery", "-kalg-none", "-kexpired", "-kwork.", "-klocks.", "-kmodel"]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTRAS, "verify", "--json", *chosen],
        env=os.environ | deployment | {"NEVERWHO_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert [case["name"] for case in report["cases"] if case["status"] != "skipped"] == [
        "twins.every-read-rpc",
        "callers.every-rpc-is-expected",
        "callers.alg-none",
    ]


def test_a_dead_gateway_fails_in_every_report(deployment, tmp_path):
    dead = f"127.0.0.1:{any_port()}"
    done = Command(**deployment).run(
        "verify", "-k", "callers.none", "--gateway", dead, "--json", "--junit", tmp_path / "report.xml"
    )
    assert (done.returncode, json.loads(done.stdout)["failed"]) == (1, 1)
    (failure,) = ElementTree.parse(tmp_path / "report.xml").iter("failure")
    assert "Ask on llm_gateway gave UNAVAILABLE" in failure.get("message")


def test_an_operators_credential_is_reported_as_too_strong(stack, deployment, tmp_path):
    (tmp_path / "credential").write_text(stack.secrets.operator_credential + "\n")
    done = Command(**deployment).run("verify", "-k", "confined", "--credential-file", tmp_path / "credential")
    assert done.returncode == 1
    assert "FAIL  identity.verifier-is-confined" in done.stdout


def test_additions_that_are_not_hidden_fail_the_run(stack, tmp_path):
    (tmp_path / "ours.py").write_text(MISLABELLED)
    done = Command().run("verify", "-k", "instructions", "--additions", tmp_path / "ours.py")
    assert (done.returncode, "got hidden text" in done.stdout) == (1, True), done.stdout


def test_being_told_to_stop_deletes_the_tenants(stack, client, tenants):
    def is_under_way():
        new = set(tenants()) - set(before)
        admins = (client.admin(stack.secrets.verifier_credential, name) for name in new)
        return len(new) == 2 and any(list(one.directory.ListUsers(ListUsersRequest())) for one in admins)

    before = tenants()
    command = [sys.executable, "-m", "neverwho.cli", "verify", "-k", "twins.ask"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        eventually(lambda: run.poll() is not None or is_under_way())
        run.terminate()
    assert (run.returncode, tenants()) == (130, before)


def test_what_stops_a_run_is_said_in_one_line(deployment, tmp_path):
    assert "neverwho up" in Command(NEVERWHO_HOME=str(tmp_path)).error("verify")
    assert "No case" in Command().error("verify", "-k", "nonesuch")
    for credential, saying in (("", "NEVERWHO_VERIFIER_CREDENTIAL"), ("wrong", "unauthenticated")):
        assert saying in Command(**deployment | {"NEVERWHO_VERIFIER_CREDENTIAL": credential}).error("verify")


@pytest.mark.parametrize(
    ("first", "second", "area"),
    [
        ([1, 2], [3, 4], 1),
        ([3, 4], [1, 2], 1),
        ([5, 5], [5, 5], 0.5),
        ([1, 3], [2, 4], 0.75),
        ([1, 2], [2, 3], 0.875),
    ],
)
def test_auc(first, second, area):
    assert auc(first, second) == area
