"""Tells an idle word from a name spelt the same way, by where it stands."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from neverwho.llm_gateway.builtin.inflecting import everyday_tags
from neverwho.llm_gateway.builtin.lexicon.names import (
    ALSO_GOODS,
    ALSO_GOODS_IN_ENGLISH,
    NEVER_NAMES,
    SAME_NAME,
)
from neverwho.llm_gateway.builtin.tokens import MONEY, Token

_WORD = re.compile(r"(?<![\w'.-])(?:[가-힣]+|[A-Za-z']+)(?![\w'-]|\.\w)")
_REST = re.compile("[가-힣]{3,}")
_MONEY = set(MONEY)
_OF_GOODS = _MONEY | {"measure", "state", "status"}
_LOGS = {"login", "log", "event", "outcome"}
_RECORDS = _MONEY | _LOGS | {"address", "noun", "status"}
_RECORDS |= {"profile", "order_id", "account", "card", "state"}
# Without one of these, "Who reviews failed logins?" asks about rules, and its verb matters.
_PARTICULAR = {"period", "past", "me", "address", "rank", "sort", "amount", "each", "measure", "listing"}
_PARTICULAR |= {"where", "plural"}
_LEADS_TO_A_NAME = re.compile(
    r"\b(?:(?:at|on|for|from|of|many|except|without|excluding|user|host|buy|bought|order(?:ed)?|purchased?"
    r"|pay|paid|sen[dt]|spen[dt] in|(?:pay|paid) in) (?:(?:the|an?|my|any|some) )?|to (?:the|an?|my) )$",
    re.IGNORECASE,
)
_DETERMINER = re.compile(r"\b(?:the|an?|my|any|some|with|containing|no) $", re.IGNORECASE)
_LEADS_TO_A_VERB = re.compile(
    r"(?:\b(?:i|we|you|to|been|please)|'ve|'m) (?:\w+ly |last |ever )?$", re.IGNORECASE
)
_BUYING = (
    r"(?: (?:총|좀|다|얼마나?|얼마어?치|몇 ?[개번]|언제))* ?"
    r"(?:샀|산(?![가-힣])|산[거게적]|사는|사느|구[매입]|주문|시[킨켰]|결제|빼고|제외|말고)"
)
_PLACE = re.compile(
    r"(?<!\S)([가-힣]{1,5}?)"
    rf"(?:(에서|에게|에|한테|값[은이에]?|값으로)(?!\S)|[을를은는도만]?(?= )(?={_BUYING}))"
)
_ALSO_GOODS = re.compile(
    rf"(?<!\S)({'|'.join(ALSO_GOODS)})(?:값?[은는이가을를에도만]?|값?으?로|이?랑)(?![가-힣])"
)
# 전 is also "I", and 간 "went".
_SHORT_GOODS = re.compile(
    r"(?<!\S)(전|간)(?=[을값]|이랑| (?:몇 ?[개번] |얼마어?치 )?(?:샀|산[ 거게적]|사는|사느|빼고|제외|말고)"
    r"|(?<=간)(?:에| 얼마| 주문| 구[매입]))"
)
_IDLE_TAGS = {"filler", "particle", "past", "me", "and", "topic", "subject"}
# After these, 게 is "the thing" and 가지 "kinds".
_MODIFIES = {"past", "spend", "type", "sort", "rank", "which", "measure", "count", "status", "not_before"}
_NAME = {"name": ""}
_START, _END = attrgetter("start"), attrgetter("end")


def without_everyday_words(text: str, tokens: Sequence[Token]) -> list[Token]:
    """In a question about records, unknown words that are everyday ones get their meaning."""
    unknown = [token for token in tokens if "name" in token.tags]
    words = [
        (word, tags)
        for whole in (_WORD.finditer(text) if unknown else ())
        if _overlaps(unknown, *whole.span())
        and (word := _unknown_part(whole, tokens))
        and (tags := everyday_tags(word[0]))
    ]
    if not words:
        return list(tokens)
    said = {tag for tags in (*(t.tags for t in tokens), *(tags for _, tags in words)) for tag in tags}
    a_shop = any(text[t.start : t.end].lower() in SAME_NAME for t in tokens)
    about_records = said & _RECORDS or a_shop or len(said & {"me", "measure", "period"}) > 1
    if not (about_records and said & _PARTICULAR) or (
        "who" in said and not said & {"past", "period", "rank"}
    ):
        return list(tokens)
    idle = {word.start() for word, _ in words}
    named = [t for t in unknown if t.start not in idle]
    result = list(tokens)
    for word, tags in words:
        may_be_a_name = word[0].isascii() or "topical" in tags
        if not (
            (may_be_a_name and "filler" in tags and _is_paid_for(word, tokens))
            or (word[0].isascii() and _stands_as_a_name(word, named, goods=not said & _LOGS))
        ):
            _put(result, Token(*word.span(), tags))
    return result


def _unknown_part(word: re.Match[str], tokens: Sequence[Token]) -> re.Match[str] | None:
    """A word that holds a name; or, as in 공격당했어, a verb that follows a known word."""
    inside = tokens[_touching(tokens, *word.span())]
    name = next((t for t in inside if "name" in t), None)
    if not name or word[0].lower() in SAME_NAME or inside[-1].end > word.end():
        return None
    if inside[0].start == word.start() and everyday_tags(word[0]):
        return word
    return _REST.match(word.string, name.start, word.end()) if name.start >= word.start() + 2 else None


def _is_paid_for(word: re.Match[str], tokens: Sequence[Token]) -> bool:
    """As in "research expenses" and 연말정산 얼마 받았어."""
    after = next((token for token in tokens if token.start >= word.end()), None)
    if not after or word[0].endswith("ly") or word.string[word.end() : after.start] != " ":
        return False
    if word[0].isascii():
        return bool(after.tags.keys() & _MONEY) and not _LEADS_TO_A_VERB.search(_before(word))
    return bool(after.tags.keys() & (_MONEY | {"measure", "sum"}))


def _before(word: re.Match[str]) -> str:
    return word.string[max(0, word.start() - 24) : word.start()]


def _stands_as_a_name(word: re.Match[str], named: Sequence[Token], *, goods: bool) -> bool:
    """As in "at Swing", "spent on a scan", "settling powder" and "cake stick"."""
    text, before = word.string, _before(word)
    if word[0][0].isupper() and re.search(r"[\w,] $", before) and not text.isupper():
        return True
    if _LEADS_TO_A_VERB.search(before):
        return False
    beside = [text[t.start : t.end] for t in named if word.start() - 1 == t.end or word.end() + 1 == t.start]
    of_goods = goods and any(name.islower() and name not in SAME_NAME for name in beside)
    of_goods = of_goods or (goods and bool(_DETERMINER.search(before)) and not word[0].endswith("ly"))
    return of_goods or bool(_LEADS_TO_A_NAME.search(before) and word[0] not in NEVER_NAMES)


def with_idle_goods(text: str, tokens: Sequence[Token]) -> list[Token]:
    """Where a place or goods stand, idle words are a name: 회사에서, 사이다 샀어, 약값."""
    result = list(tokens)
    said = {tag for token in tokens for tag in token.tags}
    if not said & _OF_GOODS:
        return result
    for index, token in enumerate(tokens if said.isdisjoint(_LOGS) else ()):
        if not (singular := ALSO_GOODS_IN_ENGLISH.get(text[token.start : token.end].lower())):
            continue
        lead = text[max(0, token.start - 24) : token.start]
        placed = _DETERMINER.search(lead) or lead.endswith("many ") or (index and "name" in tokens[index - 1])
        if singular == "can":  # Not the verb.
            verb = re.match(r" (?:you|u|i|we|be)\b", text[token.end : token.end + 6], re.IGNORECASE)
            placed = not verb and bool(placed or _LEADS_TO_A_NAME.search(lead))
        if placed:
            _put(result, Token(token.start, token.end, _NAME))
    if text.isascii():
        return result
    for word in _PLACE.finditer(text) if said & _MONEY else ():
        inside = result[_touching(result, *word.span(1))]
        if (
            not inside
            or inside[0].start < word.start()
            or inside[-1].end > word.end(1)
            or word[1] in NEVER_NAMES
        ):
            continue
        # Before a verb, one idle word is an adverb; only several together are goods.
        several = (
            "me" not in inside[0]
            and inside[0].end < word.end(1)
            and word[1][-1] not in "던는은고서데한된인있없"
        )
        idle = all(token.tags.keys() <= _IDLE_TAGS for token in inside) and (word[2] or several)
        if idle or _is_cut_up(text, inside):
            _put(result, Token(*word.span(1), _NAME))
    for word in _SHORT_GOODS.finditer(text):
        if all(t.start == word.start() for t in result[_touching(result, *word.span(1))]):
            _put(result, Token(*word.span(1), _NAME))
    for word in _ALSO_GOODS.finditer(text):
        place = _touching(result, *word.span(1))
        before = result[max(0, place.start - 1) : place.start]
        modified = any(
            t.tags.keys() & _MODIFIES or _ends_as_a_modifier(text[word.start() - 2]) for t in before
        )
        own = [t for t in result[place] if t.start == word.start() and t.end <= word.end(1)]
        if own and not (modified and word[1] != "약" and not any("period" in t or "me" in t for t in before)):
            _put(result, Token(*word.span(1), _NAME))
    return result


def _ends_as_a_modifier(syllable: str) -> bool:
    """In ㄴ, as 한, 된 and 나온 do."""
    return "가" <= syllable <= "힣" and (ord(syllable) - ord("가")) % 28 == 4


def _is_cut_up(text: str, pieces: Sequence[Token]) -> bool:
    """Whether a known word was taken off a name by chance, as 걸리 off 막걸리."""
    names = [text[t.start : t.end] for t in pieces if "name" in t]
    others = [t for t in pieces if not t.tags.keys() & {"name", "particle"}]
    sure = any(t.tags.keys() & {"period", "amount", "and", "role", "card", "account"} for t in pieces)
    return len(names) == 1 and len(names[0]) < 3 and names[0] not in SAME_NAME and bool(others) and not sure


def _overlaps(tokens: Sequence[Token], start: int, end: int) -> bool:
    at = bisect_right(tokens, start, key=_END)
    return at < len(tokens) and tokens[at].start < end


def _touching(tokens: Sequence[Token], start: int, end: int) -> slice:
    return slice(bisect_right(tokens, start, key=_END), bisect_left(tokens, end, key=_START))


def _put(tokens: list[Token], new: Token) -> None:
    tokens[_touching(tokens, new.start, new.end)] = [new]
