"""Reads the tokens of one question into what it asks for and under which conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from neverwho.llm_gateway.builtin.asides import beside_the_question
from neverwho.llm_gateway.builtin.idling import without_everyday_words
from neverwho.llm_gateway.builtin.naming import Name, gather, role_of, widest_phrase
from neverwho.llm_gateway.builtin.scanning import scan
from neverwho.llm_gateway.builtin.senses import settle
from neverwho.llm_gateway.builtin.tokens import Token
from neverwho.llm_gateway.periods import Period

# The tags that say which records are meant.
MONEY = ("source", "spend", "type", "transfer")
LOGS = ("login", "log", "event", "outcome", "attempt")
RECORDS = (*MONEY, *LOGS)
_BOUNDS = ("amount_min", "amount_max", "amount_over", "amount_under")
_OPPOSITE = dict(zip(_BOUNDS, reversed(_BOUNDS), strict=True))
# What an exclusion can be about, and the words that it reaches across to get there.
_EXCLUDABLE = {
    "name", "status", "period", "amount", "type", "address", "transfer", "card", "currency",
    "outcome",
}  # fmt: skip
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
        return [word for tag in tags if tag in self.said for word in self.words.get(tag, [])]

    def saying(self, **tags: list[str]) -> "Reading":
        """The same, with other values for these tags. One that is given no value is unsaid."""
        return replace(self, said={tag: values for tag, values in (self.said | tags).items() if values})

    def without(self, *tags: str) -> "Reading":
        return self.saying(**{tag: [] for tag in tags})


def read(text: str, now: datetime) -> Reading:
    tokens = gather(text, settle(text, without_everyday_words(text, scan(text, now))))
    reading = Reading(text, phrase=widest_phrase(text, tokens), tokens=tokens)
    excluded, included = _reach(text, tokens, "not", reading), _reach(text, tokens, "including", None)
    asides = beside_the_question(text, tokens)
    joined = False
    for index, token in enumerate(tokens):
        words = text[token.start : token.end]
        joined = joined or "and" in token or "compare" in token
        if index in included and "status" in token:
            continue  # Every status is included unless the question narrows them.
        if "name" in token:
            name = Name(words[1:-1] if "quoted" in token else words, role_of(tokens, index), joined)
            if index in included and not reading.names:
                reading.not_applied.append(words)
            elif index in asides and index not in excluded:
                reading.asides.append(words)
            else:
                (reading.excluded_names if index in excluded else reading.names).append(name)
            joined = False
        elif "status" in token:
            statuses = reading.excluded_statuses if index in excluded else reading.statuses
            statuses += [status for status in token.tags["status"].split(",") if status not in statuses]
        elif "unsupported" in token:
            reading.not_applied.append(words)
        elif index in excluded:
            _exclude(reading, token, words)
            continue
        elif token.period and token.period not in reading.periods:
            reading.periods.append(token.period)
        elif "amount" in token:
            bounds = {bound: token.tags[bound] for bound in _BOUNDS if bound in token}
            reading.not_applied += [words] if bounds.keys() & reading.bounds.keys() else []
            reading.bounds |= bounds
        for tag, value in token.tags.items():
            value = words if tag in ("order_id", "clause") else value
            if value not in reading.said.setdefault(tag, []):
                reading.said[tag].append(value)
                reading.words.setdefault(tag, []).append(words)
    if reading.has("since_then") and len(reading.periods) == 1 and reading.periods[0].first:
        reading.periods = [Period(reading.periods[0].first, now.date(), reading.periods[0].since)]
    else:
        reading.not_applied += reading.words_for("since_then")
    return reading


def _exclude(reading: Reading, token: Token, words: str) -> None:
    """An exclusion of anything but a name or a status: turned round where it can be."""
    bounds = [bound for bound in _BOUNDS if bound in token]
    if len(bounds) == 1:
        reading.bounds[_OPPOSITE[bounds[0]]] = token.tags[bounds[0]]
    elif token.tags.get("type") in ("deposit", "withdrawal"):
        reading.said["type"] = ["withdrawal" if token.tags["type"] == "deposit" else "deposit"]
    elif "address" in token:
        reading.excluded_names.append(Name(words, "source_address"))
    elif "transfer" in token:
        reading.said["not_transfer"] = [""]
    else:
        reading.not_applied.append(f"{reading.words['exclusion'][0]} {words}".strip())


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
                    kind in token and kind in tokens[found[0]] for kind in ("name", "status")
                )
                listed = bool(found) and "status" in token and abs(index - found[-1]) == 1
                if not (alike and (open_to_more or listed)):
                    break
                found.append(index)
                open_to_more = False
            elif "and" in token:
                open_to_more = True
            elif not token.tags.keys() <= _TRANSPARENT:
                break
        reached.update(found)
        if reading is not None:
            words = text[marker.start : marker.end]
            reading.words["exclusion"] = [words]
            reading.not_applied += [] if found else [words]
    return reached
