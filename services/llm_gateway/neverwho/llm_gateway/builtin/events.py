"""Fetches and answers a question about security events."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Language, Question, Result
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.amounts import BOUND_TESTS
from neverwho.llm_gateway.builtin.answers import declined, qualified
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money_text import period_label
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import quoted, say, term
from neverwho.v1.retrieval_pb2 import EventGroup, QueryEventsResponse

_GROUPS = ("host", "source_address", "login_name", "day", "month", "event_type")
_PROGRAMS = {"ssh", "sshd", "ftp", "ftpd", "su", "vpn", "cron", "gdm", "pam"}
_OF_ANY_EVENT = {"security", "보안", "suspicious", "id", "password", "비밀번호", "비번", "패스워드", "암호"}
_MOST_SLICES = 4
Arguments = dict[str, object]


def types_of(reading: Reading) -> list[str]:
    """An empty type stands for all of them."""
    if reading.has("event"):
        return reading.all("event")
    if reading.has("outcome"):
        return reading.all("outcome")
    if reading.has("login"):
        return ["auth_failure", "auth_success"] if reading.has("attempt", "listing") else ["auth_success"]
    return [""]


async def answer_events(reading: Reading, question: Question, calls: Calls) -> Answer:
    language = question.language
    if len(reading.bounds) == 1 and not reading.has("currency", "times"):  # "more than 50 failed logins"
        ((bound, value),) = reading.bounds.items()
        said = {tag: values for tag, values in reading.said.items() if tag != "amount"}
        words = reading.words | {"times": reading.words_for("amount")}
        reading = replace(reading, said=said | {"times": [bound], "value": [value]}, words=words)
    by = _grouping(reading)
    impossible = list(reading.not_applied)
    if reading.has("sort") or len(reading.excluded_names) > 1:
        impossible += [name.text for name in reading.excluded_names]
    impossible += reading.words_for("amount", "order_id", "step_back") + (
        reading.words_for("times") if not by else []
    )
    impossible += reading.words_for("group") if set(reading.all("group")) - set(_GROUPS) else []
    impossible += reading.words_for("measure") if "average" in reading.all("measure") else []
    if impossible:
        return declined(impossible, language)

    types = types_of(reading)
    slices: list[Arguments] = [
        {"event_type": kind, "source_address": address, **days}
        for kind in types
        for address in reading.all("address") or [""]
        for days in [period.arguments(moments=True) for period in reading.periods] or [{}]
    ]
    view = _view(reading, by, types)
    placed: list[tuple[str, str]] = []
    for name in _single_words(reading.names, whole=reading.has("quoted")):
        field = await _field_of(name, calls)
        if not field:
            return declined([name.text], language, "no_event_name")
        if field == "text" and "text" in dict(placed):  # One message may hold both.
            return declined([name.text], language)
        placed += [] if (field, name.text) in placed else [(field, name.text)]
    for field in dict(placed):
        slices = [part | {field: text} for part in slices for where, text in placed if where == field]
    if len(slices) > _MOST_SLICES:
        return declined([reading.text], language, "too_much")

    results = await calls.make_all(("query_events", part | view) for part in slices)
    notes = [""] * len(results)
    for name in reading.excluded_names:
        if not (field := await _field_of(name, calls)):
            return declined([name.text], language, "no_event_name")
        for index, part in enumerate(slices):
            left_out = await calls.make("query_events", part | view | {field: name.text})
            if part.get(field) or not (rest := _less(results[index], left_out)):
                return declined([name.text], language)
            results[index] = rest
            notes[index] = "\n" + say(
                language, "events.without", name=quoted(name.text), n=rows.matched(left_out)
            )
    blocks = [
        "\n".join(_compose(reading, result, by, language)) + note
        for result, note in zip(results, notes, strict=True)
    ]
    counts = [rows.matched(result) for result in results]
    # Events of different types, hosts, names or addresses are different events. Periods may overlap.
    added = len(results) > 1 and len(reading.periods) < 2 and not reading.has("compare")
    if added:
        blocks.append(f"{say(language, 'together')} {say(language, 'count', n=sum(counts))}")
    if len(results) == len(reading.periods) == 2:
        gap = counts[0] - counts[1]
        a, b = map(period_label, reading.periods)
        blocks.append(
            say(
                language,
                "more" if gap > 0 else "less" if gap else "same",
                a=a,
                b=b,
                by=say(language, "count", n=abs(gap)),
            )
        )
    # No tool knows which login name is the asker's.
    mine = reading.words_for("my") if not placed and "host" not in reading.all("noun") else []
    return qualified(Answer("\n\n".join(blocks), sum(counts) if added else counts[0]), mine, language)


def _less(whole: Result, part: Result) -> Result | None:
    """The counts of one result without those of a narrower one. None if some groups were cut off."""
    ours, theirs = whole.reply, part.reply
    assert isinstance(ours, QueryEventsResponse) and isinstance(theirs, QueryEventsResponse)
    if len(ours.groups) < ours.group_count:
        return None
    left = Counter({g.key: g.count for g in ours.groups}) - Counter({g.key: g.count for g in theirs.groups})
    ranked = left.items() if getattr(whole.request, "group_by", "") == "day" else left.most_common()
    reply = QueryEventsResponse(
        matched_count=ours.matched_count - theirs.matched_count,
        groups=[EventGroup(key=key, count=count) for key, count in ranked],
        group_count=len(left),
    )
    return replace(whole, reply=reply)


def _single_words(names: Sequence[Name], *, whole: bool) -> list[Name]:
    """Hosts and login names have no spaces, so "web-01 root" is two names."""
    words = [
        Name(word.removesuffix("'s"), name.role if word == name.text else "")
        for name in names
        for word in (name.text.split() if name.text.count(" ") < 3 and not whole else [name.text])
    ]
    return [name for name in words if name.text.lower() not in _OF_ANY_EVENT]


async def _field_of(name: Name, calls: Calls) -> str:
    """Whether a word is a host, a login name or text of the message: the first that any visible event has."""
    if name.role == "source_address":
        return name.role
    if name.role in ("host", "on") and re.search(r"\d", name.text):
        return "host"
    if name.text.lower() == "root":
        return "login_name"
    if name.text.lower() in _PROGRAMS:
        fields = ["text", "host"]
    elif " " in name.text:
        fields = ["text"]
    elif name.role in ("host", "login_name", "account"):
        fields = ["host" if name.role == "host" else "login_name"]
    elif name.role in ("on", "at", "to") or re.search(r"[\d-]", name.text):
        fields = ["host", "login_name", "source_address" if "." in name.text else "text"]
    else:
        fields = ["login_name", "host", "text"]
    for field in fields:
        if rows.matched(await calls.make("query_events", {field: name.text[:200], "page_size": 1})):
            return field
    return ""


def _grouping(reading: Reading) -> str:
    asked = [*reading.all("group"), *reading.all("dimension")]
    asked += (
        ["login_name"]
        if reading.has("account", "who") and not any(n.role == "account" for n in reading.names)
        else []
    )
    asked += ["login_name"] if "invalid_user" in reading.all("event") and reading.has("rank", "which") else []
    asked += ["source_address"] if reading.has("where") else []
    asked += ["day"] if reading.has("trend") or (reading.has("when") and reading.has("rank")) else []
    # "on our servers" asks for no grouping when another noun does.
    asked.sort(key=lambda by: by == "host" and "host" not in reading.all("group"))
    return next((by for by in asked if by in _GROUPS), "")


def _view(reading: Reading, by: str, types: Sequence[str]) -> Arguments:
    sort = reading.one("sort") if reading.one("sort") in ("newest", "oldest") else ""
    one = sort and not reading.has("several", "plural", "measure")
    size = int(reading.one("count") or reading.one("nth") or 0) or (1 if one else 10)
    group_by = by.replace("month", "day") or ("host" if types != [""] else "event_type")
    return {"group_by": "" if one else group_by, "sort": sort, "page_size": min(size, MOST_ROWS)}


def _months_of(days: Sequence[EventGroup]) -> list[EventGroup]:
    months: Counter[str] = Counter()
    for day in days:
        months[day.key[:7]] += day.count
    return [EventGroup(key=key, count=count) for key, count in months.items()]


def _compose(reading: Reading, result: Result, asked_by: str, language: Language) -> list[str]:
    reply, by = result.reply, getattr(result.request, "group_by", "")
    assert isinstance(reply, QueryEventsResponse)
    if not reply.matched_count:
        return [say(language, "events.none"), *rows.conditions(result, language)]
    page = rows.listed(reply, language)
    if not by:
        place = int(reading.one("nth") or 0)
        heading = (
            say(language, "nth", n=place)
            if place == len(page)
            else say(language, f"first.{reading.one('sort')}")
        )
        lines = [f"{heading} {page[-1]}"] if len(page) in (1, place) else rows.bullets(page)
        return [*lines, *rows.conditions(result, language)]
    kind = getattr(result.request, "event_type", "")
    lines = [
        (f"{term(language, kind).capitalize()}: " if kind else "")
        + say(language, "events.count", n=reply.matched_count)
    ]
    groups = list(reply.groups)
    if asked_by == "month" and len(groups) == reply.group_count:
        by, groups = "month", _months_of(groups)
    if reading.has("times"):
        groups = [
            group
            for group in groups
            if BOUND_TESTS[reading.one("times")](group.count, float(reading.one("value")))
        ]
        lines.append(say(language, "events.having", words=reading.words_for("times")[0], n=len(groups)))
    if reading.has("rank") or reading.one("sort") in ("largest", "smallest"):
        least = reading.one("rank") == "least" or reading.one("sort") == "smallest"
        groups.sort(key=lambda group: group.count, reverse=not least)
        groups = groups[: int(reading.one("count") or 5)]
    elif (
        asked_by
        and not reading.has("group")
        and "count" in reading.all("measure")
        and not reading.has("times")
    ):
        named = reply.group_count - any(not group.key for group in reply.groups)
        lines.append(say(language, "groups.count", group=term(language, by), n=named))
    lines += rows.event_groups(groups, by, language) + rows.shown(
        len(reply.groups), reply.group_count, language
    )
    if page and not asked_by and not reading.has("measure", "compare"):
        lines += [
            say(language, "events.rows"),
            *rows.bullets(page),
            *rows.shown(len(page), reply.matched_count, language),
        ]
    return lines + rows.conditions(result, language)
