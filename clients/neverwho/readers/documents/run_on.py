"""Parts articles that share a paragraph, as they do in text that has lost its line breaks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from neverwho.readers.documents.blocks import Block, Kind
from neverwho.readers.documents.markers import ARTICLE, SUPPLEMENT, counts_on, find_marker

# The end of a sentence, perhaps a heading, and then an article with its title.
_OPENING = re.compile(
    r"(?:^|(?<=[.>\]]) ?)(제 ?\d{1,3} ?[장절] [^.()\n]{1,30}? |부 ?칙 ?(?:<[^>]{1,40}> ?)?)?"
    r"(?=제 ?\d{1,5} ?조(?:의\d{1,3})? ?(?:[(【]|삭제))"
)
_MARKER_LENGTH = 200


def parted(blocks: list[Block]) -> Iterator[Block]:
    """An article inside a paragraph must be the next one, and must not have a paragraph of its own."""
    markers = [find_marker(block.text) if "조" in block.text[:20] else None for block in blocks]
    opened = {(marker.code, marker.title) for marker in markers if marker and not marker.cited}
    last: tuple[int, ...] = (0,)
    for block, marker in zip(blocks, markers, strict=True):
        if marker and marker.series == ARTICLE and not marker.cited:
            last = marker.numbers
        cuts = {0}
        may_run_on = block.kind in (Kind.PARAGRAPH, Kind.HEADING) and "조" in block.text
        for match in _OPENING.finditer(block.text) if may_run_on else ():
            inner = find_marker(block.text[match.end() : match.end() + _MARKER_LENGTH])
            if not (match.end() and inner and inner.certain):
                continue
            if SUPPLEMENT.match(match[1] or ""):
                is_next = inner.numbers == (1,)
            else:
                follows = counts_on(last, inner.numbers) or inner.numbers == (*last, 2)
                is_next = follows and (inner.code, inner.title) not in opened
            if is_next:
                last = inner.numbers
                cuts |= {match.start(), match.end()}
        yield from _cut(block, sorted(cuts)) if len(cuts) > 1 else [block]


def _cut(block: Block, starts: list[int]) -> Iterator[Block]:
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        if text := block.text[start:end].strip():
            yield replace(block, text=text, wrapped=block.wrapped and not start)
