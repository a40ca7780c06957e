"""What the console's server refuses, each beside the rightful request that it lets through."""

import hashlib
import ssl
import zlib
from base64 import urlsafe_b64encode

import pytest

from neverwho.common.errors import SetupError
from neverwho.console.settings import ConsoleSettings
from neverwho.local.processes import any_port
from neverwho.operations import certificates
from neverwho.v1.auth_pb2 import ListUsersRequest, PutUsersRequest, UserChange
from neverwho.v1.retrieval_admin_pb2 import Access
from tests.conftest import Command
from tests.console.serving import PASSWORD, Visitor, console_process, put_document, put_user

ADMIN_CALLS = {
    "users": {},
    "documents": {},
    "grid": {},
    "trail": {},
    "dashboard": {},
    "change/PutUsers": {"users": [{"id": "new", "admin": True}]},
    "change/DeleteUser": {"id": "new"},
    "change/RelabelDocument": {"name": "a.md", "access": {"everyone": True}},
    "change/DeleteDocument": {"name": "a.md"},
}


def user_ids(tenant):
    return {user.id for batch in tenant.admin.directory.ListUsers(ListUsersRequest()) for user in batch.users}


def test_only_an_admin_administers(console, tenant, visit):
    put_document(tenant, "a.md", "Secret.", Access(groups=["hr"]))
    with Visitor(console) as stranger:
        for caller, status in ((stranger, 401), (visit("mina"), 403), (visit("root", admin=True), 200)):
            for path, fields in ADMIN_CALLS.items():
                assert caller.post(f"/api/admin/{path}", json=fields).status_code == status, path
            assert caller.upload("b.md", b"Some text.", everyone=True).status_code == status


def test_disabling_or_demoting_holds_at_the_next_request(tenant, visit):
    root = visit("root", admin=True)
    root.api("admin/users")
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id="root", admin=False)]))
    assert root.post("/api/admin/users", json={}).status_code == 403
    root.api("tools/list_orders")
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id="root", disabled=True)]))
    assert root.post("/api/tools/list_orders", json={}).status_code == 401
    assert not root.cookies


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Origin", "https://other.example"),
        ("Origin", "http://127.0.0.1"),
        ("Origin", "null"),
        ("Origin", None),
        ("X-Neverwho-Console", None),
    ],
)
def test_a_change_must_come_from_our_own_page(tenant, visit, header, value):
    root = visit("root", admin=True)
    request = root.build_request("POST", "/api/admin/change/PutUsers", json={"users": [{"id": "new"}]})
    own = request.headers.pop(header)
    request.headers.update({header: value} if value else {})
    assert root.send(request).status_code == 403
    assert "new" not in user_ids(tenant)
    request.headers[header] = own
    assert root.send(request).status_code == 200
    assert "new" in user_ids(tenant)


def test_only_our_own_host_is_served(console):
    with Visitor(console) as visitor:
        for host in ("other.example", "127.0.0.1.other.example", "localhost@other.example", ""):
            assert (
                visitor.get("/", headers={"Host": host, "X-Forwarded-Host": "localhost"}).status_code == 421
            )
        assert visitor.get("/", headers={"Host": "localhost:9"}).status_code == 200
        assert visitor.get("/healthz", headers={"Host": "pod"}).text == "ok"


def test_data_is_never_stored_and_every_reply_has_the_policy(visit):
    mina = visit("mina")
    for reply in (
        mina.post("/api/me"),
        mina.post("/api/admin/users"),
        mina.post("/api/ask", json={"question": "?"}),
    ):
        assert reply.headers["cache-control"] == "no-store"
    for path in ("/", "/main.js", "/nothing"):
        headers = mina.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_nothing_of_the_demo_is_served(visit):
    root = visit("root", admin=True)
    assert root.post("/api/demo/become", json={"subject": "root", "kind": "user"}).status_code in (404, 405)
    assert root.get("/demo/demo.js").status_code == 404
    assert root.api("site")["extension"] == ""


def test_a_wrong_password_and_an_unknown_user_read_alike(console, tenant):
    put_user(tenant, "mina")
    with Visitor(console) as visitor:
        replies = [
            visitor.post("/api/sign-in", json={"tenant": tenant.name, "user": user, "password": "wrong"})
            for user in ("mina", "nobody")
        ]
        assert [reply.status_code for reply in replies] == [401, 401]
        assert replies[0].text == replies[1].text
        assert not visitor.cookies


def test_a_bad_body_gets_a_reason(visit):
    root = visit("root", admin=True)
    not_json = (b"", b"[]", b"{", b"[" * 100_000, b"\xff\xfe\xfd")
    not_ours = (b'{"owner": "C013"}', b'{"\\ud800": 1}', b'{"question": "\\ud800"}', b'{"offset": -1}')
    for body in (*not_json, *not_ours):
        for path in ("ask", "sign-in", "tools/search_documents", "admin/users", "admin/change/PutUsers"):
            reply = root.post(f"/api/{path}", content=body)
            assert reply.json()["error"]["reason"] == "INVALID_REQUEST", (path, body[:20])


def test_a_cookie_that_is_no_token_signs_nobody_in(visit):
    mina = visit("mina")
    (name,) = mina.cookies
    made_up = (b"a.b.c", b"a\r\nb", b"a" * 2_000_000)
    for value in ("?", "AAAA", *(urlsafe_b64encode(zlib.compress(token)).decode() for token in made_up)):
        assert mina.post("/api/me", headers={"Cookie": f"{name}={value}"}).status_code == 401


def test_a_user_in_a_thousand_groups_signs_in_on_any_replica(tenant, visit):
    groups = [hashlib.sha256(bytes(number)).hexdigest() for number in range(1000)]
    put_document(tenant, "last.md", "For the last group.", Access(groups=groups[-1:]))
    mina = visit("mina", groups)
    assert len(mina.cookies) > 1
    assert all(len(name) + len(value) < 4096 for name, value in mina.cookies.items())
    port = any_port()
    with console_process("--port", port) as other, Visitor(other.url) as moved:
        # Behind one address, both replicas get the same Host.
        moved.headers.update({"Host": mina.base_url.netloc.decode(), "Origin": mina.headers["Origin"]})
        moved.cookies = mina.cookies
        assert moved.api("tools/list_documents")["matched_count"] == 1
    put_user(tenant, "few")
    assert mina.sign_in(tenant, "few").api("me")["subject"] == "few"
    assert len(mina.cookies) == 1
    mina.api("sign-out")
    assert not mina.cookies


@pytest.mark.parametrize(
    "given",
    [
        {"console_listen": "0.0.0.0:8640"},
        {"console_listen": "0.0.0.0:8640", "console_url": "http://console.example"},
        {"console_listen": "0.0.0.0:8640", "console_url": "http://localhost:8640"},
        {"console_listen": "0.0.0.0:8640", "console_tls_folder": "tls"},
        {"console_url": "http://console.example"},
        {"console_url": "https://console.example/path"},
        {"console_url": "https://[oops"},
        {"oidc_issuer": "http://login.example", "oidc_client_id": "x"},
    ],
)
def test_settings_that_would_send_passwords_in_the_clear_are_refused(given):
    with pytest.raises(SetupError, match="NEVERWHO_"):
        ConsoleSettings.load(**given)


def test_the_public_url_is_compared_as_a_browser_writes_it():
    settings = ConsoleSettings.load(console_listen="0.0.0.0:8640", console_url="https://Console.Example:443/")
    assert settings.origin == "https://console.example"


def test_a_port_in_use_is_one_line(console):
    assert "--port" in Command().error("console", "--port", console.rpartition(":")[2])


def test_under_tls_the_cookie_is_secure_and_bound_to_the_host(stack, tenant, tmp_path):
    put_user(tenant, "mina")
    authority = certificates.new_authority()
    issued = certificates.issue(authority, "console", ["127.0.0.1"], as_client=False)
    (tmp_path / "tls.crt").write_bytes(issued.certificate)
    (tmp_path / "tls.key").write_bytes(issued.key)
    trusting = ssl.create_default_context(cadata=authority.certificate.decode())
    with (
        console_process("--port", any_port(), console_tls_folder=tmp_path) as process,
        Visitor(process.url, verify=trusting) as mina,
    ):
        reply = mina.post("/api/sign-in", json={"tenant": tenant.name, "user": "mina", "password": PASSWORD})
        cookie, *attributes = reply.headers.get_list("set-cookie")[0].split("; ")
        assert cookie.startswith("__Host-")
        assert set(attributes) == {"HttpOnly", "Path=/", "SameSite=strict", "Secure"}
        assert "strict-transport-security" in reply.headers
        assert mina.api("me")["subject"] == "mina"
        assert mina.get("/", headers={"Host": "localhost"}).status_code == 421
