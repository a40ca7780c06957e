"""The usual design, run live for comparison: rank everything, then drop what the asker may not see."""

from collections.abc import Sequence

from neverwho.sdk import Session
from neverwho.v1.retrieval_pb2 import GetPassagesRequest, Passage


def naive_search(everything: Session, person: Session, query: str, k: int = 10) -> Sequence[Passage]:
    """What one shared index with a filter behind it gives `person`.

    `everything` is a reader who sees every document, so their ranking and keyword statistics are
    those of a shared index. No hidden text is returned, but the count and the scores depend on it.
    """
    hits = everything.search(query, k)
    if not hits:
        return []
    allowed = person.retrieval.GetPassages(GetPassagesRequest(passage_ids=[hit.id for hit in hits]))
    visible = {passage.id for passage in allowed.passages}
    return [hit for hit in hits if hit.id in visible]
