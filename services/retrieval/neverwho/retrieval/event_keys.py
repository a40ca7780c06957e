"""What loading and querying events must agree on."""

from neverwho.common.folding import fold

# Those that usually narrow most come first.
NAMES = ("source_address", "login_name", "host")

# True of every event. A statement says it to be given the index by label and time.
BY_TIME = "isfinite(occurred_at)"

# Folding can lengthen a name many times over, and an index key must fit in a third of a page.
_KEY_CHARACTERS = 512


def name_key(name: str) -> str:
    return fold(name)[:_KEY_CHARACTERS]
