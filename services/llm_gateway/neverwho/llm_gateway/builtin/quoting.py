"""An extractive answer: the sentences and table rows that bear on the question, quoted and cited."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from neverwho.llm_gateway.answering import Answer, Language, citation_of
from neverwho.llm_gateway.builtin.wording import one_line, say
from neverwho.v1.retrieval_pb2 import Passage

_MOST_PASSAGES = 3
# Characters to quote from the best passage, and from each of the others.
_FIRST_QUOTE, _LATER_QUOTE = 700, 350
# The least share of the question's words, or else the least closeness, at which a passage is
# offered as an answer, and at which it is shown at all. Closeness suits the default embedder.
_CLEAR, _NEAR = (0.6, 0.81), (0.51, 0.73)
# A sentence is quoted if it scores at least this share of its passage's best.
_WORTH_QUOTING = 0.45
_MUCH_CLOSER = 0.035

_UNIT_END = re.compile(r"\n+|(?<=[^\d\W][.!?])\s+(?=[A-Z가-힣])")
_ARTICLE = re.compile(r"제\d+조(?:의\d+)?")
_WORD = re.compile(r"[a-z]+|\d+(?:\.\d+)*|[가-힣]+")
_ASKS_FOR_A_FIGURE = re.compile(
    r"how (?:many|much|long|often|soon)|minimum|maximum|몇|얼마|며칠|언제|최소|최대|기간|주기"
)
_ASKING = re.compile(
    r"\bhow (?:long|often|soon|quickly|fast|frequently)\b|\b(?:last|take)(?=\W*$)"
    r"|\b(?:an?|the|is|are|was|be|do|does|did|what|which|who|when|where|why|how|many|much|can|could|should"
    r"|must|i|we"
    r"|you|my|our|your|me|of|to|in|on|for|at|by|with|about|and|or|if|it|there|this|that|tell|say|says"
    r"|please|s"
    r"|like|happens?|have|has|get|need|polic(?:y|ies)|rules?|clause)\b"
    r"|어떻게|무엇|뭐[가-힣]*|알려[가-힣]*|얼마[가-힣]*|언제[가-힣]*|[하되인있]나요|인가요|해야|규정|정책"
    r"|조항"
    r"|(?<=[가-힣]{2})(?:[은는이가을를에의도]|에서|으로|하면|하는)\b"
)


def terms(text: str) -> set[str]:
    """Rough stems of English words and pairs of Korean syllables."""
    found: set[str] = set()
    for word in _WORD.findall(text.lower()):
        if word >= "가":
            found.update(word[at : at + 2] for at in range(len(word) - 1))
        else:
            found.add(re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)[:6])
    return found


def quote(query: str, passages: Sequence[Passage], language: Language, *, ranked: bool = True) -> Answer:
    """`ranked` passages come from a search, which returns its best however poor they are."""
    wanted = terms(_ASKING.sub(" ", query.lower()))
    articles = _ARTICLE.findall(query.replace(" ", ""))
    if named := [passage for passage in passages if passage.clause in articles][:_MOST_PASSAGES]:
        passages, ranked = named, False
    chosen = _relevant(wanted, passages) if ranked else passages[: 2 * _MOST_PASSAGES]
    if not chosen:
        return Answer(say(language, "passages.none"))
    clear = not ranked or any(_reaches(wanted, passage, _CLEAR) for passage in chosen)
    lines, citations = [say(language, "passages" if clear else "passages.near")], []
    figure = bool(_ASKS_FOR_A_FIGURE.search(query.lower()))
    for number, passage in enumerate(chosen, 1):
        room = _FIRST_QUOTE if number == 1 or not ranked else _LATER_QUOTE
        source = one_line(" ".join(filter(None, (passage.clause, passage.title))))
        lines += ["", f"[{number}] " + ", ".join(filter(None, (one_line(passage.document), source)))]
        lines += [f"> {unit}" for unit in _best_units(wanted, passage, room, figure)]
        citations.append(citation_of(number, passage))
    return Answer("\n".join(lines), len(chosen), citations)


def _share(wanted: set[str], hit: Passage) -> float:
    if hit.clause and "." in hit.clause and terms(hit.clause) <= wanted:
        return 1
    text = f"{hit.document} {hit.clause} {hit.title} {hit.text}".lower()
    # Every term is the start of a word, or part of a Korean one, so a long passage need not be cut up.
    return sum(_holds(text, term) for term in wanted) / max(1, len(wanted))


def _holds(text: str, term: str) -> bool:
    return term in text and (term >= "가" or bool(re.search(rf"(?<![a-z\d]){re.escape(term)}", text)))


def _reaches(wanted: set[str], hit: Passage, level: tuple[float, float]) -> bool:
    share = _share(wanted, hit)
    return share >= level[0] or hit.dense_score + share / 4 >= level[1]


def _in_order(wanted: set[str], hits: Sequence[Passage]) -> list[Passage]:
    """As the search ranked them, but first a much closer one, and a document that is named."""
    by_code = any(re.match(r"\d", term) for term in wanted)
    closest = max(hits[: 1 if by_code else 3], key=lambda hit: hit.dense_score, default=None)
    if (
        closest
        and closest.dense_score >= hits[0].dense_score + _MUCH_CLOSER
        and _share(wanted, closest) >= _share(wanted, hits[0])
    ):
        hits = sorted(hits, key=lambda hit: hit is not closest)
    owners = [terms(re.split(r"[-_ .]", hit.document)[0]) for hit in hits]
    subjects = terms(" ".join(hit.title for hit in hits))
    named = [bool(owner) and owner <= wanted - subjects for owner in owners]
    return [hit for _, hit in sorted(zip(named, hits, strict=True), key=lambda pair: not pair[0])]


def _relevant(wanted: set[str], hits: Sequence[Passage]) -> list[Passage]:
    """The best hits that bear on the question, and about as much as the first of them does."""
    kept: list[tuple[Passage, float]] = []
    for hit in _in_order(wanted, hits):
        share = _share(wanted, hit)
        only_a_heading = hit.text.strip("# \n") in (hit.title, f"{hit.clause} {hit.title}")
        if only_a_heading or not _reaches(wanted, hit, _NEAR):
            continue
        if kept and share < 0.75 * kept[0][1] and hit.dense_score < kept[0][0].dense_score - 0.01:
            continue
        if kept and share <= kept[0][1] and hit.dense_score < kept[0][0].dense_score - 0.08:
            continue
        if all(hit.text != other.text for other, _ in kept):
            kept.append((hit, share))
        if len(kept) == _MOST_PASSAGES:
            break
    return [hit for hit, _ in kept]


def _best_units(wanted: set[str], passage: Passage, room: int, figure: bool) -> list[str]:
    """Whole sentences and rows, in reading order. A row comes with its table's header."""
    # A stored "[2]" must not pass for a citation.
    units = [re.sub(r"\[(\d+)\]", r"(\1)", one_line(unit, room)) for unit in _UNIT_END.split(passage.text)]
    headings = {passage.title, f"{passage.clause} {passage.title}"}
    units = [unit for unit in units if re.search(r"\w", unit) and unit.lstrip("# ") not in headings] or units[
        :1
    ]
    shared = [{term for term in wanted if _holds(unit, term)} for unit in map(str.lower, units)]
    spread = Counter(term for found in shared for term in found)
    scores = [
        sum(math.log(1 + len(units) / spread[term]) for term in sorted(found))
        * (1.5 if figure and re.search(r"\d", unit[4:]) else 1)
        for unit, found in zip(units, shared, strict=True)
    ]
    # A short passage is quoted whole.
    least = _WORTH_QUOTING * max(scores) if len(passage.text) > _LATER_QUOTE else 0
    picked: set[int] = set()
    for index in sorted(range(len(units)), key=lambda index: -scores[index]):
        if picked and (len(units[index]) > room or scores[index] < least):
            continue
        header = index
        while header and "|" in units[header] and "|" in units[header - 1]:
            header -= 1
        # "Backups are kept for:" says nothing without what follows.
        leads_on = units[index].endswith((":", "?")) or not (picked or re.search(r"\||\.$", units[index]))
        # Nor does a table's header without rows.
        rows = 3 * (header == index and "|" in units[index] and not picked)
        for new in {header, *range(index, min(index + max(leads_on, rows) + 1, len(units)))} - picked:
            picked.add(new)
            room -= len(units[new])
    return [units[index] for index in sorted(picked)]
