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
