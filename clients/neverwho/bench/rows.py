"""What a benchmark case reports."""

from dataclasses import dataclass

from neverwho.bench.stopwatch import Timing


@dataclass(frozen=True)
class SweepPoint:
    """One setting of one system, for a plot of latency against recall."""

    system: str
    setting: str
    p50_ms: float
    p99_ms: float
    recall: float
    queries: int
    """Fewer than all if the setting was slow, or could no longer reach the recall or win."""


@dataclass(frozen=True, kw_only=True)
class Row:
    """One case against one peer. Times are medians unless named p99; memory is bytes for each passage."""

    case: str
    ours_ms: float
    peer: str
    peer_ms: float
    ours_p99_ms: float | None = None
    peer_p99_ms: float | None = None
    ours_bytes: int | None = None
    peer_bytes: int | None = None
    visible_percent: int | None = None
    recall: float | None = None
    peer_recall: float | None = None
    note: str = ""
    sweep: tuple[SweepPoint, ...] = ()

    @property
    def speedup(self) -> float:
        return self.peer_ms / self.ours_ms


def compare(case: str, ours: Timing, peer: str, theirs: Timing) -> Row:
    """The row for two timings. `dataclasses.replace` adds what else is known."""
    return Row(
        case=case,
        ours_ms=ours.p50_ms,
        peer=peer,
        peer_ms=theirs.p50_ms,
        ours_p99_ms=ours.p99_ms,
        peer_p99_ms=theirs.p99_ms,
    )
