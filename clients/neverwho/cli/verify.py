"""verify: the contract kit, against the local stack or a deployment."""

import os
import runpy
from collections.abc import Callable
from dataclasses import asdict
from typing import IO, Any

import click

from neverwho.cli.interrupts import treat_termination_as_ctrl_c
from neverwho.cli.output import F, json_option, option, print_table, printable, progress, say, show
from neverwho.contract import running
from neverwho.contract.checks import CASES
from neverwho.contract.kit import Kit
from neverwho.contract.target import Target
from neverwho.contract.world import Additions
from neverwho.sdk import throwaway_tenant
from neverwho.sdk.endpoints import VARIABLES

_MARKS = {"passed": ("pass", "green"), "failed": ("FAIL", "red"), "skipped": ("skip", "yellow")}


def _for_variable(name: str, variable: str, **attributes: Any) -> Callable[[F], F]:
    def set_variable(ctx: click.Context, parameter: click.Parameter, value: str | None) -> None:
        if value:
            os.environ[variable] = value

    return click.option(name, expose_value=False, callback=set_variable, help=f"Or {variable}.", **attributes)


def _line(result: running.Result) -> str:
    mark, colour = _MARKS[result.status]
    return f"{click.style(mark, fg=colour)}  {result.name}: {printable(result.detail or result.about)}"


def _additions_in(path: str) -> Additions:
    if isinstance(found := runpy.run_path(path).get("additions"), Additions):
        return found
    raise click.ClickException(f"{path} has no `additions`: set it to a neverwho.contract.world.Additions")


@click.command()
@click.option("-k", "wanted", metavar="TEXT", multiple=True, help="Run only cases whose name holds this.")
@click.option("--seed", type=int, default=0, show_default=True, help="For the random cases.")
@click.option("--junit", type=click.File("wb", lazy=False), help="Also write a JUnit XML report.")
@click.option(
    "--additions",
    type=click.Path(exists=True, dir_okay=False),
    help="A Python file whose `additions` has your own data and requests.",
)
@click.option("--timing", is_flag=True, help="Run the timing benchmark instead of the cases.")
@click.option("--calls", type=click.IntRange(20), default=10_000, show_default=True, help="For --timing.")
@_for_variable("--auth", VARIABLES["auth"], metavar="HOST:PORT")
@_for_variable("--retrieval", VARIABLES["retrieval"], metavar="HOST:PORT")
@_for_variable("--orders", VARIABLES["orders"], metavar="HOST:PORT")
@_for_variable("--gateway", VARIABLES["llm_gateway"], metavar="HOST:PORT")
@_for_variable("--ca-file", "NEVERWHO_CA_FILE", type=click.Path(exists=True, dir_okay=False))
@click.option("--credential-file", type=click.File(), help="Or NEVERWHO_VERIFIER_CREDENTIAL.")
@json_option
def verify(
    wanted: tuple[str, ...],
    seed: int,
    junit: IO[bytes] | None,
    additions: str | None,
    timing: bool,
    calls: int,
    credential_file: IO[str] | None,
) -> int:
    """Check that hidden data changes nothing, in tenants that are deleted afterwards.

    Without addresses, the target is the local stack.
    """
    cases = [case for case in CASES if not wanted or any(text in case.name for text in wanted)]
    if not cases:
        groups = ", ".join(dict.fromkeys(case.name.partition(".")[0] for case in CASES))
        raise click.UsageError(f"No case's name holds that. Try one of {groups}.")
    if credential_file:
        os.environ["NEVERWHO_VERIFIER_CREDENTIAL"] = credential_file.read().strip()
    treat_termination_as_ctrl_c()
    target = Target.find()
    # A wrong address or credential is one line here, and not a failure of every case.
    with throwaway_tenant(target.client, target.credential):
        target.client.channel("llm_gateway")
    if timing:
        return _benchmark(target, calls, seed)

    results = []
    with Kit(target, seed, _additions_in(additions) if additions else None) as kit:
        for case in cases:
            with progress(f"Running {case.name}"):
                results.append(running.run(case, kit))
            click.echo(_line(results[-1]), err=bool(option("json")))
        if junit:
            junit.write(running.as_junit(results))
        counts = running.counts(results)
        show(
            running.as_json(results, seed), ", ".join(f"{count} {status}" for status, count in counts.items())
        )
    return int(counts["failed"] > 0)


def _benchmark(target: Target, calls: int, seed: int) -> int:
    from neverwho.bench import timing

    with progress("Timing"):
        pairs = timing.measure(target, calls, seed)
    rows = [
        (one.case, one.calls, f"{one.hidden_ms:.3f}", f"{one.absent_ms:.3f}", f"{one.auc:.3f}")
        for one in pairs
    ]
    show(
        {"limit": timing.LIMIT, "rows": [asdict(pair) for pair in pairs]},
        lambda: print_table(("case", "calls", "hidden ms", "absent ms", "AUC"), rows),
    )
    if told_apart := [pair.case for pair in pairs if pair.auc > timing.LIMIT]:
        say(f"AUC is above {timing.LIMIT} for: {'; '.join(told_apart)}.")
    return int(bool(told_apart))
