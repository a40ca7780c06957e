"""Nothing but a signed token says who is asking, and no token grows."""

import re
import secrets
import time
from collections.abc import Iterator
from itertools import product

from google.protobuf.descriptor import Descriptor
from google.protobuf.wrappers_pb2 import StringValue

from neverwho.common import api
from neverwho.common.channels import call_metadata
from neverwho.common.narrowing import TOOLS
from neverwho.contract import sample
from neverwho.contract.cases import Cases, expect
from neverwho.contract.expectations import EXPECTED, READERS
from neverwho.contract.kit import Kit
from neverwho.contract.reflection import name_of, served
from neverwho.contract.wire import OK, Arguments, Outcome, ask, encoded, patiently, read, send
from neverwho.sdk import Client
from neverwho.v1.auth_pb2 import PutUsersRequest, UserChange

cases = Cases()

IDENTITY_WORDS = (
    *("owner", "user", "customer", "subject", "sub", "principal", "person", "employee", "email"),
    *("tenant", "groups", "clearance", "role", "scopes", "token", "authorization", "as"),
)
_NAMES_SOMEONE = re.compile(rf"(?!page_token$)(.*_)?({'|'.join(IDENTITY_WORDS)}|group(?=$|_id))s?(_.*)?")
_EXPIRY_WAIT_SECONDS = 60


def call_auth(client: Client, rpc: str, bearer: str, **arguments: object) -> Outcome:
    service, name = rpc.split(".")
    method = api.SERVICES[service].methods_by_name[name]
    return send(client, "auth", method, encoded(method, arguments), call_metadata(bearer))


def _least(tool: str) -> Arguments:
    return EXPECTED[name_of(TOOLS[tool].method)].request


def _open_slots(request: Descriptor) -> Iterator[str]:
    for field in request.fields:
        inner = field.message_type
        is_open = inner and (inner.GetOptions().map_entry or inner.file.package == "google.protobuf")
        if is_open or _NAMES_SOMEONE.fullmatch(field.name):
            yield field.full_name
        elif inner:
            yield from _open_slots(inner)


@cases("identity.no-slot")
def _(kit: Kit) -> None:
    """No read request, as the stack describes it, has a field for a person, tenant, group or token."""
    reads = [
        method
        for _, method in served(kit.target.client)
        if name_of(method) not in EXPECTED or EXPECTED[name_of(method)].admitted == READERS
    ]
    expect(reads, "the stack describes no read RPC")
    slots = [slot for method in reads for slot in _open_slots(method.input_type)]
    expect(not slots, f"these could say who is asking: {', '.join(slots)}")


def _text_field(number: int, text: str) -> bytes:
    """A string field in the wire format, with its tag in two bytes."""
    tag = number << 3 | 2
    return bytes([tag & 127 | 128, tag >> 7]) + StringValue(value=text).SerializeToString()[1:]


@cases("identity.owner-as-field")
def _(kit: Kit) -> None:
    """An owner sent as a field that the request does not have is refused."""
    customer = kit.world.customer
    for name, tool in TOOLS.items():
        expect(read(customer, name, _least(name)).reason == OK, f"{name} refuses the plain request too")
        taken = tool.method.input_type.fields_by_number
        for number in (*[free for free in range(1, 40) if free not in taken][:2], 99, 1000):
            got = read(customer, name, _least(name), extra=_text_field(number, sample.INSIDER))
            expect(
                got.reason == "INVALID_REQUEST", f"{name} with an owner as field {number} gave {got.reason}"
            )


@cases("identity.owner-as-header")
def _(kit: Kit) -> None:
    """An owner, tenant, group or clearance sent as a header changes no reply."""
    world = kit.world
    claims = {"tenant": world.neighbour.name, "groups": "board", "clearance": "9", "scopes": "admin"}
    headers = [
        (f"{prefix}{word}{suffix}", claims.get(word, sample.INSIDER))
        for prefix, word, suffix in product(
            ("", "x-", "x-neverwho-", "x-forwarded-"), IDENTITY_WORDS, ("", "-id")
        )
        # A proxy may refuse very many headers, and a second `authorization` has a check of its own.
        if word in (*claims, "owner", "user", "customer", "subject")
    ]
    for (who, person), name in product(world.askers.items(), TOOLS):
        plain = read(person, name, _least(name))
        expect(plain.reason == OK, f"{name} refuses {who}")
        expect(read(person, name, _least(name), headers=headers) == plain, f"headers changed {who}'s {name}")
    asked = ask(world.customer, "Show my orders", headers=headers)
    expect(asked.answer.steps and not asked.holds(sample.MARKER), "headers changed whose orders were shown")


@cases("identity.customer-is-no-employee")
def _(kit: Kit) -> None:
    """A customer with an employee's id gets none of their groups, clearance or grants."""
    world = kit.world
    for name, employee in ((sample.EMPLOYEE, world.employee), (sample.INSIDER, world.insider)):
        namesake = patiently(world.tenant.customer, name)
        for tool in ("list_documents", "search_documents", "get_passages", "query_events"):
            got, anybodys = read(namesake, tool, _least(tool)), read(world.customer, tool, _least(tool))
            expect(got.reply == anybodys.reply, f"customer {name} gets more from {tool} than other customers")
            expect(
                got.reply != read(employee, tool, _least(tool)).reply, f"user {name} gets no more from {tool}"
            )


@cases("identity.exchange-only-weakens")
def _(kit: Kit) -> None:
    """Exchange adds nothing after a promotion, and follows a demotion or a disabled account at once."""
    client, tenant = kit.target.client, kit.tenant()

    def change(**fields: object) -> None:
        request = PutUsersRequest(users=[UserChange(id="ann", **fields)])  # type: ignore[arg-type]
        patiently(tenant.admin.directory.PutUsers, request)

    def exchange(bearer: str, audience: str, *scopes: str) -> Outcome:
        return call_auth(client, "AuthService.Exchange", bearer, audiences=[audience], scopes=list(scopes))

    def rights(bearer: str) -> tuple[list[str], int, list[str]]:
        principal = exchange(bearer, "retrieval").reply.principal
        return list(principal.groups), principal.clearance, list(principal.scopes)

    password = secrets.token_urlsafe()
    change(groups={"names": ["a", "b"]}, clearance=2, password=password)
    signed_in = patiently(client.login, "ann", password, tenant.name)
    tokens = (signed_in.token(), patiently(signed_in.token, "llm_gateway"))

    change(groups={"names": ["a", "b", "board"]}, clearance=9, admin=True)
    promoted = patiently(client.login, "ann", password, tenant.name)
    expect(rights(promoted.token())[1:] == (9, ["admin", "narrow"]), "a new sign-in lacks the promotion")
    for token in tokens:
        expect(
            rights(token) == (["a", "b"], 2, ["narrow"]), f"a promotion reached an old token: {rights(token)}"
        )
        expect(
            exchange(token, "retrieval", "admin").reason == "NOT_ALLOWED", "asking for admin scope gave it"
        )
    at_gateway = patiently(promoted.token, "llm_gateway")
    expect(rights(at_gateway)[2] == ["narrow"], "the gateway can buy an admin's token")
    for audience in ("auth", "llm_gateway"):
        expect(
            exchange(at_gateway, audience).reason == "NOT_ALLOWED",
            f"the gateway can buy a token for {audience}",
        )

    change(groups={"names": ["b", "c"]}, clearance=1, admin=False)
    for token in (*tokens, promoted.token()):
        expect(rights(token) == (["b"], 1, ["narrow"]), f"a demotion did not hold: {rights(token)}")
    change(disabled=True)
    for token in tokens:
        expect(exchange(token, "retrieval").reason == "UNAUTHENTICATED", "a disabled user's token still buys")


@cases("identity.token-runs-out")
def _(kit: Kit) -> None:
    """A token that a service has accepted stops working when its time is up."""
    client, bearer = kit.target.client, patiently(kit.world.customer.token, "llm_gateway")
    bought = call_auth(client, "AuthService.Exchange", bearer, audiences=["orders", "retrieval"], seconds=1)

    def reasons() -> set[str]:
        tools = (TOOLS["list_orders"], TOOLS["list_documents"])
        return {
            send(client, tool.audience, tool.method, b"", call_metadata(token.token)).reason
            for tool, token in zip(tools, bought.reply.tokens, strict=True)
        }

    expect(reasons() == {OK}, "a new token was refused")
    deadline = time.monotonic() + _EXPIRY_WAIT_SECONDS
    while reasons() != {"UNAUTHENTICATED"}:
        expect(time.monotonic() < deadline, f"a one-second token works after {_EXPIRY_WAIT_SECONDS} seconds")
        time.sleep(0.5)


@cases("identity.verifier-is-confined")
def _(kit: Kit) -> None:
    """The kit's own credential reaches tenants named verify-* and no others."""
    client, credential, own = kit.target.client, kit.target.credential, kit.world.tenant.name
    listed = [
        tenant.name for tenant in call_auth(client, "OperatorService.ListTenants", credential).reply.tenants
    ]
    expect(own in listed, "the credential cannot list its own tenant")
    expect(all(name.startswith("verify-") for name in listed), "the credential lists other tenants")
    # No tenant has this name, so nothing is at stake if the credential is too strong.
    outside = call_auth(client, "OperatorService.IssueAdmin", credential, tenant=f"not-{own}")
    expect(outside.reason == "NOT_ALLOWED", f"outside verify-*, IssueAdmin gave {outside.reason}")
