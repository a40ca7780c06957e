"""The folder of the local stack and of a sign-in: NEVERWHO_HOME, or ~/.neverwho."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from neverwho.common.errors import SetupError


def _default_folder() -> Path:
    return Path(os.environ.get("NEVERWHO_HOME") or "~/.neverwho").expanduser().absolute()


@dataclass(frozen=True)
class Home:
    folder: Path = field(default_factory=_default_folder)

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def read(self, name: str) -> dict[str, Any]:
        path = self.folder / f"{name}.json"
        try:
            return dict(json.loads(path.read_text("utf-8")))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise SetupError(f"{path} is damaged: restore it from a backup") from None

    def write(self, name: str, content: dict[str, Any]) -> None:
        """Replaces the file in one step. Only its owner can read it."""
        self.create()
        draft = self.folder / f"{name}.{os.getpid()}.tmp"
        with os.fdopen(
            os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8"
        ) as file:
            json.dump(content, file, indent=2)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.folder / f"{name}.json")
