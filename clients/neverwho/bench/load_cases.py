"""Loads, against the least that they could take, and the queries on many events."""

import gzip
import io
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from neverwho.bench import usual
from neverwho.bench.corpus import Corpus
from neverwho.bench.rig import Rig, in_turns
from neverwho.bench.rows import Row, compare
from neverwho.bench.stopwatch import measure
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from neverwho.v1.retrieval_pb2 import Event

_RUNS = range(3)


def document_rows(rig: Rig, corpus: Corpus) -> Iterator[Row]:
    texts = corpus.texts[:500]

    def ours(run: int) -> None:
        for start in range(0, len(texts), 50):
            document = Document(
                name=f"{run}-{start}", sections=[Section(text=text) for text in texts[start : start + 50]]
            )
            rig.tenant.admin.put_document(document, Access(groups=["loaded"]))

    model = usual.float32_model()
    model.encode(texts[:8])
    theirs = measure(lambda _: model.encode(texts), _RUNS, warm_up=0)
    yield compare(
        f"loading {len(texts)} passages", measure(ours, _RUNS, warm_up=0), "float32 encode alone", theirs
    )


def _write_order_lines(file: Path, lines: int) -> None:
    """A wholesale shop's export: about 21 lines an order, and a quarter of the orders with no customer."""
    chance, order, customer = random.Random(0), 500_000, ""
    with gzip.open(file, "wt", compresslevel=1) as output:
        print("InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID", file=output)
        for line in range(lines):
            if not line or chance.random() < 1 / 21:
                order += 1
                customer = f"{chance.randrange(12_000, 16_400)}.0" if chance.random() < 0.75 else ""
            at, product = (
                datetime(2026, 1, 1) + timedelta(minutes=9 * (order - 500_000)),
                chance.randrange(4000),
            )
            item = f"{product},PAINTED METAL LANTERN {product},{chance.randrange(1, 25)}"
            print(f"{order},{item},{at},{product % 700 / 100:.2f},{customer}", file=output)


def order_line_rows(rig: Rig, lines: int) -> Iterator[Row]:
    file = rig.stack.home.folder / "orders.csv.gz"
    _write_order_lines(file, lines)

    def neverwho(*arguments: str) -> None:
        command = [sys.executable, "-m", "neverwho.cli", *arguments]
        subprocess.run(command, env=rig.command_environment(), capture_output=True, check=True)

    def load(run: int) -> None:
        neverwho("load", "orders", str(file), "--currency=GBP", f"--tenant=shop-{run}")

    def copy(method: str, run: int) -> None:
        rig.run(rig.owner.copy_to_table(f"{method}_{run}", source=io.BytesIO(stored.getvalue())))

    stored, runs = io.BytesIO(), range(1, 6)
    for run in (0, *runs):
        neverwho("tenant", "create", f"shop-{run}")
        for table in (f"bare_{run}", f"lz4_{run}"):
            rig.run(rig.owner.execute(f"CREATE TABLE {table} (LIKE orders.orders INCLUDING ALL)"))
        rig.run(rig.owner.execute(f"ALTER TABLE lz4_{run} ALTER items SET COMPRESSION lz4"))
    load(0)
    rig.run(rig.owner.copy_from_query("SELECT * FROM orders.orders WHERE tenant = 'shop-0'", output=stored))
    peers = {"COPY": partial(copy, "bare"), "COPY with lz4": partial(copy, "lz4")}
    times = in_turns({"ours": load, **peers}, runs, turn=1, warm_up=0)
    for peer in peers:
        row = compare(f"neverwho load orders, {lines:,} lines", times["ours"], peer, times[peer])
        yield replace(row, note="COPY gets one ready row for each order; ours reads a gzipped CSV of lines")


def _events(count: int) -> Iterator[Event]:
    for n in range(count):
        address = f"203.0.113.{n * 7 % 251}"
        yield Event(
            occurred_at=(datetime(2026, 6, 25) - timedelta(seconds=3 * n)).isoformat(),
            event_type="auth_failure" if n % 10 == 0 else "other",
            host=f"web-{n % 23}",
            source_address=address,
            message=f"Connection from {address} port {n % 60_000}",
        )


def event_rows(rig: Rig, count: int) -> Iterator[Row]:
    """A caller who sees all of a large log, against one who sees only a small one in the same table."""
    few = min(1000, count)
    rig.tenant.admin.load_events(_events(count), Access(groups=["large"]))
    small = (Event(occurred_at=e.occurred_at, event_type=e.event_type, host=e.host) for e in _events(few))
    rig.tenant.admin.load_events(small, Access(groups=["small"]))
    rig.run(rig.owner.execute("VACUUM ANALYZE retrieval.events"))
    calls = {group: rig.tenant.user(group, [group]).call for group in ("large", "small")}
    for name, arguments in {
        "one day's failed logins": {"event_type": "auth_failure", "date_from": "2026-06-24"},
        "all failed logins by address": {"event_type": "auth_failure", "group_by": "source_address"},
        "a text anywhere": {"text": "port 4711"},
    }.items():
        times = in_turns(
            {group: partial(call, "query_events") for group, call in calls.items()}, [arguments] * 5
        )
        yield compare(
            f"QueryEvents, {name}, {count:,} visible", times["large"], f"{few:,} visible", times["small"]
        )
