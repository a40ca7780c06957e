import subprocess
import sys

import pytest

# gRPC's handlers abort a forked child now and then. This one does so every time.
PROGRAM = """
import ctypes
from neverwho.local import postgres

postgres.programs()
libc = ctypes.CDLL(None)
assert libc.__register_atfork(None, None, libc.abort, None) == 0
with postgres.throwaway() as url:
    print(url)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs glibc")
def test_postgresql_starts_from_a_process_that_cannot_fork_safely():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout.startswith("postgresql://"), done.stderr
