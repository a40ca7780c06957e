"""Recognises the everyday words of the lexicon in any inflection."""

import re
from collections.abc import Iterator, Mapping

from neverwho.llm_gateway.builtin.lexicon import ENTRIES, everyday, korean

_N, _L, _M, _B, _S, _SS, _H = 4, 8, 16, 17, 19, 20, 27
_A, _AE, _EO, _YEO, _O, _WA, _OE, _WAE, _U, _WEO, _EU, _I = 0, 1, 4, 6, 8, 9, 11, 10, 13, 14, 18, 20
_CONTRACTED = {_O: _WA, _U: _WEO, _I: _YEO, _OE: _WAE}
# What may follow a bare stem, and a form that is a word already.
_ENDING = f"[{''.join(sorted(korean.ENDINGS))}면느잖실십될볼줄본봤준줬놓놨버린렸만]"
_ENDINGS = re.compile(f"(?:기|길)?{_ENDING}{{0,6}}")
_FINISHED = re.compile(".(?:[어아세네나까데래서]요|니다|줄래|줘|는데|니까|려고|더라|거든|잖아)$")
# Not 에, 에서 or 로, which mark what money went on.
_PARTICLES = re.compile("(?:님|들)?(?:[은는이가을를도요]|이?(?:라서?|고|요|네요?|에요|야)|인데요?|입니다)?")


def _parts(syllable: str) -> tuple[int, int, int]:
    lead, rest = divmod(ord(syllable) - ord("가"), 588)
    return lead, rest // 28, rest % 28


def _with(word: str, final: int, vowel: int | None = None) -> str:
    """The word with another end to its last syllable."""
    lead, own, _ = _parts(word[-1])
    return word[:-1] + chr(ord("가") + lead * 588 + (own if vowel is None else vowel) * 28 + final)


def _infinitives(stem: str) -> Iterator[str]:
    """The 아/어 form. Irregular verbs are not marked, so each rule that may apply gives one."""
    _, vowel, final = _parts(stem[-1])
    bright = _parts(stem[-2 if vowel == _EU and len(stem) > 1 else -1])[1] in (_A, _O)
    yield stem + ("아" if bright else "어")
    if stem[-1] == "하" or final == _H:
        yield _with(stem, 0, _AE)
    elif stem[-1] == "르":
        yield _with(stem[:-1], _L) + ("라" if bright else "러")
    elif final == _B:
        yield _with(stem, 0) + "워"
    elif final == _S:
        yield from (_with(stem, 0) + ending for ending in "어은")
    elif not final:
        yield _with(stem, 0, (_A if bright else _EO) if vowel == _EU else _CONTRACTED.get(vowel, vowel))


def _conjugated(stem: str) -> Iterator[str]:
    yield stem
    for form in _infinitives(stem):
        yield from (form, _with(form, _SS))
    if _parts(stem[-1])[2] in (0, _L):
        yield from (_with(stem, final) for final in (_N, _L, _M, _B))


def _english_forms(word: str) -> Iterator[str]:
    yield from (word, word + "s", word + "es", word + "ly")
    for stem in (word.removesuffix("e"), word + word[-1]):
        yield from (stem + "ed", stem + "ing", stem + "in")
    if word.endswith("y"):
        yield from (word[:-1] + ending for ending in ("ies", "ied", "ily"))


def _rows(table: Mapping[str, str]) -> Iterator[tuple[str, dict[str, str]]]:
    for tags, words in reversed(list(table.items())):
        yield from ((word, dict(tag.partition("=")[::2] for tag in tags.split())) for word in words.split())


# Words of the main table that mean the same in any form.
_REGULAR = [
    (word, entry.tags)
    for word, entry in ENTRIES.items()
    if entry.tags.keys() <= {"filler", "compare", "listing", "transfer"} and re.fullmatch("[a-z]{4,}", word)
]
_ENGLISH = {
    form: tags for word, tags in (*_REGULAR, *_rows(everyday.ENGLISH)) for form in _english_forms(word)
}
_NOUNS = {word: tags for word, tags in _rows(everyday.KOREAN) if not word.endswith("다")}
_VERBS = {
    form: tags
    for word, tags in _rows(everyday.KOREAN)
    if word not in _NOUNS
    for form in _conjugated(word[:-1])
}


def is_conjugated(word: str) -> bool:
    """Whether an unknown Korean word ends as only a finished verb does. 기부했어 still names something."""
    if not (found := re.match("[가-힣]+", word)) or re.search("[했하해한됐]", found[0][1:]):
        return False
    past = any(_parts(syllable)[2] == _SS for syllable in found[0][:-1]) and not found[0].endswith("던")
    return past or bool(_FINISHED.search(found[0]))


def everyday_tags(word: str) -> Mapping[str, str] | None:
    """The tags of a whole word, if it is an everyday one."""
    if word.isascii():
        return _ENGLISH.get(word.lower())
    for cut in range(min(len(word), 8), 0, -1):
        head, tail = word[:cut], word[cut:]
        if head in _NOUNS and _PARTICLES.fullmatch(tail) and (cut > 1 or not tail):
            return _NOUNS[head]
        # One syllable and one more is too often a noun: 감자, 가지, 오일.
        plain = len(word) > 2 or cut > 1 or _parts(head)[2] == _SS or (tail and tail in "고면는던")
        if head in _VERBS and plain and _ENDINGS.fullmatch(tail):
            return _VERBS[head]
    return None
