"""Phrases by language, and how figures and stored text are written into them."""

from decimal import ROUND_HALF_UP, Decimal

from neverwho.llm_gateway.answering import Language
from neverwho.llm_gateway.builtin.wording import english, korean

_PHRASES = {"en": english.PHRASES, "ko": korean.PHRASES}
_TERMS = {"en": english.TERMS, "ko": korean.TERMS}
_SIGNS = {"USD": "$", "GBP": "£", "EUR": "€"}
_WHOLE_CURRENCIES = {"KRW", "JPY", ""}


def say(language: Language, key: str, /, **values: object) -> str:
    phrase = _PHRASES[language][key].replace("(s)", "" if values.get("n") == 1 else "s")
    for name, value in values.items():
        if isinstance(value, int):
            values[name] = f"{value:,}"
    return phrase.format_map(values)


def term(language: Language, value: str) -> str:
    return _TERMS[language].get(value) or one_line(value)


def knows(key: str) -> bool:
    return key in english.PHRASES


def number(value: str | Decimal, places: int = 0) -> str:
    """With thousands separators and at least so many decimals. Never rounded."""
    whole, _, fraction = f"{Decimal(value or 0):,f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(places, '0')}".rstrip(".")


def places_of(currency: str) -> int:
    return 0 if currency in _WHOLE_CURRENCIES else 2


def rounded(amount: Decimal, currency: str) -> Decimal:
    return amount.quantize(Decimal(10) ** -places_of(currency), ROUND_HALF_UP)


def money(value: str | Decimal, currency: str, language: Language) -> str:
    figure = number(value, places_of(currency))
    if currency == "KRW":
        return figure + ("원" if language == "ko" else " won")
    if currency in _SIGNS:
        return "-" * figure.startswith("-") + _SIGNS[currency] + figure.removeprefix("-")
    return f"{figure} {currency}".strip()


def one_line(text: str, limit: int = 200) -> str:
    """Stored text, unable to start a line of the answer."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[:limit].rstrip() + "…"


def quoted(text: str) -> str:
    return f'"{one_line(text)}"'


def moment(text: str) -> str:
    """A reply's time to the minute, or its day alone at midnight."""
    return text[:16].replace("T", " ").removesuffix(" 00:00")
