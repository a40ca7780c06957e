"""Takes off the sentences that only set the scene: "Just back from holiday. What did I spend last week?"."""

import re
from dataclasses import dataclass
from datetime import datetime

from neverwho.llm_gateway.builtin.asides import POINTS_BACK, SAYS_THE_SUBJECT, SENTENCE_END
from neverwho.llm_gateway.builtin.inflecting import everyday_tags
from neverwho.llm_gateway.builtin.lexicon.names import SAME_NAME
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading, read
from neverwho.llm_gateway.builtin.routing import names_records, topics_of

_MOST_SENTENCES, _FEWEST_SPACES = 5, 4
_TELLS = re.compile(
    r"\b(?:i|we|my|our|it|there|is|are|was|were|got)\b.* |\S .*[요다데서고만까에네어음][.,! ]*$",
    re.IGNORECASE,
)
# With one of these, a sentence says how to answer.
_INSTRUCTS = re.compile(
    r"\?|\b(?:only|meant?|count|also|as well|too(?! \w)|polic(?:y|ies)|rules?)\b"
    r"|[^그지\s]만 |규정|정책|지침|기준|도 (?:궁금|알|보|같이|함께)|(?:줘|주세요|마세요)요?\W*$",
    re.IGNORECASE,
)
_A_REASON = re.compile(
    r"^(?:i need (?:it|this|them) (?:by|before)|i(?: want|'d like) to use|because)\b|(?:서|려고)요?\W*$",
    re.IGNORECASE,
)
_OF_POINTS_GAINED = re.compile(r"\b(?:did|get|earn)|쌓|적립[되된됐]|받", re.IGNORECASE)
_KIN = {*SAME_NAME["mom"], *SAME_NAME["dad"]}
_ASKS = ("measure", "listing", "sort", "rank", "group", "which", "when", "where", "who", "any", "compare")
_CONDITIONS = ("group", "order_id", "address", "applies", "including", "including_before", "profile")


@dataclass(frozen=True)
class Scene:
    question: Reading
    # What the other sentences said that could have been a condition.
    background: list[str]


def scene_of(text: str, now: datetime) -> Scene | None:
    """None unless one sentence is a whole question and the others add nothing to it."""
    if text.count(" ") < _FEWEST_SPACES:
        return None
    cuts = [match.end() for match in SENTENCE_END.finditer(text) if match.end() < len(text)]
    if not 0 < len(cuts) < _MOST_SENTENCES:
        return None
    sentences = [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    for asked in dict.fromkeys((len(sentences) - 1, 0, len(sentences) - 2)):
        others = sentences[:asked] + sentences[asked + 1 :]
        if any(_INSTRUCTS.search(other) for other in others):
            continue
        question = read(sentences[asked], now)
        if _is_whole(question):
            remarks = [read(other, now) for other in others]
            # What comes after a question may add to it or correct it, unless it says why it is asked.
            after = [remark for remark in remarks[asked:] if not _gives_a_reason(remark)]
            if any(map(_may_narrow, after)):
                return None
            if not all(_adds_nothing(remark, question) for remark in (*remarks[:asked], *after)):
                return None
            return Scene(question, [word for remark in remarks for word in _left_out(remark, question)])
    return None


def _is_whole(question: Reading) -> bool:
    if question.has("profile"):  # Not "I bought a lamp. How many points did I get?"
        return topics_of(question) == ["profile"] and not _OF_POINTS_GAINED.search(question.text)
    narrowed = question.periods or question.names or question.has("status", "sort", "address", "amount")
    leans = question.has("back", "follow", "since_then") or POINTS_BACK.search(question.text)
    return (
        bool(narrowed and not leans)
        and question.has(*_ASKS)
        and (names_records(question) or question.has("login") or any(n.is_evident() for n in question.names))
        and topics_of(question) in (["money"], ["events"])
    )


def _gives_a_reason(remark: Reading) -> bool:
    narrows = remark.excluded_names or remark.excluded_statuses or remark.bounds or _parties(remark)
    return bool(_A_REASON.search(remark.text)) and not (narrows or remark.has("action"))


def _may_narrow(remark: Reading) -> bool:
    return bool(remark.periods or remark.statuses or remark.bounds or _parties(remark))


def _parties(remark: Reading) -> list[Name]:
    """The names that are surely of a shop, a person or a machine."""
    return [
        name
        for name in remark.names
        if name.role in ("at", "host", "login_name")
        or (name.is_a_shop() and (name.text.lower() not in _KIN or name.role in ("to", "from")))
        or name.is_a_machine()
        or (name.text[0].isupper() and not remark.text.startswith(name.text))
    ]


def _adds_nothing(remark: Reading, question: Reading) -> bool:
    if remark.said.keys() <= {"greeting", "filler", "and", "particle", "past"} and not remark.not_applied:
        return True
    if not _TELLS.search(remark.text) or remark.has(*_CONDITIONS):
        return False
    ranks = set(remark.words_for("rank", "sort")) - {"처음", "first time"}
    if (ranks or remark.has("measure", "listing", "which")) and names_records(remark):
        return False  # It may be a question of its own, or one that this one is asked of.
    if remark.has("policy", "general") and remark.has("action", "status", "outcome", "login"):
        return False
    if remark.has("compare") and _may_narrow(remark) and not remark.has("me"):  # 지난달과 비교해서
        return False
    unsupported = [t for t in remark.tokens if "unsupported" in t and remark.text[t.start] not in "안못"]
    if unsupported or remark.excluded_names or remark.excluded_statuses or len(remark.bounds) == 1:
        return False
    if remark.periods and not (question.periods or question.has("profile")):
        return False
    if remark.statuses and not (question.statuses or question.periods):
        return False
    bought = remark.has("spend", "source", "transfer", "type") and topics_of(question) == ["money"]
    meant = bought or SAYS_THE_SUBJECT.search(remark.text)
    goods = meant and not all(everyday_tags(name.text) for name in remark.names)
    of_logs = topics_of(question) == ["events"]  # SIEM and VPN are no hosts.
    parties = [name for name in _parties(remark) if not (of_logs and name.text.isupper())]
    return bool(question.names) or not (goods or parties)


def _left_out(remark: Reading, question: Reading) -> list[str]:
    words = [name.text for name in remark.names]
    words += remark.words_for("period", "amount", "status", "sort", "rank")
    return [word for word in (*words, *remark.asides) if word.lower() not in question.text.lower()]
