"""The pages, in Chromium."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import Error, expect

from neverwho.v1.auth_pb2 import ListUsersRequest, PutUsersRequest, UserChange
from neverwho.v1.orders_admin_pb2 import OwnedOrder, OwnedTransaction
from neverwho.v1.orders_pb2 import Order, OrderItem, Transaction
from neverwho.v1.retrieval_admin_pb2 import Access, RelabelDocumentRequest
from neverwho.v1.retrieval_pb2 import Event
from tests.console.browsing import ADMIN_PAGES, OWN_PAGES, ask, go, rows, settled
from tests.console.serving import PASSWORD, put_document, put_user

HOSTILE = """"'><img src=x onerror=alert(1)><script>alert(2)</script>"""
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True}


def order(owner, number, at, amount, currency="KRW", product="Tea"):
    items = [OrderItem(product=product, amount=amount)]
    return OwnedOrder(
        owner=owner, order=Order(order_id=number, ordered_at=at, currency=currency, items=items)
    )


def test_hostile_text_stays_text_on_every_page_and_fits_a_phone(console, tenant, open_page):
    long, access = HOSTILE + "W" * 150, Access(groups=[HOSTILE], users=[HOSTILE])
    put_user(tenant, HOSTILE, [HOSTILE], admin=True)
    put_document(tenant, long, f"Visitors wear a badge {long} [a link](https://other.example)", access, long)
    event = Event(occurred_at="2026-06-20T10:00", event_type="other", host=long, message=long)
    tenant.admin.load_events([event], access)
    tenant.admin.load_orders([order(HOSTILE, HOSTILE, "2026-06-20", "1", product=long)])
    paid = Transaction(
        occurred_at="2026-06-20", type="deposit", amount="1", currency="USD", counterparty=long
    )
    tenant.admin.load_transactions([OwnedTransaction(owner=HOSTILE, transaction=paid)])
    page = open_page(console, tenant, HOSTILE, **PHONE)

    def check(part):
        expect(part).to_contain_text(HOSTILE)
        assert page.locator("main, dialog").locator("img, script, a").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360

    check(ask(page, "What do visitors wear?"))
    page.locator(".answer button").first.click()
    check(page.locator("dialog blockquote"))
    page.keyboard.press("Escape")
    for _ in range(3):
        ask(page, "What is the status of order A-12345?")
    for path in (*OWN_PAGES[1:], *ADMIN_PAGES):
        check(go(page, path))


def test_the_browser_itself_refuses_markup_and_keeps_the_token_from_scripts(console, tenant, open_page):
    put_user(tenant, "mina", [hashlib.sha256(bytes(number)).hexdigest() for number in range(1000)])
    page = open_page(console, tenant, "mina")
    assert len(page.context.cookies()) > 1
    assert {(one["httpOnly"], one["sameSite"]) for one in page.context.cookies()} == {(True, "Strict")}
    assert page.evaluate("[document.cookie, localStorage.length, sessionStorage.length]") == ["", 0, 0]
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")


def test_a_page_on_another_port_cannot_use_the_sign_in(console, tenant, open_page):
    """It is the same site, so the cookie goes along."""

    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    put_user(tenant, "root", admin=True)
    page = open_page(console, tenant, "root")
    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
        threading.Thread(target=other.serve_forever, args=(0.02,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        other.shutdown()
    page.evaluate(
        """async (url) => {
            const post = {method: "POST", credentials: "include", body: '{"users": [{"id": "planted"}]}'};
            await fetch(url, {...post, mode: "no-cors"}).catch(() => {});
            await fetch(url, {...post, headers: {"X-Neverwho-Console": "1"}}).catch(() => {});
        }""",
        f"{console}/api/admin/change/PutUsers",
    )
    (batch,) = tenant.admin.directory.ListUsers(ListUsersRequest())
    assert [user.id for user in batch.users] == ["root"]


def test_by_keyboard_a_citation_opens_under_the_rule_as_it_is_now(console, tenant, open_page):
    put_user(tenant, "mina")
    put_document(tenant, "rules.md", "Visitors wear a badge.", Access(everyone=True), "Visitors")
    page = open_page(console, tenant, "mina")
    expect(page.locator("nav a")).to_have_count(len(OWN_PAGES))
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("What do visitors wear?\n")
    expect(settled(page).locator(".step code")).to_have_text("search_documents")
    page.locator(".answer button").first.focus()
    page.keyboard.press("Enter")
    expect(page.locator("dialog blockquote")).to_have_text("Visitors wear a badge.")
    page.keyboard.press("Escape")

    hide = RelabelDocumentRequest(name="rules.md", access=Access(groups=["hr"]))
    tenant.admin.retrieval_admin.RelabelDocument(hide)
    page.keyboard.press("Enter")
    expect(page.locator("dialog .empty")).to_have_text("There is no such passage.")

    tenant.admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id="mina", disabled=True)]))
    page.keyboard.press("Escape")
    page.get_by_role("link", name="My orders").click()
    expect(page.locator(".alone .problem")).to_contain_text("Sign in again")


def test_charts_and_lists_show_the_databases_figures(console, tenant, open_page):
    put_user(tenant, "mina")
    tenant.admin.load_orders(
        [
            *(order("mina", f"A{n:02}", "2025-12-31T23:30", "1000") for n in range(21)),
            order("mina", "B", "2026-02-01", "-500"),
            order("mina", "C", "2026-02-01", "90071992547409931.015", "USD"),
            order("other", "D", "2026-01-15", "7"),
        ]
    )
    seen, hidden = Access(everyone=True), Access(groups=["hr"])
    for host, days, access in (("web", (28, 28, 30), seen), ("db", (30,), seen), ("payroll", (29,), hidden)):
        events = [Event(occurred_at=f"2026-06-{day}T00:30", event_type="other", host=host) for day in days]
        tenant.admin.load_events(events, access)
    page = open_page(console, tenant, "mina", timezone_id="America/Los_Angeles")

    won, dollars = go(page, "orders").locator(".chart").all()
    assert rows(won) == [["2025-12", "₩21,000"], ["2026-01", "₩0"], ["2026-02", "-₩500"]]
    assert rows(dollars) == [["2026-02", "$90,071,992,547,409,931.015"]]
    assert [bar.bounding_box()["height"] > 0 for bar in won.locator("rect").all()] == [True, False, True]
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("21–23 of 23")
    page.get_by_role("button", name="Previous").click()
    expect(page.locator(".pager")).to_contain_text("1–20 of 23")

    main = go(page, "events")
    assert rows(main.locator(".chart")) == [["2026-06-28", "2"], ["2026-06-29", "0"], ["2026-06-30", "2"]]
    assert rows(main.locator(".ranking")) == [["web", "", "3"], ["db", "", "1"]]
    page.get_by_role("button", name="db", exact=True).click()
    expect(page.get_by_role("heading", name="1 event")).to_be_visible()


def test_orders_keep_their_numbers_whole_and_deny_no_cancellation(console, tenant, open_page):
    put_user(tenant, "mina")
    items = [OrderItem(product="Wooden school colouring set " * 3)] * 5
    orders = [
        Order(order_id="581338", currency="GBP", total="50", items=items),
        Order(order_id="C581339", currency="GBP", total="-20", status="cancelled"),
        Order(order_id="581340", currency="USD", total="7", status="cancelled"),
    ]
    tenant.admin.load_orders(OwnedOrder(owner="mina", order=order) for order in orders)
    main = go(open_page(console, tenant, "mina"), "orders")
    figures = [group.locator("strong").all_inner_texts() for group in main.locator(".figures").all()]
    assert sorted(figures) == [["$7.00", "$7.00", "$0.00"], ["£30.00"]]
    number = main.get_by_role("button", name="581338").bounding_box()
    assert number["height"] < 30


def test_an_admin_adds_a_user_then_uploads_relabels_and_deletes(console, tenant, open_page):
    put_user(tenant, "root", admin=True)
    page = open_page(console, tenant, "root")
    dialog = page.get_by_role("dialog")
    expect(go(page, "dashboard").locator(".figure strong")).to_have_text(["0"] * 4)

    go(page, "users")
    page.get_by_role("button", name="Add a user").click()
    for name, value in {
        "user": "mina",
        "groups": "R&D, Seoul\nhr",
        "clearance": "2",
        "password": PASSWORD,
    }.items():
        dialog.locator(f"[name={name}]").fill(value)
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="2 users")).to_be_visible()
    mina = tenant.client.login("mina", PASSWORD, tenant.name)
    assert (list(mina.principal.groups), mina.principal.clearance) == (["R&D, Seoul", "hr"], 2)

    go(page, "library")
    page.get_by_role("button", name="Upload documents").click()
    files = {"large.txt": b"a " * 600_000, "empty.md": b"", "급여.md": "급여는 25일에 준다.".encode()}
    dialog.locator("[name=files]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    dialog.get_by_role("button", name="Upload").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Choose who may read it")
    dialog.locator("[name=groups]").fill("hr")
    dialog.get_by_role("button", name="Upload").click()
    expect(dialog.locator(".uploads li")).to_contain_text(["larger than 1 MiB", "is empty", "added"])
    page.keyboard.press("Escape")
    assert mina.call("list_documents").matched_count == 1

    page.get_by_role("button", name="Relabel 급여.md").click()
    dialog.locator("[name=clearance]").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("main tbody")).to_contain_text("clearance ≥ 3")
    assert mina.call("list_documents").matched_count == 0
    assert rows(go(page, "grid"))[0][1] == "Hiddenneeds clearance 3"

    go(page, "library")
    page.get_by_role("button", name="Delete 급여.md").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(page.locator("main .empty")).to_be_visible()
    expect(go(page, "audit").locator("tbody tr").first).to_contain_text("DeleteDocument")
    assert "급여" not in page.locator("main").text_content()


def test_language_and_theme_follow_the_browser_until_chosen(console, tenant, open_page):
    put_user(tenant, "mina")
    page = open_page(console, tenant, "mina", locale="ko-KR", color_scheme="dark")

    def is_dark():
        return page.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]) < 64")

    expect(page.locator("h1")).to_have_text("질문하기")
    assert is_dark()
    page.locator("[name=theme]").select_option("light")
    page.get_by_role("button", name="English").click()
    expect(page.locator("h1")).to_have_text("Ask")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert not is_dark()

    other_tab = page.context.new_page()
    other_tab.goto(console)
    other_tab.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    assert page.context.cookies() == []
    for name in ("user", "password"):
        page.locator(f"[name={name}]").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The user, password or tenant is wrong.")
