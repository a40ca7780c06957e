"""Trusted backends' credentials."""

import click

from neverwho.cli import connect
from neverwho.cli.output import print_table, show
from neverwho.common.narrowing import to_json
from neverwho.v1 import auth_pb2 as pb


@click.group()
def credential() -> None:
    """Make, list and revoke trusted backends' credentials."""


@credential.command()
@click.argument("kind", type=click.Choice(["customer", "directory"]))
@click.option("--note", default="", help="What it is for.")
@connect.tenant_options
def create(kind: str, note: str) -> None:
    """Print a new credential, once. It vouches for outside customers, or acts for directory users."""
    reply = connect.admin().directory.CreateCredential(pb.CreateCredentialRequest(kind=kind, note=note))
    show(to_json(reply), reply.secret)


@credential.command("list")
@connect.tenant_options
def list_credentials() -> None:
    """List credentials, without their secrets."""
    reply = connect.admin().directory.ListCredentials(pb.ListCredentialsRequest())
    rows = [(each.id, each.kind, each.created_at[:19], each.note) for each in reply.credentials]
    show(to_json(reply), lambda: print_table(("id", "kind", "created", "note"), rows))


@credential.command()
@click.argument("credential_id", metavar="ID")
@connect.tenant_options
def revoke(credential_id: str) -> None:
    """Revoke a credential, and the tokens that it issued."""
    connect.admin().directory.RevokeCredential(pb.RevokeCredentialRequest(id=credential_id))
    show({"revoked": credential_id}, f"Revoked {credential_id}.")
