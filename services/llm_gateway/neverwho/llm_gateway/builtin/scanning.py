"""Cuts a question into tokens, so that every word of it is in exactly one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime

from neverwho.llm_gateway import periods
from neverwho.llm_gateway.builtin import amounts, codes, hangul
from neverwho.llm_gateway.builtin.lexicon import ENTRIES, english, korean, words_at
from neverwho.llm_gateway.builtin.lexicon.names import SAME_NAME
from neverwho.llm_gateway.builtin.others import without_claim
from neverwho.llm_gateway.builtin.tokens import Token

_QUOTE_MARKS = str.maketrans("‘’“”`–—\0", "''\"\"'-- ")
_CHAT_MARKS = re.compile(r"[ㄱ-ㅣ]+")
_KOREAN_SLIP = re.compile("|".join(korean.SLIPS))
# A past tense typed with ㅅ for ㅆ.
_SLIPPED_PAST = re.compile("[햇삿왓갓냇켯엇앗엿잇줫봣렷](?=[어나지는냐니던음습을])")
_LATIN_WORD = re.compile(r"(?<![\w'-])[a-z/]+(?![\w'-])", re.ASCII)
_KNOWN_NAME = re.compile("|".join(name for name in SAME_NAME if len(name) > 2 and not name.isascii()))
# A product as a catalogue writes it: SET OF 3 CAKE TINS, RED/WHITE.
_IN_CAPITALS = re.compile(
    r"(?<![\w.-])(?:\d{1,3} )?(?!I )[A-Z](?:[A-Z\d'/&+,-]|\.(?=\w)| (?!20\d\d)(?=[A-Z\d&+,])){0,80}"
    r"(?<![ ,])(?![a-z]|\d| ?[년월일원개건])"
)
_DIGIT = re.compile(r"\d")
_RUNS_ON = re.compile(r"-?[a-z\d]")
_PIECE = re.compile(
    r"(?P<korean>[가-힣]+(?: [가-힣]+)*)|(?P<word>[^\W가-힣]+(?:[-.'*&@+][^\W가-힣]+)*)|[,&/%@+]"
)


def _slips(word: str) -> Iterator[str]:
    for at in range(1, len(word)):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at] + word[at:]
        if len(word) > 6 and word[at] in "aeiou":
            yield from (word[:at] + vowel + word[at + 1 :] for vowel in "aeiou")
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]


_REAL_WORDS = {
    "moth", "moths", "pints", "statue", "lates", "logs", "sped", "toady", "filed", "late", "polity",
    "sending", "stats", "sipped", "loin", "loins",
}  # fmt: skip
_CORRECTIONS = {
    slip: word
    for word in english.SPELL_CHECKED.split()
    for slip in _slips(word)
    if slip not in ENTRIES and slip not in _REAL_WORDS and slip not in english.SPELL_CHECKED.split()
} | english.SLIPS


def tidy(question: str) -> str:
    """One space between words, plain punctuation, no claim to be somebody, and common slips corrected."""
    if not question.isascii():
        question = unicodedata.normalize("NFKC", _CHAT_MARKS.sub(" ", question))
        question = _KOREAN_SLIP.sub(lambda slip: korean.SLIPS[slip[0]], question)
        question = _SLIPPED_PAST.sub(lambda slip: chr(ord(slip[0]) + 1), question)
    text = without_claim(question.translate(_QUOTE_MARKS)).lstrip(".,! ")
    text = re.sub(r"\b([Nn]on)-(?!existent)", r"\1 ", text) if "on-" in text else text
    return _LATIN_WORD.sub(lambda word: _CORRECTIONS.get(word[0], word[0]), text)


def scan(text: str, now: datetime) -> list[Token]:
    """The tokens of tidy text. Each finder sees only what those before it left."""

    def dates(rest: str) -> Iterable[Token]:
        for found in periods.find(rest, now):
            yield Token(
                found.start, found.end, {"period" if found.period else "unsupported": ""}, found.period
            )

    def capitals(rest: str) -> Iterable[Token]:
        for match in (
            _IN_CAPITALS.finditer(text) if rest[1:] != text[1:] and re.search("[a-z가-힣]", text) else ()
        ):
            words = re.findall("[a-z]{3,}", rest[match.start() : match.end()])
            if (
                len(words) > 1
                and "\0" not in rest[match.start() : match.end()]
                and set(words) - ENTRIES.keys() - SAME_NAME.keys()
            ):
                yield Token(*match.span(), {"name": ""})

    rest, numbered = periods.lowered(text), _DIGIT.search(text)
    tokens: list[Token] = []
    for finder in (
        codes.quotations,
        *((codes.product_codes,) if numbered else ()),
        capitals,
        *(() if rest.isascii() else (_known_names,)),
        codes.addresses,
        *((amounts.ranges, amounts.singles) if amounts.MAYBE.search(rest) else ()),
        *((codes.labelled_order_numbers, codes.order_numbers) if numbered else ()),
        *((codes.steps_back,) if "th" in rest or "before" in rest or "그" in rest else ()),
        dates,
        *((codes.clauses,) if numbered else ()),
        amounts.currencies,
        codes.ordinals,
        codes.counts,
    ):
        if found := list(finder(rest)):
            letters = list(rest)
            for token in found:
                letters[token.start : token.end] = "\0" * (token.end - token.start)
            rest = "".join(letters)
            tokens += found
    tokens += _words(rest)
    return sorted(tokens, key=lambda token: token.start)


def _known_names(text: str) -> Iterator[Token]:
    for match in _KNOWN_NAME.finditer(text):
        yield Token(*match.span(), {"name": ""})


def _words(text: str) -> Iterator[Token]:
    position = 0
    while piece := _PIECE.search(text, position):
        start, position = piece.span()
        if piece["korean"]:
            yield from hangul.split(text, start, position)
            continue
        known = [
            (end, entry.tags)
            for end, entry in words_at(text, start, position - start)
            if end == position or not _RUNS_ON.match(text, end)
        ]
        if not known and piece[0].endswith("'s") and piece[0][:-2] in ENTRIES:
            known = [(position, ENTRIES[piece[0][:-2]].tags)]
        if piece[0] == "s" and text[start - 1 : start] == "'":  # of "yesterday's"
            continue
        position, tags = known[-1] if known else (position, {"name": ""})
        yield Token(start, position, tags)
