"""The form in which texts are compared."""

import re
from unicodedata import normalize

_SPACE_BESIDE_HANGUL = re.compile(r"(?<=[가-힣]) | (?=[가-힣])")


def fold(text: str) -> str:
    """Ignores case, width and runs of white space. Korean spacing varies, so it is ignored too."""
    if text.isascii():
        return " ".join(text.lower().split())
    return _SPACE_BESIDE_HANGUL.sub("", " ".join(normalize("NFKC", text).casefold().split()))
