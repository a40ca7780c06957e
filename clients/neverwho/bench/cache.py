"""What takes long to make is kept in the user's cache folder, under a digest of all that it was made from."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import ArrayLike, NDArray


def folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "neverwho" / "bench"


def _path(key: list[str]) -> Path:
    folder().mkdir(parents=True, exist_ok=True)
    return folder() / hashlib.sha256(json.dumps(key).encode()).hexdigest()[:24]


def cached_array(key: list[str], compute: Callable[[], ArrayLike]) -> NDArray[Any]:
    file = _path(key).with_suffix(".npy")
    if not file.exists():
        draft = file.with_suffix(f".{os.getpid()}.npy")
        np.save(draft, compute())
        draft.replace(file)
    array: NDArray[Any] = np.load(file)
    return array


def cached_folder(key: list[str], fill: Callable[[Path], object]) -> Path:
    """A folder that `fill` has filled to the end, now or in an earlier run.

    Its files are read once, so that nothing that is timed waits for the disk.
    """
    filled = _path(key)
    with FileLock(filled.with_suffix(".lock")):
        if not filled.exists():
            draft = filled.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            fill(draft)
            draft.rename(filled)
    for file in filter(Path.is_file, filled.rglob("*")):
        with file.open("rb") as opened:
            while opened.read(2**20):
                pass
    return filled
