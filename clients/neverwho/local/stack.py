"""Starts, watches and stops the local stack of one home folder."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path

import grpc
from filelock import FileLock
from grpc_health.v1 import health_pb2, health_pb2_grpc
from pydantic import SecretStr
from tzlocal import get_localzone_name

from neverwho.common.channels import open_channel
from neverwho.common.errors import SetupError
from neverwho.common.principal import Audience
from neverwho.local import postgres
from neverwho.local.environment import inherited, without_user
from neverwho.local.processes import Process, any_port, free_port
from neverwho.operations.migrate import MigrationSettings, migrate
from neverwho.operations.stack_secrets import StackSecrets
from neverwho.sdk.endpoints import VARIABLES, Endpoints
from neverwho.sdk.home import Home

SERVICES = tuple(VARIABLES)
POSTGRES = "postgres"
# Retrieval is ready only once its index is loaded.
_START_SECONDS = 1800


def is_serving(address: str) -> bool:
    with open_channel(address) as channel:
        try:
            reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=2)
        except grpc.RpcError:
            return False
    return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)


class Stack:
    def __init__(self, home: Home | None = None) -> None:
        self.home = home or Home()
        self._refresh()

    def _refresh(self) -> None:
        state = self.home.read("stack")
        self.ports: dict[str, int] = state.get("ports", {})
        self.processes = {name: Process(*process) for name, process in state.get("processes", {}).items()}
        # An outside server's URL, once given, stays this home's database.
        self._outside_url: str = state.get("database_url", "")

    def _save(self) -> None:
        self.home.write(
            "stack", {"ports": self.ports, "processes": self.processes, "database_url": self._outside_url}
        )

    @cached_property
    def secrets(self) -> StackSecrets:
        if not self.home.read("secrets"):
            self.home.write("secrets", asdict(StackSecrets()))
        return StackSecrets(**self.home.read("secrets"))

    @property
    def endpoints(self) -> Endpoints:
        return Endpoints.local(self.home)

    @property
    def owner_url(self) -> str:
        return self._outside_url or postgres.owner_url(self.ports[POSTGRES], self.secrets.owner_password)

    def address(self, name: str) -> str:
        return f"127.0.0.1:{self.ports[name]}"

    def log(self, name: str) -> Path:
        (self.home.folder / "logs").mkdir(mode=0o700, exist_ok=True)
        return self.home.folder / "logs" / f"{name}.log"

    def environment(self, service: Audience) -> dict[str, str]:
        """The NEVERWHO_ variables that the stack gives a service."""
        if service == "llm_gateway":
            given = {VARIABLES[other]: self.address(other) for other in SERVICES if other != service}
        else:
            given = {"NEVERWHO_DATABASE_URL": without_user(self.owner_url)}
        return given | self.secrets.environment(service) | {"NEVERWHO_LISTEN": self.address(service)}

    def spawn(self, service: Audience, log: Path, overrides: Mapping[str, str] | None = None) -> Process:
        """Starts one process of a service, and does not wait for it."""
        command = [sys.executable, "-P", "-m", "neverwho.cli", "serve", service]
        return Process.spawn(
            command, {**inherited(service), **self.environment(service), **(overrides or {})}, log
        )

    def is_running(self, name: str) -> bool:
        return name in self.processes and self.processes[name].is_running()

    def _parts(self) -> tuple[str, ...]:
        return SERVICES if self._outside_url else (POSTGRES, *SERVICES)

    def status(self) -> dict[str, str]:
        """Each part as healthy, unhealthy or stopped."""

        def state(name: str) -> str:
            if not self.is_running(name):
                return "stopped"
            is_ready = (
                postgres.is_ready(self.ports[name]) if name == POSTGRES else is_serving(self.address(name))
            )
            return "healthy" if is_ready else "unhealthy"

        return {name: state(name) for name in self._parts()}

    def _choose_ports(self, first: int | None) -> None:
        others_run = any(map(self.is_running, self._parts()))
        for place, name in enumerate((*SERVICES, POSTGRES)):
            if name not in self._parts() or self.is_running(name):
                continue
            wanted = first + place if first else self.ports.get(name, 0)
            port = free_port(wanted)
            # A running service has been told the others' addresses, so those cannot move.
            if port is None and (first or others_run):
                remedy = "choose another --port" if first else "run `neverwho down` and `neverwho up`"
                raise SetupError(f"port {wanted}, for {name}, is in use: free it, or {remedy}")
            self.ports[name] = port or any_port()

    def migration_settings(self) -> MigrationSettings:
        secrets = self.secrets.database_secrets
        return MigrationSettings.load(
            database_url=SecretStr(self.owner_url),
            time_zone=os.environ.get("NEVERWHO_TIME_ZONE") or get_localzone_name() or "UTC",
            **{f"{name}_database_secret": SecretStr(secret) for name, secret in secrets.items()},
        )

    def up(
        self,
        first_port: int | None = None,
        say: Callable[[str], None] = lambda line: None,
        services: Sequence[Audience] = SERVICES,
    ) -> None:
        """Starts what is not running and waits until all is healthy. On failure it stops what it started."""
        self.home.create()
        with FileLock(self.home.folder / "lock"):
            self._refresh()
            before, known_url = dict(self.processes), self._outside_url
            self._outside_url = os.environ.get("NEVERWHO_DATABASE_URL") or known_url
            if self._outside_url != known_url and any(map(self.is_running, SERVICES)):
                raise SetupError("the stack is running on another database: run `neverwho down` first")
            self._choose_ports(first_port)
            try:
                self._start(say, services)
            except BaseException:
                self._outside_url = known_url
                self._stop([name for name, process in self.processes.items() if before.get(name) != process])
                raise

    def _start(self, say: Callable[[str], None], services: Sequence[Audience]) -> None:
        if POSTGRES in self._parts() and not self.is_running(POSTGRES):
            say("Starting PostgreSQL")
            self.processes[POSTGRES] = postgres.start(
                self.home.folder / POSTGRES,
                self.ports[POSTGRES],
                self.secrets.owner_password,
                self.log(POSTGRES),
            )
            self._save()
        asyncio.run(migrate(self.migration_settings()))
        for service in services:
            if not self.is_running(service):
                self.processes[service] = self.spawn(service, self.log(service))
                self._save()
        for service in services:
            say(f"Waiting for {service}")
            is_ready = partial(is_serving, self.address(service))
            self.processes[service].wait_until(is_ready, service, self.log(service), _START_SECONDS)

    def down(self) -> None:
        if self.home.folder.exists():
            with FileLock(self.home.folder / "lock"):
                self._refresh()
                self._stop(list(self.processes))

    def _stop(self, names: list[str]) -> None:
        services = [self.processes.pop(name) for name in names if name != POSTGRES]
        for service in services:
            service.send(signal.SIGTERM)
        for service in services:
            service.stop()
        if POSTGRES in names:
            postgres.stop(self.processes.pop(POSTGRES))
        self._save()
