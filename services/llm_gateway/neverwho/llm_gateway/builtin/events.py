"""Fetches and answers a question about security events."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Language, Question, Result
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.amounts import BOUND_TESTS
from neverwho.llm_gateway.builtin.answers import Led, Unanswerable, joined, qualified
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money_text import period_label
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import quoted, say, term
from neverwho.v1.retrieval_pb2 import EventGroup, QueryEventsResponse

_GROUPS = ("host", "source_address", "login_name", "day", "month", "event_type")
_PROGRAMS = {"ssh", "sshd", "ftp", "ftpd", "su", "vpn", "cron", "gdm", "pam"}
_OF_ANY_EVENT = {"security", "보안", "target", "id", "password", "비밀번호", "비번", "패스워드", "암호"}
_END = re.compile(r"(?P<first>\b(?:start|beg[aiu]n)|시작|언제부터)|\b(?:stop|end)|멈[췄춘]|끝[났난]")
_MOST_SLICES = 4
# Calls, of which a word's look-up takes two.
_KEPT_FOR_RULES = 5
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
        reading = replace(reading, words=reading.words | {"times": reading.words_for("amount")})
        reading = reading.saying(amount=[], times=[bound], value=[value])
    if len(reading.all("dimension")) > 1 and reading.has("and"):  # "by host and by address"
        each = [
            reading.saying(dimension=[by], group=[by] * reading.has("group"))
            for by in reading.all("dimension")
        ]
        return joined([await answer_events(one, question, calls) for one in each[:_MOST_SLICES]])
    if reading.has("when") and not reading.has("sort", "rank") and (end := _END.search(reading.text)):
        reading = reading.saying(sort=["oldest" if end["first"] else "newest"], plural=[])
    by = grouping(reading)
    if impossible := _impossible(reading, by):
        raise Unanswerable(impossible)
    slices, view = await slices_of(reading, calls), _view(reading, by, types_of(reading))
    compared = [word for word in reading.words_for("compare") if word.lower() != "against"]
    if compared and (reading.has("rank", "sort") or (len(slices) < 2 and not reading.has("group", "trend"))):
        raise Unanswerable(compared)  # "the biggest increase"
    results = await calls.make_all(("query_events", part | view) for part in slices)
    notes = [""] * len(results)
    for name in reading.excluded_names:
        field = await _field_of(name, calls)
        for index, part in enumerate(slices):
            left_out = await calls.make("query_events", part | view | {field: name.text})
            if part.get(field) or not (rest := _less(results[index], left_out)):
                raise Unanswerable([name.text])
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
    mine = reading.words_for("my") if not reading.names and "host" not in reading.all("noun") else []
    first = _leader(reading, results[0], by) if len(results) == 1 else {}
    return qualified(
        Led("\n\n".join(blocks), sum(counts) if added else counts[0], first=first), mine, language
    )


def _impossible(reading: Reading, by: str) -> list[str]:
    """The question's own words for each thing that cannot be applied."""
    tags = ["amount", "order_id", "step_back", "status"]
    tags += ["times"] if not by else []
    tags += ["group"] if set(reading.all("group")) - set(_GROUPS) else []
    tags += ["measure"] if "average" in reading.all("measure") else []
    # "On our servers" asks for no second grouping.
    tags += ["dimension"] if set(reading.all("dimension")) - {by, "host", "event_type"} else []
    if len(types_of(reading)) > 1 and reading.has("outcome") and by and not reading.has("group"):
        tags += ["outcome"]  # "addresses that failed and then got in"
    excluded = reading.excluded_names if reading.has("sort") or len(reading.excluded_names) > 1 else []
    return [*reading.not_applied, *(name.text for name in excluded), *reading.words_for(*tags)]


async def slices_of(reading: Reading, calls: Calls) -> list[Arguments]:
    """The conditions of each query: one for each type, address, period and name asked about."""
    slices: list[Arguments] = [
        {"event_type": kind, "source_address": address, **days}
        for kind in types_of(reading)
        for address in reading.all("address") or [""]
        for days in [period.arguments(moments=True) for period in reading.periods] or [{}]
    ]
    placed: list[tuple[str, str]] = []
    for name in names_in(reading):
        field = await _field_of(name, calls)
        if field == "text" and "text" in dict(placed):  # One message may hold both.
            raise Unanswerable([name.text])
        placed += [] if (field, name.text) in placed else [(field, name.text)]
    for field in dict(placed):
        slices = [part | {field: text} for part in slices for where, text in placed if where == field]
    if len(slices) > _MOST_SLICES:
        raise Unanswerable([reading.text], "too_much")
    return slices


async def without_prose(reading: Reading, calls: Calls) -> Reading:
    """In a question about logs and rules, only a host or login name narrows the logs."""
    names = []
    for name in names_in(reading):
        if is_surely_a_name(name):
            names.append(name)
        elif name.text.isascii() and calls.left > _KEPT_FOR_RULES:
            field = await _holding(name, ["login_name", "host"], calls)
            names += [replace(name, role=field)] if field else []
    return replace(reading, names=names).saying(times=[], my=[], dimension=[], measure=["count"])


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


def names_in(reading: Reading) -> list[Name]:
    """Hosts and login names have no spaces, so "web-01 root" is two names."""
    words = []
    for name in reading.names:
        if name.found_as or reading.has("quoted") or not 0 < name.text.count(" ") < 3:
            words.append(name if name.found_as else replace(name, text=name.text.removesuffix("'s")))
        else:
            words += [Name(word.removesuffix("'s")) for word in name.text.split()]
    return [name for name in words if name.found_as or name.text.lower() not in _OF_ANY_EVENT]


def is_surely_a_name(name: Name) -> bool:
    return name.role in ("host", "login_name", "on") or bool(re.search(r"\d|^root$", name.text))


async def _field_of(name: Name, calls: Calls) -> str:
    """Whether a word is a host, a login name or text of the message: the first that any visible event has."""
    if name.role == "source_address" or name.found_as:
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
    if field := await _holding(name, fields, calls):
        return field
    raise Unanswerable([name.text], "no_event_name")


async def _holding(name: Name, fields: Sequence[str], calls: Calls) -> str:
    for field in fields:
        if rows.matched(await calls.make("query_events", {field: name.text[:200], "page_size": 1})):
            return field
    return ""


def grouping(reading: Reading) -> str:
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


def _least(reading: Reading) -> bool:
    return reading.one("rank") == "least" or reading.one("sort") == "smallest"


def _ranked(reading: Reading, groups: Sequence[EventGroup]) -> list[EventGroup]:
    """The leading groups, or the one at the place asked for. Nothing if no ranking was."""
    if not reading.has("rank") and reading.one("sort") not in ("largest", "smallest"):
        return []
    named = [group for group in groups if group.key] or groups
    ranked = sorted(named, key=lambda group: group.count, reverse=not _least(reading))
    place = int(reading.one("nth") or 0)
    return ranked[place - 1 : place] if 0 < place <= len(ranked) else ranked[: int(reading.one("count") or 5)]


def _leader(reading: Reading, result: Result, by: str) -> dict[str, str]:
    reply = result.reply
    assert isinstance(reply, QueryEventsResponse)
    if not reply.groups:
        return next(reversed(rows.facts(reply)), {})
    groups = _months_of(reply.groups) if by == "month" else reply.groups
    leading = _ranked(reading, groups)
    return {by: leading[0].key} if leading else {}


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
    if leading := _ranked(reading, groups):
        # Only the largest groups, or the latest days, came back.
        if len(reply.groups) < reply.group_count and (by == "day" or _least(reading)):
            return [say(language, "groups.too_many", n=reply.group_count), *rows.conditions(result, language)]
        groups = leading
        lines += (
            [say(language, "nth", n=reading.one("nth"))] if reading.has("nth") and len(groups) == 1 else []
        )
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
