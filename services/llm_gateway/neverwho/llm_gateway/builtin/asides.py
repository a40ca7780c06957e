"""Words that only set the scene. The answer names them, and goes on without them."""

import re
from collections.abc import Sequence

from neverwho.llm_gateway.builtin.inflecting import is_conjugated
from neverwho.llm_gateway.builtin.lexicon.names import SAME_NAME
from neverwho.llm_gateway.builtin.naming import Name, role_of
from neverwho.llm_gateway.builtin.tokens import MONEY, Token

SENTENCE_END = re.compile(
    r"[.!?:] |[는은인한]데요?,? |니까,? |[려라]고,? |때문에,? |지만,? |(?:[해어아]서|니다|[네세어]요),? "
    r"| (?:needs|wants|asked|is asking)(?: to know| to see| for)? "
    r"|[었았였했왔갔렸졌](?:[네어다음]|거든|잖아)요?,? "
    r"|, (?=(?:so|but|could|can|would|how|what|please|show|any|did) )| and (?=(?:i )?(?:need|want) to )"
    r"| so (?=[Ii] (?:need|want|would)|I'd |how |what |can |could )"
)
_REMARK_END = re.compile(r"[.!,] |[는인]데,? |지만,? ")
_IS_A_CLAUSE = re.compile(r"\b(?:i|we|is|was)\b|[데만요다]\W*$", re.IGNORECASE)
_ASKS = {"measure", "listing", "sort", "rank", "where", "when", "which", "compare", "each", "since_then"}
POINTS_BACK = re.compile(r"\b(?:it|them|those|(?<![Ii]s )(?<!as )(?<!re )there)\b|거기|그거")
_AFTER_A_SUBJECT = re.compile(r"\b(?:i|i'm|i've|we|we're|we've) (?:last |ever |just |been )?$", re.IGNORECASE)
SAYS_THE_SUBJECT = re.compile(
    r"\b(?:(?:curious|question|asking|wondering|is|it's) about|regarding|interested in|keep going to)\b"
    r"|[이가] 궁금|에 대해|말인데|다니"
)
_SEEMS = ("looks ", "seems ", "is acting ")
_BEFORE_A_THING = re.compile(r" (?:[거게적것건돈]|금액)(?![가-힣]{2})")
_OPENS_WITH_WORDS = re.compile(r"[A-Z][a-z]+ [a-z]")


def beside_the_question(text: str, tokens: Sequence[Token]) -> set[int]:
    """The places of those that are in another sentence than the question, or are spare verbs."""
    names = {
        index: Name(text[token.start : token.end], role_of(tokens, index))
        for index, token in enumerate(tokens)
        if "name" in token and "quoted" not in token
    }
    if not names:
        return set()
    start, end = _question_proper(text, tokens)
    evident = {index for index, name in names.items() if name.is_evident()}
    if start and 0 in evident and _OPENS_WITH_WORDS.match(text) and names[0].text.lower() not in SAME_NAME:
        evident.remove(0)  # Its capital only opens the sentence.
    return {
        index
        for index in names.keys() - evident
        if not start <= tokens[index].start < end or _is_spare(text, tokens, index, named=bool(evident))
    }


def in_a_remark(text: str, tokens: Sequence[Token]) -> set[int]:
    """The places of what a remark says before a figure is asked for: "I have $500. How much did I spend?"."""
    figure = next((token for token in tokens if "measure" in token), None)
    cut = figure and max((match.end() for match in _REMARK_END.finditer(text, 0, figure.start)), default=0)
    if not cut or text[:cut].rstrip().endswith("?"):
        return set()
    remark, asked = (
        {tag for t in tokens if (t.start < cut) == first for tag in t.tags} for first in (True, False)
    )
    if remark & {"listing", "which", "count", "compare"} or not _IS_A_CLAUSE.search(text, 0, cut):
        return set()
    other_records = "type" in remark and "spend" in asked
    beside = {"period"} if "period" in asked or other_records else set()
    beside |= {"type"} if other_records else set()
    return {
        index
        for index, token in enumerate(tokens)
        if token.start < cut
        and (
            token.tags.keys() & beside
            or ("several" in token and "recently" not in token)
            or token.tags.get("amount_min", "") == token.tags.get("amount_max")
        )
    }


def _question_proper(text: str, tokens: Sequence[Token]) -> tuple[int, int]:
    """The sentences that name records, if they ask for a figure or a list; else the whole text."""
    cuts = [0, *(match.end() for match in SENTENCE_END.finditer(text)), len(text)]
    about = [t.start for t in tokens if t.tags.keys() & {*MONEY, "login", "event"}]
    if len(cuts) == 2 or not about or any("policy" in t or "follow" in t for t in tokens):
        return 0, len(text)
    start, end = max(cut for cut in cuts if cut <= about[0]), min(cut for cut in cuts if cut > about[-1])
    asks = any(start <= t.start < end and t.tags.keys() & _ASKS for t in tokens)
    # In "candles, how much did I spend on them?" the other sentence holds the name.
    asks = asks and not POINTS_BACK.search(text, start)
    # So it does in "I'm curious about my gym. How much did I pay in May?".
    if SAYS_THE_SUBJECT.search(text, 0, start) and not any("name" in t for t in tokens if t.start >= start):
        return 0, len(text)
    return (start, end) if asks else (0, len(text))


def _is_spare(text: str, tokens: Sequence[Token], index: int, *, named: bool) -> bool:
    """Whether it is a verb, in a question whose other words say what is asked about."""
    token, said = tokens[index], {tag for token in tokens for tag in token.tags}
    own, money = text[token.start : token.end], said & {"spend", "type", "source"}
    if "policy" in said:
        return False
    if own.isascii():
        if said & {"address", "login", "event"} and text.endswith(_SEEMS, 0, token.start):
            return True  # "192.0.2.9 looks nasty"
        two_clauses = sum("me" in each for each in tokens) > 1 and money and "period" in said
        verb = " " not in own and _AFTER_A_SUBJECT.search(text, max(0, token.start - 16), token.start)
        return bool(verb and (named or two_clauses or "address" in said))
    if said & {"outcome", "event", "login"} and not money and "general" not in said:
        # Hosts and login names are in Latin letters.
        return bool(said & {"period", "address"} or {"rank", "noun"} <= said or is_conjugated(own))
    word = text[token.start :].partition(" ")[0]
    rest = [each for each in tokens[index + 1 :] if each.start < token.start + len(word)]
    if " " in own or not all(each.tags.keys() <= {"particle", "filler", "and"} for each in rest):
        return False
    if (
        named
        and (ord(word[-1]) - ord("가")) % 28 == 4
        and _BEFORE_A_THING.match(text, token.start + len(word))
    ):
        return True  # 쿠팡에서 긁힌 거
    return bool(money and said & {"period", "past", "sort"}) and is_conjugated(word)
