"""up, down and status."""

import os

import click

from neverwho.cli.output import json_option, print_table, say, show
from neverwho.common.errors import SetupError
from neverwho.local.stack import Stack


def start(stack: Stack, first_port: int | None = None) -> None:
    if not stack.is_running("retrieval"):
        # Fetched here, where its progress can be seen, and not in the service's log.
        from neverwho.retrieval.embedder import DEFAULT_MODEL, fetch_model

        fetch_model(os.environ.get("NEVERWHO_EMBEDDER") or DEFAULT_MODEL)
    stack.up(first_port, say)


def _report(stack: Stack) -> list[str]:
    """Shows each part, and returns those that are not healthy."""
    parts = [
        {
            "name": name,
            "state": state,
            "address": stack.address(name) if state != "stopped" else "",
            "pid": stack.processes[name].pid if state != "stopped" else 0,
        }
        for name, state in stack.status().items()
    ]
    unwell = [str(part["name"]) for part in parts if part["state"] != "healthy"]
    show(
        {"home": str(stack.home.folder), "healthy": not unwell, "services": parts},
        lambda: print_table(
            ("part", "state", "address"), [(p["name"], p["state"], p["address"]) for p in parts]
        ),
    )
    return unwell


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65531), help="Use this port and the next four. Default: any free ones."
)
@json_option
def up(port: int | None) -> None:
    """Start the local stack, on loopback only, and return once all of it is healthy.

    Its folder is NEVERWHO_HOME. With NEVERWHO_DATABASE_URL it uses that PostgreSQL server, from then on.
    """
    stack = Stack()
    start(stack, port)
    _report(stack)


@click.command()
@json_option
def down() -> None:
    """Stop the local stack. Its data stays."""
    Stack().down()
    show({"stopped": True}, "Stopped.")


@click.command()
@json_option
def status() -> None:
    """Show the local stack's health and addresses. Exits with 1 unless all is healthy."""
    if unwell := _report(Stack()):
        raise SetupError(f"not healthy: {', '.join(unwell)}. Run `neverwho up`")
