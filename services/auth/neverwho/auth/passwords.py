"""Argon2id, off the event loop and a few at a time."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS

T = TypeVar("T")

# A hash takes 64 MiB.
_THREADS = 2
_QUEUE = 32


class Passwords:
    def __init__(self) -> None:
        self._hasher = PasswordHasher()
        self._threads = ThreadPoolExecutor(_THREADS, "argon2")
        self._waiting = 0
        # Checked in place of a missing hash, so that an unknown user takes as long as a known one.
        self._decoy = self._hasher.hash(secrets.token_hex())

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= _QUEUE:
            raise Refusal("OVERLOADED", "too many sign-ins at once: try again")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1

    async def hash(self, password: str) -> str:
        if len(password) < LIMITS.min_password_characters:
            raise Refusal(
                "INVALID_REQUEST", f"a password needs {LIMITS.min_password_characters} characters or more"
            )
        return await self._run(lambda: self._hasher.hash(password))

    async def is_right(self, password: str, stored_hash: str | None) -> bool:
        try:
            await self._run(lambda: self._hasher.verify(stored_hash or self._decoy, password))
        except VerificationError:
            return False
        return stored_hash is not None
