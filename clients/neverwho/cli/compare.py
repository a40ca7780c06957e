"""compare: what a post-filtered search gives away, beside ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import zip_longest

import click

from neverwho.cli.interrupts import treat_termination_as_ctrl_c
from neverwho.cli.output import json_option, print_table, progress, say, show
from neverwho.contract import comparison
from neverwho.contract.comparison import Comparison, Side
from neverwho.contract.target import Target
from neverwho.sdk import throwaway_tenant
from neverwho.sdk.endpoints import is_deployed


def _local_stack_runs() -> bool:
    from neverwho.local.stack import Stack

    return Stack().is_running("retrieval")


@contextmanager
def _any_stack() -> Iterator[Target]:
    if is_deployed() or _local_stack_runs():
        target = Target.find()
        with target.client:
            yield target
        return
    say("No stack is running, so this starts a temporary one.")
    from neverwho.contract.lab import open_lab
    from neverwho.retrieval.embedder import load_embedder

    with open_lab(load_embedder()) as lab:
        yield lab.target


def _verdict(side: Side) -> str:
    changes = [
        f"{len(side.after)} of {comparison.K} results",
        f"{len(side.moved)} shifted in rank" if side.moved else "",
        "scores changed" if side.scores_changed else "",
        "nothing changed" if side.before == side.after and not side.scores_changed else "",
    ]
    return ", ".join(filter(None, changes))


def _print(comparisons: list[Comparison]) -> None:
    click.echo("An employee searches the handbook. Then the board's minutes, hidden from them, are loaded.")
    click.echo("The naive design ranks everything and filters afterwards. * marks a shifted rank.")
    for one in comparisons:
        click.echo(f'\n"{one.query}"')
        after = (
            [title + " *" * (title in side.moved) for title in side.after]
            for side in (one.naive, one.neverwho)
        )
        rows = zip_longest(range(1, comparison.K + 1), one.neverwho.before, *after, fillvalue="-")
        print_table(("#", "before", "after: naive", "after: neverwho"), rows)
        click.echo(f"naive: {_verdict(one.naive)}. neverwho: {_verdict(one.neverwho)}.")


@click.command()
@json_option
def compare() -> None:
    """Run a naive, post-filtered search beside ours on a small sample, and show what leaks."""
    treat_termination_as_ctrl_c()
    with (
        progress("Comparing"),
        _any_stack() as target,
        throwaway_tenant(target.client, target.credential) as tenant,
    ):
        comparisons = comparison.compare(tenant)
    show({"k": comparison.K, "queries": [asdict(one) for one in comparisons]}, lambda: _print(comparisons))
