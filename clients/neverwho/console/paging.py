"""The API streams an admin's lists whole. A browser gets one page of what matches."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import Field

from neverwho.common.folding import fold
from neverwho.console.web import Form

T = TypeVar("T")


class Page(Form):
    text: str = Field(default="", max_length=512)
    offset: int = Field(default=0, ge=0)

    def of(self, rows: Iterable[T], names: Callable[[T], Iterable[str]], size: int) -> tuple[list[T], int]:
        """This page of the rows that have a name holding the text, and how many there are in all."""
        wanted = fold(self.text)
        matching = [row for row in rows if not wanted or any(wanted in fold(name) for name in names(row))]
        return matching[self.offset : self.offset + size], len(matching)
