"""login, logout and token."""

import sys
from typing import get_args

import click

from neverwho.cli import connect
from neverwho.cli.output import json_option, show
from neverwho.common.narrowing import to_json
from neverwho.common.principal import Audience
from neverwho.sdk.home import Home
from neverwho.v1.auth_pb2 import Principal


def read_password(*, confirm: bool = False) -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=confirm, err=True))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise click.UsageError("Standard input held no password.")


@click.command()
@click.argument("user", required=False)
@click.option("--oidc", is_flag=True, help="Sign in with your provider's ID token, from standard input.")
@connect.tenant_options
def login(user: str | None, oidc: bool) -> None:
    """Sign in for 8 hours. The password is asked for, or read from standard input."""
    if oidc == (user is not None):
        raise click.UsageError("Give USER or --oidc.")
    client = connect.client()
    if user is None:
        session = client.login_with_oidc(sys.stdin.readline().strip())
    else:
        session = client.login(user, read_password(), connect.tenant_name())
    who = session.principal or Principal()
    Home().write("login", {"auth": client.endpoints.auth, "tenant": who.tenant, "token": session.token()})
    show(to_json(who), f"Signed in as {who.subject}.")


@click.command()
@json_option
def logout() -> None:
    """Forget the sign-in."""
    Home().write("login", {})
    show({"signed_in": False}, "Signed out.")


@click.command()
@click.argument("audience", type=click.Choice(get_args(Audience)), default="auth")
@click.option("--admin", is_flag=True, help="An admin's, for loading data. An operator's lasts 10 minutes.")
@connect.person_options
def token(audience: Audience, admin: bool) -> None:
    """Print a token. One for auth lasts 8 hours and buys the others, which last 60 seconds."""
    bearer = (connect.admin() if admin else connect.person()).token(audience)
    show({"token": bearer, "audience": audience}, bearer)
