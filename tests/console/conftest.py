import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console.serving import PASSWORD, Visitor, console_process, put_user

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def console(stack):
    with console_process(console_upload_mebibytes=1) as process:
        yield process.url


@pytest.fixture
def visit(console, tenant):
    """Adds a user, and signs them in."""
    with ExitStack() as visitors:

        def visit(user, groups=(), **fields):
            put_user(tenant, user, groups, **fields)
            return visitors.enter_context(Visitor(console)).sign_in(tenant, user)

        yield visit


# Playwright keeps an event loop running on this thread, so it must end before another module's async tests.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_page(browser):
    """Opens a URL in a new profile. A script error, a broken policy or an alert fails the test."""
    faults = []
    with ExitStack() as contexts:

        def open_page(url, tenant=None, user=None, **options):
            context = contexts.enter_context(browser.new_context(**{"locale": "en-US"} | options))
            context.set_default_timeout(60_000)
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
            page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
            page.goto(url)
            if user:
                page.locator("summary").click()
                for name, value in {"tenant": tenant.name, "user": user, "password": PASSWORD}.items():
                    page.locator(f"[name={name}]").fill(value)
                page.keyboard.press("Enter")
                page.locator(".shell").wait_for()
            return page

        yield open_page
    assert faults == []
