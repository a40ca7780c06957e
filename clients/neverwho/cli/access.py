"""The ACCESS options."""

import click

from neverwho.cli.output import F, option, remembered
from neverwho.v1.retrieval_admin_pb2 import Access

CLEARANCE = click.IntRange(0, 1000)


def access_options(command: F) -> F:
    for decorate in (
        remembered("--clearance", type=CLEARANCE, metavar="N", help="The least clearance. Default 0."),
        remembered("--user", multiple=True, metavar="ID", help="This user may see it."),
        remembered("--group", multiple=True, metavar="G", help="This group may see it."),
        remembered("--customers", is_flag=True, help="Outside customers may see it."),
        remembered("--everyone", is_flag=True, help="Every directory and OIDC user may see it."),
    ):
        command = decorate(command)
    return command


def given_access() -> Access | None:
    audience = {
        "everyone": option("everyone"),
        "customers": option("customers"),
        "groups": option("group"),
        "users": option("user"),
    }
    if any(audience.values()):
        return Access(**audience, clearance=option("clearance"))
    if option("clearance"):
        raise click.UsageError(
            "--clearance needs an audience: --everyone, --customers, --group G or --user ID."
        )
    return None


def required_access() -> Access:
    if access := given_access():
        return access
    raise click.UsageError("Say who may see it: --everyone, --customers, --group G or --user ID.")


def described(access: Access) -> str:
    audience = [
        *(["everyone"] if access.everyone else []),
        *(["customers"] if access.customers else []),
        *(f"group {group}" for group in access.groups),
        *(f"user {user}" for user in access.users),
    ]
    return ", ".join(audience) + (f"; clearance {access.clearance} or more" if access.clearance else "")
