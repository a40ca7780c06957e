"""How a segment lies in memory. A segment is some passages of one label, in order of document.

Compiled code sees a view as a table with one `SEGMENT` for each, which holds counts and addresses.
"""

import numpy as np

from neverwho.retrieval.index.compiled import inline

SEGMENT = np.dtype(
    [
        ("rows", np.int64),
        ("alive", np.int64),  # uint8[rows], 255 or 0; the address is 0 while no row has been removed.
        ("directory", np.int64),  # This and the widths are explained in `postings`.
        ("bucket_bits", np.int16),
        ("row_bits", np.int16),
        ("count_bits", np.int16),
        ("stride", np.int16),  # Bytes from one dimension's signs to the next one's; 0 if they lie row by row.
        ("lengths", np.int64),  # float32[rows]
        ("signs", np.int64),  # The sign bit of every code.
        ("sketches", np.int64),  # Each row's codes in two bits.
        ("records", np.int64),  # Each row's codes, scale and bias.
        ("ids", np.int64),  # int64[rows]
        ("documents", np.int64),  # int64[rows], ascending
        ("label", np.int64),
        ("live_rows", np.int64),
        ("live_length", np.int64),
        ("postings", np.int64),  # How many there are.
    ]
)

ROW_BITS = 16
ROW_MASK = (1 << ROW_BITS) - 1
# Rows whose signs share a vector register. In a strip of w bytes, row r is bit r // w of byte r % w.
STRIP = 256


@inline
def place(segment: int, row: int) -> int:
    """One number for a row of a view."""
    return segment << ROW_BITS | row
