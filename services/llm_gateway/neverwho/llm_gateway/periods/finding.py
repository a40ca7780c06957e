"""Finds the periods in a sentence: names, then ranges of two names, then open ends."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime

from neverwho.llm_gateway.periods.names import rules_opening_with
from neverwho.llm_gateway.periods.period import DAY, Parts, Period, period_of
from neverwho.llm_gateway.periods.ranges import between

# Where a name may start. Inside a Korean word only the unmistakable ones do.
_START = re.compile(
    r"(?<![a-z\d$£€₩#_])(?<!\d[.,:])(?:[a-z]{1,3}|[\d'])|(?<![가-힣])[가-힣]"
    r"|이번|지난|저번|올해|작년|어제|어젯|오늘|최근|[상하]반기|주말|[월화수목금토일]요일"
    r"|(?<=[월달해년주일제늘올])[가-힣]"
)
_GLUE = re.compile(r"(?:'s)?[ ,의]{0,3}(?:(?:of|in|on|at|in the|from|between|중에?서?) )?")
# The 한 달간 of 지난달 한 달간 adds nothing.
_RESTATED = re.compile(
    r"(?<=[달월주해년제늘]) ?(?:한 ?(?:달(?!에| ?평균)|주(?!문)|해)|일주일|1년|하루(?!에| ?평균))"
    r"(?:간| ?동안)?"
)
_THROUGH = re.compile(r" ?(?:[-~–]|to|till?|until|through|thru|(?:로?부터|에서) ?~?) ?")
_AND = re.compile(r" ?(?:and|[과와]|이?랑|하고|,|or|vs\.?|versus) ?(?:in )?")
_BETWEEN_BEFORE = re.compile(r"\bbetween ")
_BETWEEN_AFTER = re.compile(r" ?사이")
_RANGE_BEFORE = re.compile(r"(?:\b(?:from|between) )?$")
_RANGE_AFTER = re.compile(r"(?: ?(?:까지|사이))?")
_DAY_BEFORE = re.compile(
    r"(?:\b(?:from|between) |(?<![\w.,$]))(?:the )?(\d\d?)(?:st|nd|rd|th)?( ?[-~–] ?"
    r"| (?:to|till|until|through|and) )$"
)
_DAYS_OF_MONTH = re.compile(_DAY_BEFORE.pattern[:-1] + r"(?:the )?(\d\d?)(?:st|nd|rd|th)? (?:of |in )?$")
_DAY_AFTER = re.compile(
    r"( ?[-~–] ?| (?:to|till|until|through|and(?= \d\d?(?:st|nd|rd|th))) )"
    r"(\d\d?)(?:st|nd|rd|th)?(?![\w:/]|[.,]\d)(?:,? ((?:19|20)\d\d))?"
)
_OPEN_BEFORE = re.compile(
    r"\b(?:(?P<since>since(?: the (?:start|beginning) of)?|starting(?: from| in| on)?)"
    r"|(?P<after>after|following|later than|beyond|(?<!the )(?<!this )(?<!in )past)"
    r"|(?P<before>before|prior to|earlier than|ahead of|leading up to)"
    r"|(?P<until>until|till|up to|through|as of|(?<!arrive )(?<!come )(?<!here )by)) (?:the )?$"
)
_OPEN_AFTER = re.compile(
    r" ?(?:(?P<since>(?:부터|이후로?|이래로?)(?: ?(?:지금|현재)까지)?|onwards?|들어서?(?![가-힣])"
    r"|(?<=[해년])들어서?(?![온왔와오옴간갔가있])"
    r"|(?:to|until|till|and) now|to date)"
    r"|(?P<after>[이가]? ?(?:지나서|지나고(?: 나서)?|지난 [뒤후]에?|넘어서))"
    r"|(?P<before>이전|전에|전까지|(?:(?<=\d[일월])|(?<=\d[일월] ))전(?![가-힣]))|(?P<until>까지))"
)
# "From the start of May" runs on; "from May" does not.
_FROM, _AT_ITS_START = (
    re.compile(r"\b(?P<since>from) (?:the )?$"),
    re.compile("(?:the )?(?:start|beginning) of"),
)
_ITS_MONTH = re.compile(r"(?:달|월 ?중에?) ?\d|\d(?:st|nd|rd|th) (?:last|this) month")
_BESIDE_BEFORE = re.compile(
    r"\b(?:the day (?:(?P<eve>before)|(?P<morrow>after))|(?P<about>around)) (?:the )?$"
)
_BESIDE_AFTER = re.compile(r" ?(?:(?P<eve>전날)|(?P<about>쯤|즈음|무렵|전후))")
_BESIDE = {"eve": (-1, -1), "morrow": (1, 1), "about": (-3, 3)}
_AND_ON = re.compile(r" on\W*$")
_OPENS = re.compile(r"since|after|starting|부터|이후")
_SIDE_BY_SIDE = re.compile(r"\b(?:and|or|vs|versus|than|against|compar)|[과와랑] |하고|보다|대비|비교")
_HARMLESS = {
    "in", "on", "for", "during", "over", "between", "within", "from", "the", "of", "so", "far", "에",
    "동안", "중",
}  # fmt: skip
_OF_ANOTHER = {"edge", "length", "half"}
_FINER = {"third", "over", "whole_week"}
# The second half of "this month against last".
_BARE_LAST = re.compile(
    r"\bthis (week|month|quarter|year)\b[a-z., ]{1,30}?(?<= )(last|the one before)(?=\W*$)"
)


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    # None for a name that the calendar does not have, such as 30 February.
    period: Period | None


@dataclass(frozen=True)
class _Name:
    start: int
    end: int
    parts: Parts | None


def resolve(expression: str, now: datetime) -> Period | None:
    """The one period that the whole expression names, or None."""
    text = " ".join(expression.replace("_", " ").split())
    found = find(text, now)
    if len(found) != 1:
        return None
    rest = text[: found[0].start] + " " + text[found[0].end :]
    return found[0].period if set(re.findall(r"\w+", rest.lower())) <= _HARMLESS else None


def lowered(text: str) -> str:
    """In lower case, with every letter in its place: only İ would become two."""
    return text.replace("İ", "i").lower()


def find(sentence: str, now: datetime) -> list[Found]:
    """Every period that the sentence names, in order. Words are taken to be one space apart."""
    text = lowered(sentence)
    if not (names := _names(text, now)):
        return []
    names = _share_years(_share_months(_with_bare_days(names, text), text), text)
    found = []
    while names:
        name = names.pop(0)
        if names and (within := _within_the_day(name, names[0], text, now)):
            names.pop(0)
            found.append(within)
            continue
        if names and _is_range(name, names[0], text):
            other = names.pop(0)
            start = _around(_RANGE_BEFORE, text, name.start)
            end = _RANGE_AFTER.match(text, other.end)
            assert start and end
            found.append(Found(start.start(), end.end(), between(name.parts, other.parts, now)))
        else:
            found.append(_open_ended(name, text, now))
    found = _closed(found, text)
    if (bare := _BARE_LAST.search(text)) and len(found) == 1:
        found.append(Found(*bare.span(2), resolve(f"last {bare[1]}", now)))
    return found


def _closed(found: list[Found], text: str) -> list[Found]:
    """Two open ends are one period: "after June 1 and before June 15"."""
    if len(found) != 2 or not _OPENS.search(text, found[0].start, found[0].end):
        return found
    start, end = (one.period for one in found)
    if not (start and end and start.first and end.last) or end.first:
        return found
    period = Period(start.first, end.last, start.since, end.before) if start.first <= end.last else None
    return [Found(found[0].start, found[1].end, period)]


def _around(pattern: re.Pattern[str], text: str, end: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, end - 32), end)


def _names(text: str, now: datetime) -> list[_Name]:
    names: list[_Name] = []
    position = 0
    while start := _START.search(text, position):
        at = start.start()
        position = at + 1
        rules = rules_opening_with(start[0] if start[0].isascii() else text[at])
        matches = [(match, rule) for pattern, rule in rules if (match := pattern.match(text, at))]
        if not matches:
            continue
        match, rule = max(matches, key=lambda pair: pair[0].end())
        restated = _RESTATED.match(text, match.end())
        position = (restated or match).end()
        try:
            parts = rule(match, now)
        except (ValueError, OverflowError):
            names.append(_Name(at, position, None))
            continue
        glued = names and (
            _GLUE.fullmatch(text, names[-1].end, at) or (parts.length and at - names[-1].end < 4)
        )
        before = names[-1] if glued else None
        if before and before.parts and _fit(before.parts, parts):
            names[-1] = _Name(before.start, position, before.parts.plus(parts))
        else:
            names.append(_Name(at, position, parts))
    # "The first 3 days of" nothing is no period.
    names = [
        replace(name, parts=None) if name.parts and set(name.parts.said()) <= _OF_ANOTHER else name
        for name in names
    ]
    # "late" and "night" are ordinary words until they stand by a date.
    return [
        name
        for name in names
        if not name.parts
        or set(name.parts.said()) - _FINER - {"hours"}
        or text[name.start : name.end] == "새벽"
    ]


def _fit(one: Parts, other: Parts) -> bool:
    """Whether two neighbours are parts of one name."""
    if one.whole or other.whole or one.said().keys() & other.said().keys():
        return False
    both = one.plus(other)
    return not (both.monday and (both.year or both.months or both.day))


def _with_bare_days(names: list[_Name], text: str) -> list[_Name]:
    """Adds the bare numbers of "4 to 22 June" and "June 4-22"."""
    result: list[_Name] = []
    for index, name in enumerate(names):
        dated = name.parts is not None and name.parts.day is not None and name.parts.clock is None
        monthly = name.parts is not None and name.parts.months is not None and not dated
        days = _around(_DAYS_OF_MONTH, text, name.start) if monthly and text[name.start].isalpha() else None
        if days and name.parts and (not result or result[-1].end <= days.start()):
            result.append(_Name(days.start(1), days.start(2), Parts(day=int(days[1]))))
            name = _Name(days.start(3), name.end, replace(name.parts, day=int(days[3])))
        before = _around(_DAY_BEFORE, text, name.start) if dated else None
        if before and (not result or result[-1].end <= before.start()):
            result.append(_Name(before.start(1), before.start(2), Parts(day=int(before[1]))))
        result.append(name)
        after = _DAY_AFTER.match(text, name.end) if dated else None
        following = names[index + 1].start if index + 1 < len(names) else len(text)
        if after and after.end(2) <= following:
            if after[3]:
                del names[index + 1 : index + 2]
            parts = Parts(year=int(after[3]) if after[3] else None, day=int(after[2]))
            result.append(_Name(after.start(2), after.end(), parts))
    return result


def _share_months(names: list[_Name], text: str) -> list[_Name]:
    """In "the 3rd and 5th of May" and "5월 3일과 5일", one month serves both."""
    pairs = [(at, at + 1) for at in range(len(names) - 1)]
    for one, other in (*pairs, *(pair[::-1] for pair in reversed(pairs))):
        dated, bare = names[one].parts, names[other].parts
        listed = _AND.fullmatch(text, names[min(one, other)].end, names[max(one, other)].start)
        if listed and dated and bare and dated.day and set(bare.said()) == {"day"}:
            spelt = text[names[one].start : names[one].end]
            if re.search(r"[월달]|month|(?<![a-z])(?!the|yes|tod)[a-z]{3}", spelt):  # Not "yesterday".
                names[other] = replace(names[other], parts=bare.plus(replace(dated, hours=None, clock=None)))
    return names


def _share_years(names: list[_Name], text: str) -> list[_Name]:
    """In "May and June 2025" and "작년 5월과 6월", one year serves both."""
    years = [name for name in names if name.parts and set(name.parts.said()) == {"year"}]
    if (
        len(names) == 2
        and len(years) == 1
        and not _SIDE_BY_SIDE.search(text)
        and not _is_range(names[0], names[1], text)
    ):
        # "In 2025, what did I spend in March?" Both names then mean the same period.
        other = names[names[0] is years[0]].parts
        if other and other.months and not other.year:
            return [replace(name, parts=other.plus(years[0].parts or Parts())) for name in names]
    for index in range(len(names) - 1):
        left, right = names[index : index + 2]
        if not (left.parts and right.parts and _AND.fullmatch(text, left.end, right.start)):
            continue
        if not (left.parts.months and right.parts.months) or left.parts.months == right.parts.months:
            continue
        if text[right.end - 1] in "월기" and re.search("[년해]", text[left.start : left.end]):
            names[index + 1] = replace(right, parts=right.parts.plus(Parts(year=left.parts.year)))
        elif re.search(r"(?:\d{4}|year)$", text[right.start : right.end]):
            names[index] = replace(left, parts=left.parts.plus(Parts(year=right.parts.year)))
    return names


def _within_the_day(day: _Name, time: _Name, text: str, now: datetime) -> Found | None:
    """As in "yesterday after 10pm"."""
    word = text[day.end : time.start].strip()
    if word not in ("after", "before") or not (
        day.parts and time.parts and set(time.parts.said()) == {"clock"}
    ):
        return None
    try:
        whole = period_of(day.parts.plus(Parts(hours=(0, 24))), now)
        edge = period_of(day.parts.plus(time.parts), now).since
    except (ValueError, OverflowError):
        return Found(day.start, time.end, None)
    period = Period.between(edge, whole.before) if word == "after" else Period.between(whole.since, edge)
    return Found(day.start, time.end, period)


def _is_range(left: _Name, right: _Name, text: str) -> bool:
    if _THROUGH.fullmatch(text, left.end, right.start):
        return not re.search(
            r"\b(?:compar|chang|differ|[id][ne]creas|gr[oe]w)\w* (?:\w+ ){0,3}$",
            text[max(0, left.start - 48) : left.start],
        )
    if not _AND.fullmatch(text, left.end, right.start):
        return False
    marked = _BETWEEN_BEFORE.search(text, max(0, left.start - 9), left.end) or _BETWEEN_AFTER.match(
        text, right.end
    )
    return bool(marked) and not re.search("differ|compar|차이|비교", text)


def _beside_the_day(name: _Name, day: date, text: str) -> Found | None:
    """As in "the day before 5 May", "around 5 May" and 5월 5일쯤."""
    before, after = _around(_BESIDE_BEFORE, text, name.start), _BESIDE_AFTER.match(text, name.end)
    if not (word := before or after):
        return None
    first, last = _BESIDE[word.lastgroup or ""]
    start, end = before.start() if before else name.start, after.end() if after else name.end
    return Found(start, end, Period(day + first * DAY, day + last * DAY))


def _open_ended(name: _Name, text: str, now: datetime) -> Found:
    before, after = _around(_OPEN_BEFORE, text, name.start), _OPEN_AFTER.match(text, name.end)
    if before and before[0].startswith("past") and not (name.parts and name.parts.day):
        before = None  # "My past June orders" are June's.
    if not before and (_AT_ITS_START.match(text, name.start) or _AND_ON.match(text, name.end)):
        before = _around(_FROM, text, name.start)
    start, end = before.start() if before else name.start, after.end() if after else name.end
    try:
        period = period_of(name.parts, now) if name.parts else None
    except (ValueError, OverflowError):
        period = None
    one_day = period.first if period and period.days == 1 and not period.since else None
    if one_day and (beside := _beside_the_day(name, one_day, text)):
        return beside
    word = before or after
    if not (word and period and period.first and period.last):
        return Found(start, end, period)
    today = now.date()
    if period.since and name.parts and name.parts.clock is not None and name.parts.day:
        # 어제 22시 이후 and "after 10pm yesterday" stay within yesterday.
        day = period_of(replace(name.parts, clock=None, hours=name.parts.hours or (0, 24)), now)
        if word[0].strip() in ("이후", "이후로") or word.lastgroup == "after":
            return Found(start, end, Period.between(period.since, day.before))
        if word.lastgroup in ("before", "until"):
            return Found(start, end, Period.between(day.since, period.since))
    if period.since:
        edge = period.since if name.parts and name.parts.clock is not None else period.before
        ends = {
            "since": Period(period.first, today, period.since),
            "after": Period(period.first, today, edge),
            "before": Period.between(None, period.since),
            "until": Period.between(None, edge),
        }
        return Found(start, end, ends[word.lastgroup or ""])
    # 지난달 15일까지 and "until the 15th last month" start with that month.
    in_a_month = period.days == 1 and period.first.day > 1 and _ITS_MONTH.search(text, name.start, name.end)
    opening = period.first.replace(day=1) if in_a_month else None
    ends = {
        "since": Period(period.first, max(today, period.first)),
        "after": Period(period.last + DAY, max(today, period.last + DAY)),
        "before": Period(opening, period.first - DAY),
        "until": Period(opening, period.last),
    }
    return Found(start, end, ends[word.lastgroup or ""])
