"""Puts encoded messages together without parsing them. Protobuf defines joining encodings as merging."""

from functools import lru_cache


@lru_cache(maxsize=2**14)
def frame(field_number: int, size: int) -> bytes:
    """What stands before a message of this size, as a field of another. The field's number is under 16."""
    encoded = bytearray([field_number << 3 | 2])
    while size > 127:
        encoded.append(size & 127 | 128)
        size >>= 7
    return bytes([*encoded, size])
