"""demo."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

import click

from neverwho.cli.interrupts import treat_termination_as_ctrl_c
from neverwho.cli.output import printable, say
from neverwho.cli.stack import start
from neverwho.demo.process import serve_demo
from neverwho.demo.scenes import SCENES, Line
from neverwho.demo.tenant import sample_tenant
from neverwho.local.stack import SERVICES, Stack
from neverwho.sdk import Client, Tenant


@contextmanager
def running_sample() -> Iterator[Tenant]:
    """The sample, on the local stack. A stack that was not running before is stopped again."""
    treat_termination_as_ctrl_c()
    stack = Stack()
    was_running = any(map(stack.is_running, SERVICES))
    start(stack)
    try:
        with Client(stack.endpoints) as client:
            say("Loading the sample")
            yield sample_tenant(client, stack.secrets.operator_credential, stack.home)
    finally:
        if not was_running:
            stack.down()


def _print(line: Line) -> None:
    click.echo(f"\n  {click.style(line.who, fg='cyan')} > {line.did}")
    if line.got:
        click.echo(textwrap.indent(printable(line.got), "    "))
    if line.answer:
        tools = ", ".join(step.tool for step in line.answer.steps)
        click.secho(f"    ({tools}; matched_count {line.answer.matched_count})", dim=True)


@click.command()
def demo() -> None:
    """Start the stack, load a sample into a tenant of its own, and show four scenes.

    On a terminal it then serves the console until Ctrl-C. A stack that was not running before is
    stopped again at the end.
    """
    with running_sample() as tenant:
        for number, scene in enumerate(SCENES, 1):
            click.secho(f"\n{number}. {scene.__doc__}", bold=True)
            for line in scene(tenant):
                _print(line)
        click.echo("\nTo ask your own questions:\n  neverwho up")
        click.echo(f'  neverwho ask "What did I spend last month?" --as C001 --tenant {tenant.name}\n')
        if sys.stdin.isatty() and sys.stdout.isatty():
            serve_demo(tenant)
        else:
            click.echo("To see the sample in a browser:\n  neverwho console --demo")
