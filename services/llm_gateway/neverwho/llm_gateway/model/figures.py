"""Finds the checkable claims of a text: links, dates, times, codes and numbers, however they are spelt."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize


class Day(NamedTuple):
    """A date, or the part of one that was said."""

    year: int | None
    month: int | None
    day: int | None


class Number(NamedTuple):
    value: Decimal
    # A currency's code, COUNT, PERCENT or nothing.
    unit: str = ""


# A string is a link, a time, a code or a word of quantity, in a normal form.
Figure = Day | Number | str
COUNT, PERCENT = "count", "%"

# What renders as a link or an image whatever it points at.
MARKUP = re.compile(r"\]\(|!\[|^[ >]{0,9}\[[^\]\n]{1,999}\]:|<[a-z!/]|&#|&[a-z]{2,9};", re.I | re.M)
LINK = re.compile(
    r"(?<![a-z\d+.-])(?:[a-z][a-z\d+.-]{0,30}://|(?:mailto|data|javascript|tel|sms|file):(?=\S)|//(?=\w))[^\s\"'<>]*"
    r"|(?<![a-z\d.@-])[a-z\d][a-z\d.@-]{0,200}\.[a-z]{2,24}(?![a-z\d-])(?:[/?#:][^\s\"'<>]*)?"
    r"|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?[/?][^\s\"'<>]+",
    re.I,
)

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH = rf"(?P<m>{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS)}|Sept)(?![A-Za-z])"
_DAY, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?(?![\d:]|[.,]\d)", r"(?P<y>\d{4})(?!\d|[.,]\d)"
_ALONE = r"(?<![A-Za-z\d_./-])"
_DATES = (
    rf"{_ALONE}(?P<y>\d{{4}})(?P<by>[-/]|\. ?)(?P<m>\d\d?)(?P=by)(?P<d>\d\d?)(?:T(?=\d)|(?![A-Za-z\d-]))",
    rf"{_ALONE}(?P<y>(?:19|20)\d\d)-(?P<m>0[1-9]|1[0-2])(?![A-Za-z\d-])",
    r"(?<!\d)(?:(?P<y>\d{4})년 ?)?(?P<m>\d\d?)월(?: ?(?P<d>\d\d?)일)?",
    r"(?<!\d)(?P<y>\d{4})년",
    rf"{_ALONE}{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?",
    rf"\b(?!May(?! \d)){_MONTH}(?:\.? {_DAY})?(?:,? {_YEAR})?",
)
_TIME = r"(?<![\d:])(\d\d?):(\d\d)(?::\d\d)?(?![\d:])(?: ?([AaPp])\.?[Mm]\b)?"

_ENGLISH = {
    word: value
    for words, values in (
        ("zero one two three four five six seven eight nine ten eleven twelve", range(13)),
        ("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", range(13, 20)),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
    )
    for word, value in zip(words.split(), values, strict=True)
}
_NATIVE = {
    word: value
    for words, values in (
        ("한 두 세 네 다섯 여섯 일곱 여덟 아홉", range(1, 10)),
        ("열 스물 서른 마흔 쉰 예순 일흔 여든 아흔 스무", (*range(10, 100, 10), 20)),
    )
    for word, value in zip(words.split(), values, strict=True)
}
_SINO = {digit: value for value, digit in enumerate("영일이삼사오육칠팔구")}
_SCALES = {"십": 10, "백": 100, "천": 1000, "hundred": 100}
_MYRIADS = {"만": 10**4, "억": 10**8, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MYRIADS |= {"k": 10**3, "m": 10**6, "bn": 10**9}
_CURRENCIES = {
    mark: code
    for code, marks in {
        "KRW": "₩ 원 won",
        "USD": "$ 달러 dollar dollars",
        "GBP": "£ 파운드 pound pounds",
        "EUR": "€ 유로 euro euros",
        "JPY": "¥ 엔 yen",
    }.items()
    for mark in (*marks.split(), code.lower())
}

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,40})(?:\.\d{1,40})?"
_SINO_DIGIT = f"[{''.join(_SINO)}]?"
_SCALE_WORD = "hundred|thousand|million|billion"
_WORD = rf"(?:{'|'.join(_ENGLISH)}|{_SCALE_WORD})\b"
_COUNTED = (
    r"(?:(?!of |for |in |on |at |by |to )[a-z]+ )?"
    r"(?:order|transaction|event|purchase|deposit|withdrawal|payment|login|attempt|time|item|document)s?\b"
)
_COUNTER = r"(?:건|개|회(?!원)|번(?!호|째)|명|차례)"
_QUANTITY = "|".join(
    (
        rf"(?:{_DIGITS}[십백천만억]{{1,3}} ?){{1,8}}(?:{_DIGITS}(?= ?원))?",
        rf"{_DIGITS}(?:(?: (?:{_SCALE_WORD})|k|m|bn)\b)?",
        rf"\b(?!one\b(?! (?:{_SCALE_WORD})| {_COUNTED})){_WORD}(?:[ -](?:and )?{_WORD}){{0,12}}",
        rf"(?<![가-힣])(?:{_SINO_DIGIT}[십백천만억] ?){{1,16}}{_SINO_DIGIT}(?= ?(?:원|달러|건|점))",
        rf"(?<![가-힣])(?:{'|'.join(_NATIVE)}){{1,2}}(?= ?{_COUNTER})",
    )
)
_MARK = "|".join(re.escape(mark) for mark in sorted(_CURRENCIES, key=len, reverse=True))
_NUMBER = (
    rf"(?:(?P<before>[₩$£€¥]|\b(?:krw|usd|gbp|eur|jpy)) ?)?(?P<quantity>{_QUANTITY})"
    rf"(?: ?(?:(?P<after>{_MARK})(?![a-z])|(?P<percent>%|percent|퍼센트)"
    rf"|(?P<counted>{_COUNTED}|{_COUNTER})))?"
)
_PART = re.compile("|".join((_DIGITS, "[a-z]+", *_NATIVE, "[가-힣]")))
_PLAIN_NUMBER = re.compile(rf"(?:krw|usd|gbp|eur|jpy)?{_DIGITS}(?:k|m|bn|st|nd|rd|th|{_MARK}|(?:-[a-z]+)+)?")
_RUN = r"제 ?\d+ ?[조항호장](?:의 ?\d+)?|[A-Za-z\d]+(?:[-_./][A-Za-z\d]+|(?<=\d),\d{3}(?!\d))*"
_VAGUE = (
    r"(?i)\b(?:twice|doubled?|tripled?|half|dozens?|hundreds|thousands|millions)\b"
    r"|절반|(?<![가-힣])[두세네] ?배(?![송달])|수[십백천만](?= ?[만건원개])"
)


def links_in(text: str) -> set[str]:
    return {_link(match) for match in LINK.finditer(normalize("NFKC", text))}


def figures_in(text: str) -> Iterator[Figure]:
    """Each stretch of the text is read once: the 20 of a date is not also the number 20."""
    text = normalize("NFKC", text)
    for pattern, read in _READERS:
        rest, end = [], 0
        for match in pattern.finditer(text):
            if (figure := read(match)) is not None:
                yield figure
                rest.append(text[end : match.start()])
                end = match.end()
        text = "|".join((*rest, text[end:]))


def _link(match: re.Match[str]) -> str:
    return match[0].rstrip(".,;:!?)]*")


def _day(match: re.Match[str]) -> Day:
    year, month, day = (match.groupdict().get(name) for name in "ymd")
    if month and month.isalpha():
        month = next(str(n) for n, name in enumerate(_MONTHS, 1) if name.startswith(month))
    return Day(*(int(part) if part else None for part in (year, month, day)))


def _time(match: re.Match[str]) -> str:
    hour = int(match[1]) % 12 + 12 * (match[3] in "Pp") if match[3] else int(match[1])
    return f"{hour}:{match[2]}"


def _code(match: re.Match[str]) -> str | None:
    """An order number, a clause code, an address: digits that are not a quantity."""
    code = match[0].lower().replace(" ", "")
    return code if any(map(str.isdigit, code)) and not _PLAIN_NUMBER.fullmatch(code) else None


def _number(match: re.Match[str]) -> Number:
    total = group = last = Decimal(0)
    for part in _PART.findall(match["quantity"].lower()):
        if part in _SCALES:
            group, last = group + (last or 1) * _SCALES[part], Decimal(0)
        elif part in _MYRIADS:
            total, group, last = total + (group + last or 1) * _MYRIADS[part], Decimal(0), Decimal(0)
        elif part[0].isdigit():
            last = Decimal(part.replace(",", ""))
        else:
            last += (_ENGLISH | _NATIVE | _SINO).get(part, 0)
    mark = (match["before"] or match["after"] or "").lower()
    unit = _CURRENCIES.get(mark) or (PERCENT if match["percent"] else COUNT if match["counted"] else "")
    # Arithmetic would round a long number.
    return Number(total + group + last if total or group else last, unit)


_READERS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], Figure | None]], ...] = (
    (LINK, _link),
    *((re.compile(pattern), _day) for pattern in _DATES),
    (re.compile(_TIME), _time),
    (re.compile(_RUN), _code),
    (re.compile(_VAGUE), lambda match: match[0].lower()),
    (re.compile(_NUMBER, re.I), _number),
)
