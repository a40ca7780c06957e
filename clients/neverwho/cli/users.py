"""The directory's commands."""

from pathlib import Path

import click

from neverwho.cli import connect
from neverwho.cli.access import CLEARANCE
from neverwho.cli.login import read_password
from neverwho.cli.output import F, print_table, show
from neverwho.cli.reading import FILE, given_options, read_options, report_json, report_lines
from neverwho.common.narrowing import to_json
from neverwho.readers.options import Report
from neverwho.v1 import auth_pb2 as pb


@click.group()
def user() -> None:
    """Add, change and list users."""


def _user_options(command: F) -> F:
    for decorate in (
        connect.tenant_options,
        click.option("--password", is_flag=True, help="Ask for a password, or read it from standard input."),
        click.option(
            "--admin/--no-admin", default=None, help="May administer the tenant after `neverwho login`."
        ),
        click.option("--clearance", type=CLEARANCE, metavar="N", help="A new user's is 0."),
        click.option("--group", "groups", multiple=True, metavar="G", help="Repeat for each group."),
        click.argument("user_id", metavar="ID"),
    ):
        command = decorate(command)
    return command


def _put(change: pb.UserChange, only: str, done: str, password: bool = False) -> None:
    admin = connect.admin()
    if password:
        change.password = read_password(confirm=True)
    reply = admin.directory.PutUsers(pb.PutUsersRequest(users=[change], only=only))
    groups = f" Groups: {', '.join(change.groups.names) or 'none'}." if change.HasField("groups") else ""
    show(to_json(reply), f"{done} {change.id}.{groups}")


@user.command()
@_user_options
def add(
    user_id: str, groups: tuple[str, ...], clearance: int | None, admin: bool | None, password: bool
) -> None:
    """Add a user."""
    change = pb.UserChange(id=user_id, groups=pb.Groups(names=groups), clearance=clearance, admin=admin)
    _put(change, "add", "Added", password)


@user.command("set")
@_user_options
@click.option("--enable", is_flag=True, help="Undo `disable`.")
@click.option("--keep-groups", is_flag=True, help="Leave the groups as they are.")
def set_user(
    user_id: str,
    groups: tuple[str, ...],
    clearance: int | None,
    admin: bool | None,
    password: bool,
    enable: bool,
    keep_groups: bool,
) -> None:
    """Change a user. The groups given replace theirs, so none given leaves them in none.

    With only --password, --admin, --no-admin or --enable, the groups stay.
    """
    if groups and keep_groups:
        raise click.UsageError("Give --group or --keep-groups, not both.")
    only_account = (password or enable or admin is not None) and not groups and clearance is None
    change = pb.UserChange(id=user_id, clearance=clearance, admin=admin, disabled=False if enable else None)
    if not (keep_groups or only_account):
        change.groups.CopyFrom(pb.Groups(names=groups))
    _put(change, "set", "Changed", password)


@user.command()
@click.argument("user_id", metavar="ID")
@connect.tenant_options
def disable(user_id: str) -> None:
    """Disable a user. It holds at their next question."""
    _put(pb.UserChange(id=user_id, disabled=True), "set", "Disabled")


@user.command("list")
@connect.tenant_options
def list_users() -> None:
    """List users."""
    users = [
        each for reply in connect.admin().directory.ListUsers(pb.ListUsersRequest()) for each in reply.users
    ]
    rows = [
        (each.id, ", ".join(each.groups), each.clearance, "admin " * each.admin + "disabled" * each.disabled)
        for each in users
    ]
    show({"users": list(map(to_json, users))}, lambda: print_table(("id", "groups", "clearance", ""), rows))


@user.command("import")
@click.argument("file", type=FILE)
@read_options()
@connect.tenant_options
def import_users(file: str) -> None:
    """Add and change users from a table with the columns id, groups and clearance. All or nothing."""
    from neverwho.readers.users import read_users

    report = Report()
    request = pb.PutUsersRequest(users=list(read_users(Path(file), given_options(), report)))
    reply = connect.admin().directory.PutUsers(request)
    summary = f"Users: {reply.added:,} added, {reply.changed:,} updated."
    show(to_json(reply) | report_json(report), "\n".join([summary, *report_lines(report)]))
