"""Splits Korean, spaced or not, into known words, particles, endings and unknown names.

The split is the cheapest path through the syllables. An unknown name costs much to start and
little to continue, so 이마트 stays whole while 스타벅스에서얼마썼어 comes apart.
"""

from collections.abc import Iterator, Mapping
from typing import Literal

from neverwho.llm_gateway.builtin.lexicon import korean, words_at
from neverwho.llm_gateway.builtin.tokens import Token

# What came last: a space, a word, a word of one syllable, a verb or its ending, a particle, a name.
_State = Literal["space", "noun", "short", "verb", "particle", "doubtful", "name"]
_Step = tuple[int, _State, float, Mapping[str, str]]
_NAME_START, _NAME_SYLLABLE = 3.0, 0.3
_WORD, _SHORT_WORD, _PARTICLE, _DOUBTFUL_PARTICLE, _ENDING = 0.5, 0.32, 0.2, 0.29, 0.31
_PARTICLE_TAGS = {
    particle: {"particle": "", **dict([tag.partition("=")[::2]] if tag else [])}
    for particle, tag in korean.PARTICLES.items()
}
_OPENS_A_SUFFIX = {suffix[0] for suffix in (*korean.PARTICLES, *korean.COPULAS)}
_MAY_STAND_ALONE = {
    "에서", "에", "은", "는", "을", "를", "랑", "이랑", "으로", "한테", "에게", "의", "짜리",
    "로", "로부터", "가", "과", "부터", "까지",
}  # fmt: skip
_NAME = {"name": ""}


def split(text: str, start: int, end: int) -> list[Token]:
    """Tokens for `text[start:end]`, which holds only syllables and spaces."""
    # After a number, a date or a Latin word, a particle may come first.
    first: _State = "noun" if start and text[start - 1] != " " else "space"
    best: dict[int, dict[_State, tuple[float, int, _State, Mapping[str, str]]]] = {
        start: {first: (0, -1, first, {})}
    }
    for at in range(start, end):
        if at not in best:
            continue
        words = [(stop, entry) for stop, entry in words_at(text, at) if stop <= end]
        for state, (cost, _, _, _) in best[at].items():
            steps = list(_grammar(text, at, end, state))
            for stop, entry in words:
                short = stop == at + 1
                if not (short and _closes(text, at, state)):
                    after: _State = "verb" if entry.verb else "short" if short else "noun"
                    steps.append((stop, after, _SHORT_WORD if short else _WORD, entry.tags))
            for stop, after, price, tags in steps:
                known = best.setdefault(stop, {}).get(after)
                if known is None or cost + price < known[0]:
                    best[stop][after] = (cost + price, at, state, tags)
    tokens: list[Token] = []
    at, state = end, min(best[end], key=lambda state: best[end][state][0])
    while at > start:
        _, since, state, tags = best[at][state]
        if tags is _NAME and tokens and tokens[-1].tags is _NAME and tokens[-1].start == at:
            tokens[-1] = Token(since, tokens[-1].end, _NAME)
        elif tags:
            tokens.append(Token(since, at, tags))
        at = since
    return tokens[::-1]


def _closes(text: str, at: int, state: _State) -> bool:
    """Whether a word of one syllable cannot come next. 쓴돈 is two words; 수건 is not."""
    if text[at - 1 : at + 1] in ("는데", "은데", "한데") and state == "verb":
        return True
    if text[at - 1 : at + 1] in ("시각", "시간"):  # Not 실패 시 and 각.
        return True
    return state == "name" or (state == "short" and text[at - 1] not in korean.SHORT_MODIFIERS)


def _takes_particles(text: str, at: int, state: _State) -> bool:
    """Nouns do, and verbs that are nouns too, as 실패 and 쓴거. So 와인 and 한과 are left as names."""
    if state == "verb":
        return text[at - 1] in "거건걸게지고서어다요죠료패공뭐"
    return state != "short" or text[at - 1] in korean.SHORT_NOUNS


def _grammar(text: str, at: int, end: int, state: _State) -> Iterator[_Step]:
    """The steps from here that are not words of the lexicon."""
    syllable = text[at]
    if syllable == " ":
        yield at + 1, "space", 0, {}
        return
    if state not in ("short", "verb", "doubtful"):
        yield at + 1, "name", _NAME_SYLLABLE + (0 if state == "name" else _NAME_START), _NAME
    if state == "verb" and syllable in korean.ENDINGS and text[at - 1 : at + 1] not in ("해지", "돼지"):
        yield at + 1, "verb", _ENDING, {}
    if syllable not in _OPENS_A_SUFFIX or not _takes_particles(text, at, state):
        return
    for stop in range(at + 1, min(at + 4, end) + 1):
        piece = text[at:stop]
        if piece in korean.COPULAS and state not in ("space", "name") and text[at - 1] not in "나저":
            yield stop, "verb", _ENDING, {}
        if piece in korean.PARTICLES and _may_follow(text, at, piece, state):
            price = _DOUBTFUL_PARTICLE if piece in korean.DOUBTFUL else _PARTICLE
            # Only a sure particle may stand before a name.
            yield stop, "doubtful" if piece in korean.DOUBTFUL else "particle", price, _PARTICLE_TAGS[piece]


def _may_follow(text: str, at: int, particle: str, state: _State) -> bool:
    if state == "space":
        alone = text[at + len(particle) : at + len(particle) + 1] < "가"
        return alone and particle in _MAY_STAND_ALONE
    if particle == "요" and text[at + 1 : at + 2] >= "가":
        return False
    if state != "name":
        return True
    closed = (ord(text[at - 1]) - ord("가")) % 28 != 0
    if particle in korean.NEVER_OFF_A_NAME or particle in (
        korean.AFTER_VOWEL if closed else korean.AFTER_CONSONANT
    ):
        return False
    return particle not in korean.DOUBTFUL or (at >= 2 and "가" <= text[at - 2] <= "힣")
