"""Reads the tokens of one question into what it asks for and under which conditions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from neverwho.llm_gateway.builtin.naming import Name, gather, role_of
from neverwho.llm_gateway.builtin.scanning import scan
from neverwho.llm_gateway.builtin.tokens import Token
from neverwho.llm_gateway.periods import Period

_BOUNDS = ("amount_min", "amount_max", "amount_over", "amount_under")
_OPPOSITE = dict(zip(_BOUNDS, reversed(_BOUNDS), strict=True))
# What an exclusion can be about, and the words that it reaches across to get there.
_EXCLUDABLE = (
    "name",
    "status",
    "period",
    "amount",
    "type",
    "address",
    "transfer",
    "card",
    "currency",
    "outcome",
)
_TRANSPARENT = {
    "filler",
    "role",
    "particle",
    "me",
    "my",
    "past",
    "back",
    "of",
    "noun",
    "plural",
    "source",
    "spend",
}
_TRANSPARENT |= {"topic", "subject", "which", "listing", "general", "follow", "sum", "yes_no"}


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

    def has(self, *tags: str) -> bool:
        return any(tag in self.said for tag in tags)

    def all(self, tag: str) -> list[str]:
        return self.said.get(tag, [])

    def one(self, tag: str) -> str:
        return self.said.get(tag, [""])[0]

    def words_for(self, *tags: str) -> list[str]:
        return [word for tag in tags if tag in self.said for word in self.words.get(tag, [])]


def read(text: str, now: datetime) -> Reading:
    tokens = gather(text, _settle(text, scan(text, now)))
    reading = Reading(text)
    excluded, included = _reach(text, tokens, "not", reading), _reach(text, tokens, "including", None)
    joined = False
    for index, token in enumerate(tokens):
        words = text[token.start : token.end]
        joined = joined or "and" in token
        if index in included and "status" in token:
            continue  # Every status is included unless the question narrows them.
        if "name" in token:
            name = Name(words[1:-1] if "quoted" in token else words, role_of(tokens, index), joined)
            if index in included and not reading.names:
                reading.not_applied.append(words)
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
    return reading


def _exclude(reading: Reading, token: Token, words: str) -> None:
    """An exclusion of anything but a name or a status: turned round where it can be."""
    bounds = [bound for bound in _BOUNDS if bound in token]
    if len(bounds) == 1:
        reading.bounds[_OPPOSITE[bounds[0]]] = token.tags[bounds[0]]
    elif token.tags.get("type") in ("deposit", "withdrawal"):
        reading.said["type"] = ["withdrawal" if token.tags["type"] == "deposit" else "deposit"]
    elif "transfer" in token:
        reading.said["not_transfer"] = [""]
    else:
        reading.not_applied.append(f"{reading.words['exclusion'][0]} {words}".strip())


def _reach(text: str, tokens: Sequence[Token], tag: str, reading: Reading | None) -> set[int]:
    """The tokens that "except" governs after it, or 빼고 before it, through any "and"."""
    reached: set[int] = set()
    for at, marker in enumerate(tokens):
        if tag not in marker and f"{tag}_before" not in marker:
            continue
        onward = range(at + 1, len(tokens)) if tag in marker else range(at - 1, -1, -1)
        found: list[int] = []
        open_to_more = True
        for index in onward[:24]:
            token = tokens[index]
            if any(kind in token for kind in _EXCLUDABLE):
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


def _is_asked_of_one_order(text: str, before: Sequence[Token]) -> bool:
    """A status is asked for in "was my last order delivered?"; it narrows in "my last delivered order"."""
    nouns = [
        index
        for index, token in enumerate(before)
        if token.tags.get("source") == "orders" and "plural" not in token
    ]
    if not nouns or any(
        text[t.start : t.end].lower() in ("that", "which", "중", "중에") for t in before[nouns[-1] :]
    ):
        return False
    if any("sort" in token and "recently" not in token for token in before[: nouns[-1]]):
        return True
    return "yes_no" in before[0] and any("my" in token for token in before)


def _settle(text: str, tokens: list[Token]) -> list[Token]:
    """Words whose meaning depends on their neighbours."""
    settled = []
    for index, token in enumerate(tokens):
        tags = dict(token.tags)
        before = tokens[index - 1] if index else Token(0, 0)
        after = tokens[index + 1] if index + 1 < len(tokens) else Token(0, 0)
        words = text[token.start : token.end].lower()
        if (
            words == "after" and "status" not in after
        ):  # "after refunds" is an exclusion; "after lunch" is not.
            tags = {"name": ""}
        elif "count" in token and re.match(r" ?(?:회|번|차례|자리?|times|char)", text[token.end :]):
            tags = {"times": "amount_min", "value": tags["count"]}
        elif "general" in token and any("name" in t and t.end == token.start for t in [before]):
            tags["name"] = ""
        elif "noun" in token and ("name" in before or "name" in after or "address" in after):
            if "each" not in token and "each" not in before and "each" not in after and "which" not in before:
                tags["label"] = ""  # "host web-01" names one host and asks for no grouping.
        elif "state" in token and ("each" in before or "each" in after):
            tags["noun"] = "status"
        elif "status" in token and _is_asked_of_one_order(text, tokens[:index]):
            tags = {"state": "", "past": ""}
        elif (
            "count" in token
            and after.tags.get("noun") == "product"
            and not any("rank" in t or "sort" in t for t in tokens)
        ):
            tags = {"unsupported": ""}  # "orders with 3 items"
        elif words == "money in" and (
            "period" in after or "measure" in after or any("spend" in t for t in tokens)
        ):
            tags = {"filler": ""}
        elif words in ("receive", "received", "받은", "받았") and any(
            t.tags.get("source") == "orders" for t in tokens
        ):
            tags = {"past": ""} if "status" in before else {"status": "delivered", "past": ""}
        elif (
            "including" in token
            and "source" in before
            and "name" in (after if "filler" not in after else tokens[(index + 2) % len(tokens)])
        ):
            tags = {"filler": ""}  # "orders including a lamp"
        elif words in ("받은", "받았") and "status" in before:
            tags = {"past": ""}
        if "noun" in tags and "label" not in tags:
            tags["dimension"] = tags["noun"]
            if "each" in token or "each" in before or "each" in after:
                tags["group"] = tags["noun"]
        settled.append(Token(token.start, token.end, tags, token.period))
    return settled
