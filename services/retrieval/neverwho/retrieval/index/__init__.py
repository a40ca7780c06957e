"""The in-memory search index of one tenant. It does no I/O.

Nothing is indexed across labels, and every result, score and work count is a function of the set of
passages in the view alone: not of hidden labels, of the order of loading, or of earlier edits.
"""

from neverwho.retrieval.index.codec import ENTRY_VERSION, Codec
from neverwho.retrieval.index.segment import Passage
from neverwho.retrieval.index.tenant import TenantIndex, warm_up
from neverwho.retrieval.index.view import Candidates, Hits, View, Work

__all__ = [
    "ENTRY_VERSION",
    "Candidates",
    "Codec",
    "Hits",
    "Passage",
    "TenantIndex",
    "View",
    "Work",
    "warm_up",
]
