"""The options that say how to read a table or a log, and the report of what was read."""

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any

import click

from neverwho.cli.output import F, counted, option, remembered
from neverwho.readers.options import ReadOptions, Report

FILE = click.Path(exists=True, dir_okay=False)

_OPTIONS: dict[str, dict[str, object]] = {
    "--map": {"multiple": True, "metavar": "FIELD=COLUMN", "help": "Read a field from this column."},
    "--owner": {"metavar": "ID", "help": "Whose rows these are, if no column says."},
    "--currency": {"metavar": "C", "help": "As KRW or USD, if the file does not say."},
    "--account": {"metavar": "NAME", "help": "Which of the owner's accounts or cards this is."},
    "--year": {"type": int, "help": "The year of the first line, if times have none."},
    "--date-order": {"type": click.Choice(["dmy", "mdy", "ymd"]), "help": "For dates such as 01/02/2026."},
    "--decimal": {"type": click.Choice(["point", "comma"]), "help": "For amounts such as 1.234."},
    "--encoding": {"help": "As cp949. Default: detected."},
    "--sheet": {"metavar": "NAME", "help": "Which sheet of a workbook."},
    "--skip-bad-rows": {"is_flag": True, "help": "Load the good rows, and list the bad ones."},
}


def read_options(*particular: str) -> Callable[[F], F]:
    """The options that every table takes, and those named."""

    def decorate(command: F) -> F:
        for name in reversed(("--map", *particular, "--encoding", "--sheet", "--skip-bad-rows")):
            command = remembered(name, **_OPTIONS[name])(command)
        return command

    return decorate


def given_options() -> ReadOptions:
    columns = {}
    for pair in option("map") or ():
        field, equals, column = pair.partition("=")
        if not equals:
            raise click.UsageError(f"--map {pair} is not FIELD=COLUMN.")
        columns[field.strip()] = column.strip()
    given: dict[str, Any] = {field.name: option(field.name) for field in fields(ReadOptions)}
    given["columns"] = columns
    return ReadOptions(**{name: value for name, value in given.items() if value is not None})


def report_json(report: Report) -> dict[str, object]:
    return asdict(report) | {"skipped": [row._asdict() for row in report.skipped]}


def report_lines(report: Report) -> list[str]:
    lines = list(report.notes)
    if report.columns:
        lines.append("Columns: " + ", ".join(f"{field}={column}" for field, column in report.columns.items()))
    if report.without_owner:
        lines.append(f"Left out {counted(report.without_owner, 'line')} that had no customer.")
    if report.subtotal_rows:
        lines.append(f"Left out {counted(report.subtotal_rows, 'subtotal row')}.")
    if report.skipped_count:
        lines.append(f"Left out {counted(report.skipped_count, 'row')}:")
        lines += [f"  line {row.line}: {row.cause}" for row in report.skipped]
    return lines
