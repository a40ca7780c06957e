"""Fetches and answers a question about security events."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from ipaddress import ip_address, ip_network

from neverwho.llm_gateway.answering import Answer, Question, Result
from neverwho.llm_gateway.builtin import events_text, rows
from neverwho.llm_gateway.builtin.answers import Led, Unanswerable, joined, qualified
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.money_text import compared, period_label
from neverwho.llm_gateway.builtin.naming import Name
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import quoted, say
from neverwho.v1.retrieval_pb2 import EventGroup, QueryEventsResponse

_GROUPS = ("host", "source_address", "login_name", "day", "month", "event_type")
_PROGRAMS = {"ssh", "sshd", "ftp", "ftpd", "su", "vpn", "cron", "gdm", "pam"}
_OF_ANY_EVENT = {"security", "보안", "target", "id", "password", "비밀번호", "비번", "패스워드", "암호"}
_ATTACKS = re.compile("attack(?:s|ing)|hammering|forcing|공격(?:하|했|한)")
_END = re.compile(r"(?P<first>\b(?:start|beg[aiu]n)|시작|언제부터)|\b(?:stop|end)|멈[췄춘]|끝[났난]")
_I_DID = re.compile(r"\b[Ii](?= (?:last |first )?(?:log|sign|fail))|\b(?:[내제]가|[내제](?= 로그인| 접속))")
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
    if reading.has("login", "attempt"):
        return ["auth_failure", "auth_success"] if reading.has("attempt", "listing") else ["auth_success"]
    # A server logs several lines with the login name for each attempt.
    tried = reading.has("address") and "login_name" in reading.all("dimension") and not reading.has("log")
    return ["auth_failure", "auth_success"] if tried else [""]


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
    if {"newest", "oldest"} <= set(reading.all("sort")):
        ends = [reading.saying(sort=[sort]) for sort in reading.all("sort")[:2]]
        return joined([await answer_events(end, question, calls) for end in ends])
    if reading.has("when") and not reading.has("sort", "rank") and (end := _END.search(reading.text)):
        reading = reading.saying(sort=["oldest" if end["first"] else "newest"], plural=[])
    by = grouping(reading)
    if impossible := _impossible(reading, by):
        raise Unanswerable(impossible)
    slices, view = await slices_of(reading, calls), _view(reading, by, types_of(reading))
    comparing = [word for word in reading.words_for("compare") if word.lower() != "against"]
    if comparing and (reading.has("rank", "sort") or (len(slices) < 2 and not reading.has("group", "trend"))):
        raise Unanswerable(comparing)  # "the biggest increase"
    if network := reading.one("network"):
        by, view = "source_address", {"group_by": "source_address", "page_size": 1}
        slices = [part | {"source_address": ""} for part in slices]
    results = await calls.make_all(("query_events", part | view) for part in slices)
    notes = [""] * len(results)
    if network:
        results = [_within(result, network) for result in results]
        notes = ["\n" + say(language, "events.within", name=network)] * len(results)
    for name in reading.excluded_names:
        field = await _field_of(name, calls)
        for index, part in enumerate(slices):
            left_out = await calls.make("query_events", part | view | {field: name.text})
            if part.get(field) or not (rest := _less(results[index], left_out, field)):
                raise Unanswerable([name.text])
            results[index] = rest
            notes[index] = "\n" + say(
                language, "events.without", name=quoted(name.text), n=rows.matched(left_out)
            )
    blocks = [
        "\n".join(events_text.compose(reading, result, by, language)) + note
        for result, note in zip(results, notes, strict=True)
    ]
    counts = [rows.matched(result) for result in results]
    # Events of different types, hosts, names or addresses are different events. Periods may overlap.
    added = len(results) > 1 and len(reading.periods) < 2 and not reading.has("compare")
    if added:
        blocks.append(f"{say(language, 'together')} {say(language, 'count', n=sum(counts))}")
    labels = [period_label(period) for period in reading.periods]
    if len(labels) != 2:
        labels = [name.text for name in reading.names] if reading.has("compare") else []
    if len(results) == len(labels) == 2:
        blocks.append(compared(labels, Decimal(counts[0] - counts[1]), None, language))
    # No tool knows which login name is the asker's.
    mine = [*reading.words_for("my"), *_I_DID.findall(reading.text)]
    mine = mine if not reading.names and "host" not in reading.all("noun") else []
    first = events_text.leader(reading, results[0], by) if len(results) == 1 else {}
    return qualified(
        Led("\n\n".join(blocks), sum(counts) if added else counts[0], first=first), mine, language
    )


def _impossible(reading: Reading, by: str) -> list[str]:
    """The question's own words for each thing that cannot be applied."""
    tags = ["amount", "order_id", "step_back", "status"]
    tags += ["times"] if not by else []
    by_time = reading.one("sort") in ("newest", "oldest") and not reading.has("several")
    tags += ["sort"] if by_time and reading.has("group", "rank") else []  # "the last login of each user"
    tags += ["group"] if set(reading.all("group")) - set(_GROUPS) else []
    tags += ["measure"] if "average" in reading.all("measure") else []
    # "On our servers" asks for no second grouping.
    tags += ["dimension"] if set(reading.all("dimension")) - {by, "host", "event_type"} else []
    if len(types_of(reading)) > 1 and reading.has("outcome") and by and not reading.has("group"):
        tags += ["outcome"]  # "addresses that failed and then got in"
    if len(reading.all("outcome")) > 1 and not reading.has("and", "compare", "group", "measure", "back"):
        tags += ["outcome"] * reading.has("sort", "nth")  # "failures before the last success"
    if reading.has("outcome") and any(
        _lacks_outcome(kind, reading.all("outcome")) for kind in reading.all("event")
    ):
        tags += ["outcome"]
    tags += ["count"] if len(reading.all("count")) > 1 else []  # "from 9 to 5"
    more = reading.excluded_names or reading.has("sort") or len(reading.all("address")) > 1
    tags += ["network"] if more or by not in ("", "source_address") else []
    excluded = reading.excluded_names if reading.has("sort") or len(reading.excluded_names) > 1 else []
    return [*reading.not_applied, *(name.text for name in excluded), *reading.words_for(*tags)]


def _lacks_outcome(kind: str, outcomes: Sequence[str]) -> bool:
    """A use of sudo is not recorded as failed, nor is an invalid user's line the failed login itself."""
    return kind not in outcomes and not (kind == "firewall_block" and "auth_success" not in outcomes)


async def slices_of(reading: Reading, calls: Calls) -> list[Arguments]:
    """The conditions of each query: one for each type, address, period and name asked about."""
    slices: list[Arguments] = [
        {"event_type": kind, "source_address": address, **days}
        for kind in types_of(reading)
        for address in reading.all("address") or [""]
        for days in [period.arguments(moments=True) for period in reading.periods] or [{}]
    ]
    placed: list[tuple[str, str]] = []
    ages: dict[str, int] = {}
    for name in sorted(names_in(reading), key=lambda name: name.age):
        field = await _field_of(name, calls)
        if ages.setdefault(field, name.age) < name.age:
            continue  # "And bastion?" turned out to be a host too, in place of this one.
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


def _within(result: Result, network: str) -> Result:
    """Of counts by address, those of one network. No tool takes a network."""
    reply, wanted = result.reply, ip_network(network)
    assert isinstance(reply, QueryEventsResponse)
    if len(reply.groups) < reply.group_count:
        raise Unanswerable([network])
    groups = []
    for group in reply.groups:
        with suppress(ValueError):  # A log may give a name for an address.
            groups += [group] if ip_address(group.key) in wanted else []
    count = sum(group.count for group in groups)
    return replace(
        result, reply=QueryEventsResponse(matched_count=count, groups=groups, group_count=len(groups))
    )


def _less(whole: Result, part: Result, field: str) -> Result | None:
    """The counts of one result without those of a narrower one. None if some groups were cut off."""
    ours, theirs = whole.reply, part.reply
    assert isinstance(ours, QueryEventsResponse) and isinstance(theirs, QueryEventsResponse)
    cut_off = ours.group_count - len(ours.groups)
    listed = {group.key for group in theirs.groups} <= {group.key for group in ours.groups}
    if cut_off and not (listed and field == getattr(whole.request, "group_by", "")):
        return None
    left = Counter({g.key: g.count for g in ours.groups}) - Counter({g.key: g.count for g in theirs.groups})
    ranked = left.items() if getattr(whole.request, "group_by", "") == "day" else left.most_common()
    reply = QueryEventsResponse(
        matched_count=ours.matched_count - theirs.matched_count,
        groups=[EventGroup(key=key, count=count) for key, count in ranked],
        group_count=len(left) + cut_off,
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
    asked += ["source_address"] if reading.has("who") and _ATTACKS.search(reading.text) else []
    asked += (
        ["login_name"]
        if reading.has("account", "who") and not any(n.role == "account" for n in reading.names)
        else []
    )
    asked += ["login_name"] if "invalid_user" in reading.all("event") and reading.has("rank", "which") else []
    whither = "host" in asked and not re.search(
        "from|어디서|어디에서", reading.text
    )  # 공격받은 서버가 어디야
    asked += ["source_address"] if reading.has("where") and not (whither or reading.has("compare")) else []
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
