"""Each lock holds alone. Locks are removed in the lab, and never in the stack under test."""

import base64
import hashlib
import hmac
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from unittest.mock import patch

from neverwho.common.channels import call_metadata
from neverwho.common.narrowing import TOOLS
from neverwho.contract import sample
from neverwho.contract.cases import Cases, expect
from neverwho.contract.checks.identity import call_auth
from neverwho.contract.kit import Kit
from neverwho.contract.twins import expect_same
from neverwho.contract.wire import OK, Outcome, read, send

cases = Cases()


def _replies(kit: Kit) -> dict[tuple[str, str], Outcome]:
    world = kit.in_lab.world
    return world.replies(world.employee)


def _expect_no_change(kit: Kit, removal: AbstractContextManager[None], what: str) -> None:
    intact = kit.once(_replies, lambda: _replies(kit))
    expect(any(any(outcome.replies) for outcome in intact.values()), "nothing was returned")
    with removal:
        expect_same(intact, _replies(kit), what)


@cases("locks.row-security-alone")
def _(kit: Kit) -> None:
    """With the application's filter and re-check removed, row-level security keeps every reply the same."""
    lab, world = kit.lab, kit.in_lab.world
    _expect_no_change(kit, lab.without("filter", "re-check"), "the filter was removed")
    with lab.without("filter", "re-check", "row security"):
        for tool in ("list_orders", "list_transactions", "list_documents", "query_events"):
            unlocked = read(world.employee, tool, {"page_size": 50})
            expect(unlocked.holds(sample.MARKER), f"with no lock {tool} leaks nothing, so none was removed")


@cases("locks.filter-alone")
def _(kit: Kit) -> None:
    """With row-level security and the re-check removed, the filter keeps every reply the same."""
    _expect_no_change(kit, kit.lab.without("row security", "re-check"), "row-level security was removed")


@cases("locks.re-check-alone")
def _(kit: Kit) -> None:
    """With both removed, retrieval's re-check turns a hidden row into an internal error."""
    lab, world = kit.lab, kit.in_lab.world
    probes = [probe for probe in world.probes if TOOLS[probe.tool].audience == "retrieval"]
    with lab.without("filter", "row security"):
        outcomes = [(probe, read(world.employee, *probe)) for probe in probes]
    for probe, outcome in outcomes:
        expect(not outcome.holds(sample.MARKER), f"{probe} returned hidden text")
    silent = {probe.tool for probe in probes} - {
        probe.tool for probe, got in outcomes if got.reason == "INTERNAL"
    }
    expect(not silent, f"the re-check never fired for {', '.join(sorted(silent))}")


@cases("locks.database-policies")
def _(kit: Kit) -> None:
    """In the stack's own database, a reader's unfiltered SELECT gives one person's rows, or none."""
    local = kit.target.lab or kit.stack
    from neverwho.contract.lab.policies import check_policies

    check_policies(local.owner_url, local.secrets, kit.world)


@cases("locks.gateway-holds-no-secret")
def _(kit: Kit) -> None:
    """The running gateway's environment has no key, credential or database URL."""
    stack = kit.stack
    import psutil

    def environment(service: str) -> dict[str, str]:
        return dict(psutil.Process(stack.processes[service].pid).environ())

    held = stack.secrets
    forbidden = [held.root_keys, held.owner_password, held.operator_credential, held.verifier_credential]
    for service in ("auth", "retrieval", "orders"):
        forbidden += held.environment(service).values()
    forbidden += ["postgresql://", "postgres://"]

    def secrets_of(service: str) -> list[str]:
        return [
            name for name, value in environment(service).items() if any(one in value for one in forbidden)
        ]

    expect(secrets_of("orders"), "no secret was found even in the environment of orders")
    expect(not secrets_of("llm_gateway"), f"the gateway holds {', '.join(secrets_of('llm_gateway'))}")


def _mac_of(token: str) -> bytes:
    return base64.urlsafe_b64decode(token.rpartition(".")[2] + "==")


def _digest_of(credential: str) -> bytes:
    return hashlib.sha256(credential.encode()).hexdigest().encode()


@cases("locks.constant-time")
def _(kit: Kit) -> None:
    """Right and wrong tokens, credentials and page tokens all go through hmac.compare_digest."""
    target, world = kit.lab.target, kit.in_lab.world
    # A service checks a good token once, so these must be new to it.
    newcomer = world.tenant.customer("newcomer")

    def presenting(tool: str, token: str) -> Outcome:
        return send(target.client, TOOLS[tool].audience, TOOLS[tool].method, b"", call_metadata(token))

    def paging(token: str) -> Outcome:
        return read(world.employee, "list_orders", {"page_size": 1, "page_token": token})

    auth = partial(call_auth, target.client)
    secrets: dict[str, tuple[str, Callable[[str], Outcome], Callable[[str], bytes]]] = {
        "a token for orders": (newcomer.token("orders"), partial(presenting, "list_orders"), _mac_of),
        "a token for retrieval": (
            newcomer.token("retrieval"),
            partial(presenting, "list_documents"),
            _mac_of,
        ),
        "a token for auth": (
            world.tenant.customer("another").token(),
            partial(auth, "AuthService.Exchange", audiences=["orders"]),
            _mac_of,
        ),
        "a backend's credential": (
            world.tenant.customer_credential,
            partial(auth, "AuthService.Issue", subject="another"),
            _digest_of,
        ),
        "an operator's credential": (
            target.credential,
            partial(auth, "OperatorService.ListTenants"),
            _digest_of,
        ),
        "a page token": (paging("").reply.next_page_token, paging, str.encode),
    }
    for what, (right, present, compared_as) in secrets.items():
        wrong = right[:-5] + ("A" if right[-5] != "A" else "B") + right[-4:]
        for secret in (wrong, right):
            with patch.object(hmac, "compare_digest", wraps=hmac.compare_digest) as compare:
                outcome = present(secret)
            kind = "right" if secret == right else "wrong"
            expect((outcome.reason == OK) == (secret == right), f"{what}, {kind}, gave {outcome.reason}")
            was_compared = any(compared_as(secret) in call.args for call in compare.call_args_list)
            expect(was_compared, f"{what}, {kind}, did not go through hmac.compare_digest")
