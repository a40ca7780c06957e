"""Turns text into the terms of keyword search.

Nothing here keeps a cache: one would answer sooner for a word that a hidden passage holds.
"""

import hashlib
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import Stemmer

from neverwho.retrieval.clauses import clause_codes, clause_key

__all__ = ["ANALYSIS_VERSION", "Analyser", "Terms", "clause_codes", "clause_key"]

ANALYSIS_VERSION = 1
"""Goes up whenever a passage's terms would change."""

Terms = dict[int, float]
"""From a term's signed 64-bit hash to its count in a passage, or its weight in a query."""

# Hangul, kana and Han: scripts in which spaces do not set a word apart from its neighbours or endings.
_UNSPACED = "가-힣ぁ-ヿ㐀-鿿"
_PHRASE = re.compile(rf"[{_UNSPACED}][{_UNSPACED}\s]*")
_NUMBER_OR_WORD = re.compile(rf"[vV]?(\d+(?:[.,]\d+)+)|(\d+|[^\W\d_{_UNSPACED}][^\W_{_UNSPACED}]*)")

# Particles, and the endings of verbs made from nouns.
_KOREAN_ENDING = re.compile(
    """(?<=.)(?:
      에서[는도의]?|으?로(?:서|써|부터)|으로는?|에게[서는]?|에[는도]?|까지|부터|보다|처럼|마다|이란|이나|[와과]의|[은는을를와]
    | (?:하|되|시키)(?:는지|는|고|며|여야|여|어야|어|지|기|거나|면|도록|려는|려면|였다|었다|나요)
    | [한된했이]다|[합됩입습]니다|인가요|나요|이며|해야
    )$""",
    re.VERBOSE,
)
# Endings that are also the last syllable of many nouns, as in 휴가 and 동의.
_DOUBTFUL_ENDINGS = "의이가과로도한된할"

_STOP_WORDS = frozenset(
    """
    a about also am an and any anyone are as at be been being but by can could did do does doing for from
    had has have having he her him his how i if in into is it its may me might must my of on or our s shall
    she should so some such t than that the their them then there these they this those to us was we were
    what when where whether which while who whom whose why will with would you your
    무엇 어떻게 어떤 어떠한 어디 언제 누가 누구 얼마 얼마나 왜 알려줘 알려주세요 설명하시오 설명해주세요
    하나요 되나요 있나요 대해 대한 대하여 그리고 및 또는 그 이 등 수 것
    """.split()  # noqa: SIM905
)


class Analyser:
    """English stems, and for Korean the syllable pairs of words without their endings. Thread-safe."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._stemming = threading.Lock()

    def terms(self, text: str) -> Terms:
        text = unicodedata.normalize("NFKC", text)
        words = list(_words(text))
        with self._stemming:
            counts = Counter(self._stemmer.stemWords(words))
        for phrase in _PHRASE.findall(text):
            counts.update(_syllables(phrase))
        return {_hash(term): count for term, count in counts.items()}

    def query_terms(self, text: str) -> Terms:
        """Saying a word twice does not weigh it twice."""
        return dict.fromkeys(self.terms(text), 1.0)


def _words(text: str) -> Iterator[str]:
    for number, word in _NUMBER_OR_WORD.findall(text):
        if number:
            yield number.replace(",", "")
        # In capitals, IT and WHO are names.
        elif (folded := word.casefold()) not in _STOP_WORDS or (len(word) > 1 and word.isupper()):
            yield folded


def _syllables(phrase: str) -> Iterator[str]:
    """Pairs run on across spaces, since 개인정보 and 개인 정보 are one word, and lines break anywhere."""
    previous = ""
    for word in phrase.split():
        stem = _KOREAN_ENDING.sub("", word)
        if word in _STOP_WORDS or stem in _STOP_WORDS:
            previous = ""
            continue
        if stem == word and len(word) > 2 and word[-1] in _DOUBTFUL_ENDINGS:
            stem = word[:-1]
        # The first syllable alone finds short nouns and verbs, whatever follows them: 돈이, 받은.
        yield stem[0]
        yield from map("".join, pairwise(previous + stem))
        previous = stem[-1]


def _hash(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), "little", signed=True)
