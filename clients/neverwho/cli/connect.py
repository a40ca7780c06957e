"""Finds the stack, and the credential that a command acts with."""

import os

import click

from neverwho.cli.output import F, filled, json_option, option, remembered
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.principal import DEFAULT_TENANT
from neverwho.sdk import Client, Session
from neverwho.sdk.endpoints import is_deployed
from neverwho.sdk.home import Home
from neverwho.v1.auth_pb2 import CreateCredentialRequest


def tenant_options(command: F) -> F:
    tenant = remembered(
        "--tenant",
        type=filled,
        envvar="NEVERWHO_TENANT",
        metavar="NAME",
        help="Needed only if you have several.",
    )
    return json_option(tenant(command))


def person_options(command: F) -> F:
    acting = remembered(
        "--as", "acting_for", metavar="ID", help="A user or, if there is none, an outside customer."
    )
    customer = remembered(
        "--customer", is_flag=True, help="ID is a customer, even if a user has the same id."
    )
    return acting(customer(tenant_options(command)))


def tenant_name() -> str:
    return str(option("tenant") or DEFAULT_TENANT)


def client() -> Client:
    context = click.get_current_context()
    if "neverwho.client" not in context.meta:
        context.meta["neverwho.client"] = context.find_root().with_resource(Client())
    connected: Client = context.meta["neverwho.client"]
    return connected


def _credential(role: str) -> str:
    """The local stack's own secrets never go to a deployed one."""
    if is_deployed():
        return os.environ.get(f"NEVERWHO_{role.upper()}_CREDENTIAL", "")
    return str(Home().read("secrets").get(f"{role}_credential", ""))


def operator_credential() -> str:
    client()
    if credential := _credential("operator"):
        return credential
    raise SetupError("this needs an operator: set NEVERWHO_OPERATOR_CREDENTIAL")


def verifier_credential() -> str:
    """Reaches `verify-*` tenants only."""
    client()
    if credential := _credential("verifier"):
        return credential
    raise SetupError("this needs a verifier's credential: set NEVERWHO_VERIFIER_CREDENTIAL")


def _signed_in(remedy: str) -> Session:
    connected, login = client(), Home().read("login")
    if token := os.environ.get("NEVERWHO_TOKEN"):
        return connected.resume(token)
    if login.get("auth") != connected.endpoints.auth:
        raise SetupError(f"nobody is signed in: run `neverwho login`, or {remedy}")
    if option("tenant") not in (None, login["tenant"]):
        raise SetupError(
            f"you are signed in to tenant {login['tenant']}: run `neverwho login` with this --tenant"
        )
    return connected.resume(login["token"])


def admin() -> Session:
    connected = client()
    if credential := _credential("operator"):
        return connected.admin(credential, tenant_name())
    return _signed_in("set NEVERWHO_OPERATOR_CREDENTIAL")


def _through_local_backend(subject: str, kind: str) -> Session:
    home, key = Home(), f"{tenant_name()} {kind}"
    if credential := home.read("credentials").get(key):
        try:
            return client().act_for(subject, credential)
        except Refusal as refusal:
            # Revoked, or from before a restore.
            if refusal.reason != "UNAUTHENTICATED":
                raise
    credential = (
        admin().directory.CreateCredential(CreateCredentialRequest(kind=kind, note="neverwho --as")).secret
    )
    home.write("credentials", home.read("credentials") | {key: credential})
    return client().act_for(subject, credential)


def person() -> Session:
    subject = option("acting_for")
    if subject is None:
        return _signed_in("give --as ID")
    if is_deployed():
        if credential := os.environ.get("NEVERWHO_CREDENTIAL"):
            return client().act_for(subject, credential)
        raise SetupError(
            "--as needs a backend's credential here: set NEVERWHO_CREDENTIAL, or run `neverwho login`"
        )
    if not option("customer"):
        try:
            return _through_local_backend(subject, "directory")
        except Refusal as refusal:
            if refusal.reason != "UNKNOWN_USER":
                raise
    return _through_local_backend(subject, "customer")


def customer_hint(session: Session) -> str:
    """For an empty result: a mistyped user id makes an outside customer, who sees little."""
    who = session.principal
    if who is None or who.kind != "customer" or option("customer"):
        return ""
    return f" {who.subject} is not in the directory, so this was asked as an outside customer."
