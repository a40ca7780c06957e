"""A stored passage as a reply shows it."""

from neverwho.common.database import Row
from neverwho.retrieval import ids
from neverwho.v1.retrieval_pb2 import Passage

COLUMNS = "id, name, clause, title, page, text"


def passage_of(row: Row, score: float = 0, dense_score: float = 0, keyword_score: float = 0) -> Passage:
    return Passage(
        id=ids.written(row["id"]),
        document=row["name"],
        clause=row["clause"],
        title=row["title"],
        page=row["page"],
        text=row["text"],
        score=score,
        dense_score=dense_score,
        keyword_score=keyword_score,
    )
