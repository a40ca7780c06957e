"""The demo's console: the only place where one can be somebody else."""

import os
import pty
import re
import signal
import subprocess

import psutil
import pytest
from playwright.sync_api import expect

from neverwho.common.errors import Refusal
from neverwho.demo.keys import ADMIN, sample_keys
from neverwho.v1.auth_pb2 import ListTenantsRequest
from tests.console.browsing import go, settled
from tests.console.serving import COMMAND, Visitor


@pytest.fixture(scope="module")
def demo(stack):
    """`neverwho demo` on a terminal, with settings that must not reach its console."""
    screen, terminal = pty.openpty()
    settings = {
        "NEVERWHO_CONSOLE_LISTEN": "0.0.0.0:0",
        "NEVERWHO_OPERATOR_CREDENTIAL": stack.secrets.operator_credential,
    }
    with (
        subprocess.Popen(
            [*COMMAND, "demo"], env=os.environ | settings, stdin=terminal, stdout=terminal
        ) as process,
        os.fdopen(screen, encoding="utf-8") as output,
    ):
        os.close(terminal)
        try:
            process.url = next(found[0] for line in output if (found := re.search(r"http://\S+", line)))
            (process.server,) = psutil.Process(process.pid).children()
            yield process
        finally:
            # Not SIGINT, which a suite run in the background ignores and passes on ignored.
            process.send_signal(signal.SIGTERM)
            process.wait(60)
    assert (process.returncode, process.server.is_running()) == (0, False)


def test_it_is_a_process_of_its_own_on_loopback_without_the_operators_credential(demo, stack):
    server = demo.server
    assert {one.laddr.ip for one in server.net_connections() if one.status == "LISTEN"} == {"127.0.0.1"}
    assert stack.secrets.operator_credential not in str([server.environ(), server.cmdline()])


def test_it_cannot_be_anybody_outside_the_sample(demo, tenant):
    tenant.user("mina")
    with Visitor(demo.url) as visitor:
        assert visitor.post("/api/demo/become", json={"subject": "mina", "kind": "user"}).status_code == 404
        elsewhere = {"subject": "mina", "kind": "user", "tenant": tenant.name}
        assert visitor.post("/api/demo/become", json=elsewhere).status_code == 400
        visitor.api("demo/become", subject=ADMIN, kind="user")
        assert visitor.api("me")["tenant"] == visitor.api("site")["tenant"] != tenant.name


def test_its_keys_are_no_operators_and_end_with_it(client, tenant):
    with sample_keys(tenant) as keys:
        assert client.act_for("C001", keys.customer_credential).principal.tenant == tenant.name
        for credential in (keys.directory_credential, keys.customer_credential):
            with pytest.raises(Refusal):
                client.operator(credential).ListTenants(ListTenantsRequest())
    with pytest.raises(Refusal):
        client.act_for("C001", keys.customer_credential)
    with pytest.raises(Refusal):
        client.login(ADMIN, keys.admin_password, tenant.name)


def test_one_question_gets_each_person_their_own_answer(demo, open_page):
    page = open_page(demo.url)
    page.get_by_role("button", name="minjun").click()
    answers = page.locator(".answer")
    secrets = ["300 million won", "4.5%", "4.2 billion won"]
    expect(answers).to_contain_text(secrets)
    assert [sum(secret in text for secret in secrets) for text in answers.all_inner_texts()] == [1, 1, 1]
    settled(page)
    answers.last.get_by_role("button", name="board-minutes.md").click()
    expect(page.locator("dialog blockquote")).to_contain_text("4.2 billion won")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="I am customer C013").click()
    expect(answers).to_contain_text(["0 matched", "노트북"])

    page.get_by_label("Be somebody else").select_option(label="C001")
    expect(page.locator(".account")).to_contain_text("outside customer")
    expect(go(page, "orders")).to_contain_text("5 orders")


def test_the_naive_search_loses_results_and_they_are_marked(demo, open_page):
    page = open_page(f"{demo.url}/#naive")
    page.get_by_role("button", name="minjun").click()
    naive, ours = (page.get_by_role("region", name=name) for name in ("Filter afterwards", "neverwho"))
    expect(naive.locator(".gap").first).to_be_visible()
    page.get_by_role("button", name="Orion Logistics").click()
    expect(page.locator(".tally > strong")).to_have_text(["0 / 5", "5 / 5"])
    expect(ours.get_by_text("lost by filtering")).to_have_count(5)
    page.locator("main [name=person]").select_option(index=2)
    expect(page.locator(".tally > strong")).to_have_text(["5 / 5", "5 / 5"])


def test_the_comparison_stays_fair_after_an_upload_for_a_new_group(demo):
    with Visitor(demo.url) as admin:
        admin.api("demo/become", subject=ADMIN, kind="user")
        admin.api(
            "admin/change/PutUsers", users=[{"id": "lee", "groups": {"names": ["legal"]}, "clearance": 7}]
        )
        admin.upload("patent.md", b"The zephyrite patent lapses in May.", groups=["legal"], clearance=7)
        found = admin.api("demo/compare", subject="lee", kind="user", query="zephyrite patent", k=1)
        assert [hit["document"] for side in found.values() for hit in side] == ["patent.md"] * 2
        admin.api("admin/change/DeleteDocument", name="patent.md")
        admin.api("admin/change/DeleteUser", id="lee")
