"""JSON logs. An exception gives its type and place, never its text, which may hold user data."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            # Another library's message could hold anything, so only its place is kept.
            "message": record.getMessage()
            if record.name.startswith("neverwho")
            else f"{record.filename}:{record.lineno} {record.funcName}",
        }
        entry |= {key: getattr(record, key) for key in ("rpc", "request_id") if hasattr(record, key)}
        if record.exc_info and (error := record.exc_info[1]):
            entry["error"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            entry["stack"] = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry, ensure_ascii=False)


def log_as_json(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("neverwho").setLevel(logging.INFO)
