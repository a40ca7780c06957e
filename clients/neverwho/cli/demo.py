"""demo."""

import textwrap

import click

from neverwho.cli.ask import sources_of
from neverwho.cli.output import printable, say
from neverwho.cli.stack import start
from neverwho.demo.scenes import SCENES, Line
from neverwho.demo.tenant import sample_tenant
from neverwho.local.stack import SERVICES, Stack
from neverwho.sdk import Client


def _print(line: Line) -> None:
    click.echo(f"\n  {click.style(line.who, fg='cyan')} > {line.did}")
    if line.got:
        click.echo(textwrap.indent(printable(line.got), "    "))
    if line.answer:
        tools = ", ".join(step.tool for step in line.answer.steps)
        for note in (*sources_of(line.answer), f"({tools}; matched_count {line.answer.matched_count})"):
            click.secho(f"    {printable(note)}", dim=True)


@click.command()
def demo() -> None:
    """Start the stack, load a sample into a tenant of its own, and show four scenes.

    A stack that was not running before is stopped again at the end.
    """
    stack = Stack()
    was_running = any(map(stack.is_running, SERVICES))
    start(stack)
    try:
        with Client(stack.endpoints) as client:
            say("Loading the sample")
            tenant = sample_tenant(client, stack.secrets.operator_credential, stack.home)
            for number, scene in enumerate(SCENES, 1):
                click.secho(f"\n{number}. {scene.__doc__}", bold=True)
                for line in scene(tenant):
                    _print(line)
            click.echo("\nTo ask your own questions:\n  neverwho up")
            click.echo(f'  neverwho ask "What did I spend last month?" --as C001 --tenant {tenant.name}')
    finally:
        if not was_running:
            stack.down()
