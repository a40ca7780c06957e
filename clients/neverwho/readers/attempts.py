"""Counts a failed attempt once, however many lines of a log tell of it."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from neverwho.readers.log_messages import PAM_VOICE, Meaning
from neverwho.v1.retrieval_pb2 import Event

# How far apart the lines that tell of one attempt may be.
_PAIR_LINES = 2000
_PAIR_SECONDS = 60
# sshd writes its line when PAM's delay after a failure is over.
_DELAY_SECONDS = 5
# So many pairs show that a host's program writes a line of its own.
_HABIT = 3


@dataclass(eq=False, slots=True)
class Told:
    """An event, how often it happened, and what ties it to other lines about the same attempt."""

    event: Event
    count: int
    pid: str
    meaning: Meaning
    paired_voices: set[int] = field(default_factory=set)


def count_once(stream: Iterable[Told]) -> Iterator[Told]:
    """Where sshd and PAM both tell of one failed attempt, PAM's line becomes a plain event."""
    window: deque[tuple[Told, list[tuple[str, str, str]]]] = deque()
    recent: dict[tuple[str, str, str], deque[Told]] = {}
    pairs: Counter[tuple[str, str]] = Counter()
    for told in stream:
        keys = []
        if told.meaning.event_type == "auth_failure":
            host = told.event.host
            keys = [(host, "pid", told.pid)] if told.pid else []
            keys.append((host, "address", told.event.source_address))
            for key in keys:
                others = recent.setdefault(key, deque(maxlen=32))
                for other in reversed(others):
                    if other.meaning.voice != told.meaning.voice and _pair(told, other):
                        pairs[host, told.event.program] += 1
                others.append(told)
        window.append((told, keys))
        if len(window) > _PAIR_LINES:
            oldest, keys = window.popleft()
            for key in keys:
                if recent[key][-1] is oldest:
                    del recent[key]
            yield oldest
    for told, keys in window:
        # A log that ends between the two lines leaves the attempt to the next log, which has sshd's.
        alone = keys and told.meaning.voice >= PAM_VOICE and not told.paired_voices
        expected = alone and pairs[told.event.host, told.event.program] >= _HABIT
        if expected and _near(told, window[-1][0], _DELAY_SECONDS):
            told.event.event_type = "other"
        yield told


def _pair(one: Told, other: Told) -> bool:
    a, b = one.meaning, other.meaning
    if b.voice in one.paired_voices or a.voice in other.paired_voices:
        return False
    if not (one.pid and one.pid == other.pid):
        if one.pid and other.pid and not (a.forked or b.forked):
            return False
        if a.login_name and b.login_name and a.login_name != b.login_name:
            return False
    if not _near(one, other, _PAIR_SECONDS):
        return False
    one.paired_voices.add(b.voice)
    other.paired_voices.add(a.voice)
    (one if a.voice > b.voice else other).event.event_type = "other"
    return True


def _near(one: Told, other: Told, seconds: int) -> bool:
    first, second = (datetime.fromisoformat(told.event.occurred_at) for told in (one, other))
    return bool(first.tzinfo) == bool(second.tzinfo) and abs((first - second).total_seconds()) <= seconds
