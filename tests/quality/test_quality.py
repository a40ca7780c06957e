"""Search quality through the real service and the default model."""

import pytest

from neverwho.cli.beir import Collection, Record
from neverwho.cli.evaluate import measure_collection
from neverwho.readers.documents import read_document
from neverwho.v1.retrieval_admin_pb2 import Access, Document, Section
from tests.quality.handbook import ENGLISH, KOREAN


def collection(passages, questions):
    return Collection(
        {str(number): Record("", passage) for number, (passage, _) in enumerate(passages)},
        {str(number): question for number, (_, question) in enumerate(questions)},
        {str(number): {str(number): 1} for number in range(len(questions))},
    )


@pytest.mark.parametrize(
    ("passages", "questions", "floors"),
    [
        pytest.param(ENGLISH, ENGLISH, {"hybrid": 0.84, "dense": 0.92, "keyword": 0.3}, id="english"),
        pytest.param(KOREAN, KOREAN, {"hybrid": 0.77, "dense": 0.77, "keyword": 0.68}, id="korean"),
        pytest.param(ENGLISH, KOREAN, {"hybrid": 0.82}, id="korean questions, english passages"),
    ],
)
def test_ndcg_stays_above_its_floor(tenant, passages, questions, floors):
    results = measure_collection(collection(passages, questions), tenant)
    ndcg = {ranking: results[ranking]["ndcg_at_10"] for ranking in floors}
    assert all(ndcg[ranking] >= floor for ranking, floor in floors.items()), ndcg


def test_the_end_of_a_long_section_is_found(tenant):
    filler = " ".join(passage for passage, _ in ENGLISH)
    text = f"{filler}\n\n" * 4 + "Bicycles are parked in the cellar, next to the showers."
    tenant.admin.put_document(Document(name="long", sections=[Section(text=text)]), Access(everyone=True))
    assert "Bicycles" in tenant.user("reader").search("Where can I leave my bike?")[0].text


def test_a_code_finds_its_clause_in_the_document_that_the_query_names(tenant):
    for name in ("은행법.pdf", "근로기준법.pdf", "신용정보법.pdf"):
        sections = [
            Section(clause="제7조", text="이 조의 내용은 대통령령으로 정한다."),
            Section(clause="제7조의2", text="위원회는 해마다 보고서를 낸다."),
            Section(clause="제9조", text="제7조, 제7조의2 및 은행법 제7조를 위반한 자는 벌금에 처한다."),
        ]
        tenant.admin.put_document(Document(name=name, sections=sections), Access(everyone=True))
    reader = tenant.user("reader")
    for law, clause in (("은행법", "제7조"), ("근로기준법", "제7조의2"), ("신용정보법", "제7조")):
        hits = reader.search(f"{law} {clause}")
        assert [hit.clause for hit in hits[:3]] == [clause] * 3
        assert hits[0].document == f"{law}.pdf"


def test_isms_p_puts_the_monitoring_clause_first(tenant, shared_data):
    """With the clauses on logs and incidents, which are its closest rivals."""
    document = read_document(shared_data / "isms-p" / "isms-p-2023-ko.md", "isms-p.md").document
    rivals = [section for section in document.sections if section.clause.startswith(("2.9.", "2.11."))]
    tenant.admin.put_document(Document(name=document.name, sections=rivals), Access(everyone=True))
    reader = tenant.user("reader")
    for query in ("이상행위 모니터링은 어떻게 하나요?", "2.11.3"):
        assert reader.search(query)[0].clause == "2.11.3"
