"""Works out the numbers that a word processor prints before paragraphs but does not store."""

import re
from dataclasses import dataclass, field

_PLACEHOLDER = re.compile(r"[%^](\d)")
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_CIRCLED = "".join(map(chr, range(0x2460, 0x2474)))
# Word's names for number formats, then Hancom's.
_ALPHABETS = {
    "lowerLetter": _LATIN,
    "upperLetter": _LATIN.upper(),
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "decimalEnclosedCircle": _CIRCLED,
}
_HANCOM_NAMES = {
    "LATIN_SMALL": "lowerLetter",
    "LATIN_CAPITAL": "upperLetter",
    "HANGUL_SYLLABLE": "ganada",
    "HANGUL_JAMO": "chosung",
    "CIRCLED_DIGIT": "decimalEnclosedCircle",
    "ROMAN_SMALL": "lowerRoman",
    "ROMAN_CAPITAL": "upperRoman",
}
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN_TENS = ("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC")


@dataclass(frozen=True, slots=True)
class Level:
    template: str  # such as "%1.%2" or "제^1조"
    style: str = "decimal"
    start: int = 1
    all_decimal: bool = False  # "Section 1.1" under "Article I"
    restarts_after: int = 99  # only this many of the outermost levels restart it


@dataclass(slots=True)
class Numbering:
    """One list. `counts` may be shared with the lists that it continues."""

    levels: dict[int, Level]
    counts: dict[int, int] = field(default_factory=dict)

    def next_label(self, depth: int) -> str:
        level = self._level(depth)
        self.counts[depth] = self.counts.get(depth, level.start - 1) + 1
        for other in list(self.counts):
            if other > depth and depth < self._level(other).restarts_after:
                del self.counts[other]
        if level.style == "bullet":
            return "-"

        def fill(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            number = self.counts.setdefault(shown, self._level(shown).start)
            style = self._level(shown).style
            return _spell(number, "decimal" if level.all_decimal and style != "decimalZero" else style)

        return _PLACEHOLDER.sub(fill, level.template[:100])

    def _level(self, depth: int) -> Level:
        return self.levels.get(depth, Level(""))


def _spell(number: int, style: str) -> str:
    style = _HANCOM_NAMES.get(style, style)
    if 0 < number <= len(alphabet := _ALPHABETS.get(style, "")):
        return alphabet[number - 1]
    if style.endswith("Roman") and 0 < number < 100:
        numeral = _ROMAN_TENS[number // 10] + _ROMAN_UNITS[number % 10]
        return numeral.lower() if style == "lowerRoman" else numeral
    return "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)
