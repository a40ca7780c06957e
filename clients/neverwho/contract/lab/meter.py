"""Counts what the index and the database do for a call."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

from neverwho.common.database import Database, Row, Scope, scoped
from neverwho.retrieval import ids, index

_COUNTED = ("Node Type", "Index Name", "Relation Name", "Actual Rows", "Actual Loops")


@dataclass
class Work:
    searches: list[index.Work] = field(default_factory=list)
    # The ids of the passages that the index put forward.
    candidates: set[str] = field(default_factory=set)
    # For each statement, its plan's nodes with their rows.
    plans: list[list[tuple[object, ...]]] = field(default_factory=list)


def _nodes(plan: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    yield tuple(value for name, value in plan.items() if name in _COUNTED or name.startswith("Rows Removed"))
    for child in plan.get("Plans", ()):
        yield from _nodes(child)


class Meter:
    def __init__(self) -> None:
        self.work = Work()
        self._statements: list[tuple[Database, Scope, str, tuple[object, ...]]] = []

    @contextmanager
    def attached(self) -> Iterator[None]:
        search, fetch = index.View.candidates, Database.fetch

        def counted(view: index.View, *arguments: Any, **named: Any) -> index.Candidates:
            found = search(view, *arguments, **named)
            self.work.searches.append(found.work)
            self.work.candidates.update(map(ids.written, found.ids.tolist()))
            return found

        async def noted(database: Database, scope: Scope, select: str, *values: object) -> list[Row]:
            # A person's reads have a clearance in their scope. Upkeep and token checks have none.
            if scope.clearance:
                self._statements.append((database, scope, select, values))
            return await fetch(database, scope, select, *values)

        with patch.object(index.View, "candidates", counted), patch.object(Database, "fetch", noted):
            yield

    async def explain(self) -> None:
        """Runs each statement again, planned afresh, as its own role and under its own settings.

        Only EXPLAIN EXECUTE shows the generic plan that a service gets, and it takes literals alone.
        """
        for database, scope, select, values in self._statements:
            async with database.transaction(scope) as connection:
                statement = await connection.prepare(scoped(select, len(values)))
                types = enumerate(statement.get_parameters(), 1)
                quoting = ", ".join(f"quote_nullable(${place}::{kind.name})" for place, kind in types)
                literals = (await connection.fetch(f"SELECT {quoting}", *values, *scope))[0]
                explain = (
                    f'EXPLAIN (ANALYZE, FORMAT JSON) EXECUTE "{statement.get_name()}" ({", ".join(literals)})'
                )
                self.work.plans.append(
                    list(_nodes(json.loads(await connection.fetchval(explain))[0]["Plan"]))
                )
