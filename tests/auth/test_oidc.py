import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from neverwho.auth.oidc_claims import principal_of
from neverwho.auth.oidc_keys import FRESH_SECONDS, STALE_SECONDS, ProviderKeys
from neverwho.auth.oidc_settings import OidcSettings
from neverwho.sdk import AsyncClient, Client, Refusal, SetupError
from neverwho.sdk.endpoints import VARIABLES
from neverwho.v1 import auth_pb2 as pb
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from tests.conftest import Command
from tests.support.oidc import CLIENT_ID, Provider
from tests.support.replicas import replica

MCP = "https://mcp.example.test/mcp"


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="module")
def sso(stack, provider):
    settings = provider.settings | {"mcp_url": MCP, "oidc_clearance_claim": "level"}
    with (
        replica(stack, "auth", **settings) as address,
        Client(replace(stack.endpoints, auth=address)) as client,
    ):
        yield client


def refusal(action, *arguments):
    with pytest.raises(Refusal) as raised:
        action(*arguments)
    return raised.value.reason, raised.value.message


def exchange(client, token, audience="orders", **fields):
    return client.auth(token).Exchange(pb.ExchangeRequest(audiences=[audience], **fields))


def put_user(tenant, **fields):
    tenant.admin.directory.PutUsers(pb.PutUsersRequest(users=[pb.UserChange(id="u-1", **fields)]))


UNAUTHENTICATED = ("UNAUTHENTICATED", "unauthenticated")


def test_claims_become_a_principal_who_reads_by_them(sso, provider, tenant):
    for name, access in {"hr": Access(groups=["hr"], clearance=2), "board": Access(groups=["board"])}.items():
        tenant.admin.put_document(Document(name=name, sections=[Section(text="Salary bands.")]), access)
    session = sso.login_with_oidc(provider.token("u-1", org=tenant.name, groups=["hr"], level=2, admin=True))
    assert session.principal == pb.Principal(
        tenant=tenant.name,
        subject="u-1",
        kind="oidc",
        groups=["hr"],
        clearance=2,
        scopes=["narrow"],
        time_zone="Asia/Seoul",
    )
    assert [hit.document for hit in session.search("salary")] == ["hr"]


def test_the_command_line_signs_in_too(sso, provider, tenant, tmp_path):
    addresses = {variable: sso.endpoints.address(name) for name, variable in VARIABLES.items()}
    cli = Command(NEVERWHO_HOME=str(tmp_path), **addresses)
    assert cli.json("login", "--oidc", stdin=provider.token("u-1", org=tenant.name))["subject"] == "u-1"
    assert cli.json("call", "list_orders")["matched_count"] == 0


async def test_the_async_client_signs_in_too(sso, provider, tenant):
    async with AsyncClient(sso.endpoints) as client:
        session = await client.login_with_oidc(provider.token("u-1", org=tenant.name))
        assert (await session.call("list_orders")).matched_count == 0


def test_a_thousand_groups_of_the_longest_names_work(sso, provider, tenant):
    groups = [f"{number:064}" for number in range(1000)]
    tenant.admin.put_document(
        Document(name="a", sections=[Section(text="Plan.")]), Access(groups=groups[-1:])
    )
    assert sso.login_with_oidc(provider.token("u-1", org=tenant.name, groups=groups)).search("plan")
    assert (
        len(exchange(sso, provider.token("u-1", MCP, org=tenant.name, groups=groups)).principal.groups)
        == 1000
    )


def test_every_bad_token_gets_the_same_refusal(sso, provider, tenant):
    stranger = rsa.generate_private_key(65537, 2048)
    own_key = jwt.algorithms.RSAAlgorithm.to_jwk(stranger.public_key(), as_dict=True)
    bad = {
        "another audience": {"aud": "payroll"},
        "no audience": {"aud": None},
        "another issuer": {"iss": f"{provider.issuer}/other"},
        "expired": {"exp": int(time.time()) - 30},
        "no expiry": {"exp": None},
        "endless": {"exp": float("inf")},
        "not yet valid": {"nbf": int(time.time()) + 600},
        "a logout token": {"events": {}},
        "a stranger's key": {"key": stranger},
        "a key of its own": {"key": stranger, "header": {"kid": "mine", "jwk": own_key}},
        "an HMAC": {"key": provider.http.get("/jwks").json()["keys"][0]["n"], "algorithm": "HS256"},
        "unsigned": {"key": "", "algorithm": "none"},
    }
    for audience, use in ((CLIENT_ID, sso.login_with_oidc), (MCP, lambda token: exchange(sso, token))):
        good = {"sub": "u-1", "org": tenant.name, "aud": audience}
        assert use(provider.signed(**good)).principal.subject == "u-1"
        for name, change in bad.items():
            assert refusal(use, provider.signed(**good | change)) == UNAUTHENTICATED, name
        assert refusal(use, "a.b.c") == UNAUTHENTICATED


def test_an_auth_without_a_provider_accepts_no_provider(client, provider, tenant):
    assert refusal(client.login_with_oidc, provider.token("u-1", org=tenant.name)) == UNAUTHENTICATED


def test_the_mcp_audience_buys_narrow_tokens_and_nothing_else(sso, provider, tenant):
    put_user(tenant, admin=True)
    token = provider.token("u-1", MCP, org=tenant.name)
    assert exchange(sso, token).principal.scopes == ["narrow"]
    for audience in ("auth", "llm_gateway"):
        assert refusal(exchange, sso, token, audience)[0] == "NOT_ALLOWED"
    assert refusal(sso.login_with_oidc, token) == UNAUTHENTICATED
    assert refusal(list, sso.resume(token).directory.ListUsers(pb.ListUsersRequest())) == UNAUTHENTICATED
    both = provider.signed(sub="u-1", org=tenant.name, aud=[MCP, CLIENT_ID], azp=CLIENT_ID)
    assert refusal(sso.login_with_oidc, both) == UNAUTHENTICATED


def test_an_id_token_is_good_for_signing_in_only_and_for_its_own_client(sso, provider, tenant):
    assert refusal(exchange, sso, provider.token("u-1", org=tenant.name)) == UNAUTHENTICATED
    shared = {"sub": "u-1", "org": tenant.name, "aud": [CLIENT_ID, "payroll"]}
    assert sso.login_with_oidc(provider.signed(**shared, azp=CLIENT_ID))
    assert refusal(sso.login_with_oidc, provider.signed(**shared, azp="payroll")) == UNAUTHENTICATED


def test_a_directory_entry_demotes_and_disables_at_once(sso, provider, tenant):
    claims = {"org": tenant.name, "groups": ["hr", "it"], "level": 3}
    id_token = provider.token("u-1", **claims)
    tokens = [sso.login_with_oidc(id_token).token(), provider.token("u-1", MCP, **claims)]
    put_user(tenant, groups=pb.Groups(names=["it", "board"]), clearance=1)
    for token in (*tokens, sso.login_with_oidc(id_token).token()):
        who = exchange(sso, token).principal
        assert (who.groups, who.clearance) == (["it"], 1)
    put_user(tenant, disabled=True)
    assert refusal(sso.login_with_oidc, id_token) == UNAUTHENTICATED
    assert [refusal(exchange, sso, token) for token in tokens] == [UNAUTHENTICATED] * 2


def test_only_the_directory_makes_an_admin_and_only_while_it_says_so(sso, provider, tenant):
    id_token = provider.token("u-1", org=tenant.name, groups=["admin"], scope="admin", scopes=["admin"])
    before = sso.login_with_oidc(id_token)
    put_user(tenant, admin=True)
    assert exchange(sso, before.token()).principal.scopes == ["narrow"]
    admin = sso.login_with_oidc(id_token)
    assert list(admin.directory.ListUsers(pb.ListUsersRequest()))
    tenant.admin.directory.DeleteUser(pb.DeleteUserRequest(id="u-1"))
    assert refusal(exchange, sso, admin.token()) == UNAUTHENTICATED


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {}}}, "too many"),
        ({"hasgroups": True}, "too many"),
        ({"groups": [str(number) for number in range(1001)]}, "more than 1,000 groups"),
        ({"groups": {"hr": True}}, "not a list of names"),
        ({"sub": "kim@example.com"}, "e-mail address"),
        ({"sub": None}, "no usable sub claim"),
        ({"sub": "u\n1"}, "no usable sub claim"),
        ({"level": "top"}, "not a whole number"),
        ({"level": True}, "not a whole number"),
        ({"org": None}, "not a tenant's name"),
        ({"org": "no-such-tenant"}, "tenant does not exist"),
    ],
)
def test_claims_that_cannot_be_used_are_refused_with_the_cause(sso, provider, module_tenant, claims, cause):
    token = provider.signed(**{"sub": "u-1", "org": module_tenant.name} | claims)
    reason, message = refusal(sso.login_with_oidc, token)
    assert reason == "NOT_ALLOWED"
    assert cause in message


def test_settings_map_other_claims():
    settings = OidcSettings(
        oidc_subject_claim="oid",
        oidc_groups_claim="realm_access.roles",
        oidc_group_clearances={"executives": 3, "staff": 1, "board": 5},
        oidc_tenant="acme",
    )
    claims = {
        "oid": "7f3a",
        "realm_access": {"roles": ["staff", "executives"]},
        "clearance": 9,
        "org": "other",
    }
    who = principal_of(claims, settings, "auth", 0)
    assert (who.tenant, who.subject, who.groups, who.clearance) == (
        "acme",
        "7f3a",
        {"staff", "executives"},
        3,
    )


@pytest.mark.parametrize(
    "change",
    [
        {"oidc_issuer": "http://login.example.test"},
        {"oidc_client_id": ""},
        {"oidc_mcp_audience": CLIENT_ID},
        {"oidc_subject_claim": "email"},
    ],
)
def test_unsafe_settings_stop_the_start(change):
    good = {"oidc_issuer": "https://login.example.test", "oidc_client_id": CLIENT_ID}
    OidcSettings(**good)
    with pytest.raises(SetupError):
        OidcSettings(**good | change)


def test_a_rollover_fails_no_request_and_costs_few_fetches(sso, provider, tenant):
    old = provider.token("u-1", org=tenant.name)
    sso.login_with_oidc(old)
    provider.roll_over()
    new, fetches = provider.token("u-1", org=tenant.name), provider.key_fetches
    with ThreadPoolExecutor(20) as pool:
        assert all(pool.map(sso.login_with_oidc, [new] * 60))
    assert provider.key_fetches == fetches + 1
    assert refusal(sso.login_with_oidc, old) == UNAUTHENTICATED


async def test_keys_are_cached_shared_renewed_and_outlast_a_short_outage():
    now = 0.0
    with Provider() as provider:
        keys = ProviderKeys(provider.issuer, lambda: now)
        (first,) = await keys.named(None)
        now += 10
        await asyncio.gather(*(keys.named(f"unknown-{number}", again=True) for number in range(50)))
        assert (await keys.named(first["kid"]), provider.key_fetches) == ([first], 2)

        provider.roll_over()
        now += FRESH_SECONDS + 1
        assert await keys.named(first["kid"]) == []

        provider.is_down = True
        now += FRESH_SECONDS + 1
        assert await keys.named(None)
        now += STALE_SECONDS
        with pytest.raises(Refusal, match="cannot be fetched"):
            await keys.named(None)

        provider.is_down = False
        now += 10
        assert await keys.named(None)


async def test_a_provider_that_names_another_issuer_is_not_believed(provider):
    with pytest.raises(Refusal, match="cannot be fetched"):
        await ProviderKeys(f"{provider.issuer}/").named(None)
