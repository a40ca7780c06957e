"""Embedded PostgreSQL with pgvector, from conda-forge."""

import asyncio
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from neverwho.common.errors import SetupError
from neverwho.local.processes import Process, any_port

MAJOR = 18
DATABASE = "neverwho"
OWNER = "neverwho_owner"

_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "max_connections": "200",
    "shared_buffers": "512MB",
    "max_wal_size": "2GB",
    # An error's detail and statement can hold users' data.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
}

# subprocess's own `user=` forks, and the fork of a process that is using gRPC sometimes aborts.
_AS_USER = """import os, sys
os.setgroups([]); os.setgid({0.pw_gid}); os.setuid({0.pw_uid}); os.execv(sys.argv[1], sys.argv[1:])"""


def _is_root() -> bool:
    return os.geteuid() == 0


def programs() -> Path:
    """The folder of PostgreSQL's programs, which the first use installs."""
    # root's own cache is closed to the user that PostgreSQL runs as.
    cache = Path("/var/cache" if _is_root() else os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    prefix = cache / "neverwho" / f"postgresql-{MAJOR}"
    installed = prefix / "installed"
    if not installed.exists():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_suffix(".lock")):
            if not installed.exists():
                asyncio.run(_install(prefix))
                installed.touch()
    return prefix / "bin"


async def _install(prefix: Path) -> None:
    import rattler

    print(f"Installing PostgreSQL {MAJOR} and pgvector into {prefix}", file=sys.stderr)
    try:
        specs = [f"postgresql {MAJOR}.*", "pgvector"]
        records = await rattler.solve(
            ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, cache_dir=prefix.with_name("packages"))
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise SetupError(
            f"PostgreSQL could not be installed from conda-forge ({cause}): "
            "check the network, or set NEVERWHO_DATABASE_URL"
        ) from error


def _command(folder: Path, *command: str | Path) -> list[str]:
    """PostgreSQL will not run as root. Hands the folder to `nobody`, and makes the command run as them."""
    if _is_root():
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        command = (sys.executable, "-ISc", _AS_USER.format(nobody), *command)
    return [str(word) for word in command]


def _data_option(folder: Path) -> str:
    """`nobody` may be unable to walk to the folder, but can always reach its working directory."""
    return "-D" + ("/proc/self/cwd" if _is_root() and sys.platform == "linux" else str(folder))


def _environment() -> dict[str, str]:
    return {"PATH": os.defpath, "LC_ALL": "C"}


def _run(folder: Path, program: str, *arguments: str, script: str = "") -> None:
    done = subprocess.run(
        _command(folder, programs() / program, *arguments),
        input=script,
        cwd=folder,
        env=_environment(),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        last = done.stderr.strip().rpartition("\n")[2]
        raise SetupError(
            f"PostgreSQL's {program} failed ({last}): check the space and permissions of {folder.parent}"
        )


def _create(folder: Path, password: str) -> None:
    """The owner is no superuser, so policies bind it too. The superuser has no password and cannot log in."""
    draft = folder.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    data = _data_option(draft)
    locale = ("--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8")
    _run(draft, "initdb", data, "--username=postgres", "--auth=reject", *locale)
    (draft / "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
    single = ("--single", data, "-c", "exit_on_error=on")
    role = f"CREATE ROLE {OWNER} LOGIN CREATEROLE PASSWORD '{password}'"
    _run(draft, "postgres", *single, "postgres", script=f"{role}\nCREATE DATABASE {DATABASE} OWNER {OWNER}\n")
    _run(draft, "postgres", *single, DATABASE, script="CREATE EXTENSION vector\n")
    draft.rename(folder)


def start(folder: Path, port: int, password: str, log: Path) -> Process:
    """Starts the server of a data folder, which is created if it is new, and waits until it is ready."""
    if not folder.exists():
        _create(folder, password)
    settings = [f"--{name}={value}" for name, value in (_SETTINGS | {"port": str(port)}).items()]
    command = _command(folder, programs() / "postgres", _data_option(folder), *settings)
    server = Process.spawn(command, _environment(), log, cwd=folder)
    try:
        server.wait_until(lambda: is_ready(port), "PostgreSQL", log, 300)
    except BaseException:
        stop(server)
        raise
    return server


def is_ready(port: int) -> bool:
    command = [f"{programs()}/pg_isready", "-q", "-h127.0.0.1", f"-p{port}", f"-U{OWNER}", f"-d{DATABASE}"]
    return subprocess.run(command, env=_environment()).returncode == 0


def stop(server: Process) -> None:
    server.stop(signal.SIGINT)


def owner_url(port: int, password: str) -> str:
    return f"postgresql://{OWNER}:{password}@127.0.0.1:{port}/{DATABASE}"


@contextmanager
def throwaway() -> Iterator[str]:
    """A new server that is deleted afterwards. Yields its owner's URL."""
    with tempfile.TemporaryDirectory(prefix="neverwho-") as scratch:
        port, password = any_port(), secrets.token_hex(16)
        server = start(Path(scratch, "postgres"), port, password, Path(scratch, "postgres.log"))
        try:
            yield owner_url(port, password)
        finally:
            stop(server)
