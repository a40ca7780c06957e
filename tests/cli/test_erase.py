from unicodedata import normalize

from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from neverwho.v1.retrieval_pb2 import Event


def test_erasing_a_person_tells_of_every_label_that_still_names_them(cli, tenant):
    tenant.user("김철수")
    theirs = Access(users=["김철수"])
    tenant.admin.put_document(Document(name="review.md", sections=[Section(text="Good work.")]), theirs)
    tenant.admin.load_events([Event(occurred_at="2026-06-20", event_type="other")] * 2, theirs)
    erased = cli.json("erase", "subject", normalize("NFD", "김철수"), "--yes")
    assert erased["user_deleted"]
    assert (erased["documents_naming_it"], erased["events_naming_it"]) == (["review.md"], 2)


def test_a_scripts_empty_variable_erases_nothing(cli, tenant):
    event = Event(occurred_at="2026-06-20", event_type="other", host="web", login_name="ann")
    tenant.admin.load_events([event], Access(everyone=True))
    for arguments in (
        ("events", "--host", "", "--before", "2026-07-01"),
        ("events", "--host", "web", "--login-name", ""),
        ("events", "--host", "web", "--before", ""),
        ("data", "--tenant", ""),
    ):
        assert "empty" in cli.error("erase", *arguments, "--yes")
    assert cli.json("erase", "events", "--host", "web", "--yes")["erased"] == 1
