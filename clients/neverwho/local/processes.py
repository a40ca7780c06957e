"""Processes that outlive the command that started them, and ports for them."""

import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import psutil

from neverwho.common.errors import SetupError

_STOP_SECONDS = 30
# A port is chosen well before its process binds it. The system could give one of its own range to any
# socket meanwhile, or offer it twice, so these lie below that range and are taken in turn.
_PORTS = range(20_000, 30_000)
_turns = count(secrets.randbelow(len(_PORTS)))


def _started(process: psutil.Process) -> float:
    """Seconds from boot to the process's start, which setting the clock does not change."""
    return process.create_time() - psutil.boot_time()


class Process(NamedTuple):
    pid: int
    # Process ids are reused. Only the pair names the process that we started.
    started: float

    @classmethod
    def spawn(
        cls, command: Sequence[str], environment: Mapping[str, str], log: Path, cwd: Path | None = None
    ) -> "Process":
        with log.open("ab") as output:
            child = psutil.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                cwd=cwd,
            )
        return cls(child.pid, _started(child))

    def is_running(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            return abs(_started(process) - self.started) < 1.5 and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def send(self, number: signal.Signals) -> None:
        if self.is_running():
            with suppress(psutil.NoSuchProcess):
                psutil.Process(self.pid).send_signal(number)

    def stop(self, number: signal.Signals = signal.SIGTERM) -> None:
        for sent in (number, signal.SIGKILL):
            self.send(sent)
            deadline = time.monotonic() + _STOP_SECONDS
            while self.is_running() and time.monotonic() < deadline:
                time.sleep(0.02)
        # A dead child of ours still holds its id, which PostgreSQL takes for a live server.
        with suppress(psutil.Error):
            psutil.Process(self.pid).wait(0)

    def wait_until(self, is_ready: Callable[[], bool], name: str, log: Path, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not is_ready():
            if not self.is_running():
                last = (log.read_text("utf-8", "replace").strip().splitlines() or ["no output"])[-1]
                raise SetupError(f"{name} did not start: {last.removeprefix('neverwho: ')} (log: {log})")
            if time.monotonic() > deadline:
                raise SetupError(f"{name} was not ready after {seconds:.0f} seconds: see {log}")
            time.sleep(0.05)


def free_port(wanted: int = 0) -> int | None:
    """The wanted port on loopback, or any if it is zero. None if it is in use."""
    if not wanted:
        in_turn = (_PORTS[turn % len(_PORTS)] for turn in islice(_turns, len(_PORTS)))
        return next(filter(free_port, in_turn), None)
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", wanted))
        except OSError:
            return None
        return wanted


def any_port() -> int:
    if port := free_port():
        return port
    raise SetupError("no port on 127.0.0.1 is free: close some programs")
