"""The contracts can fail: each forbidden import, written in a copy of the tree, breaks its contract."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FORBIDDEN = {
    "orders/reads.py": ("from ..auth import signing", "neverwho.orders.reads -> neverwho.auth.signing"),
    "llm_gateway/service.py": ("from ..common import database", "neverwho.common.database -> asyncpg"),
    "retrieval/service.py": ("from .. import contract", "neverwho.retrieval.service -> neverwho.contract"),
    "common/access.py": ("import socket", "neverwho.common.access -> socket"),
}


def test_relative_and_indirect_imports_are_caught(tmp_path):
    for source in ("protos", "clients", "services/*"):
        for package in ROOT.glob(f"{source}/neverwho"):
            shutil.copytree(package, tmp_path / "neverwho", dirs_exist_ok=True)
    for name, (line, _) in FORBIDDEN.items():
        with (tmp_path / "neverwho" / name).open("a") as file:
            print(line, file=file)
    command = [
        Path(sys.executable).with_name("lint-imports"),
        "--no-cache",
        "--config",
        ROOT / ".importlinter",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"COLUMNS": "300"}, capture_output=True, text=True
    )
    assert "0 kept, 4 broken" in done.stdout
    assert [chain for _, chain in FORBIDDEN.values() if chain not in done.stdout] == []
