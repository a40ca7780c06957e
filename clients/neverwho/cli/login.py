"""login, logout and token."""

import sys
from typing import get_args

import click

from neverwho.cli import connect
from neverwho.cli.output import json_option, show
from neverwho.common.principal import Audience
from neverwho.sdk.home import Home


def read_password(*, confirm: bool = False) -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=confirm, err=True))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise click.UsageError("Standard input held no password.")


@click.command()
@click.argument("user")
@connect.tenant_options
def login(user: str) -> None:
    """Sign in for 8 hours. The password is asked for, or read from standard input."""
    client, tenant = connect.client(), connect.tenant_name()
    session = client.login(user, read_password(), tenant)
    Home().write("login", {"auth": client.endpoints.auth, "tenant": tenant, "token": session.token()})
    show({"tenant": tenant, "subject": user}, f"Signed in as {user}.")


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
