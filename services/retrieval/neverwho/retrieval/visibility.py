"""The application's two locks: the filter in every read, and the re-check of what it returned.

Row-level security is a third, which shares no code with them.
"""

from collections.abc import Iterable
from typing import Literal

from neverwho.common.access import Label, members_of
from neverwho.common.database import Row
from neverwho.common.errors import Refusal
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.retrieval import ids

Kind = Literal["documents", "events"]


def admitted(query: Query, principal: Principal) -> str:
    """The filter: a condition on `member` and `clearance`."""
    members, clearance = query.bind(list(members_of(principal))), query.bind(principal.clearance)
    return f"member = ANY ({members}::text[]) AND clearance <= {clearance}::integer"


def recheck(principal: Principal, rows: Iterable[Row]) -> None:
    """The re-check: raises unless each row's label admits the principal."""
    for label, row in {row["label"]: row for row in rows}.items():
        if not (row["members"] and Label(row["clearance"], frozenset(row["members"])).admits(principal)):
            raise Refusal("INTERNAL", f"a row under label {ids.written(label)} failed the access re-check")


class Read(Query):
    """A statement on behalf of one principal.

    It reaches a table label by label, in lateral subqueries. `OFFSET 0` keeps the planner from
    merging those into joins, whose order would follow statistics.
    """

    def __init__(self, principal: Principal) -> None:
        super().__init__()
        self.tenant = f"tenant = {self.bind(principal.tenant)}"
        self._admitted = f"{self.tenant} AND {admitted(self, principal)}"
        self.require("true")

    @property
    def stamp(self) -> str:
        """A number that changes when, and only when, a document that the principal may see does."""
        return f"(SELECT coalesce(sum(mark), 0) FROM stamps WHERE {self._admitted})"

    def visible(
        self, kind: Kind, table: str, columns: str, where: str = "true", end: str = "OFFSET 0"
    ) -> str:
        """A FROM item with the rows of `table` that are under a visible label and meet `where`."""
        return f"""(
            SELECT held.* FROM
                (SELECT DISTINCT label FROM audiences WHERE {self._admitted} AND kind = '{kind}') mine,
                LATERAL (SELECT label, {columns} FROM {table}
                         WHERE {self.tenant} AND label = mine.label AND {where} {end}) held
            OFFSET 0) visible"""

    def labelled(self, select: str) -> str:
        """Adds what `recheck` needs to each row of a statement."""
        return f"""
            SELECT chosen.*, own.* FROM ({select}) chosen LEFT JOIN LATERAL (
                SELECT clearance, members FROM labels WHERE {self.tenant} AND label = chosen.label OFFSET 0
            ) own ON true"""


def checked(principal: Principal, rows: Iterable[Row]) -> list[Row]:
    """The rows of a labelled statement, less the one that only carries an empty page's totals."""
    listed = [row for row in rows if row["label"] is not None]
    recheck(principal, listed)
    return listed
