"""Terms whose parts are headed A, B and C, and whose numbers start again in each."""

import re
from dataclasses import replace

from neverwho.readers.documents.blocks import Block, Clause, Kind, one_line
from neverwho.readers.documents.markers import Marker

_HEADING = re.compile(r"([A-Z])\. (\S.*)", re.S)
_SERIES = "letter"


def with_lettered_parts(found: list[Clause], blocks: list[Block]) -> list[Clause]:
    """Adds the parts if they are the outermost numbering. The 2 under B is then B.2, as it is cited."""
    headings = {
        index: match
        for index, block in enumerate(blocks)
        if block.kind is Kind.HEADING and (match := _HEADING.fullmatch(block.text))
    }
    numbers = [ord(match[1]) - ord("A") + 1 for match in headings.values()]
    if len(numbers) < 3 or numbers != list(range(1, len(numbers) + 1)):
        return found
    inner = [clause for clause in found if clause.index not in headings]  # "I." was read as Roman
    level = blocks[min(headings)].level
    if any(c.index < min(headings) or 0 < blocks[c.index].level <= level for c in inner):
        return found
    parts = [
        Clause(index, Marker(match[1], _SERIES, (number,), match[2]), one_line(match[2]), certain=True)
        for number, (index, match) in zip(numbers, headings.items(), strict=True)
    ]
    restarts = sum(clause.code == "1" for clause in inner) > 1
    clauses = sorted(parts + inner, key=lambda clause: clause.index)
    part = parts[0].marker
    for clause in clauses:
        if clause.index in headings:
            part = clause.marker
        elif restarts and clause.code[0].isdigit():
            path = part.numbers + clause.marker.numbers
            clause.marker = replace(
                clause.marker, code=f"{part.code}.{clause.code}", series=_SERIES, numbers=path
            )
    return clauses
