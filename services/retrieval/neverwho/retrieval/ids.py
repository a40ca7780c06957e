"""Ids: signed 64-bit hashes under a tenant's key, so that none tells what else is stored."""

import hashlib
import json
import re
import secrets
from collections.abc import Iterable

LOWEST, HIGHEST = -(2**63), 2**63 - 1

_WRITTEN = re.compile(r"[0-9a-fA-F]{16}")


def keyed(key: bytes, *parts: object) -> int:
    digest = hashlib.blake2b(json.dumps(parts).encode(), key=key, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def random_mark() -> int:
    return secrets.randbits(63)


def written(number: int) -> str:
    """Written ids sort as their numbers do."""
    return f"{(number - LOWEST) % 2**64:016x}"


def parsed(texts: Iterable[str]) -> list[int]:
    """Text that is not an id names nothing, like an id that is hidden."""
    return [int(text, 16) + LOWEST for text in texts if _WRITTEN.fullmatch(text)]
