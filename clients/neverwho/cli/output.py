"""Results go to standard output and progress to standard error. Users' text never drives the terminal."""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def filled(value: str) -> str:
    """A parameter's type. A script's unset variable must not come to mean "any" or "the default"."""
    if not value.strip():
        raise click.BadParameter("it is empty.")
    return value


def remembered(*names: str, **attributes: Any) -> Callable[[F], F]:
    """An option that helpers read with `option()`, so that commands need not pass it along."""

    def remember(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value is not None and value is not False:
            ctx.meta[f"neverwho.{parameter.name}"] = value

    return click.option(*names, expose_value=False, callback=remember, **attributes)


def option(name: str) -> Any:
    return click.get_current_context().meta.get(f"neverwho.{name}")


def json_option(command: F) -> F:
    return remembered("--json", is_flag=True, help="Print one JSON object.")(command)


def confirmed(question: str) -> Callable[[F], F]:
    """For what cannot be undone: asks on a terminal, and elsewhere needs --yes."""

    def confirm(ctx: click.Context, parameter: click.Parameter, is_given: bool) -> None:
        if is_given:
            return
        if not sys.stdin.isatty():
            raise click.UsageError("This cannot be undone: give --yes.")
        if not click.confirm(question, err=True):
            raise click.ClickException("nothing was changed")

    return click.option("--yes", is_flag=True, expose_value=False, callback=confirm, help="Do not ask first.")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def say(line: str) -> None:
    click.echo(printable(line), err=True)


def print_json(result: Mapping[str, object]) -> None:
    text = json.dumps(result, ensure_ascii=False, indent=2)
    click.echo(_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def show(result: Mapping[str, object], text: str | Callable[[], None]) -> None:
    """Prints the result with --json, and otherwise the text, or whatever the function prints."""
    if option("json"):
        print_json(result)
    elif isinstance(text, str):
        click.echo(printable(text), nl=bool(text))
    else:
        text()


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len

    lines = [headers, *([printable(" ".join(str(cell).split())) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        click.echo("  ".join(cells).rstrip())


@contextmanager
def progress(doing: str | Callable[[], str]) -> Iterator[None]:
    """Shows that work goes on: a live line on a terminal, and elsewhere a line every few seconds."""
    done = threading.Event()

    def describe() -> str:
        return doing if isinstance(doing, str) else doing()

    def report() -> None:
        if not sys.stderr.isatty():
            while not done.wait(5):
                say(describe())
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            while not done.wait(0.1):
                status.update(Text(printable(describe())))

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        done.set()
        reporter.join()
