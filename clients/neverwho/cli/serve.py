"""What a container runs: one service, or the migration job."""

import asyncio
from importlib import import_module
from typing import get_args

import click

from neverwho.cli.output import say
from neverwho.common.principal import Audience
from neverwho.common.server import run


@click.command()
@click.argument("service", type=click.Choice(get_args(Audience)))
def serve(service: Audience) -> None:
    """Run one service in the foreground. Its settings are NEVERWHO_ variables."""
    run(service, import_module(f"neverwho.{service}.service").open_service)


@click.command()
def migrate() -> None:
    """Create or upgrade the database's schemas and roles. The local stack does so by itself."""
    from neverwho.operations import migrate as job

    asyncio.run(job.migrate(job.MigrationSettings.load()))
    say("The database is up to date.")
