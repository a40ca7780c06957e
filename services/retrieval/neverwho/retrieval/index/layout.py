"""How a segment lies in memory. A segment is some passages of one label, in order of document.

Compiled code sees a view as a table with one `SEGMENT` for each, which holds counts and addresses.
"""

import numpy as np

from neverwho.retrieval.index.codec import KEY_BITS
from neverwho.retrieval.index.compiled import inline

SEGMENT = np.dtype(
    [
        (name, np.int64)
        for name in (
            "rows",
            "signs",  # The sign bit of every code: see `stride`.
            "stride",  # Bytes from one dimension's bits to the next one's; 0 if the bits lie row by row.
            "alive",  # uint8[rows], 255 or 0; the address is 0 while no row has been removed.
            "sketches",  # Each row's codes in two bits.
            "records",  # Each row's codes, scale and bias.
            "slots",
            "dictionary",  # uint64: a term's key above the number of its first posting, in order of key.
            "postings",  # For each: uint8 count, uint16 row.
            "lengths",  # float32[rows]
            "ids",  # int64[rows]
            "documents",  # int64[rows], ascending
            "label",
            "live_rows",
            "live_length",
        )
    ]
)

ROW_BITS = 16
ROW_MASK = (1 << ROW_BITS) - 1
POSTING_BYTES = 3
OFFSET_BITS = 64 - KEY_BITS
OFFSET_MASK = (1 << OFFSET_BITS) - 1
# Rows whose signs share a vector register. In a strip of w bytes, row r is bit r // w of byte r % w.
STRIP = 256


@inline
def home_slot(key: int, slots: int) -> int:
    """A key lies at this slot of the dictionary, or soon after it."""
    return ((key >> (KEY_BITS - 32)) * slots) >> 32


@inline
def place(segment: int, row: int) -> int:
    """One number for a row of a view."""
    return segment << ROW_BITS | row
