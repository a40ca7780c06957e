import csv
import json
from datetime import UTC, datetime, timedelta

import asyncpg
import pytest

from neverwho.common.database import JOBS, Database, Scope
from neverwho.local.environment import without_user
from neverwho.sdk import Refusal
from neverwho.sdk.audit import merged_records
from neverwho.v1.audit_pb2 import CountRecordsRequest, RecordFilter
from neverwho.v1.retrieval_admin_pb2 import Access, Document, RelabelDocumentRequest, Section
from neverwho.v1.retrieval_pb2 import Event
from tests.orders.rows import order


def records(tenant, **wanted):
    return list(merged_records(tenant.admin, RecordFilter(**wanted)))


def test_one_questions_records_share_an_id_and_hold_no_text(tenant):
    section = Section(clause="4.2", title="Zebra takeover", text="The zebra takeover closes in spring.")
    tenant.admin.put_document(
        Document(name="zebra.md", title="Zebra", sections=[section]), Access(groups=["m&a"])
    )
    answer = tenant.user("ann", ["m&a"]).ask("When does the zebra takeover close?")
    (search,) = records(tenant, rpc="Search")
    assert (search.subject, search.kind, search.via, search.outcome, search.count) == (
        "ann",
        "user",
        "gateway",
        "ok",
        1,
    )
    assert list(search.details) == [f"id={answer.citations[0].passage_id}", "clause=4.2"]
    joined = {(each.service, each.rpc) for each in records(tenant, request_id=search.request_id)}
    assert joined >= {("auth", "Exchange"), ("retrieval", "Search")}
    assert "zebra" not in str(records(tenant)).lower()


def test_changes_misses_and_refusals_are_recorded(tenant):
    ann = tenant.user("ann", ["hr"], 2)
    tenant.admin.put_document(Document(name="a", sections=[Section(text="a")]), Access(everyone=True))
    tenant.admin.retrieval_admin.RelabelDocument(
        RelabelDocumentRequest(name="a", access=Access(users=["ann"]))
    )
    tenant.admin.load_orders([order("ann", "1", total="5")])
    for number in "123":
        ann.call("get_order", {"order_id": number})
    with pytest.raises(Refusal):
        ann.load_orders([])
    assert list(records(tenant, rpc="PutUsers")[0].details) == ["id=ann", "names=hr", "clearance=2"]
    assert "users=ann" in records(tenant, rpc="RelabelDocument")[0].details
    counts = tenant.admin.audit("orders").CountRecords(CountRecordsRequest(filter={"subject": "ann"})).counts
    assert {(each.rpc, each.outcome, each.calls) for each in counts} == {
        ("GetOrder", "ok", 1),
        ("GetOrder", "not_found", 2),
        ("LoadOrders", "not_allowed", 1),
    }


def test_exports_keep_cells_as_text(tenant, cli):
    for subject in ("=SUM(A1)", "007"):
        tenant.customer(subject).call("get_my_profile")
    rows = csv.DictReader(cli.run("audit", "--rpc", "GetMyProfile", "--format", "csv").stdout.splitlines())
    assert [row["subject"] for row in rows] == ["'007", "'=SUM(A1)"]
    (line,) = cli.run("audit", "--rpc", "GetMyProfile", "--limit", 1, "--format", "jsonl").stdout.splitlines()
    assert json.loads(line)["subject"] == "007"


async def opened(stack, service, job):
    return await Database.open(
        without_user(stack.owner_url), stack.secrets.database_secrets[service], service, job
    )


@pytest.mark.parametrize(("service", "job"), [(service, job) for service in JOBS for job in JOBS[service]])
async def test_no_serving_role_can_alter_the_trail(stack, service, job):
    database = await opened(stack, service, job)
    for statement in (
        "UPDATE audit SET rpc = ''",
        "DELETE FROM audit",
        "TRUNCATE audit",
        "UPDATE audit_retention SET days = 1",
    ):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await database.execute(statement)
    await database.close()


async def test_only_records_past_their_retention_expire(stack, tenant):
    reader, writer = await opened(stack, "orders", "reader"), await opened(stack, "orders", "writer")
    for days in (729, 731):
        insert = "INSERT INTO audit VALUES ($1, $2, '', '', '', '', 'Old', '', $3, '')"
        await reader.execute(insert, tenant.name, datetime.now(UTC) - timedelta(days), days)
    await writer.execute("SELECT expire_audit()")
    assert [row["count"] for row in await writer.fetch(Scope(tenant.name), "SELECT count FROM audit")] == [
        729
    ]
    assert await writer.fetch(Scope("verify-other"), "SELECT count FROM audit") == []
    await reader.close()
    await writer.close()


def test_the_label_of_events_and_the_codes_of_an_outline_are_recorded(tenant):
    for group in ("ops", "hr"):
        tenant.admin.load_events(
            [Event(occurred_at="2026-06-20", event_type="other")], Access(groups=[group])
        )
    assert [list(each.details) for each in records(tenant, rpc="LoadEvents")] == [
        ["relabelled=1", "groups=hr"],
        ["added=1", "groups=ops"],
    ]
    section = Section(clause="4.2", title="Zebra takeover", text="It closes in spring.")
    put = tenant.admin.put_document(Document(name="a", sections=[section]), Access(everyone=True))
    document, ann = f"document_id={put.document_id}", tenant.user("ann")
    ann.call("get_outline", {"document": "a"})
    ann.call("list_documents")
    assert list(records(tenant, rpc="GetOutline")[0].details) == [document, "code=4.2"]
    assert list(records(tenant, rpc="ListDocuments")[0].details) == [document]
