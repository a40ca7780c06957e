"""Lets an admin read one service's audit trail."""

from collections.abc import AsyncIterator

from neverwho.common.call import Call
from neverwho.common.database import Database, Scope
from neverwho.common.moments import moment, shown
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.v1 import audit_pb2 as pb

_BATCH_ROWS = 500
_SAME_NAME = ("subject", "rpc", "outcome", "via", "request_id")


def _matching(wanted: pb.RecordFilter, admin: Principal) -> Query:
    query = Query()
    query.require("tenant = {}", admin.tenant)
    query.narrow("at >= {}", moment(wanted.since, admin.time_zone))
    query.narrow("at < {}", moment(wanted.before, admin.time_zone))
    for column in _SAME_NAME:
        query.narrow(column + " = {}", getattr(wanted, column))
    return query


class AuditService:
    def __init__(self, service: str, writer: Database) -> None:
        self._service = service
        self._writer = writer

    async def ListRecords(
        self, request: pb.ListRecordsRequest, call: Call
    ) -> AsyncIterator[pb.ListRecordsResponse]:
        admin = call.principal
        query = _matching(request.filter, admin)
        limit = query.bind(request.limit or None)
        select = f"SELECT * FROM audit WHERE {query.where} ORDER BY at DESC LIMIT {limit}"
        async with self._writer.transaction(Scope(admin.tenant)) as connection:
            cursor = await connection.cursor(select, *query.values)
            while rows := await cursor.fetch(_BATCH_ROWS):
                yield pb.ListRecordsResponse(
                    records=[
                        pb.Record(
                            at=shown(row["at"], admin.time_zone),
                            service=self._service,
                            details=row["details"].split("\n") if row["details"] else (),
                            **{name: row[name] for name in (*_SAME_NAME, "kind", "count")},
                        )
                        for row in rows
                    ]
                )

    async def CountRecords(self, request: pb.CountRecordsRequest, call: Call) -> pb.CountRecordsResponse:
        admin = call.principal
        query = _matching(request.filter, admin)
        rows = await self._writer.fetch(
            Scope(admin.tenant),
            f"""SELECT to_char(at AT TIME ZONE {query.bind(admin.time_zone)}, 'YYYY-MM-DD') AS day, via, rpc,
                       outcome, count(*) AS calls, least(sum(count), 4294967295) AS rows
                FROM audit WHERE {query.where} GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4""",
            *query.values,
        )
        return pb.CountRecordsResponse(counts=[pb.RecordCount(**dict(row)) for row in rows])
