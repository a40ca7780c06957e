"""What is known by its shape: quoted text, addresses, order numbers, clause codes and counts."""

import re
from collections.abc import Iterator
from ipaddress import ip_network

from neverwho.llm_gateway.builtin.tokens import Token

_QUOTED = re.compile(r"""(?<![a-z\d])(?:"([^"\0]{1,200})"|'([^'\0]{1,200})'(?![a-z])|「([^」\0]{1,200})」)""")
_QUOTE_MARK = re.compile("[\"'「]")
_ADDRESS = re.compile(
    r"(?<![\w.])(?P<network>(?:\d{1,3}\.){3}\d{1,3}/\d\d?|(?:\d{1,3}\.){1,3}[*x](?:\.[*x]){0,2}"
    r"|(?:\d{1,3}\.){1,2}\d{1,3}(?= ?대역| subnet| range))(?: ?대역| subnet| range)?|"
    r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)|(?<![\w:])(?=[\da-f:]{0,39}::|(?:[\da-f]{1,4}:){7})"
    r"[\da-f:]{3,39}",
    re.ASCII,
)
_CLAUSE = re.compile(
    r"(?<![\w.$£€-])(?:v|a\.)?\d{1,2}(?:\.\d{1,2}){1,3}(?![\w%]|\.\d| ?[만천억])"
    r"|제? ?\d{1,4} ?조(?: ?의 ?\d{1,2})?(?![회건])"
    r"|(?:(?<=clause )|(?<=section )|(?<=article ))\d{1,3}(?!\.?\d)",
    re.ASCII,
)

_NO_UNIT = r"(?![a-z\d]|[.,/:]\d| ?(?:[년월일원건개만천]|달러|won\b|dollars|times|이상|이하|초과|미만|넘))"
_SHORT_WORD = (
    r"(?:in|on|of|at|to|is|no|id|my|for|the|and|or|was|top|are|by|vs|pay|buy|get|it|me|an?|did|has|may|jan"
    r"|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)"
)
_DIGIT_GROUPS = r"(?:[-_][a-z]{0,4}\d[a-z\d]*|\s?-\s?\d+| \d{2,}" + _NO_UNIT + "){0,5}"
_NUMBER = (
    rf"(?:(?!{_SHORT_WORD} )[a-z]{{1,3}} |[a-z]{{1,5}}(?:-[a-z]{{1,5}})?[-_]?)?\d"
    rf"[a-z\d]{{0,40}}{_DIGIT_GROUPS}{_NO_UNIT}"
)
_ORDER = re.compile(
    r"(?P<label>(?:\b(?:order|invoice)(?: ?(?P<sure>number|num|no\.?|id))?|주문(?P<sure_ko> ?번호)?"
    r"[은는이가]?) ?(?:is |: ?)?)?"
    rf"(?P<hash># ?)?(?<![a-z\d.,/:$£€₩-])(?P<number>{_NUMBER})(?P<after>(?= ?번? ?주문)| ?번(?!째))?"
)
# Straight after the noun, anything with a digit in it that counts nothing and is no date.
_ANY_NUMBER = (
    r"(?=[a-z_./-]{0,20}\d)(?!\d+(?:st|nd|rd|th|am|pm)\b|q[1-4]\b)[a-z\d]{1,40}(?:[-_./][a-z\d]{1,40}){0,6}"
    r"(?![-_./]?[a-z\d]|[,:]\d| \d| ?(?:[년월일원건개만천시회주달]|가지|분기"
    r"|번 ?[째했한하이]|이상|이하|초과|미만|넘)"
    r"| (?:(?:hour|day|week|month|year|time|item|product|dollar)s?|jan|feb|mar|apr|may|jun|jul|aug|sep|oct"
    r"|nov|dec|[a-z]+(?:ber|uary)|march|april|june|july|august)\b)"
)
_LABELLED = re.compile(
    r"(?<!\bi )(?<!\bwe )(?<!you )(?<!(?:want|like|need) to )(?<!ever )(?<!st )(?<!mum )(?<!min )(?<!최소 )"
    r"(?:\b(?:order|invoice)(?:s(?= \d+(?:,| and) \d))? |주문 ?)"
    rf"(?P<numbers>{_ANY_NUMBER}(?:(?:,|,? and| or|이?랑|[과와]) {_ANY_NUMBER}){{0,9}})"
    r"|(?<![\w.,-])(?P<first>\d{1,40}) ?번 ?주문(?![했한하해]|을 [했한하])"
)
_PRODUCT_CODE = re.compile(
    r"(?:\bsku|\b(?:stock|product|item) ?(?:code|id|number|no\.?)|\b(?:item|product)(?= #?\d{5})|품번"
    r"|(?:상품|제품|품목) ?(?:코드|번호))[은는이가]?:? ?#?"
    r"((?=[a-z_-]{0,20}\d)[a-z\d]{1,40}(?:[-_][a-z\d]{1,40}){0,6})"
)
_WITH_A_DIGIT = re.compile(r"(?<![a-z])[a-z_./-]*\d[a-z\d_./-]*")
_A_DAY = re.compile(r"(?:19|20)\d\d[-./]\d\d?(?:[-./]\d\d?)?|\d\d?[-./]\d\d?(?:[-./]\d{2,4})?")
_A_DATE = re.compile(
    r"(?:19|20)\d\d(?:(?:[- ]\d\d?){0,2}|-(?:19|20)\d\d|[ -]?[qh]\d)|\d\d?-\d\d?(?:-\d{4})?"
    r"|(?:q[1-4]|h[12]|(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec))[ -](?:19|20)\d\d"
)
# Eight digits are a day where only a day would stand.
_A_COMPACT_DAY = re.compile(
    r"(?:(?<=\bon )(?<!update on )(?<!news on )(?<!check on )|(?<=\bsince )"
    r"|(?=\d{8}(?:에(?!서)|부터|까지)))20\d\d[01]\d[0-3]\d\b",
    re.ASCII,
)
_A_STANDARD = re.compile(r"(?:iso|iec|rfc|sha|aes|cve|cwe|nist|sp|rsa|fips|port|rtx|gtx)(?![a-z])")

_KOREAN_UNITS = {"날": "day", "주": "week", "달": "month", "해": "year"}
_STEP_BACK = re.compile(
    r"(?<!than )(?:the |^)(day|week|month|year) before(?: that)?(?=\W*$)"
    r"|the (?:one before(?: that| it| this)?|next(?: one)?"
    r"|previous one)(?=\W*$)|before that(?=\W*$)"
    r"|그 ?(?:이전|전|앞) ?(?:(날|주(?!문)|달|해)|(?=[거건것은엔]|에는|주문))|그 ?다음(?! ?[달주날해])"
)

_COUNTS = {
    word: str(value)
    for value, words in enumerate(
        (
            "한 하나", "two second 두 둘", "three third 세 셋", "four fourth 네 넷", "five fifth 다섯",
            "six 여섯",
            "seven 일곱", "eight 여덟", "nine 아홉", "ten 열",
        ),
        1,
    )
    for word in words.split()
} | {"twenty": "20", "fifteen": "15"}  # fmt: skip
_NTH = re.compile(
    r"\b(second|third|fourth|fifth)(?:[ -]to)?(?![a-z])|\b(\d\d?)(?:nd|rd|th)\b|(두|세|네|다섯|\d\d?) ?번 ?째"
    r"|(?<![\d~-])(?<!상위 )([2-9]) ?[등위](?!까지)"
)
_MAY_BE_LAST_BUT_ONE = re.compile("before|penult|but one|next to|전|앞")
_LAST_BUT_ONE = re.compile(
    r"(?:right |just )?before (?:my|the) (?:last|latest|most recent)(?: one)?|penultimate|last but one"
    r"|next to last|(?:마지막|최근) ?[가-힣]{1,2} ((?:바로 )?(?:직전|이전|전|앞))(?=에? ?(?:주문|결제|거"
    r"|것|건))"
)
_OF_LOGS = re.compile("로그|접속|서버|호스트|실패|공격")
_COUNT = re.compile(
    r"(?<![a-z\d.-])(?:(?:top|탑|톱) ?)?(\d{1,3}|two|three|four|five|six|seven|eight|nine|ten|fifteen"
    r"|twenty)(?![a-z\d]|[.-]\w)"
    r"(?: ?(?:개(?!월)|건|곳|군데|가지|위))?"
    r"|(?<![가-힣])(두|세|네|다섯|여섯|일곱|여덟|아홉|열) ?"
    r"(?:개|건|곳|군데|가지|(?<=최근 ..)번(?!째)|(?<=마지막 ..)번(?!째))"
)


def steps_back(text: str) -> Iterator[Token]:
    """Follow-ups that count from the last answer: "the month before", 그 전 거."""
    for match in _STEP_BACK.finditer(text):
        unit = match[1] or _KOREAN_UNITS.get(match[2], "row")
        yield Token(*match.span(), {"step_back": unit, "back": ""})


def quotations(text: str) -> Iterator[Token]:
    for match in _QUOTED.finditer(text) if _QUOTE_MARK.search(text) else ():
        if not re.fullmatch(r"#?[a-z]{0,5}[\d-]{4,}", match[0][1:-1]):  # An order number stays one in quotes.
            yield Token(*match.span(), {"name": "", "quoted": ""})


def addresses(text: str) -> Iterator[Token]:
    for match in _ADDRESS.finditer(text) if "." in text or ":" in text else ():
        if not match["network"]:
            yield Token(*match.span(), {"address": match[0]})
        elif network := _network(match["network"]):
            yield Token(*match.span(), {"address": network, "network": network})
        else:
            yield Token(*match.span(), {"unsupported": ""})


def _network(text: str) -> str:
    """192.0.2.0/24 for 192.0.2.x; nothing for what is no network."""
    if "/" not in text:
        parts = re.findall(r"\d+", text)
        text = f"{'.'.join([*parts, '0', '0', '0'][:4])}/{8 * len(parts)}"
    try:
        return str(ip_network(text, strict=False))
    except ValueError:
        return ""


def clauses(text: str) -> Iterator[Token]:
    for match in _CLAUSE.finditer(text):
        yield Token(match.end() - len(match[0].lstrip()), match.end(), {"clause": ""})


def product_codes(text: str) -> Iterator[Token]:
    """As in "SKU 85123A" and 상품코드 71053."""
    for match in _PRODUCT_CODE.finditer(text):
        yield Token(*match.span(), {"sku": match[1].upper()})


def labelled_order_numbers(text: str) -> Iterator[Token]:
    """As in "order 7", "order 12-B and 13" and 7번 주문."""
    for match in _LABELLED.finditer(text):
        for number in _WITH_A_DIGIT.finditer(text, *match.span("first" if match["first"] else "numbers")):
            if not _A_DAY.fullmatch(number[0]) and not (
                match[0].startswith("orders") and _A_DATE.match(number[0])
            ):
                yield Token(*number.span(), {"order_id": "", "sure": ""})


def order_numbers(text: str) -> Iterator[Token]:
    """The less that says "order", the more a number must look like an order's."""
    for match in _ORDER.finditer(text):
        number = match["number"]
        digits, lettered = sum(map(str.isdigit, number)), bool(re.match("[a-z]", number))
        spaced = re.fullmatch(r"[a-z]+ (.+)", number)
        if match["hash"] or match["sure"] or match["sure_ko"]:
            least = 1
        elif (
            text.endswith(("minimum ", "min ", "최소 "), 0, match.start())
            or _A_DATE.fullmatch(spaced[1] if spaced else number)
            or _A_STANDARD.match(number)
            or (not match["label"] and _A_COMPACT_DAY.match(text, match.start("number")))
        ):
            continue
        elif match["label"] or match["after"] is not None:
            least = 1 if lettered and " " not in number else 3
        else:
            least = 4 if lettered and not re.match("[a-z]+ ", number) else 5
        if digits >= least:
            tags = {"order_id": ""} | ({"sure": ""} if least < 4 or digits >= 6 else {})
            yield Token(*match.span("number"), tags)


def counts(text: str) -> Iterator[Token]:
    for match in _COUNT.finditer(text):
        word = match[1] or match[2]
        top = {"rank": "most"} if match[0].startswith(("top", "탑", "톱")) else {}
        places = (
            {"noun": "counterparty", "plural": ""}
            if match[0].endswith(("곳", "군데")) and not _OF_LOGS.search(text)
            else {}
        )
        yield Token(*match.span(), {"count": _COUNTS.get(word, word), **top, **places})


def ordinals(text: str) -> Iterator[Token]:
    if _MAY_BE_LAST_BUT_ONE.search(text) and (match := _LAST_BUT_ONE.search(text)):
        yield Token(*match.span(match.lastindex or 0), {"nth": "2", "sort": "newest"})
        return
    for match in _NTH.finditer(text):
        word = match[match.lastindex or 0]
        yield Token(*match.span(), {"nth": _COUNTS.get(word, word)})
