"""Finds a model's files, and tells one model from another."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import snapshot_download

from neverwho.retrieval.embedder.base import ModelError

_FILES = ["*.json", "model.safetensors"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def fetch_model(name_or_folder: str) -> Path:
    """Returns the model's folder. A cached model is found without the network."""
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        return folder
    try:
        return _cached(name_or_folder) or _snapshot(name_or_folder, offline=False)
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the disk's.
        raise ModelError(
            f"the embedding model {name_or_folder!r} is not a folder and could not be downloaded "
            f"({type(error).__name__}); check the name and the network, or give a model folder"
        ) from error


def _cached(name: str) -> Path | None:
    try:
        folder = _snapshot(name, offline=True)
    except FileNotFoundError:
        return None
    # An interrupted download leaves a snapshot with some of its files.
    whole = all((folder / file).exists() for file in ("config.json", "tokenizer.json", "model.safetensors"))
    return folder if whole else None


def _snapshot(name: str, *, offline: bool) -> Path:
    return Path(
        snapshot_download(
            name, allow_patterns=_FILES, ignore_patterns=_OTHER_RUNTIMES, local_files_only=offline
        )
    )


def fingerprint(files: Iterable[Path], settings: str) -> str:
    """A short hash of the files' contents and of the settings that shape a vector."""
    digest = hashlib.sha256(settings.encode())
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
