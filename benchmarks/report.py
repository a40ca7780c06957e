"""Turns `neverwho bench --json` into the tables and the plot of docs/performance.md. Needs matplotlib.

python benchmarks/report.py RUN.json... > tables.md
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matplotlib import pyplot

Row = dict[str, Any]

PLOT = Path(__file__).resolve().parent.parent / "docs" / "images" / "latency-recall.png"


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}" if number >= 1 else f"{number:.2g}"


def times(row: Row, side: str) -> str:
    p99 = row.get(f"{side}_p99_ms")
    return figure(row[f"{side}_ms"]) + (f" / {figure(p99)}" if p99 else "")


def line(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def dense_table(cells: dict[tuple[str, int], list[Row]]) -> Iterator[str]:
    peers = [row["peer"] for row in next(iter(cells.values()))]
    yield line("Case", "Visible", "neverwho (recall)", *peers, "Fastest peer ÷ ours")
    yield line(*["---"] * (len(peers) + 4))
    for (case, percent), rows in cells.items():
        ratio = min(row["peer_ms"] for row in rows) / rows[0]["ours_ms"]
        ours = f"{times(rows[0], 'ours')} ({rows[0]['recall']:.3f})"
        theirs = [f"{times(row, 'peer')} ({row['peer_recall']:.3f})" for row in rows]
        verdict = f"{ratio:.1f}" if ratio >= 2 else f"**{ratio:.1f}, short**"
        yield line(case.partition(", ")[2], f"{percent}%", ours, *theirs, verdict)


def other_table(rows: list[Row]) -> Iterator[str]:
    yield line("Case", "neverwho", "Against", "Theirs", "Theirs ÷ ours")
    yield line(*["---"] * 5)
    for row in rows:
        ratio = figure(row["peer_ms"] / row["ours_ms"])
        yield line(row["case"], times(row, "ours"), row["peer"], times(row, "peer"), ratio)


def plot(cells: dict[tuple[str, int], list[Row]]) -> None:
    """Every setting that was tried, for the first case."""
    case = next(iter(cells))[0]
    canvas, panels = pyplot.subplots(1, 3, figsize=(11, 3.6), sharey=True, layout="constrained")
    for panel, percent in zip(panels, (5, 20, 100), strict=True):
        points = defaultdict(set)
        for point in (point for row in cells[case, percent] for point in row["sweep"]):
            points[point["system"]].add((point["recall"], point["p50_ms"]))
        for (system, tried), marker in zip(points.items(), "os^", strict=True):
            panel.scatter(*zip(*tried, strict=True), label=system, marker=marker, s=24)
        panel.axvline(0.99, color="grey", linestyle=":")
        panel.set(yscale="log", xlim=(0.85, 1.005), xlabel="recall@10", title=f"{percent}% visible")
    panels[0].set_ylabel("median ms")
    panels[0].legend()
    canvas.suptitle(case.capitalize())
    canvas.savefig(PLOT, dpi=100)


if __name__ == "__main__":
    measured = [row for file in sys.argv[1:] for row in json.loads(Path(file).read_text("utf-8"))["rows"]]
    dense = defaultdict(list)
    for row in measured:
        if "recall" in row:
            dense[row["case"], row["visible_percent"]].append(row)
    if dense:
        plot(dense)
        print(*dense_table(dense), "", sep="\n")
    print(*other_table([row for row in measured if "recall" not in row]), sep="\n")
