"""backup and restore."""

import asyncio
import os
from pathlib import Path

import click

from neverwho.cli.output import confirmed, json_option, progress, say, show
from neverwho.common.errors import SetupError
from neverwho.operations import backup as backups
from neverwho.operations.migrate import MigrationSettings
from neverwho.sdk.endpoints import is_deployed


def _is_migration_job() -> bool:
    return any(os.environ.get(name) for name in ("NEVERWHO_AUTH_DATABASE_SECRET", "NEVERWHO_SECRETS_FOLDER"))


def owner_url() -> str:
    if url := os.environ.get("NEVERWHO_DATABASE_URL"):
        return url
    if _is_migration_job():
        return MigrationSettings.load().database_url.get_secret_value()
    if is_deployed():
        raise SetupError("this needs the database's owner: set NEVERWHO_DATABASE_URL")
    from neverwho.local.stack import Stack

    stack = Stack()
    if not stack.processes:
        raise SetupError(f"no stack is running in {stack.home.folder}: run `neverwho up`")
    return stack.owner_url


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def backup(file: Path) -> None:
    """Write every tenant's data, as of one moment, to FILE. The services keep running."""
    if file.exists():
        raise SetupError(f"{file} exists, and a backup never replaces a file: choose another name")
    if not file.parent.is_dir():
        raise SetupError(f"{file.parent} is not a folder: create it first")
    url = owner_url()
    with progress(f"Writing {file}"):
        rows = asyncio.run(backups.backup(url, file))
    show({"file": str(file), "rows": rows}, f"Wrote {rows:,} rows to {file}.")


def _restore(settings: MigrationSettings, file: Path) -> int:
    with progress(f"Restoring {file}"):
        return asyncio.run(backups.restore(settings, file))


def _restore_local(file: Path) -> int:
    from neverwho.cli.stack import start
    from neverwho.local.stack import Stack

    stack = Stack()
    stack.down()
    stack.up(say=say, services=())
    try:
        return _restore(stack.migration_settings(), file)
    finally:
        start(stack)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@confirmed("Replace every tenant's data with the backup's?")
@json_option
def restore(file: Path) -> None:
    """Replace all stored data with a backup's, or change nothing.

    The local stack is restarted. For a deployment, stop the services and run this as the migration job runs.
    """
    backups.manifest_of(file)
    if _is_migration_job() or is_deployed():
        rows = _restore(MigrationSettings.load(), file)
    else:
        rows = _restore_local(file)
    show({"file": str(file), "rows": rows}, f"Restored {rows:,} rows from {file}.")
