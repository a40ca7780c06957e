"""The words that the planner knows, as tables from tags to words.

A row's key holds its tags, as `tag` or `tag=value`; a word in several rows has the tags of all.
In a word, `_` is a space that may be left out and `(a|b)` is a choice. A Korean word that ends
in `-` is a verb stem, which any ending may follow.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from neverwho.llm_gateway.builtin.lexicon import english, korean


@dataclass
class Entry:
    tags: dict[str, str] = field(default_factory=dict)
    verb: bool = False


def _spellings(word: str) -> Iterator[str]:
    if choice := re.search(r"\(([^()]*)\)", word):
        for option in choice[1].split("|"):
            yield from _spellings(word[: choice.start()] + option + word[choice.end() :])
    elif "_" in word:
        yield from _spellings(word.replace("_", " ", 1))
        if not word.isascii():
            yield from _spellings(word.replace("_", "", 1))
    else:
        yield word


def _entries(*tables: Mapping[str, str]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for tags, words in (row for table in tables for row in table.items()):
        for word in (spelling for form in words.split() for spelling in _spellings(form)):
            entry = entries.setdefault(word.removesuffix("-"), Entry())
            entry.tags.update(tag.partition("=")[::2] for tag in tags.split())
            entry.verb |= word.endswith("-")
    return entries


ENTRIES = _entries(english.WORDS, korean.WORDS)
_PREFIXES: dict[str, Entry | None] = {
    word[:length]: None for word in ENTRIES for length in range(1, len(word))
}
_PREFIXES |= ENTRIES


def words_at(text: str, start: int, least: int = 1) -> list[tuple[int, Entry]]:
    """The end and entry of each word that starts here and is so long at least, shortest first."""
    words = []
    for end in range(start + least, len(text) + 1):
        if (prefix := text[start:end]) not in _PREFIXES:
            break
        if entry := _PREFIXES[prefix]:
            words.append((end, entry))
    return words
