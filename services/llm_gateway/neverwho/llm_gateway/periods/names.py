"""The words that name periods. Each rule turns a match into parts; neighbouring parts combine."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from functools import cache

from neverwho.llm_gateway.periods.meanings import (
    Match,
    clock,
    clock_before_another,
    decade,
    lately,
    numeric,
    of_day,
    of_month,
    part_of_year,
    quarter_of_year,
    rolling,
    season,
    short_year,
    so_far,
    span,
    stepped,
    two_months,
    unclear,
)
from neverwho.llm_gateway.periods.period import DAY, Parts
from neverwho.llm_gateway.periods.words import (
    COUNTS,
    DAY_COUNTS,
    HOURS,
    MONTHS,
    NAMED_DAYS,
    NAMED_YEARS,
    ORDINALS,
    SEASONS,
    SPELT_MONTHS,
    STEPS,
    THIRDS,
    WEEKDAYS,
    any_of,
    value_of,
)

Rule = Callable[[Match, datetime], Parts]


_MONTH = rf"(?<!\bi )(?<!\bwho )(?!may (?:i|we|you|be|have|not)\b)({any_of(MONTHS)})(?![a-z])\.?"
_COUNT = rf"(\d{{1,4}}|{any_of(COUNTS)})"
_UNIT_EN = r"(minute|min|hour|hr|h|day|d|week|wk|fortnight|month|mo|quarter|year|yr|decade)s?"
_UNIT_KO = r"(분기|분|시간|일|주일|주|개월|달|년|해)"
_YEAR = r"((?:19|20)\d\d)"
_NOT_A_QUANTITY = r"(?![,.:]?\d| ?(?:원|건|개|번|회|달러|%|won|dollars|times|orders|items))"
_NTH = r"(?:st|nd|rd|th)"
_SPELT_DAY = "first|second|third|fourth|fifth"
_RECENT = r"(?:최근|지난|과거|요|근)"
_DURING = r"(?:간|동안|치|이내|내(?!역)|안에|새(?!벽))"


# Of the rules that match at one place, the longest match wins.
_RULES: list[tuple[str, Rule]] = [
    (
        _YEAR + r" ?[-./] ?(\d\d?) ?[-./] ?(\d\d?)(?!\d?/\d{4})(?:t(?=\d))?",
        lambda m, _: Parts(year=int(m[1]), months=(int(m[2]), 1), day=int(m[3])),
    ),
    (rf"{_YEAR}[-/]{_MONTH}[-/](\d\d?)", lambda m, _: replace(of_month(m[2], m[3]), year=int(m[1]))),
    (_YEAR + r"-?([qh])([1-4])", part_of_year),
    (
        r"(?:q([1-4])(?: ?'|/| )|([1-4])q ?'?)(?:20)?([12]\d)(?!\d)(?:(?<=\d{4})|(?<=['/q]\d\d))",
        quarter_of_year,
    ),
    (r"([1-4])q", lambda m, _: Parts(months=(3 * int(m[1]) - 2, 3))),
    (rf"{_MONTH}-{_YEAR}", lambda m, _: replace(of_month(m[1]), year=int(m[2]))),
    (_YEAR + r"(0\d|1[012])([0-3]\d)", lambda m, _: of_day(date(int(m[1]), int(m[2]), int(m[3])))),
    (
        _YEAR + r" ?[-./] ?(0?[1-9]|1[012])(?!/\d\d?/)",
        lambda m, _: Parts(year=int(m[1]), months=(int(m[2]), 1)),
    ),
    (r"(0?[1-9]|1[012]) ?[-/] ?" + _YEAR, lambda m, _: Parts(year=int(m[2]), months=(int(m[1]), 1))),
    (r"(\d\d?)/(\d\d?)(?:/" + _YEAR + ")?", numeric),
    (r"(\d\d?)/(\d\d?)/([12]\d)", short_year),
    (
        r"([12]\d)\.(0\d|1[012])\.([0-3]\d)(?=[일에부까~]| [가-힣])",
        lambda m, _: of_day(date(2000 + int(m[1]), int(m[2]), int(m[3]))),
    ),
    (rf"{_MONTH} ?'(\d\d)", lambda m, _: replace(of_month(m[1]), year=2000 + int(m[2]))),
    (r"(\d\d?)\.(\d\d?)\." + _YEAR, lambda m, _: of_day(date(int(m[3]), int(m[2]), int(m[1])))),
    (rf"(?:the year |year )?{_YEAR}{_NOT_A_QUANTITY}(?: ?년도?)?", lambda m, _: Parts(year=int(m[1]))),
    (r"'?([12]\d) ?년도?(?! ?(?:간|동안|전|이상))", lambda m, _: Parts(year=2000 + int(m[1]))),
    (r"(?:the )?((?:19|20)?\d0)(?:'?s|년대)", decade),
    (_MONTH, lambda m, _: of_month(m[1])),
    (rf"{_MONTH} ?(?:the )?(\d\d?){_NTH}?{_NOT_A_QUANTITY}", lambda m, _: of_month(m[1], m[2])),
    (rf"(?<!top )(?<!last )(?<!first )(\d\d?){_NTH}? ?(?:of )?{_MONTH}", lambda m, _: of_month(m[2], m[1])),
    (r"(?<![a-z]-)(\d\d?) ?월(?!요일)(?:달|분|경(?![가-힣]))?", lambda m, _: Parts(months=(int(m[1]), 1))),
    (f"({any_of(SPELT_MONTHS)})", lambda m, _: Parts(months=(SPELT_MONTHS[m[1]], 1))),
    (r"(?<![a-z]-)(\d\d?) ?일자?(?! ?(?:이상|넘|별))", lambda m, _: Parts(day=int(m[1]))),
    (rf"the (\d\d?){_NTH}(?! [a-z]*(?:est|order|most|time)\b)", lambda m, _: Parts(day=int(m[1]))),
    (r"q([1-4])|([1-4]) ?(?:사|/4)? ?분기", lambda m, _: Parts(months=(3 * int(m[1] or m[2]) - 2, 3))),
    (
        r"(?:the )?(first|1st|second|2nd|third|3rd|fourth|4th|last(?= quarter of)) quarter",
        lambda m, _: Parts(months=(3 * (ORDINALS[m[1]] % 5) - 2, 3)),
    ),
    (r"h1|상반기|(?:the )?(?:first|1st) half(?: of the year)?", lambda m, _: Parts(months=(1, 6))),
    (r"h2|하반기|(?:the )?(?:second|2nd) half(?: of the year)?", lambda m, _: Parts(months=(7, 6))),
    (
        rf"(?:the )?(?!last week(?! of))({any_of(ORDINALS)}) ?(?:week|주(?!문)차?)",
        lambda m, _: Parts(week=value_of(ORDINALS, m[1])),
    ),
    (
        r"week (\d\d?)|(\d\d?) ?(?:주 ?차|(?<=[1-5]\d)주(?=부터|까지|와| 사이)|번? ?째 ?주(?!문))",
        lambda m, _: Parts(week=int(m[1] or m[2])),
    ),
    (
        rf"({any_of(STEPS)}) ?(week(?! of)|month|mnth|mo|quarter(?! of)|year|yr|분기|달(?!러)"
        r"|주(?![문말소유식])|(?:(?<=[난번음])|(?<=[난번음] ))해(?![당외줘주]))",
        lambda m, now: stepped(m[2].replace("mnth", "month"), value_of(STEPS, m[1]), now),
    ),
    (r"this(?= (?:and|or|vs\.?) last (week|month|year))", lambda m, now: stepped(m[1], 0, now)),
    (
        r"(?:the )?same (?:period|time) last year|this time last (?:year|month)"
        r"|(?:작년|전년) ?(?:같은 ?기간|동기|이맘때)",
        unclear,
    ),
    (
        r"(?:the )?(?:week of|week (?:commencing|starting|beginning)(?: on)?|w/c)|(?<=일)의 주",
        lambda m, _: Parts(whole_week=True),
    ),
    (
        rf"(?:the )?(first|last|final) (?:{_COUNT} (day|week|month)s?|(?=day|month)(day|month)) of"
        rf"(?=\W*$| (?:the |last |this |q?\d|{any_of(MONTHS)}))",
        lambda m, _: Parts(edge=span(m[2] or "1", m[3] or m[4], 1 if m[1] == "first" else -1)),
    ),
    (
        rf"(?<=[월달년해] )(첫|처음|마지막) ?{_COUNT} ?(일|주일|주(?!문)|개월|달)(?:간| ?동안)?",
        lambda m, _: Parts(edge=span(m[2], m[3], -1 if m[1] == "마지막" else 1)),
    ),
    (r"말일|(?:(?<=[월달년해])|(?<=[월달년해] ))마지막 ?날", lambda m, _: Parts(edge=(-1, 0))),
    (r"(?:(?<=[월달년해])|(?<=[월달년해] ))첫 ?날", lambda m, _: Parts(edge=(1, 0))),
    (
        r"(?:the )?(first|second|last|latter) half of(?! the year| 20| this year| last year)",
        lambda m, _: Parts(half=int(m[1] != "first")),
    ),
    (
        rf"(?:the |for )?{_COUNT} (day|week|month)s?,? "
        r"(?:starting|beginning|from(?! now| today))(?: from| on)?",
        lambda m, _: Parts(length=span(m[1], m[2], 1)),
    ),
    (
        rf"(?:(?<=일부터)|(?<=일부터 )){_COUNT} ?(일|주일|주|개월|달) ?(?:간|동안)",
        lambda m, _: Parts(length=span(m[1], m[2], 1)),
    ),
    (
        rf"(?:(?:in|during|over) (?:the )?|(last|this) |(?<=since )(?:the )?)({any_of(SEASONS)})"
        r"(?= ?(?:[^a-z ]|$|and|or|at|on|vs))"
        rf"|(지난|이번|올)? ?({any_of(SEASONS)})(?:철)?(?=에|부터|까지| ?동안| ?[때내]| 지출| 주문| 결제)",
        season,
    ),
    (r"earlier (?:this|in the) (week|month|year)", so_far),
    (
        r"(?:(?<=of )|(?<=for ))the (week|month|quarter|year)(?! of| before| after| \d| comm| start| begin)",
        lambda m, now: stepped(m[1], 0, now),
    ),
    (r"금월|당월|mtd|month to date", lambda m, now: stepped("month", 0, now)),
    (r"연초|연말(?! ?정산)", lambda m, _: Parts(months=(1 if m[0] == "연초" else 12, 1))),
    (r"week to date|wtd|my week(?!end)", lambda m, now: stepped("week", 0, now)),
    (r"quarter to date|qtd", lambda m, now: stepped("quarter", 0, now)),
    (
        r"(?:last|on) (sat|sun)(?= ?(?:[^a-z ]|$))",
        lambda m, _: Parts(weekdays=(5 + (m[1] == "sun"), 1)),
    ),
    (
        rf"{_COUNT} weekends ago",
        lambda m, now: replace(stepped("week", -value_of(COUNTS, m[1]), now), weekdays=(5, 2)),
    ),
    (r"반 ?년 ?전", lambda m, now: stepped("month", -6, now)),
    (
        r"(?:(?<=since )|(?<=before )|(?<=after ))christmas(?= ?(?:[^a-z ]|$))|christmas (day|eve)",
        lambda m, _: Parts(months=(12, 1), day=24 if m[1] == "eve" else 25),
    ),
    (r"new year'?s (day|eve)", lambda m, _: of_month(*(("jan", "1") if m[1] == "day" else ("dec", "31")))),
    (r"지지난 ?주말", lambda m, now: replace(stepped("week", -2, now), weekdays=(5, 2))),
    (r"올(?= ?들어)", lambda m, now: Parts(year=now.year)),
    (r"(last|this) calendar (month|year)", lambda m, now: stepped(m[2], value_of(STEPS, m[1]), now)),
    (r"the (week|month|year) just (?:gone|ended)", lambda m, now: stepped(m[1], -1, now)),
    (
        rf"the ({_SPELT_DAY}) of {_MONTH}|{_MONTH} (?:the )?({_SPELT_DAY})(?=\W*$)",
        lambda m, _: of_month(m[2] or m[3], str(ORDINALS[m[1] or m[4]])),
    ),
    (r"월초", lambda m, now: replace(stepped("month", 0, now), third=0)),
    (r"(1[012]|[1-9])(?=(?:, |[-~])\d\d? ?월)", lambda m, _: Parts(months=(int(m[1]), 1))),
    (r"(\d\d?),(\d\d?) ?월", two_months),
    (
        r"all (week|month|year)|the (?:whole|entire) (week|month|year)(?! of)",
        lambda m, now: stepped(m[1] or m[2], 0, now),
    ),
    (
        rf"(?:the )?(?:last|past) \d\d? ?(?:-|to|or) ?(\d\d?) {_UNIT_EN}",
        lambda m, now: rolling(int(m[1]), m[2], now),
    ),
    (
        rf"최근 ?\d\d? ?[-~,] ?(\d\d?) ?(일|주|개월|달|년)(?: ?{_DURING})?",
        lambda m, now: rolling(int(m[1]), m[2], now),
    ),
    (r"the (day|week|month|year) after(?: that)?(?=\W*$)", lambda m, now: stepped(m[1], 1, now)),
    (r"다음 ?날", lambda m, now: stepped("day", 1, now)),
    (r"전월", lambda m, now: stepped("month", -1, now)),
    (r"(?:the )?(week|month|year) before last", lambda m, now: stepped(m[1], -2, now)),
    (r"(?:the )?(week|month|year) after (?:the )?next", lambda m, now: stepped(m[1], 2, now)),
    (
        r"(?:this|the same|same) month last year|(?:작년|전년) ?(?:같은 ?달|동월|이번 ?달)",
        lambda m, now: stepped("month", -12, now),
    ),
    (
        rf"(last|this|next|지난|저번|이번|다음) ?(?=({any_of(WEEKDAYS)}|weekend|주말)|{_MONTH}|\d\d? ?월"
        r"|[1-4]분기|[상하]반기)",
        lately,
    ),
    (r"올 ?(?=\d\d? ?월|[상하]반기|[1-4]분기|초)", lambda m, now: Parts(year=now.year)),
    (f"({any_of(NAMED_YEARS)})", lambda m, now: Parts(year=now.year + value_of(NAMED_YEARS, m[1]))),
    (f"({any_of(NAMED_DAYS)})", lambda m, now: stepped("day", value_of(NAMED_DAYS, m[1]), now)),
    (f"({any_of(WEEKDAYS)})(?!마다)", lambda m, _: Parts(weekdays=(WEEKDAYS[m[1]], 1))),
    (r"(?:the |my )?weekend|주말(?!마다|에?만)", lambda m, _: Parts(weekdays=(5, 2))),
    (
        rf"(?!(?<= )초 (?:몇 ?개|샀))({any_of(THIRDS)})(?:(?<=[a-z])-?|(?![가-힣])|(?=[에부까의]))",
        lambda m, _: Parts(third=value_of(THIRDS, m[1])),
    ),
    (f"({'|'.join(HOURS)})(?! ?(?:값|밥|식[사비대])|비)", lambda m, _: Parts(hours=HOURS[m[1]])),
    (r"this (morning|afternoon|evening)", lambda m, now: replace(of_day(now.date()), hours=HOURS[m[1]])),
    (r"tonight", lambda m, now: replace(of_day(now.date()), hours=HOURS["night"])),
    (
        r"last ?night|overnight|어젯 ?밤|지난 ?밤|간밤|밤사이|밤새",
        lambda m, now: replace(of_day(now.date() - DAY), hours=HOURS["night"]),
    ),
    (r"(\d\d?)(?::(\d\d))? ?(am|pm)", lambda m, _: clock(m[1], m[2], m[3])),
    (
        r"(\d\d?)(?::(\d\d))?(?=(?: ?[-~] ?| (?:to|and|till|until) )(\d\d?)(?::\d\d)? ?"
        r"(?:(am|pm)\b|시(?![간도스])))",
        clock_before_another,
    ),
    (r"(\d\d?):(\d\d)(?::\d\d)?", lambda m, _: clock(m[1], m[2], None)),
    (r"(?<![a-z]-)(\d\d?) ?시(?![간도스])(?: ?(\d\d?) ?분)?", lambda m, _: clock(m[1], m[2], None)),
    (r"midnight|자정", lambda m, _: Parts(clock=0)),
    (r"noon|정오", lambda m, _: Parts(clock=12)),
    (
        rf"(?:the )?(last|past|previous|recent|within|next) {_COUNT} ?{_UNIT_EN}",
        lambda m, now: rolling(value_of(COUNTS, m[2]) * (-1 if m[1] == "next" else 1), m[3], now),
    ),
    (
        rf"(?:(?:the |this )?past|the last(?! (?:week|quarter) of)|last(?= hour)) {_UNIT_EN}",
        lambda m, now: rolling(1, m[1], now),
    ),
    (
        rf"{_RECENT} ?(?!몇 ?시){_COUNT} ?{_UNIT_KO}(?!문)(?: ?(?:{_DURING}|사이))?",
        lambda m, now: rolling(value_of(COUNTS, m[1]), m[2], now),
    ),
    (
        rf"(?!이 ?[주달해]|몇)(?!\d{{4}}){_COUNT} ?{_UNIT_KO} ?{_DURING}",
        lambda m, now: rolling(value_of(COUNTS, m[1]), m[2], now),
    ),
    (
        rf"{_RECENT} ?({any_of(DAY_COUNTS)})(?: ?{_DURING})?|(?!하루|며칠)({any_of(DAY_COUNTS)}) ?{_DURING}",
        lambda m, now: rolling(DAY_COUNTS[m[1] or m[2]], "day", now),
    ),
    (rf"{_RECENT}? ?반 ?년(?: ?{_DURING})?", lambda m, now: rolling(1, "반년", now)),
    # "A few days ago" is no one day.
    (
        rf"(?:a )?(?:few|couple of|couple|several) {_UNIT_EN} (?:ago|back)|몇 ?{_UNIT_KO} ?전|며칠 ?전"
        r"|the other day",
        lambda m, now: rolling(7, m[1] or m[2] or "day", now),
    ),
    (
        rf"(?<![월달] )(?<![월달]){_COUNT} ?(?:{_UNIT_EN} (?:ago|back)|{_UNIT_KO} ?전(?![체부]))",
        lambda m, now: stepped(m[2] or m[3], -value_of(COUNTS, m[1]), now),
    ),
    (rf"({any_of(DAY_COUNTS)}) ?전(?![체부])", lambda m, now: stepped("day", -DAY_COUNTS[m[1]], now)),
]
# A name ends where its word or number does. Korean particles may follow.
RULES = [(re.compile(rf"(?:{text})(?!(?<=[a-z\d])[a-z\d])"), rule) for text, rule in _RULES]


@cache
def rules_opening_with(opening: str) -> list[tuple[re.Pattern[str], Rule]]:
    """The few rules to try at a digit, a syllable or a word's first three letters: those that spell it."""
    spelt = r"\\d|\d" if opening.isdigit() else re.escape(opening)
    return [pair for pair, (text, _) in zip(RULES, _RULES, strict=True) if re.search(spelt, text)]
