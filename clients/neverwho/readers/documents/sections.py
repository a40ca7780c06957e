"""Deals every block out to a section: of its clause or, outside clauses, of its heading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from neverwho.readers.documents import limits
from neverwho.readers.documents.blocks import BOLD_LEVEL, Block, Clause, Kind, one_line
from neverwho.readers.documents.markers import ANNEX, BULLET, DECIMAL, SUPPLEMENT, is_division, is_title
from neverwho.v1.retrieval_admin_pb2 import Section

_OUTDENT = 1  # points


@dataclass(slots=True, eq=False)
class _Owner:
    """A clause or a heading that is open."""

    opener: Block
    title: str
    clause: Clause | None = None


@dataclass(slots=True)
class _Draft:
    owner: _Owner
    page: int
    parts: list[str] = field(default_factory=list)
    has_body: bool = False


def build_sections(blocks: list[Block], clauses: list[Clause]) -> Iterator[Section]:
    opened_by = {clause.index: clause for clause in clauses}
    stack = [_Owner(Block(Kind.HEADING, ""), "")]
    drafts: list[_Draft] = []
    # In a PDF, the line above the first requirement of table after table is the tables' header.
    firsts = (clause for clause in clauses if clause.index and clause.marker.numbers[1:][-1:] == (1,))
    headers = Counter(text for clause in firsts if is_title(text := blocks[clause.index - 1].text))
    for index, block in enumerate(blocks):
        clause = opened_by.get(index)
        repeats_header = headers[block.text] > 2 and block.page != blocks[index - 1].page
        if repeats_header and len(stack) > 1 and stack[-1].opener.kind is Kind.PARAGRAPH:
            stack.pop()
        while len(stack) > 1 and _closes(stack[-1], block, clause):
            stack.pop()
        if clause:
            # A requirement in a table has no title but that of its section.
            inherited = "" if clause.marker.certain else stack[-1].title
            stack.append(_Owner(block, clause.title or inherited, clause))
        elif block.kind is Kind.HEADING and not stack[-1].clause:
            stack.append(_Owner(block, one_line(block.text)))
        draft = _draft_for(drafts, stack[-1], block.page)
        if draft.parts:
            draft.parts.append(_separator(blocks[index - 1], block))
        draft.parts.append(_requirement(block, clause) if clause and block.kind is Kind.ROW else block.text)
        draft.has_body |= block.kind is not Kind.HEADING
    for draft in drafts:
        yield Section(
            clause=draft.owner.clause.code if draft.owner.clause else "",
            title=draft.owner.title[: limits.TITLE_LENGTH],
            page=draft.page,
            text="".join(draft.parts),
        )


def _draft_for(drafts: list[_Draft], owner: _Owner, page: int) -> _Draft:
    last = drafts[-1] if drafts and drafts[-1].page == page else None
    if last and not (last.has_body or last.owner.clause or owner.clause):
        last.owner = owner  # a heading with nothing under it leads into the next
    if not last or last.owner is not owner:
        drafts.append(_Draft(owner, page))
    return drafts[-1]


def _closes(owner: _Owner, block: Block, clause: Clause | None) -> bool:
    opener = owner.opener
    if opener.kind is Kind.ROW:
        # A row without a number of its own continues the one above.
        column = owner.clause.column if owner.clause else 0
        return bool(clause) or not block.columns or any(block.cells[: column + 1])
    if clause and owner.clause and clause.series == owner.clause.series:
        numbers = owner.clause.marker.numbers
        return clause.marker.certain or clause.marker.numbers[:-1][: len(numbers)] != numbers
    if block.kind is Kind.HEADING:
        if owner.clause and (
            is_division(block.text) or SUPPLEMENT.match(block.text) or ANNEX.match(block.text)
        ):
            return True
        if owner.clause and not clause and block.level == BOLD_LEVEL:
            return False
        return opener.kind is not Kind.HEADING or block.level <= opener.level
    if opener.kind is Kind.HEADING or not owner.clause:
        return False
    if clause:
        is_subclause = not clause.marker.series and clause.marker.numbers[:-1] == owner.clause.marker.numbers
        return block.kind is not Kind.ROW and not is_subclause
    if block.wrapped or BULLET.match(block.text):
        return False
    # In a PDF, the text after a table of requirements starts further left than their numbers.
    is_requirement = owner.clause.marker.series == DECIMAL and not is_title(opener.text)
    # Or level with them, where the requirement's own text keeps to a column further right.
    edge = opener.indent + (_OUTDENT if opener.hang > opener.indent + _OUTDENT else -_OUTDENT)
    return is_requirement and block.page == opener.page and block.indent < edge


def _separator(before: Block, block: Block) -> str:
    if block.wrapped:
        return " "
    return "\n" if block.kind is before.kind and block.kind in (Kind.ITEM, Kind.ROW) else "\n\n"


def _requirement(row: Block, clause: Clause) -> str:
    """A row that stands alone needs its column names: "Level: 2"."""
    if len(row.columns) != len(row.cells) or not all(len(name) <= 40 for name in row.columns):
        return row.text
    plain = (row.cells[clause.column], max(row.cells[clause.column + 1 :], key=len, default=""))
    return "\n".join(
        cell if cell in plain or not name or name[0].isdigit() else f"{one_line(name)}: {cell}"
        for name, cell in zip(row.columns, row.cells, strict=True)
        if cell
    )
