"""Turns text into the terms of keyword search, and finds the clause codes that a query names.

Nothing here keeps a cache: one would answer sooner for a word that a hidden passage holds.
"""

import hashlib
import re
import threading
import unicodedata
from collections import Counter

import Stemmer

ANALYSIS_VERSION = 1
"""Goes up whenever a passage's terms would change."""

Terms = dict[int, float]
"""From a term's signed 64-bit hash to its count in a passage, or its weight in a query."""

# Hangul, kana and Han: scripts in which spaces do not set a word apart from its neighbours or endings.
_UNSPACED = "가-힣ぁ-ヿ㐀-鿿"
_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(rf"\d+(?:[.,]\d+)+|\d+|[^\W\d_{_UNSPACED}][^\W_{_UNSPACED}]*")

_STOP_WORDS = frozenset(
    """
    a about also am an and any anyone are as at be been being but by can could did do does doing for from
    had has have having he her him his how i if in into is it its may me might must my of on or our s shall
    she should so some such t than that the their them then there these they this those to us was we were
    what when where whether which while who whom whose why will with would you your
    """.split()  # noqa: SIM905
)


class Analyser:
    """Thread-safe."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._stemming = threading.Lock()

    def terms(self, text: str) -> Terms:
        text = _fold(text)
        words = [word for word in _WORD.findall(text) if word not in _STOP_WORDS]
        with self._stemming:
            found = self._stemmer.stemWords(words)
        for run in _RUN.findall(text):
            found += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
        return {_hash(term): count for term, count in Counter(found).items()}

    def query_terms(self, text: str) -> Terms:
        return dict.fromkeys(self.terms(text), 1.0)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _hash(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), "little", signed=True)


_CLAUSE_WORD = r"(?:article|art\.|section|sec\.|clause|§)"
_CODE = re.compile(
    rf"""
      (?:부칙\s?)?(?:제\s?\d{{1,4}}\s?조|(?<![\d.,])\d{{1,4}}조(?!\s?(?:원|달러|\d+억)))(?:\s?의\s?\d{{1,3}}(?!\d))?
    | (?<![a-z]){_CLAUSE_WORD}\s?\d{{1,4}}(?:[.-]\d{{1,4}})*[a-z]?(?![a-z\d])
    | (?<![a-z\d.,$€£₩/-])
      (?: (?:[a-z]\.?)?\d{{1,3}}(?:\.\d{{1,3}})+ | [a-z]\.?\d{{1,3}} | [a-z]{{1,4}}-\d{{1,3}}(?:\.\d{{1,3}})*(?:\(\d{{1,2}}\))? )
      (?![a-z\d]|[.,/-]\d)
    """,
    re.VERBOSE,
)
_UNIT = re.compile(
    r"\s?(?:[%$€£₩]|퍼센트|[천만억조]?\s?(?:원|달러|유로)|[천만억]|배(?![가-힣])|시간|개월|[년일초분](?![가-힣])"
    r"|(?:percent|won|dollars?|euros?|pounds?|usd|eur|gbp|krw|million|billion|times"
    r"|(?:second|minute|hour|day|week|month|year)s?|[kmgt]b|kg|km|cm|mm|ms)(?![a-z]))"
)
_ADDRESS = re.compile(r"\d{2,3}(?:\.\d{1,3}){3}")


def clause_codes(query: str) -> list[str]:
    """Returns the clause codes in a query, each once, in the normal form of `clause_key`."""
    text = " ".join(_fold(query).split())
    codes = []
    for match in _CODE.finditer(text):
        code = match[0]
        is_amount = code.replace(".", "", 1).isdecimal() and _UNIT.match(text, match.end())
        if not is_amount and not _ADDRESS.fullmatch(code):
            codes.append(clause_key(code))
    return list(dict.fromkeys(codes))


def clause_key(code: str) -> str:
    """Returns one form for all spellings of a code: V1.1.1 is 1.1.1, and 제 7 조의 2 is 제7조의2."""
    key = "".join(_fold(code).split()).rstrip(".")
    key = re.sub(rf"^(?:{_CLAUSE_WORD}|v)(?=\d)", "", key)
    key = re.sub(r"^(부칙)?(?=\d+조)", r"\1제", key)
    return re.sub(r"(?<=[a-z]-)0+(?=\d)", "", key)
