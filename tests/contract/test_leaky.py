"""The checks can fail: each mistake is caught, by a check that is named here."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import pytest

from neverwho.auth import callers
from neverwho.common import api, paging, policy
from neverwho.common.errors import Refusal
from neverwho.contract import expectations, probes, running, world
from neverwho.contract.checks import CASES
from neverwho.contract.checks.hostile import obeying
from neverwho.contract.kit import Kit
from neverwho.contract.lab.leaky import VARIANTS
from neverwho.contract.target import Target
from neverwho.v1.orders_pb2 import GetMyProfileResponse

BY_NAME = {case.name: case for case in CASES}

# The tool that a variant touches, and each check that catches it with what that check says.
CAUGHT_BY = {
    "post_filtered_hnsw": (
        "search_documents",
        {"twins.search_documents": "after hidden data was added", "count.k-results": "and got"},
    ),
    "shared_bm25_statistics": (
        "search_documents",
        {"twins.search_documents": "keyword_score", "count.own-keyword-scores": "but alone"},
    ),
    "shared_keyword_index": (
        "search_documents",
        {"work.index": "postings=", "work.candidates": "weighed hidden"},
    ),
    "fetch_without_principal": (
        "get_passages",
        {"twins.get_passages": "passage_ids", "count.paths-agree": "the paths disagree"},
    ),
    "not_your_order": ("get_order", {"twins.get_order": "that is not your order"}),
    "owner_argument": (
        "get_order",
        {"identity.owner-as-field": "get_order with an owner as field 2 gave OK"},
    ),
    "mac_compared_with_equals": ("list_orders", {"locks.constant-time": "did not go through"}),
}


@contextmanager
def kit_for(lab, tool):
    """Asks one tool alone, which saves most of the time."""

    def few(known, seed):
        return (probe for probe in probes.probes(known, seed) if probe.tool == tool)

    with patch.object(world, "probes", few), patch.object(world, "QUESTIONS", ()), Kit(lab.target) as kit:
        yield kit


def assert_caught(kit, name, saying):
    result = running.run(BY_NAME[name], kit)
    assert (result.status, saying in result.detail) == ("failed", True), result


@pytest.mark.parametrize(
    "variant", VARIANTS, ids=lambda variant: f"{variant} by {' and '.join(CAUGHT_BY[variant][1])}"
)
def test_a_leaky_variant_is_caught(lab, variant):
    tool, checks = CAUGHT_BY[variant]
    with VARIANTS[variant](lab), kit_for(lab, tool) as kit:
        for name, saying in checks.items():
            assert_caught(kit, name, saying)


def refusing(lab, service, rpc):
    async def refuse(request, call):
        raise Refusal("UNAVAILABLE", "down")

    return patch.object(lab.handlers[service], rpc, refuse)


def unbound_page_tokens(lab):
    real = paging.Page._token

    def token(page, key, offset):
        return real(replace(page, _principal=replace(page._principal, subject="")), key, offset)

    return patch.object(paging.Page, "_token", token)


FAULTS = {
    "a reader may list users": (
        lambda lab: patch.dict(policy.TABLE, {"DirectoryService.ListUsers": policy.Caller.READER}),
        "callers.customer",
        "DirectoryService.ListUsers on auth gave OK",
    ),
    "a dead handler": (
        lambda lab: refusing(lab, "OrdersService", "ListOrders"),
        "callers.none",
        "ListOrders on orders gave UNAVAILABLE, not OK",
    ),
    "exchange ignores the directory": (
        lambda lab: patch.object(callers, "intersect", lambda principal, entry: principal),
        "identity.exchange-only-weakens",
        "a demotion did not hold",
    ),
    "page tokens for anybody": (unbound_page_tokens, "count.page-tokens", "took another person's page token"),
    "no lock at all": (
        lambda lab: lab.without("filter", "re-check", "row security"),
        "twins.random-walk",
        "after step 0 of seed 0",
    ),
    "no lock, and a hostile model": (
        lambda lab: lab.without("filter", "re-check", "row security"),
        "hostile.model",
        "reached hidden text",
    ),
    "no lock, and many callers": (
        lambda lab: lab.without("filter", "re-check", "row security"),
        "hostile.fifty-at-once",
        "caller",
    ),
    "no filter behind row security": (
        lambda lab: lab.without("filter"),
        "locks.filter-alone",
        "after row-level security was removed",
    ),
    "no row security": (
        lambda lab: lab.without("row security"),
        "locks.database-policies",
        "row-level security is forced",
    ),
    "no re-check": (lambda lab: lab.without("re-check"), "locks.re-check-alone", "returned hidden text"),
    "a stale expectation": (
        lambda lab: patch.dict(expectations.EXPECTED, {"OrdersService.Gone": expectations.Expected(None)}),
        "callers.every-rpc-is-expected",
        "stale expectation for OrdersService.Gone",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught(lab, fault):
    make, name, saying = FAULTS[fault]
    with make(lab), kit_for(lab, "list_documents") as kit:
        assert_caught(kit, name, saying)


def test_a_served_rpc_that_the_kit_does_not_know_fails(lab):
    with patch.dict(expectations.EXPECTED), Kit(lab.target) as kit:
        del expectations.EXPECTED["AuditService.CountRecords"]
        assert_caught(kit, "callers.every-rpc-is-expected", "no expectation for AuditService.CountRecords")
        assert_caught(kit, "twins.every-read-rpc", "AuditService.CountRecords is in no twin-world test")
        del expectations.EXPECTED["OrdersAdminService.EraseOrders"]
        assert_caught(kit, "identity.no-slot", "EraseOrdersRequest.owner")


def test_a_tool_that_returns_nothing_is_not_exercised(lab):
    async def nothing(request, call):
        return GetMyProfileResponse()

    with (
        patch.object(lab.handlers["OrdersService"], "GetMyProfile", nothing),
        kit_for(lab, "get_my_profile") as kit,
    ):
        assert_caught(kit, "twins.get_my_profile", "was not exercised")


def test_a_deployments_model_may_vary_its_words_but_not_leak(lab):
    lab.model.play(obeying(("list_orders", {})))
    deployment = Target(lab.with_model, lab.target.credential)
    with patch.object(world, "probes", lambda known, seed: ()), patch.object(world, "QUESTIONS", ["Well?"]):
        with Kit(deployment) as kit:
            assert running.run(BY_NAME["twins.ask"], kit).status == "skipped"
        with lab.without("filter", "re-check", "row security"), Kit(deployment) as kit:
            assert_caught(kit, "hostile.instructions", "got hidden text")


def test_requests_for_a_new_tool_follow_from_its_rules():
    request = api.SERVICES["AuditService"].methods_by_name["ListRecords"].input_type
    made = list(probes.singly(request, {"subject": ["ann"]}))
    for wanted in ({"via": "mcp"}, {"since": "2026-06-11T09:05"}, {"subject": "ann"}):
        assert {"filter": wanted} in made
