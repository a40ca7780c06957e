"""Sets aside what looks like a clause, but which the rest of the document shows to be cited."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from neverwho.readers.documents.blocks import DIVISION_LEVEL, Block, Clause, Kind
from neverwho.readers.documents.markers import ARTICLE, DECIMAL, counts_on


def without_citations(candidates: list[Clause], blocks: list[Block]) -> list[Clause]:
    candidates = list(_without_quantities(candidates, blocks))
    articles = [clause for clause in candidates if clause.marker.series == ARTICLE]
    cited = _enumerated(articles, blocks) | _bulleted(articles, blocks)
    candidates = [clause for clause in candidates if clause.index not in cited]
    quoted = _quoted(candidates, blocks)
    return [clause for clause in candidates if clause.index not in quoted]


def _without_quantities(candidates: list[Clause], blocks: list[Block]) -> Iterator[Clause]:
    """A number before a small letter is one like "1.5 million", unless the numbering has just reached it."""
    last: tuple[int, ...] = ()  # of a subclause, or of a part that may have some
    part: tuple[int, ...] = ()
    for clause in candidates:
        numbers, block = clause.marker.numbers, blocks[clause.index]
        if clause.marker.cited and block.kind is not Kind.HEADING:
            if len(numbers) > 1:
                opens_chapter = bool(last and clause.title) and numbers == (last[0] + 1, 1)
                fits = opens_chapter or counts_on(last, numbers) or counts_on(part, numbers)
            else:
                fits = bool(clause.title) and block.text.startswith(f"{clause.code}.")
            if not fits:
                continue
        if len(numbers) == 1:
            part = numbers if clause.title else part
        elif clause.marker.series == DECIMAL:
            last = numbers
        yield clause


def _enumerated(articles: list[Clause], blocks: list[Block]) -> set[int]:
    """Articles that go on with a list of them, after a comma at the end of a line."""
    return {
        clause.index
        for clause in articles
        if clause.index
        and blocks[clause.index].kind is Kind.PARAGRAPH
        and blocks[clause.index - 1].text.endswith(("조,", "),", "항,", "호,", " 및", " 또는"))
    }


def _bulleted(articles: list[Clause], blocks: list[Block]) -> set[int]:
    """Articles in bullets, unless the whole regulation is set that way."""
    bulleted = [clause for clause in articles if blocks[clause.index].is_bullet]
    others = [clause for clause in articles if not (blocks[clause.index].is_bullet or clause.scope)]
    first = next((at for at, clause in enumerate(bulleted) if clause.marker.numbers == (1,)), len(bulleted))
    is_regulation = len(bulleted) - first > max(len(others), 1)
    return {clause.index for clause in (bulleted[:first] if is_regulation else bulleted)}


def _quoted(candidates: list[Clause], blocks: list[Block]) -> set[int]:
    """A standard quotes articles from all over the law. A regulation's own articles count up."""
    articles = [clause for clause in candidates if clause.marker.series == ARTICLE]
    subclauses = [c for c in candidates if c.marker.series != ARTICLE and len(c.marker.numbers) > 1]
    if not articles or len(subclauses) < 3 or articles[0].index < subclauses[0].index:
        return set()
    numbers = [number for number, _ in groupby(clause.marker.numbers[0] for clause in articles)]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    if 2 * steps >= len(numbers):
        return set()
    return {c.index for c in articles if not 0 < blocks[c.index].level < DIVISION_LEVEL}
