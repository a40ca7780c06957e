"""The three services' audit trails, as one."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from neverwho.common.principal import Audience
from neverwho.sdk.client import Session
from neverwho.v1.audit_pb2 import ListRecordsRequest, Record, RecordFilter

AUDITED: tuple[Audience, ...] = ("auth", "retrieval", "orders")


def merged_records(admin: Session, wanted: RecordFilter | None = None, limit: int = 0) -> Iterator[Record]:
    """Streams the matching records, newest first. A limit of zero means all."""
    request = ListRecordsRequest(filter=wanted, limit=limit)
    trails = [
        (record for reply in admin.audit(service).ListRecords(request) for record in reply.records)
        for service in AUDITED
    ]
    newest_first = heapq.merge(*trails, key=lambda record: datetime.fromisoformat(record.at), reverse=True)
    return islice(newest_first, limit or None)
