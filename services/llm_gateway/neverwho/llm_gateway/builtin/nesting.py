"""A question within a question: "which of my last 5 orders…", "in the month I spent the most, …".

It is cut in two, the inner and the outer, and then answered as if those had been two turns.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.tokens import RECORDS, Token

_CONDITIONS = {"name", "status", "amount", "period", "address"}
_PARTITIVE = re.compile(
    r"(?:\b(?:out of|of|among(?:st)?|in|from|within|across) |(?<=^were )|(?<=^have )|(?<=^did )|(?<=^are ))"
    r"(?:all )?(?:my |the |our )$",
    re.IGNORECASE,
)
_YES_NO = re.compile(r"(?:were|was|are|is|did|do|have|has) (?!there|i |you )", re.IGNORECASE)
_PREDICATE = re.compile(
    r"[,:]|(?<!that)(?<!which)(?<!\bi) (?=(?:were|was|are|is|had|have|has|did|came|come|went|go|got|hit|cost"
    r"|(?:contain|includ|involv|exceed|target|happen|occur)\w*|failed|succeeded)\b|(?:how|what) )",
    re.IGNORECASE,
)
_IS_IT = re.compile(
    r"^(?:is|was) (?!there|it )|^did i spend the |(?:이?야|이?였어요?|이었어요?|[예에]요|인가요?"
    r"|맞[아지나죠]요?)\?$",
    re.IGNORECASE,
)
_NO_GUESS = ("measure", "count", "several", "plural", "compare", "state")
_LEADS_TO_A_CONDITION = re.compile(
    r"\b(?:in|during|on|at|from|to|by|did|does|has) (?:my|the) $", re.IGNORECASE
)
_AMONG_KO = re.compile(
    r" ?(?:중(?:에서|에)?|가운데|[건개]에서)(?![가-힣])|(?<=[건개]) ?중(?:에서|에)?"
    r"|(?<=[건개])[이가은는]? (?:다|전부|모두)(?= [^?]{0,30}(?:[됐였했맞]\w{1,3}|야|인가요?)\?)"
)
_THEN_ASKS = re.compile(r"[,.:;] (?=(?:what|which|how|were|was|are|is|did|any)\b)", re.IGNORECASE)
_DAY_OF_A_ROW = re.compile(
    r"\b(?:on|in) the (?P<unit>day|month) of (?P<en>(?:my|the) [^,?]+)"
    r"|^(?P<ko>[^,?]{1,40}?)[이가을를]? (?:있던|있었던|했던) (?P<unit_ko>날|달)에? ",
    re.IGNORECASE,
)
_SINCE_A_ROW = re.compile(
    r"\bsince (?P<en>(?:my|the) (?:last|latest|most recent|first) [^,?]+|i (?:\w+ )?last [^,?]+)"
    r"|^(?P<ko>[^,?]{0,30}(?:마지막|최근|첫)[^,?]{1,30}?) ?(?:이후|뒤|후)(?:로|에|부터)? ",
    re.IGNORECASE,
)
_POINTS = {
    "since": r"(?:since|after) (?:then|that(?: day)?)(?=\W*$)|그(?:때| ?날)? ?(?:이후|뒤|후|부터)[로에]?",
    "day": r"(?:on )?(?:that|the same) (?:day|date)|(?:그|같은) ?날(?!짜)[에은]?",
    "month": r"(?:in |during )?(?:that|the same) month|(?:그|같은|해당) ?달[에은]?",
    "counterparty": (
        r"(?<!is )(?<!are )(?<!was )(?<!were )(?<!hi )(?<!hey )(?<!hello )"
        r"there(?!'| (?:is|are|was|were|been|ha[sv]))|(?:at )?(?:that|the same) (?:store|shop|merchant|place)"
        r"|거기(?:에?서|에|다)?|그 ?(?:가게|곳|매장|가맹점)(?:에서|에)?"
    ),
    "product": r"(?:on )?that (?:product|item)|그 ?(?:상품|제품)[은을]?",
    "host": (
        r"(?:on )?(?:that|this|the same) (?:host|server|machine)|(?:그|해당) ?(?:서버|호스트)(?:에서|에|의)?"
    ),
    "source_address": (
        r"(?:from )?(?:that|this|the same) (?:ip(?: address)?|address)|(?:그|해당) ?(?:ip|아이피"
        r"|주소)(?:에서|가|는|의)?"
    ),
    "login_name": (
        r"(?:for )?(?:that|this|the same) (?:user(?:name)?|account)|(?:그|해당) ?계정(?:으로|은|의)?"
    ),
    "it": (
        r"(?:it|them|they|that one)(?! (?:down|up|by))|(?:then|that)(?=\W*$)|그거|그건|그게|그때[는]?"
        r"|걔[가는]?"
    ),
}
_POINTER = re.compile(
    "|".join(rf"(?<![\w-])(?P<{field}>{words})(?![a-z])" for field, words in _POINTS.items()), re.IGNORECASE
)


@dataclass(frozen=True)
class Nested:
    inner: str
    outer: str
    # What the outer takes from the inner's first row or group. Empty if it asks about the inner's rows.
    field: str = ""
    # The inner is a whole question about one row.
    of_a_row: bool = False


def pointer_in(text: str) -> tuple[str, str]:
    """What "there" or "that month" takes from the answer before, and the text without those words."""
    match = _POINTER.search(text)
    return (match.lastgroup or "", _without(text, *match.span())) if match else ("", text)


def nested(reading: Reading) -> Nested | None:
    if not reading.has("sort", "rank") or reading.has("policy", "order_id"):
        return None
    text = reading.text
    if match := _SINCE_A_ROW.search(text):
        return Nested(match["en"] or match["ko"], _without(text, *match.span()), "since", of_a_row=True)
    if match := _DAY_OF_A_ROW.search(text):
        inner, outer = match["en"] or match["ko"], _without(text, *match.span())
        return Nested(
            inner,
            outer,
            "day" if (match["unit"] or match["unit_ko"]).lower() in ("day", "날") else "month",
            of_a_row=True,
        )
    return _among_rows(text, reading.tokens) or _of_a_leader(text, reading.tokens)


def without_guess(reading: Reading) -> str:
    """In "was my biggest payment at Amazon?" Amazon is a guess at the answer, and must not narrow it."""
    text, tokens = reading.text, reading.tokens
    if not reading.has("sort", "rank") or reading.has(*_NO_GUESS) or not _IS_IT.search(text):
        return ""
    if not _YES_NO.match(text) and reading.has("which", "when", "where", "who"):
        return ""
    top = next(index for index, token in enumerate(tokens) if _ranks(token))
    conditions = [index for index, token in enumerate(tokens) if token.tags.keys() & _CONDITIONS]
    if re.search("[가-힣]", text):
        verb = next((i for i, t in enumerate(tokens) if t.tags.keys() & {"subject", "topic"}), -1)
        guesses = [i for i in conditions if (i == verb - 1 if verb < top else i > verb)]
    else:
        noun = next((i for i, t in enumerate(tokens) if i > top and t.tags.keys() & {*RECORDS, "noun"}), top)
        guesses = [i for i in conditions if i > noun or i == 1]
        guesses = guesses[:1] if 1 in guesses else guesses
        guesses = [i for i in guesses if "period" not in tokens[i]] or guesses
    if not guesses:
        return ""
    guess = tokens[guesses[-1]]
    ends_it = " " not in text[guess.end :]  # With its 야 or 이었어.
    return _without(text, guess.start, len(text) if ends_it else guess.end)


def _without(text: str, start: int, end: int) -> str:
    """The mark keeps the words on either side from being read as one phrase."""
    return " ; ".join(filter(None, (text[:start].strip(", "), text[end:].strip(", "))))


def _ranks(token: Token) -> bool:
    return "sort" in token or "rank" in token


def _among_rows(text: str, tokens: Sequence[Token]) -> Nested | None:
    at = next((index for index, token in enumerate(tokens) if "count" in token), None)
    if at is None:
        return None
    if cut := _AMONG_KO.search(text, tokens[at].end - 1):
        picked = any(_ranks(token) for token in tokens if token.start < cut.start())
        end = cut.start() + (cut[0].strip()[0] in "건개")
        return Nested(text[:end], text[cut.end() :].strip()) if picked else None
    pick = [t for t in tokens[max(0, at - 1) : at + 2] if _ranks(t) or "count" in t]
    lead = _PARTITIVE.search(text, 0, pick[0].start)
    nouns = [t for t in tokens[at + 1 : at + 6] if "plural" in t] or pick[-1:]
    if not any(map(_ranks, pick)):
        return None
    if not lead:  # "Take my last 5 rides. What is the average?"
        cut = _THEN_ASKS.search(text, nouns[0].end)
        return Nested(text[pick[0].start : cut.start()], text[cut.end() :]) if cut else None
    end = len(text)
    if predicate := _PREDICATE.search(text, nouns[0].end):
        end = predicate.start()
    elif _YES_NO.match(text):  # "Were any of my last 10 payments in May at Uber?" asks the last.
        asked = [i for i, t in enumerate(tokens) if t.start >= nouns[0].end and t.tags.keys() & _CONDITIONS]
        end = tokens[asked[-1] - ("role" in tokens[asked[-1] - 1])].start if asked else end
    return Nested(text[pick[0].start : end], _without(text, lead.start(), end))


def _of_a_leader(text: str, tokens: Sequence[Token]) -> Nested | None:
    for at, noun in enumerate(tokens):
        asked = at and tokens[at - 1].tags.keys() & {"which", "each"}
        if "dimension" not in noun or noun.tags.keys() & {"plural", "each", "which"} or asked:
            continue
        before = [index for index in range(max(0, at - 4), at) if _ranks(tokens[index])]
        after = [index for index in range(at + 1, min(at + 7, len(tokens))) if "rank" in tokens[index]]
        korean = bool(re.search("[가-힣]", text[: noun.start]))
        if before and tokens[before[-1]].tags.get("sort") not in ("newest", "oldest"):
            first, last = 0 if korean else before[-1], at
            last += korean and at + 1 < len(tokens) and "particle" in tokens[at + 1]
        elif after and text[: noun.start].lower().endswith("the ") and not korean:
            first, last = at, after[0]
            while last + 1 < len(tokens) and tokens[last + 1].tags.keys() & RECORDS:
                last += 1
        else:
            continue
        field = noun.tags["dimension"]
        if field == "product" or any("and" in t and text[t.start] != "," for t in tokens[last:]):
            return None
        # As against "the top address for failures", it stands where a condition does.
        lead = _LEADS_TO_A_CONDITION.search(text, 0, tokens[first].start)
        particle = text[noun.end : tokens[last].end] if korean else ""
        if not lead and particle in ("", "은", "는"):
            continue
        others = {"dimension", "sort", "rank", "plural", "outcome"}
        others |= {"where", "who"} if field in ("month", "day") else {"when"}
        others |= {"measure"} if lead or particle.startswith("에") else set()
        rest = [t for t in (*tokens[:first], *tokens[last + 1 :]) if t.tags.get("dimension") != field]
        if any(token.tags.keys() & others and "count" not in token for token in rest):
            start, end = tokens[first].start, tokens[last].end
            return Nested(text[start:end], _without(text, start, end), field)
    return None
