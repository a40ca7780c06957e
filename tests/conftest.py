"""Every test runs against a stack and a database made for this run, and never any other."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from neverwho.local.stack import Stack
from neverwho.sdk import Client, throwaway_tenant
from neverwho.sdk.endpoints import VARIABLES
from neverwho.sdk.home import Home

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    if named := [name for name in ("NEVERWHO_DATABASE_URL", *VARIABLES.values()) if os.environ.get(name)]:
        raise pytest.UsageError(f"The tests use a throwaway database and no other: unset {', '.join(named)}.")
    for name in [name for name in os.environ if name.startswith("NEVERWHO_")]:
        del os.environ[name]
    home = tempfile.TemporaryDirectory(prefix="neverwho-tests-")
    config.add_cleanup(home.cleanup)
    os.environ.update(NEVERWHO_HOME=home.name, NEVERWHO_TIME_ZONE="Asia/Seoul")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def stack():
    """The four services and PostgreSQL, as real processes. Tests that stop one make their own."""
    running = Stack(Home())
    running.up()
    yield running
    running.down()


@pytest.fixture(scope="session")
def client(stack):
    with Client(stack.endpoints) as connected:
        yield connected


@pytest.fixture
def tenant(stack, client):
    with throwaway_tenant(client, stack.secrets.verifier_credential) as made:
        yield made


@pytest.fixture(scope="module")
def module_tenant(stack, client):
    with throwaway_tenant(client, stack.secrets.verifier_credential) as made:
        yield made


class Command:
    """Runs `neverwho` as a user would."""

    def __init__(self, **environment):
        self.environment = environment

    def run(self, *arguments, stdin=""):
        command = [sys.executable, "-m", "neverwho.cli", *map(str, arguments)]
        return subprocess.run(
            command,
            env=os.environ | self.environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=1500,
        )

    def json(self, *arguments, stdin=""):
        done = self.run(*arguments, "--json", stdin=stdin)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def error(self, *arguments, stdin=""):
        """The one line that a failing command prints."""
        done = self.run(*arguments, stdin=stdin)
        assert done.returncode != 0, done.stdout
        (line,) = done.stderr.splitlines()
        return line


@pytest.fixture
def cli(tenant):
    return Command(NEVERWHO_TENANT=tenant.name)
