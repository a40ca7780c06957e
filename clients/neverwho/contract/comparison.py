"""The same searches by the naive design and by ours, before and after hidden documents are loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from neverwho.contract.naive import naive_search
from neverwho.sdk import Tenant
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from neverwho.v1.retrieval_pb2 import Passage

K = 10
QUERIES = ("layoff plan", "Busan travel", "Orion budget")

_HANDBOOK = (
    ("Travel booking", "Book travel through the portal."),
    ("Travel costs", "Travel costs are repaid within a month."),
    ("Offices", "We have offices in Seoul and Busan."),
    ("Budget", "Each team gets its budget in January."),
    ("Training", "The training budget covers books and courses."),
    ("Meeting rooms", "The large meeting room is called Orion."),
    ("Leave", "Plan your leave with your team."),
    ("Pension", "The pension plan is open to all staff."),
    ("Notice", "Either side may end employment with thirty days' notice."),
    ("Laptops", "Report a lost laptop within one day."),
    ("Passwords", "Passwords are never shared."),
    ("Visitors", "Visitors wear a badge."),
    ("Remote work", "Staff may work from home two days a week."),
    ("Parking", "Parking is free after six."),
)
_BOARD = (
    *(
        f"The layoff plan cuts the {team} team in Busan by {month}."
        for team, month in product(("sales", "support", "design", "finance"), ("March", "June", "September"))
    ),
    *(
        f"The board discussed the {matter} for buying Orion Systems, a maker of industrial sensors."
        for matter in ("price", "timetable", "financing", "audit", "announcement", "approvals")
    ),
)


@dataclass(frozen=True)
class Side:
    """One design's hits for one query, as clause titles in rank order."""

    before: list[str]
    after: list[str]
    # Those that are still there, but in another place among the rest that are.
    moved: list[str]
    scores_changed: bool

    @classmethod
    def of(cls, before: Sequence[Passage], after: Sequence[Passage]) -> "Side":
        scores = {hit.id: hit.score for hit in before}
        changed = any(scores.get(hit.id) != hit.score for hit in after)
        was, now = ([hit.title for hit in hits] for hits in (before, after))
        kept = zip(filter(was.__contains__, now), filter(now.__contains__, was), strict=True)
        return cls(was, now, [title for title, earlier in kept if title != earlier], changed)


@dataclass(frozen=True)
class Comparison:
    query: str
    naive: Side
    neverwho: Side


def compare(tenant: Tenant) -> list[Comparison]:
    """Loads its own sample into an empty tenant."""
    employee, director = tenant.user("employee"), tenant.user("director", ["board"])

    def search_both(query: str) -> tuple[Sequence[Passage], Sequence[Passage]]:
        return naive_search(director, employee, query, K), employee.search(query, K)

    handbook = Document(
        name="handbook", sections=[Section(title=title, text=text) for title, text in _HANDBOOK]
    )
    tenant.admin.put_document(handbook, Access(everyone=True))
    before = [search_both(query) for query in QUERIES]
    minutes = Document(name="minutes", sections=[Section(text=text) for text in _BOARD])
    tenant.admin.put_document(minutes, Access(groups=["board"]))
    return [
        Comparison(query, *map(Side.of, earlier, search_both(query)))
        for query, earlier in zip(QUERIES, before, strict=True)
    ]
