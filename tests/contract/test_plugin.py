"""Runs pytest as a tester would, in a folder of their own."""

import os
import subprocess
import sys
from xml.etree import ElementTree

THEIR_TESTS = """
import pytest

from neverwho.contract.world import Additions
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section


def store(tenant, name, **access):
    tenant.admin.put_document(Document(name=name, sections=[Section(text="pay scale")]), Access(**access))


@pytest.fixture(scope="session")
def neverwho_additions():
    return Additions(
        visible=lambda tenant: store(tenant, "ours.md", everyone=True, customers=True),
        hidden=lambda tenant: store(tenant, "theirs.md", groups=["board"]),
    )


def test_contract(neverwho_check):
    neverwho_check()


def test_additions(neverwho_world):
    assert neverwho_world.insider.call("get_outline", {"document": "theirs.md"}).found
    assert neverwho_world.employee.call("get_outline", {"document": "ours.md"}).found


@pytest.mark.parametrize("group", ["hr", "staff"])
def test_own(neverwho_tenant, neverwho_unchanged, group):
    store(neverwho_tenant, "open.md", everyone=True)
    with neverwho_unchanged(neverwho_tenant.user("ann", ["staff"]), [("search_documents", {"query": "pay"})]):
        store(neverwho_tenant, "pay.md", groups=[group])
"""


def run_pytest(folder, *arguments, **environment):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:langsmith_plugin",
        "--junit-xml=report.xml",
        *arguments,
    ]
    subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True)
    cases = ElementTree.parse(folder / "report.xml").iter("testcase")
    return {case.get("name"): next((problem.tag for problem in case), "passed") for case in cases}


def test_testers_run_the_kits_cases_and_their_own(deployment, tmp_path):
    (tmp_path / "test_ours.py").write_text(THEIR_TESTS)
    assert run_pytest(tmp_path, "-k", "test_own or own-keyword or additions or work.sql", **deployment) == {
        "test_contract[count.own-keyword-scores]": "passed",
        "test_contract[work.sql]": "skipped",
        "test_additions": "passed",
        "test_own[hr]": "passed",
        "test_own[staff]": "failure",
    }


def test_the_plugin_costs_other_projects_no_import(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert 'neverwho.contract.plugin' in sys.modules\n"
        "    assert not {'grpc', 'neverwho.sdk', 'neverwho.v1'} & set(sys.modules)\n"
    )
    assert run_pytest(tmp_path) == {"test_light": "passed"}
