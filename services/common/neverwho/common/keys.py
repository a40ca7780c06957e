"""Key rings. The first key signs and all of them verify."""

import hashlib
from dataclasses import dataclass, field

from neverwho.common.errors import SetupError
from neverwho.common.limits import LIMITS


def key_id(key: bytes) -> str:
    return hashlib.sha256(b"neverwho key id" + key).hexdigest()[:16]


@dataclass(frozen=True)
class KeyRing:
    keys: tuple[bytes, ...] = field(repr=False)

    def __post_init__(self) -> None:
        # 32 random bytes have fewer than 16 distinct values about once in 10^14 draws.
        if not self.keys or any(len(key) < LIMITS.min_key_bytes or len(set(key)) < 16 for key in self.keys):
            raise SetupError(
                f"a key is weak: each must be {LIMITS.min_key_bytes} random bytes or more, in hex"
            )

    @classmethod
    def parse(cls, text: str) -> "KeyRing":
        """Reads keys in hex, separated by commas or white space."""
        try:
            return cls(tuple(bytes.fromhex(word) for word in text.replace(",", " ").split()))
        except ValueError:
            raise SetupError("a key is not hex: give keys in hex, separated by commas") from None

    def dump(self) -> str:
        return ",".join(key.hex() for key in self.keys)

    def find(self, wanted_id: object) -> bytes | None:
        return next((key for key in self.keys if key_id(key) == wanted_id), None)
