"""A stack of its own for the cases that go through the services."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import asyncpg
import grpc

from neverwho.bench import usual
from neverwho.bench.peers import connected
from neverwho.bench.stopwatch import Timing, timed
from neverwho.common.database import Row
from neverwho.common.errors import SetupError
from neverwho.local.stack import Stack
from neverwho.sdk import Client, Tenant
from neverwho.sdk.home import Home

T = TypeVar("T")


@dataclass(frozen=True)
class Rig:
    stack: Stack
    tenant: Tenant
    # The tables' owner, and what makes its calls blocking.
    owner: "asyncpg.Connection[Row]"
    run: Callable[[Coroutine[Any, Any, Any]], Any]
    usual: grpc.Channel

    def command_environment(self) -> dict[str, str]:
        """An installed program has its bytecode, whatever this shell says."""
        home, dropped = self.stack.home.folder, ("NEVERWHO_", "PYTHONDONTWRITEBYTECODE")
        mine = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        return mine | {"NEVERWHO_HOME": str(home), "PYTHONPYCACHEPREFIX": str(home / "bytecode")}

    def python(self, *arguments: str) -> None:
        subprocess.run(
            [sys.executable, *arguments], env=self.command_environment(), capture_output=True, check=True
        )


@contextmanager
def rig() -> Iterator[Rig]:
    if os.environ.get("NEVERWHO_DATABASE_URL") or os.environ.get("NEVERWHO_MODEL"):
        raise SetupError("the benchmark makes its own stack: unset NEVERWHO_DATABASE_URL and NEVERWHO_MODEL")
    with tempfile.TemporaryDirectory(prefix="neverwho-") as scratch:
        stack = Stack(Home(Path(scratch)))
        stack.up()
        try:
            with (
                Client(stack.endpoints) as client,
                connected(stack.owner_url) as (runner, owner),
                usual.served(stack) as peer,
            ):
                tenant = Tenant(client, stack.secrets.operator_credential, "default")
                yield Rig(stack, tenant, owner, runner.get_loop().run_until_complete, peer)
        finally:
            stack.down()


def in_turns(
    calls: Mapping[str, Callable[[T], object]], inputs: Sequence[T], turn: int = 20, warm_up: int = 3
) -> dict[str, Timing]:
    """Times each call on a few inputs in turn, so that the machine's drift falls on all alike."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for start in range(0, len(inputs), turn):
        for name, call in calls.items():
            samples[name] += [
                ms for ms, _ in timed(call, inputs[start : start + turn], 0 if start else warm_up)
            ]
    return {name: Timing.of(times) for name, times in samples.items()}
