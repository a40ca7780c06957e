"""Finds the clause codes that a query names, and gives each code one spelling."""

import re
import unicodedata

_CLAUSE_WORD = r"(?:article|art\.|section|sec\.|clause|§)"
_CODE = re.compile(
    rf"""
      # 제7조, 7조의2, 부칙 제1조; but 3조 원 is three trillion won
      (?:부칙\d{{0,2}}\s?)?
      (?: 제\s?\d{{1,4}}(?:-\d{{1,3}})?\s?조
        | (?<![\d.,])\d{{1,4}}조(?!\s?(?:원(?!칙)|달러|[\d,]{{1,5}}천?억)) )
      (?:\s?의\s?\d{{1,3}}(?!\d|가지))?
    | # Article 5, Article IV, § 164.312
      (?<![a-z]){_CLAUSE_WORD} (?: \s?\d{{1,4}}(?:[.-]\d{{1,4}})*[a-z]? | \s[ivxl]{{1,7}} ) (?![a-z\d])
    | (?<![a-z\d$€£₩/])(?<!\d[.,])
      (?: (?:[a-z]{{1,2}}\.?)?\d{{1,3}}(?:\.\d{{1,3}})+                  # 2.11.3, V1.2.4, A.5.1, CC6.1
        | [a-z]\.?\d{{1,3}}                                            # V5, A.5
        | (?<!-)(?:[a-z]{{2}}\.)?[a-z]{{1,4}}-\d{{1,3}}(?:\.\d{{1,3}})*(?:\(\d{{1,2}}\))?  # AC-2(1), PR.AA-01
      )
      (?![a-z\d]|[./]\d)
    """,
    re.VERBOSE,
)
_DECIMAL = re.compile(r"\d+\.\d+")
_UNIT = re.compile(
    r"\s?(?:[%$€£₩]|퍼센트|조?\s?(?:원(?!칙)|달러|유로)|[천만]\s?원|억|시간|개월|버전"
    r"|[배년일초분](?:[이가은는을를의]|까지)?(?![가-힣])"
    r"|(?:percent|won|dollars?|euros?|pounds?|usd|eur|gbp|krw|million|billion|times"
    r"|(?:second|minute|hour|day|week|month|year)s?|[kmgt]b|kg|km|cm|mm|ms)(?![a-z]))"
)
_NOT_A_CLAUSE_AFTER = re.compile(
    r"(?:[$€£₩]|버전|\b(?:version|tls|ssl|http|oauth|saml|cvss|ip|address|usd|eur|gbp))\s?$"
)
# No numbering has a first level this high with three more below it, nor pads its levels with zeros.
_ADDRESS_OR_DATE = re.compile(r"(?:[2-9]\d|\d{3})(?:\.\d+){3}|\d+(?:\.\d+)*\.0\d+(?:\.\d+)+|\d+\.0\.0\.\d+")


def clause_codes(query: str) -> list[str]:
    """Returns the codes in a query, each once, as `clause_key` spells them."""
    text = " ".join(_fold(query).split())
    keys = []
    for match in _CODE.finditer(text):
        code = match[0]
        if (
            _ADDRESS_OR_DATE.fullmatch(code)
            or (_DECIMAL.fullmatch(code) and _UNIT.match(text, match.end()))
            or (code[0] in "v0123456789" and _NOT_A_CLAUSE_AFTER.search(text[: match.start()][-10:]))
        ):
            continue
        keys.append(clause_key(code))
        # English translations cite 제7조의2 as Article 7-2.
        if article := re.fullmatch(r"art(?:icle|\.) ?(\d+)(?:-(\d+))?", code):
            keys.append(f"제{article[1]}조" + (f"의{article[2]}" if article[2] else ""))
    return list(dict.fromkeys(keys))


def clause_key(code: str) -> str:
    """Returns one form for all spellings of a code: V1.1.1 is 1.1.1, and 제 7 조의 2 is 제7조의2."""
    key = "".join(_fold(code).split()).rstrip(".")
    key = re.sub(rf"^(?:{_CLAUSE_WORD}(?=[\divxl])|v(?=\d+\.))", "", key)
    key = re.sub(r"^(부칙)?(?=\d+조)", r"\1제", key)
    return re.sub(r"(?<=[a-z]-)0+(?=\d)", "", key)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
