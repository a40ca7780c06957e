"""Builds a statement from fixed text and bound values. No value ever becomes SQL."""

from neverwho.common.moments import day_start
from neverwho.common.paging import Page


class Query:
    """Collects a statement's conditions and the values that they bind."""

    def __init__(self) -> None:
        self.values: list[object] = []
        self._conditions: list[str] = []

    def bind(self, value: object) -> str:
        self.values.append(value)
        return f"${len(self.values)}"

    def require(self, condition: str, *values: object) -> None:
        """Adds a condition, with each `{}` bound to a value."""
        self._conditions.append(condition.format(*map(self.bind, values)))

    def narrow(self, condition: str, value: object) -> None:
        """Adds a condition unless its value is unset."""
        if value not in (None, "", []):
            self.require(condition, value)

    def narrow_days(self, column: str, first: str, last: str, zone: str) -> None:
        self.narrow(column + " >= {}", day_start(first, zone))
        self.narrow(column + " < {}", day_start(last, zone, days_later=1))

    @property
    def where(self) -> str:
        return " AND ".join(f"({condition})" for condition in self._conditions)

    def paged(self, columns: str, source: str, order: str, page: Page) -> str:
        """Selects one page, each row with the true `matched`; an empty page is one row with `listed` null."""
        return f"""
            SELECT (SELECT count(*) FROM {source} WHERE {self.where}) AS matched, page.*
            FROM (SELECT) one LEFT JOIN (
                SELECT true AS listed, {columns} FROM {source} WHERE {self.where}
                ORDER BY {order} LIMIT {self.bind(page.size)} OFFSET {self.bind(page.offset)}
            ) page ON true"""
