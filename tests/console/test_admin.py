"""The figures and verdicts that an admin is shown, against what really happened."""

from datetime import UTC, datetime, timedelta

from neverwho.console.dashboard import runs_in
from neverwho.v1.audit_pb2 import Record
from neverwho.v1.auth_pb2 import PutUsersRequest, UserChange
from neverwho.v1.retrieval_admin_pb2 import Access
from tests.console.serving import put_document

POLICY = b"# Policy\n\n## 1.1 Badges\n\nWear a badge.\n\n## 1.2 Keys\n\nReturn your keys.\n"


def totals(admin):
    reply = admin.api("admin/dashboard", days=7)
    return {name: sum(values) for name, values in reply["series"].items()} | {"runs": reply["run_count"]}


def test_the_dashboard_starts_at_zero_and_counts_what_happens(tenant, visit):
    root, mina = visit("root", admin=True), visit("mina")
    assert totals(root) == {"questions": 0, "passages": 0, "refused": 0, "not_found": 0, "runs": 0}

    root.upload("policy.md", POLICY, everyone=True)
    mina.ask("Show my orders")
    mina.ask("내 주문 내역 보여줘")
    assert mina.api("tools/get_passages", clause="1.2")["matched_count"] == 1
    for number in range(4):
        mina.api("tools/get_order", order_id=str(number))
    root.api("tools/get_outline", document="missing.md")
    # An admin's slip is no lookup.
    root.post("/api/admin/change/DeleteDocument", json={"name": "missing.md"})
    mina.post("/api/sign-in", json={"tenant": tenant.name, "user": "mina", "password": "wrong"})

    assert totals(root) == {"questions": 2, "passages": 1, "refused": 1, "not_found": 5, "runs": 1}
    (run,) = root.api("admin/dashboard")["runs"]
    assert (run["subject"], run["lookups"]) == ("mina", 4)


def test_a_run_is_one_persons_lookups_close_together():
    def lookups(kind, *minutes):
        start = datetime(2026, 6, 20, tzinfo=UTC)
        return [
            Record(subject="a", kind=kind, at=(start + timedelta(minutes=m)).isoformat()) for m in minutes
        ]

    records = lookups("user", 0, 5, 10, 16, 17, 30, 31, 32, 33) + lookups("customer", 18, 19)
    runs = runs_in(sorted(records, key=lambda record: record.at, reverse=True))
    assert [(run.first[14:16], run.last[14:16], run.lookups) for run in runs] == [
        ("30", "33", 4),
        ("00", "10", 3),
    ]


def test_the_grid_agrees_with_what_each_person_is_served(tenant, visit):
    labels = {
        "staff.md": Access(everyone=True),
        "public.md": Access(customers=True),
        "senior.md": Access(everyone=True, customers=True, clearance=2),
        "hr.md": Access(groups=["hr"], clearance=1),
        "named.md": Access(groups=["hr"], users=["boss"], clearance=2),
    }
    for name, access in labels.items():
        put_document(tenant, name, "Text.", access)
    root = visit("root", admin=True)
    people = {
        "boss": ((), 9),
        "clerk": (["hr"], 1),
        "intern": (["hr"], 0),
        "root": ((), 0),
        "gone": (["hr"], 9),
    }
    sessions = {name: tenant.user(name, *standing) for name, standing in people.items()}
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id="gone", disabled=True)]))

    def served(session):
        return {document.name for document in session.call("list_documents").documents}

    grid = root.api("admin/grid")
    names = [user["id"] for user in grid["users"]]
    verdicts = {
        document: dict(zip(names, row["users"], strict=True)) | {"a customer": row["customer"]}
        for row in grid["labels"]
        for document, access in labels.items()
        if access == Access(**row["access"])
    }
    expected = {name: served(session) for name, session in sessions.items() if name != "gone"}
    for person, documents in (
        expected | {"gone": set(), "a customer": served(tenant.customer("boss"))}
    ).items():
        assert {name for name in labels if verdicts[name][person]["visible"]} == documents, person

    def why(document, person):
        return verdicts[document][person]["in_audience"], verdicts[document][person]["cleared"]

    assert [why("hr.md", name) for name in ("boss", "intern", "root")] == [
        (False, True),
        (True, False),
        (False, False),
    ]
    assert Access(**verdicts["named.md"]["boss"]["through"]) == Access(users=["boss"])


def test_an_upload_is_read_labelled_and_never_silently_replaced(visit):
    root, mina = visit("root", admin=True), visit("mina", ["hr"])
    assert root.upload("규정.MD", POLICY, groups=["hr"]).json()["clause_count"] == 2
    assert mina.api("tools/get_passages", clause="1.1")["passages"][0]["document"] == "규정.MD"
    assert root.api("tools/list_documents")["matched_count"] == 0
    assert root.upload("규정.MD", b"Other words.", groups=["hr"]).status_code == 409
    assert root.upload("규정.MD", b"Other words.", replace=True, groups=["hr"]).json()["outcome"] == "changed"


def test_a_bad_upload_names_its_cause_and_stores_nothing(visit):
    root = visit("root", admin=True)
    for name, content, access, cause in (
        ("a.md", POLICY, {}, "names nobody"),
        ("a.md", b"", {"everyone": True}, "empty"),
        ("a.pdf", b"not a PDF", {"everyone": True}, "a.pdf"),
        ("a.exe", POLICY, {"everyone": True}, "not a kind"),
        ("a\0.md", POLICY, {"everyone": True}, "name"),
    ):
        assert cause in root.upload(name, content, **access).json()["error"]["message"]
    too_large = b"word " * 220_000
    assert root.upload("a.txt", too_large, everyone=True).status_code == 413
    assert root.upload("a.txt", iter([too_large]), everyone=True).status_code == 413
    assert root.api("admin/documents")["matched_count"] == 0


def test_the_trail_joins_one_questions_records(visit):
    root, mina = visit("root", admin=True), visit("mina")
    mina.ask("Show my orders")
    (listed,) = root.api("admin/trail", filter={"rpc": "ListOrders"})["records"]
    joined = root.api("admin/trail", filter={"request_id": listed["request_id"]}, without_routine=True)[
        "records"
    ]
    assert [(one["service"], one["subject"], one["via"]) for one in joined] == [
        ("orders", "mina", "gateway"),
        ("auth", "mina", "gateway"),
    ]
    newest = root.api("admin/trail", limit=1, without_routine=True)
    assert (newest["records"], newest["has_more"]) == ([listed], True)


def test_long_lists_come_a_page_at_a_time(tenant, visit):
    root = visit("root", admin=True)
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id=f"U{n:03}") for n in range(120)]))
    page = root.api("admin/users", text="u", offset=100)
    assert (page["matched_count"], [user["id"] for user in page["users"]]) == (
        120,
        [f"U{n}" for n in range(100, 120)],
    )
