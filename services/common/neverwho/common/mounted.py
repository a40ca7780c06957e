"""Values from mounted files, which may be replaced while the process runs."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from neverwho.common.errors import SetupError

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Mounted(Generic[T]):
    """`parse` takes the files' contents, and raises SetupError if they are unusable."""

    def __init__(self, files: Sequence[Path], parse: Callable[..., T]) -> None:
        self._files = files
        self._parse = parse
        self._contents = self._read()
        self._value = parse(*self._contents)

    def _read(self) -> list[bytes]:
        try:
            return [file.read_bytes() for file in self._files]
        except OSError as error:
            raise SetupError(f"{error.filename} cannot be read ({error.strerror}): mount it") from None

    def current(self) -> T:
        """The same object until the files change. Half-written or bad files leave the last good value."""
        try:
            contents = self._read()
            if contents != self._contents:
                self._value, self._contents = self._parse(*contents), contents
                _log.info("read %s again", self._files[0])
        except SetupError as error:
            _log.error("kept the last good %s: %s", self._files[0].name, error)
        return self._value

    @contextmanager
    def followed(self, use: Callable[[T], None], seconds: float) -> Iterator[None]:
        """Gives `use` the value now, and again after each change."""

        async def follow(used: T) -> None:
            while True:
                await asyncio.sleep(seconds)
                if (value := self.current()) is not used:
                    use(used := value)

        use(self._value)
        following = asyncio.create_task(follow(self._value))
        try:
            yield
        finally:
            following.cancel()
