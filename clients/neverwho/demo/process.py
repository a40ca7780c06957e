"""The demo's console runs in a process of its own, which never holds the operator's credential."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict

from neverwho.common.errors import SetupError
from neverwho.demo.keys import SampleKeys, sample_keys
from neverwho.sdk import Endpoints, Tenant
from neverwho.sdk.endpoints import VARIABLES


def serve_demo(tenant: Tenant, port: int = 0) -> None:
    """Prints the address, and returns after Ctrl-C."""
    addresses = {name: tenant.client.endpoints.address(name) for name in VARIABLES}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEVERWHO_")}
    with (
        sample_keys(tenant) as keys,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            env=environment,
            text=True,
            start_new_session=True,
        ) as child,
        suppress(KeyboardInterrupt),
    ):
        given = {"keys": asdict(keys), "addresses": addresses, "port": port}
        print(json.dumps(given), file=child.stdin, flush=True)
        if child.wait():
            raise SetupError("the demo's console stopped: its own message is above")


def _stop_with_parent() -> None:
    """The pipe closes when the parent leaves, however it leaves."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _main() -> None:
    from neverwho.console.app import serve
    from neverwho.demo.side_by_side import make_demo_app

    given = json.loads(sys.stdin.readline())
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        serve(*make_demo_app(SampleKeys(**given["keys"]), Endpoints(**given["addresses"]), given["port"]))
    except SetupError as error:
        sys.exit(f"neverwho: {error}")


if __name__ == "__main__":
    _main()
