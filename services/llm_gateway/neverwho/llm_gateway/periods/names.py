"""The words that name periods. Each rule turns a match into parts; neighbouring parts combine."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta

from neverwho.llm_gateway.periods.period import DAY, Parts, Period, add_months, monday_of, period_of

Match = re.Match[str]
Rule = Callable[[Match, datetime], Parts]


def _table(*rows: str, start: int = 0) -> dict[str, int]:
    return {word: value for value, row in enumerate(rows, start) for word in row.split()}


def _any(words: dict[str, int]) -> str:
    return "|".join(r" ?".join(word.split("_")) for word in sorted(words, key=len, reverse=True))


def _value(words: dict[str, int], text: str) -> int:
    plain = text.replace(" ", "")
    return int(plain) if plain.isdigit() else next(v for w, v in words.items() if w.replace("_", "") == plain)


# fmt: off
MONTHS = _table(
    "january jan", "february feb febuary", "march mar", "april apr", "may", "june jun", "july jul",
    "august aug",
    "september sept sep", "october oct", "november nov", "december dec", start=1)
SPELT_MONTHS = _table(
    "일월", "이월", "삼월", "사월", "오월", "유월", "칠월", "팔월", "구월", "시월", "십일월", "십이월",
    start=1)
WEEKDAYS = _table(
    "monday mon 월요일", "tuesday tues tue 화요일", "wednesday wed 수요일", "thursday thurs thur thu 목요일",
    "friday fri 금요일", "saturday 토요일", "sunday 일요일")
COUNTS = _table(
    "a an one 한 일", "two couple_of a_couple_of couple 두 이", "three few a_few 세 석 삼 몇", "four 네 넉",
    "five 다섯", "six 여섯 육", "seven 일곱", "eight 여덟", "nine 아홉", "ten 열", "eleven", "twelve 열두",
    start=1,
) | {"fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90}
DAY_COUNTS = _table("하루", "이틀", "사흘 며칠", "나흘", "닷새", start=1) | {"열흘": 10, "보름": 15}
ORDINALS = _table(
    "first 1st 첫 첫째 첫_번째", "second 2nd 둘째 두_번째", "third 3rd 셋째 세_번째",
    "fourth 4th 넷째 네_번째",
    "fifth 5th 다섯째", start=1) | {"last": -1, "final": -1, "마지막": -1}
STEPS = _table(
    "지지난 저저번 전전", "last previous prior prev lst 지난 저번 전", "this current 이번 요번 이 금",
    "next coming upcoming 다음 다가오는", "다다음", start=-2)
NAMED_DAYS = _table(
    "그끄저께", "the_day_before_yesterday day_before_yesterday 그저께 그제 엊그제",
    "yesterday yday 어제 어저께 전일",
    "today 오늘 금일", "tomorrow 내일", start=-3)
NAMED_YEARS = _table("재작년", "작년 전년 전년도 작년도", "올_해 금년 올_한_해 ytd year_to_date", "내년",
    start=-2)
THIRDS = _table("early beginning_of start_of 초 초순 초반 상순", "mid middle_of 중순 중반",
    "late end_of 말 하순 후반")
HOURS = {
    "새벽": (0, 6), "morning": (0, 12), "아침": (0, 12), "오전": (0, 12), "afternoon": (12, 18),
    "오후": (12, 24),
    "evening": (18, 24), "저녁": (18, 24), "night": (18, 30), "밤": (18, 30)}
# Minutes, days or months in each unit.
UNITS = {
    "minute": (1, 0, 0), "min": (1, 0, 0), "분": (1, 0, 0), "hour": (60, 0, 0), "hr": (60, 0, 0),
    "h": (60, 0, 0),
    "시간": (60, 0, 0), "day": (0, 1, 0), "d": (0, 1, 0), "일": (0, 1, 0), "week": (0, 7, 0), "wk": (0, 7, 0),
    "주일": (0, 7, 0), "주": (0, 7, 0), "fortnight": (0, 14, 0), "month": (0, 0, 1), "mo": (0, 0, 1),
    "개월": (0, 0, 1), "달": (0, 0, 1), "quarter": (0, 0, 3), "분기": (0, 0, 3), "반년": (0, 0, 6),
    "year": (0, 0, 12), "yr": (0, 0, 12), "년": (0, 0, 12), "해": (0, 0, 12), "decade": (0, 0, 120)}
# fmt: on

_MONTH = rf"(?<!\bi )(?<!\bwho )(?!may (?:i|we|you|be|have|not)\b)({_any(MONTHS)})(?![a-z])\.?"
_COUNT = rf"(\d{{1,4}}|{_any(COUNTS)})"
_UNIT_EN = r"(minute|min|hour|hr|h|day|d|week|wk|fortnight|month|mo|quarter|year|yr|decade)s?"
_UNIT_KO = r"(분기|분|시간|일|주일|주|개월|달|년|해)"
_YEAR = r"((?:19|20)\d\d)"
_NOT_A_QUANTITY = r"(?![,.:]?\d| ?(?:원|건|개|번|회|달러|%|won|dollars|times|orders|items))"
_NTH = r"(?:st|nd|rd|th)"
_RECENT = r"(?:최근|지난|과거|요|근)"
_DURING = r"(?:간|동안|치|이내|내(?!역)|안에|새)"


def _day(day: date) -> Parts:
    return Parts(year=day.year, months=(day.month, 1), day=day.day)


def _stepped(unit: str, steps: int, now: datetime) -> Parts:
    """The calendar day, week, month, quarter or year so many from the present one."""
    minutes, days, months = UNITS[unit]
    if minutes:
        return _rolling(-steps, unit, now)
    if days == 1:
        return _day(now.date() + steps * DAY)
    if days:
        return Parts(monday=monday_of(now.date() + steps * days * DAY))
    then = add_months(now.date(), steps * months)
    if months >= 12:
        return Parts(year=then.year)
    return Parts(year=then.year, months=((then.month - 1) // months * months + 1, months))


def _rolling(count: int, unit: str, now: datetime) -> Parts:
    """From so long ago until now; ahead for a negative count."""
    minutes, days, months = UNITS[unit]
    if minutes:
        since = now - timedelta(minutes=count * minutes)
        return Parts(whole=Period(since.date(), now.date(), since))
    then = add_months(now.date(), -count * months) - count * days * DAY
    return Parts(whole=Period(then, now.date()) if count > 0 else Period(now.date() + DAY, then))


def _numeric(match: Match, _: datetime) -> Parts:
    """6/20 and 6/20/2026. The month comes first unless it cannot be one."""
    month, day = int(match[1]), int(match[2])
    if month > 12:
        month, day = day, month
    return Parts(year=int(match[3]) if match[3] else None, months=(month, 1), day=day)


def _clock(hour: str, minute: str | None, half: str | None) -> Parts:
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    return Parts(clock=hours + int(minute or 0) / 60)


def _month(name: str, day: str | None = None) -> Parts:
    return Parts(months=(MONTHS[name], 1), day=int(day) if day else None)


def _lately(match: Match, now: datetime) -> Parts:
    """The "last" or "this" of "last June" and "this Friday"."""
    step = _value(STEPS, match[1])
    if step < 0:
        return Parts(over=True)
    return _stepped("week" if match[2] else "year", step, now)


def _part_of_year(match: Match, _: datetime) -> Parts:
    length = 3 if match[2] == "q" else 6
    return Parts(year=int(match[1]), months=((int(match[3]) - 1) * length + 1, length))


def _so_far(match: Match, now: datetime) -> Parts:
    return Parts(whole=Period(period_of(_stepped(match[1], 0, now), now).first, now.date()))


def _unclear(match: Match, _: datetime) -> Parts:
    raise ValueError(f"{match[0]} depends on another period")


def _decade(match: Match, _: datetime) -> Parts:
    year = int(match[1]) if len(match[1]) == 4 else 1900 + int(match[1])
    return Parts(whole=Period(date(year, 1, 1), date(year + 9, 12, 31)))


# Of the rules that match at one place, the longest match wins.
_RULES: list[tuple[str, Rule]] = [
    (
        _YEAR + r" ?[-./] ?(\d\d?) ?[-./] ?(\d\d?)(?:t(?=\d))?",
        lambda m, _: Parts(year=int(m[1]), months=(int(m[2]), 1), day=int(m[3])),
    ),
    (rf"{_YEAR}[-/]{_MONTH}[-/](\d\d?)", lambda m, _: replace(_month(m[2], m[3]), year=int(m[1]))),
    (_YEAR + r"-?([qh])([1-4])", _part_of_year),
    (_YEAR + r"(0\d|1[012])([0-3]\d)", lambda m, _: _day(date(int(m[1]), int(m[2]), int(m[3])))),
    (_YEAR + r" ?[-./] ?(0?[1-9]|1[012])", lambda m, _: Parts(year=int(m[1]), months=(int(m[2]), 1))),
    (r"(0?[1-9]|1[012]) ?[-/] ?" + _YEAR, lambda m, _: Parts(year=int(m[2]), months=(int(m[1]), 1))),
    (r"(\d\d?)/(\d\d?)(?:/" + _YEAR + ")?", _numeric),
    (r"(\d\d?)\.(\d\d?)\." + _YEAR, lambda m, _: _day(date(int(m[3]), int(m[2]), int(m[1])))),
    (rf"(?:the year |year )?{_YEAR}{_NOT_A_QUANTITY}(?: ?년도?)?", lambda m, _: Parts(year=int(m[1]))),
    (r"'?([12]\d) ?년도?(?! ?(?:간|동안|전|이상))", lambda m, _: Parts(year=2000 + int(m[1]))),
    (r"(?:the )?((?:19|20)?\d0)(?:'?s|년대)", _decade),
    (_MONTH, lambda m, _: _month(m[1])),
    (rf"{_MONTH} ?(?:the )?(\d\d?){_NTH}?{_NOT_A_QUANTITY}", lambda m, _: _month(m[1], m[2])),
    (rf"(?<!top )(?<!last )(?<!first )(\d\d?){_NTH}? ?(?:of )?{_MONTH}", lambda m, _: _month(m[2], m[1])),
    (r"(\d\d?) ?월(?:달|분)?", lambda m, _: Parts(months=(int(m[1]), 1))),
    (f"({_any(SPELT_MONTHS)})", lambda m, _: Parts(months=(SPELT_MONTHS[m[1]], 1))),
    (r"(\d\d?) ?일자?(?! ?(?:이상|넘))", lambda m, _: Parts(day=int(m[1]))),
    (rf"the (\d\d?){_NTH}(?! [a-z]*(?:est|order|most|time)\b)", lambda m, _: Parts(day=int(m[1]))),
    (r"q([1-4])|([1-4]) ?(?:사|/4)? ?분기", lambda m, _: Parts(months=(3 * int(m[1] or m[2]) - 2, 3))),
    (
        r"(?:the )?(first|1st|second|2nd|third|3rd|fourth|4th|last(?= quarter of)) quarter",
        lambda m, _: Parts(months=(3 * (ORDINALS[m[1]] % 5) - 2, 3)),
    ),
    (r"h1|상반기|(?:the )?(?:first|1st) half(?: of the year)?", lambda m, _: Parts(months=(1, 6))),
    (r"h2|하반기|(?:the )?(?:second|2nd) half(?: of the year)?", lambda m, _: Parts(months=(7, 6))),
    (
        rf"(?:the )?(?!last week(?! of))({_any(ORDINALS)}) ?(?:week|주(?!문)차?)",
        lambda m, _: Parts(week=_value(ORDINALS, m[1])),
    ),
    (r"week (\d\d?)|(\d\d?) ?(?:주 ?차|번? ?째 ?주(?!문))", lambda m, _: Parts(week=int(m[1] or m[2]))),
    (
        rf"({_any(STEPS)}) ?(week(?! of)|month|mnth|mo|quarter(?! of)|year|yr|분기|달(?!러)"
        r"|주(?![문말소유식])|(?:(?<=[난번음])|(?<=[난번음] ))해(?![당외줘주]))",
        lambda m, now: _stepped(m[2].replace("mnth", "month"), _value(STEPS, m[1]), now),
    ),
    (r"this(?= (?:and|or|vs\.?) last (week|month|year))", lambda m, now: _stepped(m[1], 0, now)),
    (r"(?:the )?same (?:period|time) last year|(?:작년|전년) ?(?:같은 ?기간|동기|이맘때)", _unclear),
    (
        r"(?:the )?(?:week of|week (?:commencing|starting|beginning)(?: on)?|w/c)|(?<=일)의 주",
        lambda m, _: Parts(whole_week=True),
    ),
    (
        rf"(?:the )?(?:first|second|last) (?:{_COUNT} {_UNIT_EN} of|day of"
        r"|half of(?! the year| 20| this year| last year))",
        _unclear,
    ),
    (r"earlier (?:this|in the) (week|month|year)", _so_far),
    (
        r"(?:(?<=of )|(?<=for ))the (week|month|year)(?! of| before| after| \d| comm| start| begin)",
        lambda m, now: _stepped(m[1], 0, now),
    ),
    (r"금월|당월|mtd|month to date", lambda m, now: _stepped("month", 0, now)),
    (r"전월", lambda m, now: _stepped("month", -1, now)),
    (r"(?:the )?(week|month|year) before last", lambda m, now: _stepped(m[1], -2, now)),
    (r"(?:the )?(week|month|year) after (?:the )?next", lambda m, now: _stepped(m[1], 2, now)),
    (
        r"(?:this|the same|same) month last year|(?:작년|전년) ?(?:같은 ?달|동월|이번 ?달)",
        lambda m, now: _stepped("month", -12, now),
    ),
    (
        rf"(last|this|next|지난|저번|이번|다음) ?(?=({_any(WEEKDAYS)}|weekend|주말)|{_MONTH}|\d\d? ?월"
        r"|[1-4]분기|[상하]반기)",
        _lately,
    ),
    (r"올 ?(?=\d\d? ?월|[상하]반기|[1-4]분기|초)", lambda m, now: Parts(year=now.year)),
    (f"({_any(NAMED_YEARS)})", lambda m, now: Parts(year=now.year + _value(NAMED_YEARS, m[1]))),
    (f"({_any(NAMED_DAYS)})", lambda m, now: _stepped("day", _value(NAMED_DAYS, m[1]), now)),
    (f"({_any(WEEKDAYS)})(?!마다)", lambda m, _: Parts(weekdays=(WEEKDAYS[m[1]], 1))),
    (r"(?:the )?weekend|주말(?!마다)", lambda m, _: Parts(weekdays=(5, 2))),
    (
        rf"({_any(THIRDS)})(?:(?<=[a-z])-?|(?![가-힣])|(?=[에부까의]))",
        lambda m, _: Parts(third=_value(THIRDS, m[1])),
    ),
    (f"({'|'.join(HOURS)})", lambda m, _: Parts(hours=HOURS[m[1]])),
    (r"this (morning|afternoon|evening)", lambda m, now: replace(_day(now.date()), hours=HOURS[m[1]])),
    (r"tonight", lambda m, now: replace(_day(now.date()), hours=HOURS["night"])),
    (
        r"last ?night|overnight|어젯 ?밤|지난 ?밤|간밤|밤사이|밤새",
        lambda m, now: replace(_day(now.date() - DAY), hours=HOURS["night"]),
    ),
    (r"(\d\d?)(?::(\d\d))? ?(am|pm)", lambda m, _: _clock(m[1], m[2], m[3])),
    (r"(\d\d?):(\d\d)(?::\d\d)?", lambda m, _: _clock(m[1], m[2], None)),
    (r"(\d\d?) ?시(?!간)(?: ?(\d\d?) ?분)?", lambda m, _: _clock(m[1], m[2], None)),
    (r"midnight|자정", lambda m, _: Parts(clock=0)),
    (r"noon|정오", lambda m, _: Parts(clock=12)),
    (
        rf"(?:the )?(last|past|previous|recent|within|next) {_COUNT} ?{_UNIT_EN}",
        lambda m, now: _rolling(_value(COUNTS, m[2]) * (-1 if m[1] == "next" else 1), m[3], now),
    ),
    (
        rf"(?:(?:the |this )?past|the last(?! (?:week|quarter) of)|last(?= hour)) {_UNIT_EN}",
        lambda m, now: _rolling(1, m[1], now),
    ),
    (
        rf"{_RECENT} ?(?!몇 ?시){_COUNT} ?{_UNIT_KO}(?!문)(?: ?(?:{_DURING}|사이))?",
        lambda m, now: _rolling(_value(COUNTS, m[1]), m[2], now),
    ),
    (
        rf"(?!이 ?[주달해]|몇)(?!\d{{4}}){_COUNT} ?{_UNIT_KO} ?{_DURING}",
        lambda m, now: _rolling(_value(COUNTS, m[1]), m[2], now),
    ),
    (
        rf"{_RECENT} ?({_any(DAY_COUNTS)})(?: ?{_DURING})?|(?!하루|며칠)({_any(DAY_COUNTS)}) ?{_DURING}",
        lambda m, now: _rolling(DAY_COUNTS[m[1] or m[2]], "day", now),
    ),
    (rf"{_RECENT}? ?반 ?년(?: ?{_DURING})?", lambda m, now: _rolling(1, "반년", now)),
    (
        rf"{_COUNT} ?(?:{_UNIT_EN} ago|{_UNIT_KO} ?전(?![체부]))",
        lambda m, now: _stepped(m[2] or m[3], -_value(COUNTS, m[1]), now),
    ),
    (rf"({_any(DAY_COUNTS)}) ?전(?![체부])", lambda m, now: _stepped("day", -DAY_COUNTS[m[1]], now)),
]
# A name ends where its word or number does. Korean particles may follow.
RULES = [(re.compile(rf"(?:{text})(?!(?<=[a-z\d])[a-z\d])"), rule) for text, rule in _RULES]
