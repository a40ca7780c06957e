"""bench."""

from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

import click

from neverwho.cli.interrupts import treat_termination_as_ctrl_c
from neverwho.cli.output import json_option, print_table, say, show
from neverwho.common.errors import SetupError

GROUPS = ("index", "search", "orders", "ask", "interfaces", "load", "events")


@click.command()
@click.option(
    "--only", multiple=True, type=click.Choice(GROUPS), help="Run this group of cases. Default: all."
)
@click.option(
    "--size",
    type=click.IntRange(1000),
    default=100_000,
    show_default=True,
    help="Passages. Above 100,000 the index cases derive the rest.",
)
@click.option(
    "--rows", type=click.IntRange(1000), default=100_000, show_default=True, help="Orders, and events."
)
@click.option(
    "--text",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of text. Default: Debian's documentation packages.",
)
@json_option
def bench(only: tuple[str, ...], size: int, rows: int, text: tuple[Path, ...]) -> None:
    """Measure neverwho and its peers side by side, in a throwaway stack. Run it on an idle machine."""
    if not (find_spec("qdrant_edge") and find_spec("bm25s")):
        raise SetupError("the peers are not installed: install neverwho with its extra, as neverwho[bench]")
    from neverwho.bench import suite

    groups = set(only or GROUPS)
    if groups & {"search", "load"} and not find_spec("sentence_transformers"):
        if only:
            raise SetupError("these cases run sentence-transformers: install neverwho[torch]")
        say("Leaving out the search and load cases, whose peer needs neverwho[torch].")
        groups -= {"search", "load"}
    treat_termination_as_ctrl_c()
    measured = []
    for row in suite.run(groups, size, rows, text, say):
        measured.append(row)
        say(f"{row.case}: {row.ours_ms:.3f} ms; {row.peer}: {row.peer_ms:.3f} ms")
    headers = ("case", "visible", "recall", "ours ms", "peer", "peer ms", "peer/ours")
    lines = [
        (
            r.case,
            f"{r.visible_percent}%" if r.visible_percent else "",
            r.recall or "",
            f"{r.ours_ms:.3f}",
            r.peer,
            f"{r.peer_ms:.3f}",
            f"{r.speedup:.2f}",
        )
        for r in measured
    ]
    known = [{name: value for name, value in asdict(row).items() if value is not None} for row in measured]
    show({"rows": known}, lambda: print_table(headers, lines))
