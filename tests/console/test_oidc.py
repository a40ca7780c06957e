"""Signing in through a real provider on loopback."""

import hashlib
from base64 import urlsafe_b64encode

import flask
import httpx2
import pytest
from playwright.sync_api import expect

from tests.console.serving import Visitor, console_process
from tests.support.oidc import CLIENT_ID, Provider
from tests.support.replicas import replica


class WatchedProvider(Provider):
    """Keeps the last request to its token endpoint."""

    grant = None

    def _before(self):
        if flask.request.path == "/oauth2/token":
            self.grant = flask.request.form.to_dict()
        return super()._before()


@pytest.fixture(scope="module")
def provider(module_tenant):
    with WatchedProvider() as running:
        running.add_user("u-1", org=module_tenant.name, groups=["hr"])
        running.add_user("u-2", org=module_tenant.name, _claim_names={"groups": "src1"})
        yield running


@pytest.fixture(scope="module")
def console(stack, provider):
    with (
        replica(stack, "auth", **provider.settings) as auth,
        console_process(
            auth_address=auth,
            retrieval_address=stack.endpoints.retrieval,
            orders_address=stack.endpoints.orders,
            gateway_address=stack.endpoints.llm_gateway,
            oidc_issuer=provider.issuer,
            oidc_client_id=CLIENT_ID,
            oidc_client_secret="this provider wants one",
        ) as process,
    ):
        # Another site than the provider's, as in a real deployment.
        yield process.url.replace("127.0.0.1", "localhost")


@pytest.fixture
def visitor(console):
    with Visitor(console) as made:
        yield made


def begin(visitor):
    return httpx2.URL(visitor.get("/oidc/begin").headers["location"])


def approve(provider, url, subject="u-1"):
    return httpx2.URL(provider.http.post(url, data={"sub": subject}).headers["location"])


def failure(visitor, callback):
    assert visitor.get(callback).headers["location"] == "/"
    site = visitor.api("site")
    assert site["signed_in"] is (site["failure"] is None)
    return site["failure"]


def test_a_browser_signs_in_with_a_company_account(console, open_page):
    page = open_page(console)
    # The provider's page would fetch a style sheet from the internet.
    page.route(lambda url: url.startswith("https:"), lambda route: route.abort())
    page.get_by_role("link", name="Sign in with your company account").click()
    page.locator("input[name=sub]").last.fill("u-1")
    page.keyboard.press("Enter")
    expect(page.locator(".account")).to_contain_text("hr · clearance 0")
    assert page.url == f"{console}/"


def test_the_code_is_redeemed_once_under_its_challenge(visitor, provider):
    asked = begin(visitor)
    callback = approve(provider, asked)
    assert failure(visitor, callback) is None
    challenge = urlsafe_b64encode(hashlib.sha256(provider.grant["code_verifier"].encode()).digest())
    assert asked.params["code_challenge"] == challenge.decode().rstrip("=")
    assert provider.grant["code_verifier"] not in str(asked)
    assert visitor.api("me")["kind"] == "oidc"
    visitor.api("sign-out")
    assert failure(visitor, callback)["reason"] == "UNAUTHENTICATED"


def test_a_callback_with_another_state_signs_nobody_in(visitor, provider):
    for state in ("", "가", begin(visitor).params["state"]):
        callback = approve(provider, begin(visitor)).copy_set_param("state", state)
        assert failure(visitor, callback)["reason"] == "UNAUTHENTICATED"


def test_a_token_made_for_another_sign_in_is_refused(visitor, provider):
    callback = approve(provider, begin(visitor).copy_set_param("nonce", "another"))
    assert failure(visitor, callback)["reason"] == "UNAUTHENTICATED"


def test_the_cause_of_a_refusal_is_shown_once(visitor, provider):
    assert "groups" in failure(visitor, approve(provider, begin(visitor), "u-2"))["message"]
    assert visitor.api("site")["failure"] is None


def test_a_provider_that_is_down_is_named(visitor, provider, monkeypatch):
    monkeypatch.setattr(provider, "is_down", True)
    assert failure(visitor, "/oidc/begin")["reason"] == "UNAVAILABLE"
