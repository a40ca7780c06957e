"""audit."""

import csv
import json
import sys
from collections.abc import Iterable
from typing import get_args

import click

from neverwho.cli import connect
from neverwho.cli.output import option, print_table, printable, show
from neverwho.common import api
from neverwho.common.errors import Reason
from neverwho.common.narrowing import to_json
from neverwho.sdk.audit import merged_records
from neverwho.v1.audit_pb2 import Record, RecordFilter

_SCREEN_ROWS = 50
# A mistyped name would match nothing, which reads as "it never happened".
_RPCS = click.Choice(sorted({method.name for _, method in api.methods()}), case_sensitive=False)
_OUTCOMES = click.Choice(["ok", *(reason.lower() for reason in get_args(Reason))], case_sensitive=False)


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that begins like a formula, and makes a number of an id such as 007."""
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, str) and value and (not value[0].isalpha() or value.lower() in ("true", "false")):
        value = "'" + value
    return printable(value) if isinstance(value, str) else value


def _write_csv(records: Iterable[Record]) -> None:
    # The byte order mark tells a spreadsheet that Hangul is UTF-8.
    sys.stdout.write("\ufeff")
    writer = csv.DictWriter(sys.stdout, list(Record.DESCRIPTOR.fields_by_name), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for record in records:
        writer.writerow({name: _cell(value) for name, value in to_json(record).items()} | {"at": record.at})


@click.command()
@click.option("--since", metavar="TIME", help="As 2026-06-20 or 2026-06-20T18:00, in the tenant's time zone.")
@click.option("--before", metavar="TIME", help="Up to, and without, this time.")
@click.option("--subject", metavar="ID", help="Who made the call.")
@click.option("--rpc", type=_RPCS, metavar="NAME", help="As GetOrder.")
@click.option("--outcome", type=_OUTCOMES, metavar="NAME", help="As ok, not_found or unauthenticated.")
@click.option("--via", type=click.Choice(["direct", "gateway", "mcp"]))
@click.option("--request-id", metavar="ID", help="All the records of one question.")
@click.option(
    "--limit", type=click.IntRange(0, 2**31), help=f"0 is all. Default: {_SCREEN_ROWS}, or all in an export."
)
@click.option("--format", "export", type=click.Choice(["csv", "jsonl"]), help="Export to standard output.")
@connect.tenant_options
def audit(limit: int | None, export: str | None, **conditions: str | None) -> None:
    """Show or export the audit trail, newest first."""
    if export and option("json"):
        raise click.UsageError("Give --json or --format, not both.")
    if limit is None:
        limit = 0 if export else _SCREEN_ROWS
    wanted = RecordFilter(**{name: value for name, value in conditions.items() if value})
    records = merged_records(connect.admin(), wanted, limit)
    if export == "csv":
        _write_csv(records)
    elif export == "jsonl":
        for record in records:
            click.echo(json.dumps(to_json(record)))
    else:
        listed = list(records)
        rows = [
            (r.at[:19], r.request_id, r.subject, r.via, r.rpc, r.outcome, r.count, " ".join(r.details)[:60])
            for r in listed
        ]
        headers = ("when", "request", "who", "via", "rpc", "outcome", "count", "details")
        show(
            {"records": list(map(to_json, listed))},
            (lambda: print_table(headers, rows)) if rows else "No record matches.",
        )
