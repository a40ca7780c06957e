"""An operator's commands on tenants."""

import click

from neverwho.cli import connect
from neverwho.cli.output import confirmed, json_option, print_table, show
from neverwho.common.narrowing import to_json
from neverwho.v1 import auth_pb2 as pb


@click.group()
def tenant() -> None:
    """Create, list and delete tenants. With one tenant you never need these."""


@tenant.command()
@click.argument("name")
@click.option(
    "--time-zone", default="UTC", show_default=True, help="An IANA name, fixed for the tenant's life."
)
@json_option
def create(name: str, time_zone: str) -> None:
    """Create a tenant."""
    request = pb.CreateTenantRequest(name=name, time_zone=time_zone)
    connect.client().operator(connect.operator_credential()).CreateTenant(request)
    show(to_json(request), f"Created {name}.")


@tenant.command("list")
@json_option
def list_tenants() -> None:
    """List tenants."""
    reply = connect.client().operator(connect.operator_credential()).ListTenants(pb.ListTenantsRequest())
    show(
        to_json(reply),
        lambda: print_table(("name", "time zone"), [(t.name, t.time_zone) for t in reply.tenants]),
    )


@tenant.command()
@click.argument("name")
@confirmed("Erase this tenant's documents, events, orders and users for good?")
@json_option
def delete(name: str) -> None:
    """Erase a tenant and all of its data. Its name cannot be used again."""
    connect.client().delete_tenant(connect.operator_credential(), name)
    show({"deleted": name}, f"Deleted {name}.")
