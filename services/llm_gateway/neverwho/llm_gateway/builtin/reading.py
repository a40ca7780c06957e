"""Reads the tokens of one question into what it asks for and under which conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import combinations, groupby

from neverwho.llm_gateway.builtin.asides import beside_the_question, in_a_remark
from neverwho.llm_gateway.builtin.idling import without_everyday_words
from neverwho.llm_gateway.builtin.lexicon.names import SAME_NAME
from neverwho.llm_gateway.builtin.naming import Name, gather, role_of, widest_phrase
from neverwho.llm_gateway.builtin.scanning import scan
from neverwho.llm_gateway.builtin.senses import settle
from neverwho.llm_gateway.builtin.tokens import Token
from neverwho.llm_gateway.periods import Period

_BOUNDS = ("amount_min", "amount_max", "amount_over", "amount_under")
_OPPOSITE = dict(zip(_BOUNDS, reversed(_BOUNDS), strict=True))
# What an exclusion can be about, and the words that it reaches across to get there.
_EXCLUDABLE = {
    "name", "status", "period", "amount", "type", "address", "transfer", "card", "currency",
    "outcome", "sku",
}  # fmt: skip
_MIXED = (("status", "period"), ("status", "name"), ("address", "name"), ("address", "period"))
_SUBTRACTS = ("빼면", "뺀", "minus")
_DIRECTED = {"to", "from", "at"}
_ALIKE = ({"name", "transfer"}, {"status"})
_TRANSPARENT = {
    "filler", "role", "particle", "me", "my", "past", "back", "of", "noun", "plural", "source",
    "spend", "topic", "subject",
}  # fmt: skip
_TRANSPARENT |= {"which", "listing", "general", "follow", "sum", "yes_no"}


@dataclass
class Reading:
    text: str
    # For each tag, its values in the order said. A tag without a value has [""].
    said: dict[str, list[str]] = field(default_factory=dict)
    periods: list[Period] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    excluded_names: list[Name] = field(default_factory=list)
    statuses: list[str] = field(default_factory=list)
    excluded_statuses: list[str] = field(default_factory=list)
    bounds: dict[str, str] = field(default_factory=dict)
    # The question's own words for each tag, to name what cannot be applied.
    words: dict[str, list[str]] = field(default_factory=dict)
    not_applied: list[str] = field(default_factory=list)
    # Unknown words of a sentence beside the question: "I'm doing my taxes. How much did I earn?"
    asides: list[str] = field(default_factory=list)
    # What the question before was about, where a follow-up replaced it: "and April?", "which was higher?"
    replaced: "Reading | None" = None
    # Where several names and the words between them may be one product's name.
    phrase: tuple[int, int] | None = None
    tokens: Sequence[Token] = ()

    def has(self, *tags: str) -> bool:
        return not self.said.keys().isdisjoint(tags)

    def all(self, tag: str) -> list[str]:
        return self.said.get(tag, [])

    def one(self, tag: str) -> str:
        return self.said[tag][0] if tag in self.said else ""

    def words_for(self, *tags: str) -> list[str]:
        return [word for tag in tags if tag in self.said for word in self.words.get(tag, ())]

    def saying(self, **tags: list[str]) -> "Reading":
        """The same, with other values for these tags. One that is given no value is unsaid."""
        return replace(self, said={tag: values for tag, values in (self.said | tags).items() if values})

    def without(self, *tags: str) -> "Reading":
        return self.saying(**{tag: [] for tag in tags})


def read(text: str, now: datetime) -> Reading:
    tokens = gather(text, settle(text, without_everyday_words(text, scan(text, now))))
    reading = Reading(text, phrase=widest_phrase(text, tokens), tokens=tokens)
    tags = {tag for token in tokens for tag in token.tags}
    excluded = _reach(text, tokens, "not", reading) if tags & {"not", "not_before"} else set()
    included = _reach(text, tokens, "including", None) if tags & {"including", "including_before"} else set()
    asides, remarked = beside_the_question(text, tokens), in_a_remark(text, tokens)
    joined = False
    for index, token in enumerate(tokens):
        words = text[token.start : token.end]
        joined = joined or "and" in token.tags or "compare" in token.tags
        if index in included and "status" in token:
            continue  # Every status is included unless the question narrows them.
        if index in remarked:
            reading.asides.append(words)
            continue
        if (
            index in excluded
            and token.period
            and _is_another(token.period, tokens)
            and not _subtracts(reading)
        ):
            continue  # 5월 말고 4월
        if "name" in token.tags:
            name = Name(words[1:-1] if "quoted" in token else words, role_of(tokens, index), joined)
            if index in included and not reading.names:
                # The whole holds a shop or a salary. Whether it holds tax, no record says.
                reading.not_applied += [] if words.lower() in SAME_NAME else [words]
            elif index in asides and index not in excluded:
                reading.asides.append(words)
            elif index in excluded or name.text not in (other.text for other in reading.names):
                (reading.excluded_names if index in excluded else reading.names).append(name)
            joined = False
        elif "status" in token.tags:
            statuses = reading.excluded_statuses if index in excluded else reading.statuses
            statuses += [status for status in token.tags["status"].split(",") if status not in statuses]
        elif "unsupported" in token.tags:
            reading.not_applied.append(words)
        elif index in excluded:
            parties = (role_of(tokens, at) for at in excluded if "name" in tokens[at])
            if not (token.tags.keys() & {"transfer", "type"} and _DIRECTED & set(parties)):
                _exclude(reading, token, words)
            continue
        elif token.period and token.period not in reading.periods:
            reading.periods.append(token.period)
        elif "amount" in token.tags:
            bounds = {bound: token.tags[bound] for bound in _BOUNDS if bound in token}
            reading.not_applied += [words] if bounds.keys() & reading.bounds.keys() else []
            reading.bounds |= bounds
        for tag, value in token.tags.items():
            value = words if tag in ("order_id", "clause") else value
            if tag not in reading.said:
                reading.said[tag], reading.words[tag] = [value], [words]
            elif value not in reading.said[tag]:
                reading.said[tag].append(value)
                reading.words.setdefault(tag, []).append(words)
    if reading.has("and") and reading.has("status", "address"):
        reading.not_applied += _in_pairs(text, tokens)
    if not reading.has("and", "compare") and _are_parts_of_one(reading.periods):
        reading.not_applied += [text[token.start : token.end] for token in tokens if token.period]
    if reading.has("since_then") and len(reading.periods) == 1 and reading.periods[0].first:
        reading.periods = [Period(reading.periods[0].first, now.date(), reading.periods[0].since)]
    else:
        reading.not_applied += reading.words_for("since_then")
    return reading


def _are_parts_of_one(periods: Sequence[Period]) -> bool:
    """Whether two periods narrow each other, as a day and some hours do, and so are not side by side."""
    grains = {(bool(period.since), period.days == 1) for period in periods}
    return len(grains) > 1 or any(a.overlaps(b) for a, b in combinations(periods, 2))


def _in_pairs(text: str, tokens: Sequence[Token]) -> list[str]:
    """The conditions of "cancelled in May and delivered in June", which one look-up would mix."""
    for kinds in _MIXED:
        said = [(kind, text[t.start : t.end]) for t in tokens for kind in kinds if kind in t.tags]
        if len(set(said)) > 3 and len(list(groupby(kind for kind, _ in said))) > 3:
            return [words for _, words in said]
    return []


def _subtracts(reading: Reading) -> bool:
    return reading.words["exclusion"][0].lower() in _SUBTRACTS


def _is_another(left_out: Period, tokens: Sequence[Token]) -> bool:
    """Whether other periods are named, and none has a day of this one."""
    others = [token.period for token in tokens if token.period and token.period != left_out]
    return bool(others) and not any(map(left_out.overlaps, others))


def _exclude(reading: Reading, token: Token, words: str) -> None:
    """An exclusion of anything but a name or a status: turned round where it can be."""
    bounds = [bound for bound in _BOUNDS if bound in token]
    of_groups = any(other.tags.keys() & {"noun", "who", "account"} for other in reading.tokens)
    if len(bounds) == 1:
        reading.bounds[_OPPOSITE[bounds[0]]] = token.tags[bounds[0]]
    elif token.tags.get("type") in ("deposit", "withdrawal"):
        reading.said["type"] = ["withdrawal" if token.tags["type"] == "deposit" else "deposit"]
    elif "outcome" in token and not of_groups:  # Not "hosts that never failed".
        reading.said["outcome"] = ["auth_failure" if "success" in token.tags["outcome"] else "auth_success"]
    elif "address" in token and "network" not in token:
        reading.excluded_names.append(Name(words, "source_address"))
    elif "transfer" in token and not (_subtracts(reading) and "deposit" in reading.all("type")):
        reading.said["not_transfer"] = [""]
    else:
        reading.not_applied.append(f"{reading.words['exclusion'][0]} {words}".strip())


def _is_its_party(first: Token, name: Token, between: Sequence[Token]) -> bool:
    """As in "except transfers to Alice", which leaves out Alice and not every transfer."""
    directed = any(token.tags.get("role") in _DIRECTED for token in between)
    return directed and "name" in name and bool(first.tags.keys() & {"transfer", "type"})


def _reach(text: str, tokens: Sequence[Token], tag: str, reading: Reading | None) -> set[int]:
    """The tokens that "except" governs after it, or 빼고 before it, through any "and"."""
    reached: set[int] = set()
    marks = (tag, f"{tag}_before")
    for at, marker in enumerate(tokens):
        if marker.tags.keys().isdisjoint(marks):
            continue
        onward = range(at + 1, len(tokens)) if tag in marker else range(at - 1, -1, -1)
        found: list[int] = []
        open_to_more = True
        for index in onward[:24]:
            token = tokens[index]
            if token.tags.keys() & _EXCLUDABLE:
                alike = not found or any(
                    token.tags.keys() & kind and tokens[found[0]].tags.keys() & kind for kind in _ALIKE
                )
                listed = bool(found) and "status" in token and abs(index - found[-1]) == 1
                between = tokens[min(index, found[-1]) : max(index, found[-1])] if found else ()
                party = _is_its_party(tokens[found[0]], token, between) if found else False
                if not (party or (alike and (open_to_more or listed))):
                    break
                found.append(index)
                open_to_more = False
            elif "and" in token:
                # "Not Uber, Shell" corrects; "except Uber, Shell" lists.
                open_to_more = (text[marker.start : marker.end].lower(), text[token.start]) != ("not", ",")
            elif not token.tags.keys() <= _TRANSPARENT:
                break
        reached.update(found)
        if reading is not None:
            words = text[marker.start : marker.end]
            reading.words["exclusion"] = [words]
            reading.not_applied += [] if found else [words]
    return reached
