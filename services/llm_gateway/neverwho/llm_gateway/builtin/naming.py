"""Gathers the unknown words of a question into names: of merchants, products, hosts or accounts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from neverwho.llm_gateway.builtin.idling import with_idle_goods
from neverwho.llm_gateway.builtin.lexicon.names import INCOME, SAME_NAME, SHOPS
from neverwho.llm_gateway.builtin.tokens import Token

_MOST_LETTERS = 100
_PLURALS = {"mice": "mouse", "knives": "knife", "lves": "lf", "rves": "rf", "aves": "af"}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})
# Tokens that never become part of a name.
_SOLID = ("period", "amount", "address", "order_id", "quoted", "particle", "me", "times")
_ARTICLES = {"the", "a", "an", "my", "our", "that", "this", "any", "all"}
_BEFORE_A_PARTY = {"at", "At", "@", "to", "from", "pay", "paid", "send", "sent"}


@dataclass(frozen=True)
class Name:
    text: str
    # What the words around it say: at, to, from, on, for, subject, account, host, login_name, or nothing.
    role: str = ""
    # Whether "and", "or" or a comma ties it to the name before.
    joined: bool = False
    # The full names in the asker's records that hold all of its words, once they have been looked up.
    found_as: Sequence[str] = ()
    # How many later questions have named something else beside it.
    age: int = 0

    def is_a_shop(self) -> bool:
        return self.text.lower() in SAME_NAME.keys() - INCOME

    def is_a_salary(self) -> bool:
        return self.text.lower().removesuffix("날") in SAME_NAME["salary"]

    def is_a_machine(self) -> bool:
        """Spelt as only a host or a login name is."""
        return bool(re.fullmatch(r"[a-z]+-?\d+|root", self.text))

    def is_evident(self) -> bool:
        """Whether it is surely a name, before any record says so."""
        known = self.text.lower() in SAME_NAME or self.is_a_machine()
        return known or self.role in ("at", "from") or self.text[0].isupper()

    def spellings(self) -> list[str]:
        """The texts to look for. A record matches if it holds any of them."""
        if self.found_as:
            return list(self.found_as)
        text = re.sub(r"'s$|(?<=.)값$|(?<=월급)날$", "", self.text[:_MOST_LETTERS])
        key = text.lower().replace(" ", "")
        if same := SAME_NAME.get(key) or SAME_NAME.get(re.sub("[s비]$", "", key)):
            return [text, *(name for name in same if name.lower().replace(" ", "") != key)]
        if (plain := text.translate(_UMLAUTS)) != text:  # Banks write Lüneburg as Lueneburg.
            return [text, plain]
        if one := next((text[: -len(end)] + own for end, own in _PLURALS.items() if key.endswith(end)), ""):
            return [text, one]
        if self.role == "at" or not re.search(r"[a-z]{2}[^su\W]s$", text.lower()):
            return [text]
        # "candles" is found by "candle"; "batteries" needs "battery" beside it.
        if key.endswith("ies"):
            return [text[:-1], text[:-3] + "y"]
        return [text[:-2] if re.search(r"(?:ch|sh|x|ss|to)es$", key) else text[:-1]]


def gather(text: str, tokens: Sequence[Token]) -> list[Token]:
    """The tokens, with each name made one."""
    marked = _capitalised(text, with_idle_goods(text, tokens))
    result: list[Token] = []
    if not any("name" in token.tags for token in marked):
        return marked
    of_logs = any(token.tags.keys() & {"login", "event", "outcome"} for token in marked)
    for token in marked:
        if "name" in token and (first := _start_of_word(text, result, token)) is not None:
            token = Token(result[first].start, token.end, token.tags)
            del result[first:]
        # "at whole foods"
        if (
            "name" in token
            and len(result) > 1
            and result[-2].tags.get("role") == "at"
            and _may_open(text, result[-1])
        ):
            result[-1] = Token(result[-1].start, result[-1].end, token.tags)
        last = result[-1] if result else None
        # Hosts and login names are in Latin letters, so a Korean word is no part of one.
        parted = of_logs and last and text[last.end - 1].isascii() != text[token.start].isascii()
        if last and {text[each.start : each.end].lower() for each in (last, token)} <= SHOPS:
            result += [Token(last.end, token.start, {"and": ""}), token]  # 이마트 쿠팡 합산
        elif last and "name" in last and not parted and _continues(text, last, token):
            result[-1] = Token(last.start, token.end, last.tags)
        elif (
            "name" in token
            and len(result) > 1
            and "name" in result[-2]
            and _links(text, result[-2], result[-1])
        ):
            result[-2:] = [Token(result[-2].start, token.end, token.tags)]
        else:
            result.append(token)
    return result


def _start_of_word(text: str, before: Sequence[Token], name: Token) -> int | None:
    """Where a writer uses spaces, 상품권 and 대한항공 stay whole, though they start with a known word."""
    first, start = len(before), name.start
    while first and before[first - 1].end == start and len(before) - first < 2:
        first -= 1
        start = before[first].start
    word, own = text[start : name.end], text[name.start : name.end]
    if (
        first == len(before)
        or " " not in text
        or word.isascii()
        or text[start - 1 : start].strip()
        or own in SAME_NAME
    ):
        return None
    head = before[first]
    solid = any(tag in head for tag in (*_SOLID, "name", "count", "clause"))
    return first if not solid and " " not in word and ("filler" in head or len(own) <= 2) else None


def _may_open(text: str, token: Token) -> bool:
    article = text[token.start : token.end].lower() in _ARTICLES
    return (
        text[token.start].isascii()
        and not article
        and not any(tag in token for tag in (*_SOLID, "noun", "name"))
    )


def _continues(text: str, name: Token, token: Token) -> bool:
    if "quoted" in name or "quoted" in token or text[name.end : token.start] not in ("", " ", "*", "-"):
        return False
    # "iPhone 15" and "USB 3.0" have a number in them; 스타벅스 3건 and 근로기준법 제60조 do not.
    is_a_number = token.tags.keys() & {"count", "clause"}
    return "name" in token or bool(
        is_a_number and re.fullmatch(r"[\dav.]+", text[token.start : token.end].lower())
    )


def _links(text: str, name: Token, between: Token) -> bool:
    """As in "Bank of America", "Barnes & Noble", 배달의민족."""
    word = text[between.start : between.end].lower()
    tight = name.end == between.start and text[between.end : between.end + 1] != " "
    return "quoted" not in name and (
        word in ("of", "&")
        or (tight and word == "의")
        or (_is_a_noun_ending(text, word) and not text[name.end - 1].isascii())
    )


def _is_a_noun_ending(text: str, word: str) -> bool:
    """The 이 of 고양이 사료. Only a sender is ever the subject of a question about records."""
    return word in ("이", "가") and not re.search("입금|보[내낸냈]|송금|이체|준", text)


def _capitalised(text: str, tokens: list[Token]) -> list[Token]:
    """In "at Best Buy" and "the JUMBO SHOPPING BAG", capitals make known words part of a name."""
    if text[1:] == text[1:].lower() and "name" not in (tokens[0] if tokens else ()):
        return tokens
    words = [text[token.start : token.end] for token in tokens]
    if not any(word.isascii() and word.islower() for word in words) and text.isascii():
        return tokens
    runs: list[list[int]] = []
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if not (word[0].isupper() or word.isdigit()):
            continue
        opens_sentence = not text[max(0, token.start - 3) : token.start].strip(" ").rpartition(" ")[2].rstrip(
            ".?!"
        ) or (text[max(0, token.start - 2) : token.start] in (". ", "? ", "! "))
        inside = bool(runs) and runs[-1][-1] == index - 1 and text[tokens[index - 1].end : token.start] == " "
        if (
            any(tag in token for tag in _SOLID)
            or word in ("IP", "IPs", "ID")
            or (opens_sentence and "name" not in token)
        ):
            continue
        if word[0].isupper() or (inside and word.isdigit()):
            runs.append([*runs.pop(), index] if inside else [index])
    for run in runs:
        # "at Target", "to Will", "paid Bill"
        placed = run[0] > 0 and words[run[0] - 1] in _BEFORE_A_PARTY
        if placed or any("name" in tokens[index] for index in run):
            for index in run:
                tokens[index] = Token(tokens[index].start, tokens[index].end, {"name": ""})
    return tokens


def widest_phrase(text: str, tokens: Sequence[Token]) -> tuple[int, int] | None:
    """The span of what may be one long name, as "set of 3 tins with lids", if it is more than one token."""
    named = [index for index, token in enumerate(tokens) if "name" in token]
    if not named or any("quoted" in tokens[index] for index in named):
        return None
    first, last = named[0], named[-1]
    if (
        first
        and tokens[first - 1].tags.keys() & {"count", "several", "card"}
        and "recently" not in tokens[first - 1]
    ):
        first -= 1
    if last + 1 < len(tokens) and tokens[last + 1].tags.keys() & {"several", "card", "count"}:
        last += 1
    parted = any(
        tag in token for token in tokens[first:last] for tag in (*_SOLID, "source", "not", "measure")
    )
    return None if first == last or parted or last - first > 8 else (tokens[first].start, tokens[last].end)


def role_of(tokens: Sequence[Token], index: int) -> str:
    """English puts it before the name and Korean after."""
    before = [
        token for token in tokens[max(0, index - 2) : index] if "filler" not in token and "my" not in token
    ]
    after = tokens[index + 1 : index + 2]
    if after and ("account" in after[0] or "card" in after[0]):
        return "account"
    for token in (*after, *tokens[max(0, index - 1) : index]):
        if token.tags.get("noun") in ("host", "login_name") and "plural" not in token:
            return token.tags["noun"]
    if after and "particle" in after[0]:
        return after[0].tags.get("role", "subject" if "subject" in after[0] else "")
    return before[-1].tags.get("role", "") if before and "particle" not in before[-1] else ""
