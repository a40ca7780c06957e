"""The pure rules: signing, verifying, access and exchange. They need no stack."""

import base64
import hmac
import json
from dataclasses import replace

import jwt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neverwho.auth import credentials
from neverwho.auth.exchange import Entry, intersect, signed_in, weaken, with_entry
from neverwho.auth.signing import derive, sign
from neverwho.common.access import Label, members_of
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.keys import KeyRing, key_id
from neverwho.common.principal import Principal
from neverwho.common.tokens import verify
from neverwho.v1.retrieval_admin_pb2 import Access

NOW = 1_800_000_000
OLD, NEW = bytes(range(32)), bytes(range(100, 132))
RING = derive(KeyRing((OLD,)), "orders")
BOTH = frozenset({"narrow", "admin"})
ANN = Principal(
    "shop",
    "ann",
    "user",
    "orders",
    BOTH,
    frozenset({"hr", "개발"}),
    2,
    "Asia/Seoul",
    "mcp",
    NOW + 60,
    NOW + 900,
    "c1",
    "g1",
)
SIGNED_IN = replace(ANN, audience="auth", via="direct", expires_at=NOW + 900)
ENTRY = Entry(ANN.groups, 2, admin=True, disabled=False, generation="g1")
CLAIMS = {
    "iss": "neverwho",
    "aud": "orders",
    "exp": NOW + 60,
    "ends": NOW + 900,
    "tenant": "shop",
    "sub": "ann",
    "kind": "user",
    "groups": ["hr", "개발"],
    "clearance": 2,
    "scopes": ["admin", "narrow"],
    "zone": "Asia/Seoul",
    "via": "mcp",
    "credential": "c1",
    "generation": "g1",
}


def encoded(claims, algorithm="HS256", key=RING.keys[0]):
    return jwt.encode(
        claims, key and jwt.Key.from_secret(key, algorithm), algorithm, {"kid": key_id(RING.keys[0])}
    )


def refusal(action, *arguments, **keywords):
    with pytest.raises(Refusal) as refused:
        action(*arguments, **keywords)
    assert refused.value.message
    return refused.value


def test_the_format_is_pinned():
    first_block = hmac.digest(
        hmac.digest(bytes(32), OLD, "sha256"), b"neverwho token key for orders\x01", "sha256"
    )
    assert RING.keys == (first_block,)
    header, body, _ = sign(ANN, RING).split(".")
    assert json.loads(base64.urlsafe_b64decode(body + "==")) == CLAIMS
    assert json.loads(base64.urlsafe_b64decode(header + "==")) == {
        "alg": "HS256",
        "kid": "1ce286cdf7a3988e",
        "typ": "JWT",
    }
    assert verify(encoded(CLAIMS), RING, "orders", NOW) == ANN


def test_time_is_the_callers_and_allows_five_seconds_of_skew():
    past = replace(ANN, expires_at=100)
    assert verify(sign(past, RING), RING, "orders", 104.9) == past
    assert refusal(verify, sign(past, RING), RING, "orders", 105).reason == "UNAUTHENTICATED"


@pytest.mark.filterwarnings("ignore:The HMAC key")
@pytest.mark.parametrize(
    "make",
    [
        lambda: "",
        lambda: "a.b.c",
        lambda: encoded(CLAIMS)[:-6] + "AAAAAA",
        lambda: encoded(CLAIMS, "none", None),
        lambda: encoded(CLAIMS, "HS512"),
        lambda: encoded(CLAIMS, key=OLD),
        lambda: jwt.encode(CLAIMS, jwt.Key.from_secret(RING.keys[0])),
        lambda: sign(ANN, derive(KeyRing((OLD,)), "retrieval")),
        lambda: encoded(CLAIMS | {"aud": "retrieval"}),
        lambda: encoded(CLAIMS | {"aud": ["orders", "retrieval"]}),
        lambda: encoded(CLAIMS | {"iss": "other"}),
        lambda: encoded(CLAIMS | {"exp": "never"}),
        *(lambda name=name: encoded({k: v for k, v in CLAIMS.items() if k != name}) for name in CLAIMS),
    ],
)
def test_every_bad_token_gets_the_same_refusal(make):
    refused = refusal(verify, make(), RING, "orders", NOW)
    assert (refused.reason, refused.message, refused.__cause__) == (
        "UNAUTHENTICATED",
        "unauthenticated",
        None,
    )


def test_the_first_key_signs_and_all_verify():
    rotated = derive(KeyRing.parse(f"{NEW.hex()},\n{OLD.hex()}\n"), "orders")
    assert verify(sign(ANN, RING), rotated, "orders", NOW) == ANN
    assert refusal(verify, sign(ANN, rotated), RING, "orders", NOW).reason == "UNAUTHENTICATED"
    assert KeyRing.parse(rotated.dump()) == rotated
    assert str(OLD) not in repr(KeyRing((OLD,)))


@pytest.mark.parametrize(
    "text", ["", "secret", OLD[:31].hex(), "ab" * 32, (OLD[:15] * 3).hex(), f"{NEW.hex()},00"]
)
def test_weak_keys_are_refused(text):
    with pytest.raises(SetupError, match=r"weak|not hex"):
        KeyRing.parse(text)


def test_sixteen_distinct_bytes_are_enough():
    assert KeyRing.parse((OLD[:16] * 2).hex()).keys == (OLD[:16] * 2,)


def test_credentials_are_random_and_match_only_their_own_digest():
    made = credentials.BackendCredential.new("shop")
    assert credentials.BackendCredential.parse(made.secret) == made == ("shop", made.id, made.secret)
    operator = credentials.new_operator_credential()
    assert min(len(secret.rpartition(".")[2]) for secret in (made.secret, operator)) >= 43
    assert credentials.matches(made.secret, credentials.digest(made.secret))
    assert not credentials.matches(operator, credentials.digest(made.secret))
    for wrong in (operator, "x" + made.secret):
        assert refusal(credentials.BackendCredential.parse, wrong).reason == "UNAUTHENTICATED"


NAMES = st.frozensets(st.sampled_from(["a", "b", "everyone", "customers", "user:a"]), max_size=3)
LEVELS = st.integers(0, 3)
PRINCIPALS = st.builds(
    lambda **fields: replace(SIGNED_IN, **fields),
    subject=st.sampled_from(["a", "b"]),
    kind=st.sampled_from(["user", "oidc", "customer", "operator"]),
    groups=NAMES,
    clearance=LEVELS,
    scopes=st.sampled_from([BOTH, frozenset({"narrow"})]),
)


@given(
    PRINCIPALS,
    st.builds(
        Access,
        everyone=st.booleans(),
        customers=st.booleans(),
        groups=NAMES.map(sorted),
        users=NAMES.map(sorted),
        clearance=LEVELS,
    ),
)
def test_the_access_rule(who, access):
    if not (access.everyone or access.customers or access.groups or access.users):
        assert refusal(Label.of, access).reason == "INVALID_REQUEST"
        return
    as_staff = access.everyone or who.subject in access.users or bool(who.groups & set(access.groups))
    in_audience = {"user": as_staff, "oidc": as_staff, "customer": access.customers, "operator": False}[
        who.kind
    ]
    assert Label.of(access).admits(who) == (in_audience and who.clearance >= access.clearance)
    assert Label.of(access).to_access() == access


def test_members_are_spelt_as_the_database_stores_them():
    assert members_of(ANN) == {"everyone", "user:ann", "group:hr", "group:개발"}
    assert members_of(replace(ANN, kind="customer")) == {"customers"}


@given(PRINCIPALS, NAMES, LEVELS, st.booleans())
def test_intersection_gives_exactly_what_both_grant(who, groups, clearance, admin):
    now = intersect(who, Entry(groups, clearance, admin, False, "g1"))
    if who.kind in ("customer", "operator"):
        assert now == who
    else:
        scopes = who.scopes if admin else who.scopes - {"admin"}
        assert now == replace(
            who, groups=who.groups & groups, clearance=min(who.clearance, clearance), scopes=scopes
        )


@pytest.mark.parametrize("entry", [None, replace(ENTRY, disabled=True), replace(ENTRY, generation="g2")])
def test_a_user_who_is_gone_is_refused(entry):
    assert refusal(intersect, SIGNED_IN, entry).reason == "UNAUTHENTICATED"


@pytest.mark.parametrize(("admin", "may"), [(True, True), (True, False), (False, True)])
def test_signing_in(admin, may):
    bare = signed_in("shop", "ann", "user", "Asia/Seoul", NOW)
    ends = NOW + 8 * 3600
    assert bare == Principal(
        "shop",
        "ann",
        "user",
        "auth",
        frozenset({"narrow"}),
        frozenset(),
        0,
        "Asia/Seoul",
        "direct",
        ends,
        ends,
    )
    scopes = BOTH if admin and may else {"narrow"}
    granted = with_entry(bare, replace(ENTRY, admin=admin), may_administer=may)
    assert granted == replace(bare, groups=ENTRY.groups, clearance=2, generation="g1", scopes=scopes)


GATEWAY = replace(SIGNED_IN, audience="llm_gateway", expires_at=NOW + 60)


@pytest.mark.parametrize(
    ("held", "audience", "asked", "seconds", "mcp", "scopes", "lasts", "via"),
    [
        (SIGNED_IN, "orders", [], 0, False, BOTH, 60, "direct"),
        (SIGNED_IN, "retrieval", ["narrow"], 0, False, {"narrow"}, 60, "direct"),
        (SIGNED_IN, "llm_gateway", [], 0, False, {"narrow"}, 60, "direct"),
        (replace(SIGNED_IN, expires_at=NOW + 800), "auth", ["narrow"], 0, False, {"narrow"}, 800, "direct"),
        (replace(SIGNED_IN, session_ends_at=NOW + 9), "orders", [], 0, False, BOTH, 9, "direct"),
        (GATEWAY, "orders", [], 0, False, {"narrow"}, 60, "gateway"),
        (GATEWAY, "retrieval", BOTH, 120, True, {"narrow"}, 120, "mcp"),
        (GATEWAY, "retrieval", [], 9999, False, {"narrow"}, 300, "gateway"),
    ],
)
def test_what_a_token_buys(held, audience, asked, seconds, mcp, scopes, lasts, via):
    bought = weaken(held, audience, asked, NOW, seconds=seconds, for_mcp=mcp)
    assert bought == replace(held, audience=audience, scopes=scopes, expires_at=NOW + lasts, via=via)


@pytest.mark.parametrize(
    ("held", "audience", "asked"),
    [
        (GATEWAY, "auth", []),
        (GATEWAY, "llm_gateway", []),
        (GATEWAY, "orders", ["admin"]),
        (replace(SIGNED_IN, scopes=frozenset({"narrow"})), "orders", ["admin"]),
    ],
)
def test_what_a_token_cannot_buy(held, audience, asked):
    assert refusal(weaken, held, audience, asked, NOW, seconds=0, for_mcp=False).reason == "NOT_ALLOWED"


@pytest.mark.parametrize(("seconds", "mcp"), [(60, False), (0, True)])
def test_the_gateway_cannot_use_a_token_that_is_addressed_to_auth(seconds, mcp):
    refused = refusal(weaken, SIGNED_IN, "orders", [], NOW, seconds=seconds, for_mcp=mcp)
    assert refused.reason == "UNAUTHENTICATED"


def test_the_directory_can_only_weaken_someone_from_the_identity_provider():
    visitor = replace(SIGNED_IN, kind="oidc", generation="")
    assert intersect(visitor, None) == visitor
    assert intersect(visitor, replace(ENTRY, clearance=1)) == replace(visitor, clearance=1, generation="g1")
    for held, entry in ((visitor, replace(ENTRY, disabled=True)), (replace(visitor, generation="g1"), None)):
        assert refusal(intersect, held, entry).reason == "UNAUTHENTICATED"
