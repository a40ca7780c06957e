"""Numbers that a document skips, which may mean that a clause was not recognised."""

import re
from collections import defaultdict
from itertools import pairwise

from neverwho.readers.documents.blocks import Clause

_LAST_NUMBER = re.compile(r"(.*?)(\d+)(\D*)")


def find_gaps(clauses: list[Clause]) -> list[str]:
    """What is missing between two sibling clauses, such as "2.3" or "제5조 to 제9조"."""
    siblings: dict[tuple[str, tuple[int, ...]], dict[int, str]] = defaultdict(dict)
    for clause in clauses:
        # Printed statutes leave out the supplementary provisions that are spent.
        if not clause.scope:
            numbers = clause.marker.numbers
            siblings[clause.marker.series, numbers[:-1]][numbers[-1]] = clause.code
    gaps = []
    for codes in siblings.values():
        for low, high in pairwise(sorted(codes)):
            parts = _LAST_NUMBER.fullmatch(codes[low])
            if high > low + 1 and parts and int(parts[2]) == low:
                ends = (f"{parts[1]}{n:0{len(parts[2])}}{parts[3]}" for n in sorted({low + 1, high - 1}))
                gaps.append(" to ".join(ends))
    return gaps
