"""Tells a lone number that heads a part of a document, as in "3. Scope", from that of a list item."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from neverwho.readers.documents.blocks import DIVISION_LEVEL, Block, Clause, Kind
from neverwho.readers.documents.markers import ARTICLE, DECIMAL, counts_on, is_title

_NESTED_LISTS = 5  # how far back a number may find the one that it follows
_PART_LENGTH = 600  # characters; on average, a list's items are shorter


def without_list_numbers(candidates: list[Clause], blocks: list[Block]) -> list[Clause]:
    kept = {clause.index: clause for clause in _evident(candidates, blocks)}
    heads = {clause.code for clause in kept.values() if _is_lone(clause)}
    has_others = _has_others(candidates)
    length = sum(len(block.text) for block in blocks)
    for chain in _chains([clause for clause in candidates if _is_lone(clause)], blocks):
        # Parts with no subclauses count on from those that have some, and look like them.
        looks = {_look(blocks[clause.index]) for clause in chain if clause.index in kept}
        if looks and has_others and _is_titled(chain):
            parts = [clause for clause in chain if _look(blocks[clause.index]) in looks]
        else:
            parts = chain if not has_others and _is_the_body(chain, blocks, length) else []
        kept.update((clause.index, clause) for clause in parts if clause.code not in heads)
    return [clause for clause in candidates if clause.index in kept]


def _has_others(candidates: list[Clause]) -> bool:
    """Whether there are more than lone numbers. One stray, such as a version, does not count."""
    others = [clause for clause in candidates if not _is_lone(clause)]
    if len(others) > 1:
        return True
    return any(clause.certain or clause.marker.numbers[1:] == (1,) for clause in others)


def _chains(lone: list[Clause], blocks: list[Block]) -> list[list[Clause]]:
    """Runs of numbers that count up by one. A list inside a part makes a run of its own."""
    chains: list[list[Clause]] = []
    awaiting: dict[tuple[str, int], list[list[Clause]]] = defaultdict(list)
    for clause in lone:
        if blocks[clause.index].wrapped and not clause.title:
            continue
        series, number = clause.marker.series, clause.marker.numbers[0]
        rivals = awaiting[series, number]
        if recent := range(len(rivals))[-_NESTED_LISTS:]:
            chain = rivals.pop(max((_likeness(rivals[at], clause, blocks), at) for at in recent)[1])
        else:
            chains.append(chain := [])
        chain.append(clause)
        awaiting[series, number + 1].append(chain)
    return chains


def _likeness(chain: list[Clause], clause: Clause, blocks: list[Block]) -> tuple[bool, ...]:
    last = chain[-1]
    is_ended_list = len(chain) > 1 and chain[-2].index + 1 == last.index < clause.index - 1
    looks_alike = _look(blocks[last.index]) == _look(blocks[clause.index])
    return looks_alike, bool(last.title) == bool(clause.title), not is_ended_list


def _look(block: Block) -> tuple[Kind, int]:
    return block.kind, block.level


def _is_heading(block: Block) -> bool:
    return block.kind is Kind.HEADING and block.level < DIVISION_LEVEL


def _is_titled(chain: list[Clause]) -> bool:
    return 3 * sum(bool(clause.title) for clause in chain) >= 2 * len(chain)


def _is_the_body(chain: list[Clause], blocks: list[Block], length: int) -> bool:
    """Whether numbered paragraphs make up most of a document, as in a contract or a licence."""
    if len(chain) < 4 or chain[0].marker.numbers[0] > 1:
        return False
    spanned = blocks[chain[0].index : chain[-1].index + 1]
    size = sum(len(block.text) for block in spanned)
    if 3 * size < length:
        return False
    # The last part is taken to be as long as the others, if that much text is left.
    rest = takewhile(lambda block: block.kind is not Kind.HEADING, blocks[chain[-1].index + 1 :])
    size += min(sum(len(block.text) for block in rest), size // (len(chain) - 1))
    if 2 * size < length or any(map(_is_heading, spanned)):
        return False
    if 5 * size < 4 * length and sum(map(_is_heading, blocks)) > 1:
        return False  # a long list under one of the headings
    return size > len(chain) * (_PART_LENGTH // 6 if _is_titled(chain) else _PART_LENGTH)


def _is_lone(clause: Clause) -> bool:
    marker = clause.marker
    return marker.series in (DECIMAL, "I") and len(marker.numbers) == 1 and marker.code[0] != "V"


def _evident(candidates: list[Clause], blocks: list[Block]) -> Iterator[Clause]:
    """All but lone numbers, and those of them that are headings or have subclauses."""
    has_headings = any(map(_is_heading, blocks))
    plain_heads = (
        set() if has_headings and not all(map(_is_lone, candidates)) else _plain_heads(candidates, blocks)
    )
    in_article = False
    enclosing = 0  # the level of the numbered heading that we are under
    position = 0
    for clause, following in zip(candidates, [*candidates[1:], None], strict=False):
        block = blocks[clause.index]
        if any(b.kind is Kind.HEADING and b.level <= enclosing for b in blocks[position : clause.index + 1]):
            enclosing = 0
        position = clause.index + 1
        if not _is_lone(clause):
            in_article |= clause.marker.series == ARTICLE
            if block.kind is Kind.HEADING and not enclosing:
                enclosing = block.level
            yield clause
        elif following and following.marker.numbers == (*clause.marker.numbers, 1):
            if clause.title and not following.marker.series:
                yield clause
        elif not (in_article or enclosing) and (block.kind is Kind.HEADING or clause.index in plain_heads):
            yield clause


def _plain_heads(candidates: list[Clause], blocks: list[Block]) -> set[int]:
    """Lines such as "3. Scope" in plain type: a title above text, with a number that no other has."""
    lone = {clause.index: clause for clause in candidates if _is_lone(clause)}
    heads: dict[str, list[int]] = defaultdict(list)
    for index, clause in lone.items():
        title, _, body = blocks[index].text.partition("\n")
        has_body = body or (index + 1 < len(blocks) and index + 1 not in lone)
        if has_body and is_title(title) and title.startswith(f"{clause.code}.") and not blocks[index].wrapped:
            heads[clause.code].append(index)
    alike = {index for same in heads.values() for index in same}
    numbers = {clause.marker.numbers for clause in candidates}
    # A few items of a list may look the part by chance.
    listed = {
        clause.index
        for chain in _chains(list(lone.values()), blocks)
        if 2 * sum(clause.index in alike for clause in chain) < len(chain)
        for clause in chain
        if (*clause.marker.numbers, 1) not in numbers
    }
    # The last item of a list has text under it too.
    for clause, following in pairwise(candidates):
        if clause.index in lone and clause.title and following.marker.numbers == (*clause.marker.numbers, 1):
            heads.pop(clause.code, None)
    rivals = ([i for i in same if len(same) == 1 or i - 1 not in lone] for same in heads.values())
    return {same[0] for same in rivals if len(same) == 1} - listed - _passed(candidates)


def _passed(candidates: list[Clause]) -> set[int]:
    """Lone numbers that the subclauses have left behind, as a "2." under 7.3 is."""
    if candidates and not candidates[0].index and len(candidates[0].marker.numbers) > 2:
        return {clause.index for clause in candidates}  # an excerpt, which is all inside its parts
    passed = set()
    last: tuple[int, ...] = (-1,)
    reached = -1
    for clause in candidates:
        numbers = clause.marker.numbers
        if clause.marker.series != DECIMAL:
            continue
        if len(numbers) > 1:
            reached = numbers[0] if counts_on(last, numbers) else reached
            last = numbers
        elif numbers[0] <= reached:
            passed.add(clause.index)
    return passed
