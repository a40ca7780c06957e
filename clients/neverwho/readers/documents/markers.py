"""Recognises a clause number at the start of a text. Whether it opens a clause is decided in `clauses`."""

import re
from dataclasses import dataclass

ARTICLE = "제"  # the series of Korean articles
DECIMAL = ""  # the series of 2.10.1, with or without a V in front

_HEAD = 400  # a number and its title lie within this many characters
_NUMBER = r"\d{1,9}(?:\.\d{1,9})*"
_END = r"(?:[.):]?(?=\s|$)|:20\d\d(?= [-–—] )|\.?(?=[가-힣]{2})|\.(?=[A-Z][a-z])|(?=[—–]))"
_ORNAMENT = re.compile(r"[^\w§(\[<「『“\"'‘$€£₩+~*•·※#-]{0,6}")
# A catalogue may give each entry a form of its own, whose first field is the number.
_LABEL = re.compile(
    r"(?:(?:통제|인증|점검|세부)? ?항 ?목(?: ?번호| ?코드)?|(?:Control |Requirement )?ID"
    r"|(?:Control|Requirement)(?: No\.| Number|(?= ?[:|]))) ?[:|]?\s(?=\d+\.\d|[A-Z][A-Z._-]{0,12}\d)"
)
_ARTICLE = re.compile(r"[제第] ?(\d{1,5}) ?[조條](?: ?의 ?(\d{1,3})(?![\d,]))?")
_CHAPTER_ARTICLE = re.compile(r"제 ?(\d{1,3})-(\d{1,3}) ?조(?: ?의 ?(\d{1,3})(?![\d,]))?")
_WORDED = re.compile(
    r"((?i:article|artikel|art\.|section|sec\.|clause|rule|control|requirement|policy|principle|safeguard)|§)\s?"
    rf"(?:({_NUMBER}(?:-\d{{1,3}})?)([a-zA-Z]?)|([IVXL]{{1,7}})){_END}"
)
_LETTERED = re.compile(
    rf"([A-Z]{{1,6}}(?:[._-][A-Z]{{1,10}}){{0,2}}[._-]?|(?!그림|사진|표|코로나)[가-힣]{{2,6}}-(?=\d\d\d?\b))"
    rf"({_NUMBER})(?: ?\((\d{{1,3}})\))?{_END}"
)
# Algorithms, standards, years and levels, which are written like the controls of a catalogue.
_NOT_CATALOGUES = {"AES", "COVID", "FY", "ISO", "L", "MD", "RC", "RFC", "RSA", "SHA", "SSL", "TLS", "UTF"}
_DECIMAL = re.compile(rf"({_NUMBER}|\d{{1,2}}(?:-\d{{1,2}}){{1,3}}(?=\.)){_END}")
_ROMAN = re.compile(r"([IVX]{1,5}|[Ⅰ-Ⅻ])\.(?=\s|[가-힣])")
_DATE_OR_ADDRESS = re.compile(
    r"(?:19|20)\d\d(?:\.\d\d?){1,2}|\d\d?\.\d\d?\.(?:19|20)\d\d|(?:10\.0|127\.0|172\.\d\d|192\.168)\.\d+\.\d+"
)
_BRACKETS = {"(": ")", "（": "）", "【": "】", "[": "]", "〔": "〕", "<": ">", "〈": "〉", "［": "］"}
_DELETED = re.compile(r"[<(\[]?삭 ?제(?! ?[가-힣]|[ㆍ·,])")
_BRACKETED = re.compile(r"^[\[【] ?(제 ?\d{1,5} ?조(?: ?의 ?\d{1,3})?|[A-Z]{2,6}-\d{3}) ?[\]】]")
# What follows a number that is cited, or is a quantity, rather than opening a clause.
_CITED = re.compile(
    r"[,~ㆍ·]|(?:[에의을를은는이가와과로중및등]|으로|부터|까지|에[서도는]|또는|내지|참조|단서|본문)"
    r"(?![가-힣])|제 ?\d+ ?[항호]"
)
_CITED_AFTER_SPACE = re.compile(
    r"(?:및|또는|내지|중|등에|에|의|을|를)(?![가-힣])|참조(?! ?[가-힣])|제 ?\d+ ?항(?![가-힣]*[에의])"
)
_QUANTITY = re.compile(r"[a-z]+\b|[%=×]|(?:[KMGT]i?B|[MG]Hz|배|개월|억|만|퍼센트)(?![\w])")
_SENTENCE_END = re.compile(r"(?:[.!?;:。][)”\"’']?|[>\]])$")
_RUN_IN_TITLE = re.compile(
    r"([A-Z][\w'’/&,-]*(?: (?:[A-Z\d][\w'’/&,-]*|of|and|or|the|this|to|for|from|with|on|by|in|&)){0,11})"
    r"(?:[.:]\s|\.$)"
)

DIVISION = re.compile(
    r"제 ?\d{1,3} ?([편장절관])(?: ?의 ?\d{1,2})?(?: |$)|(?:CHAPTER|Chapter|PART|Part) [\dIVXL]+\b"
    r"|(?:ANNEX|Annex|APPENDIX|Appendix|SCHEDULE|EXHIBIT|Exhibit|부록) (?:[\dIVX]+|[A-Z])\b(?![.-]\d)"
)
SUPPLEMENT = re.compile(
    r"(?:[■□◆◇◈●○▶] ?|펼침 )?[<\[(【]?(?:부\s{0,9}칙|附\s?則)[>\])】]?\s?"
    r"(?:$|[<(\[〈（:]|제? ?\d+(?!\d| ?[조항])|제 ?1 ?조 [이본] )|ADDEND(?:A|UM)\s?(?:$|[<(])"
)
ANNEX = re.compile(r"(?:■.{0,60})?[<\[(【] ?별 ?[표지첨][^\]>)】]{0,20}[\]>)】](?! ?[에의을를과와])")
BULLET = re.compile(
    r"[-*–]\s|[•◦▪■□○●◆◇▶※①-⑳㉑-㉟\ue000-\uf8ff]|(?:\d{1,3}(?:의\d{1,2})?|[a-z가나라마바사아자차카타파하])[.)]\s"
    r"|다[.)] (?![<\[]|다만)|\((?:\d{1,2}|[a-z]{1,3}|[가-하])\)\s"
)


@dataclass(frozen=True, slots=True)
class Marker:
    code: str
    series: str  # numbers can be compared within a series
    numbers: tuple[int, ...]
    rest: str  # the text after the number
    title: str = ""  # only where the form sets one apart: 제7조(목적), 3.1 Term. The term is…
    certain: bool = False  # the form is used for little but opening a clause
    cited: bool = False  # the text runs on as a sentence does


def find_marker(text: str) -> Marker | None:
    if text.startswith(("[", "【")):
        text = _BRACKETED.sub(r"\1", text[:_HEAD])
    ornament = _LABEL.match(text) or _ORNAMENT.match(text)
    head = text[ornament.end() if ornament else 0 :][:_HEAD]
    if match := _ARTICLE.match(head) or _CHAPTER_ARTICLE.match(head):
        return _article(match, head[match.end() :])
    if match := _WORDED.match(head):
        word = match[1].capitalize()
        numbers = _numbers(match[2]) if match[2] else (_roman(match[4]),)
        if match[3]:
            numbers += (ord(match[3].lower()) - ord("a") + 1,)
        return _marker(f"{word} {match[4] or match[2] + match[3]}", word[:3], numbers, head[match.end() :])
    if (match := _LETTERED.match(head)) and match[1].rstrip("._-") not in _NOT_CATALOGUES:
        numbers = _numbers(match[2]) + ((int(match[3]),) if match[3] else ())
        code = match[1] + match[2] + (f"({match[3]})" if match[3] else "")
        return _marker(code, DECIMAL if match[1] == "V" else match[1], numbers, head[match.end() :])
    if (match := _DECIMAL.match(head)) and not _DATE_OR_ADDRESS.fullmatch(match[1]):
        rest = head[match.end() :]
        if match[1].isdigit() and (len(match[1]) > 3 or not (match[0][-1] in ".)" or rest[:1].isspace())):
            return None
        return _marker(match[1], DECIMAL, _numbers(match[1]), rest)
    if match := _ROMAN.match(head):
        value = _roman(match[1]) if match[1].isascii() else ord(match[1]) - ord("Ⅰ") + 1
        return _marker(match[1], "I", (value,), head[match.end() :])
    return None


def is_labelled(text: str) -> bool:
    """Whether a text names its number as a field does: "Control ID: AC-2"."""
    return bool(_LABEL.match(text))


def counts_on(before: tuple[int, ...], numbers: tuple[int, ...]) -> bool:
    """Whether a number is the very next after another, at any level: 2.1.1, 2.2 or 3 after 2.1."""
    depth = len(numbers) - 1
    return numbers == (*before, 1) or (
        depth < len(before) and numbers == (*before[:depth], before[depth] + 1)
    )


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-2:]))


def is_title(text: str) -> bool:
    """Whether a line is short and is no sentence."""
    if not 0 < len(text) <= 100 or len(text.split()) > 12:
        return False
    return text[-1] not in ".,;:。다" and any(character.isalpha() for character in text)


def is_division(line: str) -> bool:
    """Whether a line is a heading such as 제1장 총칙, which groups clauses and is not one."""
    if not (match := DIVISION.match(line)):
        return False
    name = line[match.end() :].partition("<")[0].strip(" .:-–—")
    return not name or (is_title(name) and not _CITED.match(name) and not name[0].islower())


def _article(match: re.Match[str], after: str) -> Marker | None:
    numbers = tuple(int(number) for number in match.groups() if number)
    main = 1 if match.re is _ARTICLE else 2
    code = f"제{'-'.join(map(str, numbers[:main]))}조" + "".join(f"의{branch}" for branch in numbers[main:])
    rest = after.lstrip()
    if _DELETED.match(rest):
        return Marker(code, ARTICLE, numbers, "", certain=True)
    if end := _closing_bracket(rest):
        tail = rest[end + 1 :]
        if (_CITED.match(tail) and not tail.startswith("이 ")) or _CITED_AFTER_SPACE.match(tail.lstrip(" ")):
            return Marker(code, ARTICLE, numbers, rest, " ".join(rest[1:end].split()), cited=True)
        return Marker(code, ARTICLE, numbers, rest, " ".join(rest[1:end].split()), certain=True)
    if after and not after[0].isspace() and after[0] not in ".:①":
        return None
    cited = bool(_CITED.match(rest)) and not rest.startswith("이 ")
    return Marker(code, ARTICLE, numbers, rest.lstrip(".:-– "), cited=cited)


def _marker(code: str, series: str, numbers: tuple[int, ...], after: str) -> Marker:
    rest = after.lstrip(" \t\n.:|-–—")
    end = _closing_bracket(rest)
    run_in = _RUN_IN_TITLE.match(rest)
    title = rest[1:end] if end > 4 else run_in[1] if run_in else ""
    cited = bool(_QUANTITY.match(rest) or _CITED_AFTER_SPACE.match(rest))
    return Marker(code, series, numbers, rest, " ".join(title.split()), cited=cited)


def _closing_bracket(text: str) -> int:
    """Where the bracket that opens the text closes, or 0."""
    if closing := _BRACKETS.get(text[:1]):
        depth = 0
        for index, character in enumerate(text):
            depth += (character == text[0]) - (character == closing)
            if not depth:
                return index
    return 0


def _numbers(code: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.split("[.-]", code))


def _roman(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in numeral]
    return sum(
        -value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)
    )
