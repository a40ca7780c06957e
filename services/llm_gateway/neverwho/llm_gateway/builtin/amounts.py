"""Amounts and their comparisons: "over $20", "at least 1.5k", "3만원 이상 5만원 미만"."""

import operator
import re
from collections.abc import Iterator
from decimal import Decimal

from neverwho.llm_gateway.builtin.tokens import Token

# fmt: off
_CURRENCIES = {
    "KRW": "₩ krw won 원화 원", "USD": "$ us$ usd dollars dollar bucks 달러 불",
    "GBP": "£ gbp pounds pound quid 파운드",
    "EUR": "€ eur euros euro 유로", "JPY": "¥ jpy yen 엔화 엔", "INR": "₹ inr rupees", "CNY": "cny yuan 위안",
    "CAD": "cad", "AUD": "aud", "CHF": "chf"}
_BEFORE = {
    "amount_min": (
        r"at least|(?:more|greater) than or equal to|(?:no|not) (?:less than|under|below)|>=|≥|minimum of"
        r"|최소"
    ),
    "amount_max": (
        r"at most|less than or equal to|up to|(?:no|not) (?:more than|over|above|exceeding)|<=|≤|maximum of"
        r"|최대"
    ),
    "amount_over": (
        r"over|above|(?:more|greater|larger|bigger|higher|more expensive) than|exceed(?:s|ed|ing)?"
        r"|in excess of|north of|upwards of|beyond|>"
    ),
    "amount_under": r"under|below|south of|(?:less|smaller|cheaper|lower|fewer) than|<",
    "near": r"around|about|near|nearly|almost|close to|거의|roughly|approximately|약|대략",
    "exact": r"exactly|딱|정확히"}
_AFTER = {
    "amount_min": r"(?:or|and) (?:more|above|over|up|higher|greater)(?! (?:than )?\W?\d)|\+|이상|부터",
    "amount_max": (
        r"(?:or|and) (?:less|below|under|lower)(?! (?:than )?\W?\d)|이하|이내|까지"
        r"|[을를이]? ?(?:넘지 ?않|초과하지 ?않|안 ?넘)"
        r"[가-힣]"
    ),
    "amount_over": (
        r"[을를이]? ?(?:초과|웃도는|상회하는|넘(?:어가|었(?:던|[어나니]요?)|[는게은어었])?)"
        r"|보다 ?(?:더 ?)?(?:큰|크게|많은|많이|비싼|비싸게"
        r"|높은)"
    ),
    "amount_under": (
        r"미만|아래|밑(?:도는)?|[이도]? ?안 ?[되된][는게]?"
        r"|보다 ?(?:더 ?)?(?:작은|적은|적게|싼|싸게|낮은|저렴한)"
    ),
    "near": r"정도|쯤|내외|가량|안팎",
    "band": r"대(?!비)"}
_DIGITS = {"일": 1, "이": 2, "삼": 3, "사": 4, "오": 5, "육": 6, "칠": 7, "팔": 8, "구": 9,
           "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
           "nine": 9,
           "ten": 10, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60,
           "seventy": 70,
           "eighty": 80, "ninety": 90}
_SMALL = {"십": 10, "백": 100, "천": 1000, "hundred": 100}
_LARGE = {"만": 10**4, "억": 10**8, "k": 1000, "thousand": 1000, "grand": 1000, "m": 10**6, "million": 10**6}
# fmt: on
BOUND_TESTS = {
    "amount_min": operator.ge,
    "amount_max": operator.le,
    "amount_over": operator.gt,
    "amount_under": operator.lt,
}
CURRENCY_OF = {word: code for code, words in _CURRENCIES.items() for word in words.split()}

_UNIT = "|".join(map(re.escape, sorted(CURRENCY_OF, key=len, reverse=True)))
_FIGURE = r"\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,4})?"
_SPELT = "|".join(word for word in _DIGITS if word.isascii() and word != "a")
_NUMBER = (
    rf"(?:(?:{_FIGURE}|(?<![가-힣])[일이삼사오육칠팔구]?(?=[십백천만])) ?[십백천만억]{{1,3}}"
    rf"(?: ?(?:{_FIGURE}|[일이삼사오육칠팔구])[십백천만]{{1,3}}){{0,3}}(?: ?\d{{1,4}}(?=원))?"
    rf"|(?:{_FIGURE}|(?:{_SPELT})(?:[ -](?:{_SPELT}))?|a(?= hundred| thousand| million| grand))"
    r"(?: ?(?:hundred|thousand|million|grand|k|m)(?![a-z])){0,2})"
)
_NOT_MONEY = (
    r"(?![\d/:]|[-.,]\d\d?(?!\d)[-./]|(?<=[a-z\d])[a-z]"
    r"| ?(?:[년월일시분]|주(?!문)|개월|달(?!러)|(?:day|week|month|year|hour|minute)s?\b))"
)


def _money(n: int) -> str:
    return (
        rf"(?:(?P<sign{n}>[$£€₩¥₹]|us\$|krw|usd|gbp|eur|jpy) ?)?(?P<number{n}>{_NUMBER})"
        rf"(?: ?(?P<unit{n}>{_UNIT}))?"
    )


def _choice(table: dict[str, str], prefix: str) -> str:
    return "|".join(f"(?P<{prefix}{name}>{words})" for name, words in table.items())


_EDGE = r"(?<![a-z\d.,#/:-])"
_RANGE = re.compile(
    rf"{_EDGE}(?P<between>between |from )?{_money(1)} ?(?P<link>and|to|[-~]|에서|부터|[과와]) ?{_money(2)}"
    rf"(?:(?<=원)|{_NOT_MONEY})"
    r"(?P<tail> ?(?:사이|까지))?"
)
_SINGLE = re.compile(
    rf"{_EDGE}(?:(?:{_choice(_BEFORE, 'b_')}) ?)?{_money(1)}(?:(?<=원)|{_NOT_MONEY})"
    r"(?P<times> ?(?:times|attempts|failures|orders|items|번|회|건|개|차례))?"
    rf"(?: ?(?:{_choice(_AFTER, 'a_')}))?"
)
_CURRENCY_ALONE = re.compile(
    r"\b(?:krw|usd|gbp|eur|jpy|inr|cad|aud|chf|(?:us )?dollars?|euros?|pounds|yen|rupees)(?![a-z])"
    r"|(?<=in )won\b|달러|원화|유로|엔화|파운드"
)
# Without one of these there is no amount.
MAYBE = re.compile(rf"\d|[십백천만] ?원|\b(?:{_SPELT}|hundred|thousand|million|grand)\b")
# "About $50" is within this share of it. The answer gives the range.
_NEAR = Decimal("0.1")
_YEAR = re.compile(r"20[0-3]\d(?<!2000)")


def value_of(text: str) -> Decimal:
    total = section = digit = Decimal(0)
    for piece in re.findall(r"[\d,.]+|[a-z]+|[가-힣]", text):
        if piece in _SMALL:
            section, digit = section + (digit or 1) * _SMALL[piece], Decimal(0)
        elif piece in _LARGE:
            total += (section + digit or 1) * _LARGE[piece]
            section = digit = Decimal(0)
        else:
            digit += _DIGITS.get(piece) or Decimal(piece.replace(",", ""))
    return total + section + digit


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _currency(match: re.Match[str]) -> dict[str, str]:
    words = [word for name, word in match.groupdict().items() if word and name.startswith(("sign", "unit"))]
    return {"currency": CURRENCY_OF[words[0]]} if words else {}


def ranges(text: str) -> Iterator[Token]:
    for match in _RANGE.finditer(text):
        low, high = value_of(match["number1"]), value_of(match["number2"])
        marked = _currency(match) or re.search("[천만k]", match["number2"])
        if not marked and (not match["between"] or high <= 31 or _YEAR.fullmatch(match["number2"])):
            continue
        if match["link"] in ("and", "과", "와") and not (match["between"] or match["tail"]):
            continue
        # In "3~5만원" the two share the 만.
        scale = re.sub(r"^[\d,. ]+", "", match["number2"])
        if scale in _LARGE | _SMALL and match["number1"].isdecimal() and not match["unit1"]:
            low = low * value_of(scale) if low * value_of(scale) <= high else low
        bounds = {"amount_min": _plain(min(low, high)), "amount_max": _plain(max(low, high))}
        yield Token(*match.span(), {"amount": "", **bounds, **_currency(match)})


def singles(text: str) -> Iterator[Token]:
    for match in _SINGLE.finditer(text):
        said = [name[2:] for name, words in match.groupdict().items() if words and name[1] == "_"]
        currency, value = _currency(match), value_of(match["number1"])
        if match["times"]:
            if said and said[-1].startswith("amount_"):
                failures = {"outcome": "auth_failure"} if "failures" in match["times"] else {}
                yield Token(*match.span(), {"times": said[-1], "value": _plain(value)} | failures)
            continue
        compared = said and said != ["band"] and not _YEAR.fullmatch(match["number1"])
        if not (currency or compared or re.fullmatch(r"\d[\d,]*,\d{3}|\d+만", match["number1"])):
            continue
        said.sort(key=lambda kind: kind != "near")  # In 약 5만원 이상 the comparison decides.
        kind, figure = said[-1] if said else "exact", _plain(value)
        if kind == "band":  # 3만원대 runs up to 4만원.
            step = 10 ** (len(figure) - len(figure.rstrip("0")))
            bounds = {"amount_min": figure, "amount_under": _plain(value + step)}
        elif kind == "near":
            bounds = {"amount_min": _plain(value * (1 - _NEAR)), "amount_max": _plain(value * (1 + _NEAR))}
        else:
            bounds = {"amount_min": figure, "amount_max": figure} if kind == "exact" else {kind: figure}
        yield Token(*match.span(), {"amount": "", **bounds, **currency})


def currencies(text: str) -> Iterator[Token]:
    for match in _CURRENCY_ALONE.finditer(text):
        yield Token(*match.span(), {"currency": CURRENCY_OF[match[0].removeprefix("us ")]})
