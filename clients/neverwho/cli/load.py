"""load orders, transactions, customers and events. Each is all or nothing."""

import gc
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby, islice
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click
from google.protobuf.message import Message

from neverwho.cli import connect
from neverwho.cli.access import access_options, given_access, required_access
from neverwho.cli.load_documents import load_documents
from neverwho.cli.output import counted, progress, show
from neverwho.cli.reading import FILE, given_options, read_options, report_json, report_lines
from neverwho.common.narrowing import to_json
from neverwho.readers.customers import read_customers
from neverwho.readers.documents import read_manifest
from neverwho.readers.errors import ReadError
from neverwho.readers.events import read_events
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.orders import read_orders
from neverwho.readers.transactions import read_transactions
from neverwho.sdk.loading import encoded_batches
from neverwho.v1.retrieval_admin_pb2 import Access, LoadEventsRequest
from neverwho.v1.retrieval_pb2 import Event

_SORTED_EVENTS = 10_000


@click.group(commands=[load_documents])
def load() -> None:
    """Load documents, events, orders, transactions or customers."""


def _send(what: str, report: Report, send: Callable[[], Message]) -> None:
    # Rows come and go by the million, and hold no cycles for the collector to find.
    gc.set_threshold(100_000)
    with progress(lambda: f"Loading {what}: {report.lines:,} lines read"):
        counts = to_json(send())
    outcome = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    summary = f"Read {counted(report.lines, 'line')}. {what.capitalize()}: {outcome}."
    show(counts | report_json(report), "\n".join([summary, *report_lines(report)]))


def _load_table(what: str, file: str, read: Callable[[Path, ReadOptions, Report], Iterator[Any]]) -> None:
    report, send = Report(), getattr(connect.admin(), f"load_{what}")
    rows = read(Path(file), given_options(), report)
    _send(what, report, lambda: send(rows))


@load.command()
@click.argument("file", type=FILE)
@read_options("--currency", "--owner", "--date-order", "--decimal")
@connect.tenant_options
def orders(file: str) -> None:
    """Load orders, or order lines. An order that is there already is replaced."""
    _load_table("orders", file, read_orders)


@load.command()
@click.argument("file", type=FILE)
@read_options("--owner", "--currency", "--account", "--date-order", "--decimal")
@connect.tenant_options
def transactions(file: str) -> None:
    """Load a bank or card statement. A transaction that is there already does not count twice."""
    _load_table("transactions", file, read_transactions)


@load.command()
@click.argument("file", type=FILE)
@read_options("--decimal")
@connect.tenant_options
def customers(file: str) -> None:
    """Load customers' names, grades and points."""
    _load_table("customers", file, read_customers)


@load.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@access_options
@click.option(
    "--manifest", type=FILE, help="A table that gives each host's access. ACCESS covers the other hosts."
)
@read_options("--year", "--date-order")
@connect.tenant_options
def events(files: tuple[str, ...], manifest: str | None) -> None:
    """Load security logs: syslog, journald JSON, JSON Lines or CSV."""
    otherwise = given_access() if manifest else required_access()
    by_host = read_manifest(Path(manifest)) if manifest else None
    admin, options, report = connect.admin(), given_options(), Report()
    now = datetime.now(ZoneInfo(admin.principal.time_zone)) if admin.principal else None

    def access_of(host: str) -> Access:
        if access := (by_host and by_host.access_for(host)) or otherwise:
            return access
        raise ReadError(
            f"{manifest} gives host {host!r} no access: add a row for it, or give ACCESS for the rest"
        )

    def host_of(event: Event) -> str:
        return event.host if by_host else ""

    def requests() -> Iterator[LoadEventsRequest]:
        for file in files:
            yield LoadEventsRequest(next_file=True)
            rows = read_events(Path(file), options, report, now=now)
            # Hosts take turns in a log, and a message has one label.
            while chunk := sorted(islice(rows, _SORTED_EVENTS), key=host_of):
                for host, of_host in groupby(chunk, host_of):
                    yield from encoded_batches(LoadEventsRequest, of_host, end=False, access=access_of(host))
        if not report.lines:
            raise ReadError(f"{files[0]}: is empty; name a log that has lines")
        yield LoadEventsRequest(end=True)

    _send("events", report, lambda: admin.retrieval_admin.LoadEvents(requests()))
