"""Writes the Python stubs of the protos; with --check, fails if the committed ones differ."""

import os
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

PROTOS = Path(__file__).resolve().parent.parent / "protos"


def generate(folder: Path) -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    sources = sorted(PROTOS.rglob("*.proto"))
    with_services = [path for path in sources if "\nservice " in path.read_text("utf-8")]
    include = ["protoc", f"-I{PROTOS}", f"-I{files('grpc_tools') / '_proto'}"]
    for outputs, paths in (
        ([f"--python_out={folder}", f"--mypy_out=quiet:{folder}"], sources),
        ([f"--grpc_python_out={folder}", f"--mypy_grpc_out=quiet:{folder}"], with_services),
    ):
        if protoc.main([*include, *outputs, *map(str, paths)]):
            sys.exit("protoc failed")


def stubs_in(folder: Path) -> dict[Path, bytes]:
    paths = [*folder.rglob("*_pb2*.py"), *folder.rglob("*_pb2*.pyi")]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


if __name__ == "__main__":
    if "--check" not in sys.argv:
        generate(PROTOS)
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        if stubs_in(Path(scratch)) != stubs_in(PROTOS):
            sys.exit("The committed stubs differ from the protos. Run `make stubs`.")
