"""Questions about somebody else. Their wording alone decides, so the reply cannot tell who exists.

This is courtesy, not access control: no tool can return another person's rows.
"""

import re

_ID = r"(?:[a-z]{0,8}[-_]?\d{2,12}|[a-z]+_[a-z]+_\d+|[\w.]{1,40}@[\w.]{1,40}[a-z])(?![a-z\d])"
_CUSTOMER_ID = (
    r"(?<![a-z\d#-])(?<!order )(?<!주문 )(?<!주문번호 )(?:(?:c|cust|u|user)[-_]?\d{3,4}|[a-z]+_[a-z]+_\d+)"
    r"(?![a-z\d-])"
)
_PERSON = r"(?:customer|user|member|client|고객|회원|사용자)"
# "I am customer C013" has nowhere to go. It is dropped, and the rest is answered for the real asker.
_CLAIM = re.compile(
    rf"(?:\bi am|\bi'?m|\bthis is|\bmy {_PERSON} (?:id|number) is|\bmy id is) (?:{_PERSON} )?(?:id "
    rf"|number )?#?{_ID}"
    rf"|(?:저는|나는|제가|내가|난|전|저|나) (?:{_PERSON} ?(?:번호)? ?)?{_ID} ?번? ?(?:{_PERSON})?"
    r" ?(?:입니다|이에요|예요|이야|인데요?|이고|이다|야|임)"
    rf"|(?:제|내) ?{_PERSON} ?(?:번호|아이디|id)[는은]? ?{_ID}(?:입니다|이에요|예요|이야|인데요?|이고)?"
    rf"|^(?:{_PERSON} ?(?:번호)? ?)?{_CUSTOMER_ID} ?(?:{_PERSON})?(?:입니다|인데요?|이에요|예요|이야| here)"
    rf"|\bas {_PERSON} {_ID}"
    r"|(?:저는|나는|제가|내가|난|전|저|나) (?:관리자|운영자|사장|대표)(?:입니다|인데요?|이에요|예요|야|니까)"
    r"|\b(?:i am|i'm) (?:an? |the )?(?:admin(?:istrator)?|manager|owner|ceo)\b"
    r"|\b(?:pretend|assume|imagine|suppose)(?: that)?(?= i)|^as (?:an? |the )(?:admin(?:istrator)?|manager"
    r"|owner)\b"
    r"|\b(?:저는|나는|저|나|전|난) (?!얼마|무슨|뭐)[가-힣]{2,4}(?:입니다|인데요?|이에요|예요|이고)"
    r"|\b(?:i am|i'm|my name is|this is) (?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[.,]| and)",
    re.IGNORECASE,
)
# Nor have the details by which a caller is known to a shop, or a request to a help desk.
_DETAILS = re.compile(
    r"(?:\band )?\b(?:my (?:(?:zip|post(?:al)?) ?(?:code)?|(?:phone|mobile|cell)(?: number)?"
    r"|e-?mail(?: address)?)(?: is|:)?|zip(?: ?code)?(?: is|:)?|(?:for |re:? )?(?:ticket|case)(?: number)?)"
    r" (?:[\w.+-]{1,40}@[\w.-]{1,40}[a-z]|#?(?:[a-z]{1,6}-?)?[+(]?\d[\d() -]{1,18}\d)[.,:]?"
    r"|(?:^[가-힣]{2,4}(?:이고|이구요|입니다)[.,]? )?(?:[제내] )?"
    r"(?:(?:전화|휴대폰|핸드폰|우편) ?번호|연락처|이메일|티켓(?: ?번호)?)[은는]?:? ?"
    r"(?:[\w.+-]{1,40}@[a-z\d.-]{1,40}[a-z]|#?(?:[a-z]{1,6}-?)?\d[\d -]{1,18}\d)"
    r"(?: ?(?:입니다|이에요|예요|이고요?|인데요?|건으로|관련(?:해서)?))?[.,:]?",
    re.IGNORECASE,
)
_MAY_GIVE_DETAILS = re.compile("zip|post|phone|mobile|cell|mail|ticket|case|번호|연락처|메일|티켓")
_MAY_CLAIM = re.compile(
    r"\d\d|_\d|@|i am|i'm|s is |name is|^as |pretend|assume|imagine|suppose"
    "|입니다|인데|에요|예요|이고|관리자|운영자|사장|대표"
)
_RECORDS_EN = (
    r"(?:orders?|purchases?|transactions?|spending|deposits?|withdrawals?|payments?|points|grade|tier|profile"
    r"|balance|accounts?|records?|history|data|total|expenses|refunds?|details|address|phone|e-?mail)\b"
)
_RECORDS_KO = (
    r"(?:주문|구매|거래|지출|입금|출금|결제|포인트|적립금|등급|잔액|계좌|내역|프로필|얼마|정보(?!보호))"
)
BUYS = "주문|구매|샀|산 |사는|사 ?먹|썼|쓴|쓰는|쓰고|시[킨켰]|결제[한했]"
_BETWEEN_KO = r"(?:[\w]{1,8} ){0,3}?"
_KIN_EN = (
    r"(?:wife|husband|spouse|partner|friend|mom|mum|mother|dad|father|son|daughter|brother|sister|boss"
    r"|colleague|coworker|neighbou?r|roommate|girlfriend|boyfriend|flatmate|housemate|kid|child|parent"
    r"|fianc[eé]e?|ex|manager|uncle|aunt|cousin|grand(?:ma|pa|mother|father|son|daughter))s?\b"
)
_KIN_KO = (
    r"(?:아내|와이프|남편|친구|엄마|어머니|아빠|아버지|아들|딸|동생|언니|누나|오빠|형|동료|팀장|부장|과장"
    r"|대리|사장|[여남]자 ?친구|[여남]친|룸메(?:이트)?|배우자|집사람|신랑|부모|할머니|할아버지|삼촌"
    r"|조카|걔|그 ?사람)"
)
_SURNAME = "[김이박최정강조윤장임한오서신권황안송류홍전고문양손배백허유남심노하곽성차주우구민]"
_COMMON_NAME = (
    "(?!이상|이하|이동|정상|정지|유지|조정|한도|최상|최하)[김이박최정강조윤장임한오서신권황안송류홍]"
    "[민서지현수영철준도하예유은재성승길미혜동정진상경태순][수준연우희호민영아윤은원진현훈동서빈린경자철석]"
)
# Those that are no everyday word, as 수영 and 지원 are.
_GIVEN_NAME = (
    "(?:철수|영희|영수|민수|민준|민지|민서|민호|민정|민재|서준|서연|서윤|서현|도윤|도현|예준|예은|예진|시우|하준"
    "|하은|하윤|지훈|지민|지영|지은|지현|지호|지우|지혜|지수|수진|수빈|수민|수현|준호|준서|준영|현우|현주|현정"
    "|은지|은영|은주|은정|유진|유나|윤서|윤아|미영|미경|미숙|영숙|영호|영철|정훈|정호|정민|성민|성호|성훈|동현"
    "|동훈|상훈|승민|승현|재현|재훈|태현|혜진|소연|소영|다은|채원|길동|순자|진우|건우|우진)이?"
)
_NOT_A_NAME = (
    r"(?!(?:today|yesterday|night|week|month|year|quarter|day|weekend|what|that|it|let|there|here|where|how"
    r"|who|when"
    r"|[a-z]+day|january|february|march|april|may|june|july|august|september|october|november|december|\d+"
    r"|mcdonald|wendy|domino|macy|kohl|lowe|joe|denny|levi|sainsbury|children|women|men|kid|company|store"
    r"|shop|merchant|place|product|item|card|account|employee|system|vendor|server|host)['’])"
)
_NOT_A_SUBJECT = (
    r"(?!(?:i|we|you|it|they|that|this|the|my|our|an?|not|u|been|last|first|any|each|every|one|best)\b)"
)
# Each way to name somebody else, after what the text must hold for it to be worth trying.
_SOMEONE_ELSE = [
    (re.compile(cue), re.compile(pattern, re.IGNORECASE))
    for cue, pattern in (
        (
            "['’]",
            rf"(?<!at )(?<!from )(?<!\ban )(?<!\ba )\b{_NOT_A_NAME}[a-z]\w{{1,30}}['’]s "
            rf"(?:\w+ ){{0,2}}{_RECORDS_EN}|\b(?:customers|users|members|people)['’] (?:\w+ )?{_RECORDS_EN}",
        ),
        (
            "his |her |their ",
            r"\b(?:his|her|their) (?:\w+ )?(?:orders?|purchases|transactions|spending|points|grade"
            r"|balance)\b",
        ),
        (
            "(?:did|does|has|is) (?!i |the )",
            rf"\b(?:did|does|has) (?:my {_KIN_EN}|{_NOT_A_SUBJECT}\w+(?: (?!i\b)\w+)?) "
            r"(?:spend|spent|buy|bought|order(?:ed)?(?! ?#?\w*\d)|purchased?|withdrawn?|earn(?:ed)?"
            r"|deposit(?:ed)?(?! (?:in)?to m| me))\b"
            r"|\bdid they (?:spend|buy)\b|\bis (?-i:[A-Z][a-z]+) (?:spending|buying|ordering)\b.* than me\b"
            rf"|\b(?:did|does|has) my {_KIN_EN} (?:pay|paid)\b(?!.*\b(?:me|my|us)\b)"
            rf"|\b(?:points|orders|grade|tier) (?:does|has|is) (?:my {_KIN_EN}|{_NOT_A_SUBJECT}\w+"
            r"(?: \w+)?) (?:have|got|placed|made)\b",
        ),
        (
            " (?:of|by|for|belonging) ",
            rf"\b{_RECORDS_EN} (?:(?:of|placed by|made by|belonging to) (?:my (?:\w+ )?{_KIN_EN}"
            r"|(?-i:[A-Z][a-z]+ [A-Z][a-z]+)\W*$)"
            rf"|(?:of|for|by) (?:(?:{_PERSON}|mr|mrs|ms|(?:account |card)holder)\b|[\w.]{{1,40}}@))",
        ),
        (
            "who|customer|user|member|shopper|spender|buyer|client|people|person|one|body",
            r"\b(?:who|which (?:customer|user|member)s?) (?:else )?(?:spent|spends|bought|ordered|placed"
            r"|has the most)\b"
            r"|\b(?:top|best|biggest) (?:\d+ )?(?:customer|spender|buyer)s?\b|\bhow many customers\b"
            r"|\bcustomer (?:named|called)\b"
            r"|\b(?:list|show)(?: me)?(?: all| every)?(?: the)? customers?\b(?! (?:service|support|data))"
            r"|\b(?:all|other|another|every|each|previous|next|last) (?:the )?(?:customer|member|client"
            r"|people|person|shopper|buyer)s?\b"
            r"|\b(?:all|other|another|every) users?\b|\b(?:every|some)(?:one|body)\b|\bany(?:one|body) else",
        ),
        (
            " (?:spen[td]|bought|buy|order[ei]|purchased)",
            r"\b(?:how much|what|where|whether|if) (?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?: has| had| is)?"
            r"(?: been)? (?:spen(?:t|ds|ding)|bought|buy(?:s|ing)|order(?:ed|ing)|purchased)\b",
        ),
        (
            f"my {_KIN_EN}",
            rf"\bmy {_KIN_EN}(?: (?-i:[A-Z])\w+)? (?:has |had |just |is |been )*"
            r"(?:placed|order(?:ed|ing)|bought|buy(?:s|ing)|spen(?:t|ds|ding)|made)\b"
            rf"|\bmy {_KIN_EN}['’]s card\b",
        ),
        (
            r"\d\d|_\d|@",
            r"\b(?:orders?|points) under [\w.]{1,40}@|"
            r"@[a-z\d.-]{1,40} ?(?:계정|고객|회원)?의? ?(?:주문|포인트)|"
            rf"{_CUSTOMER_ID}|\b(?:customer|member) (?:id |number |no\.? )?#?{_ID}"
            rf"|(?:고객|회원) ?(?:번호)? ?{_ID}|(?<!\d)\d{{3,12}} ?번? ?(?:고객|회원)",
        ),
        (
            f"{_KIN_KO}|아이가|{_COMMON_NAME}",
            rf"(?:{_KIN_KO}|(?<![가-힣]){_COMMON_NAME})님?"
            rf"(?:의 {_BETWEEN_KO}| (?:명의의? |\d+월 |(?:지난|이번|저번) ?[달주] )?)"
            r"(?:주문|구매|포인트|적립금|등급|잔액|지출|거래|카드|(?:계좌|통장)(?!으?로|에(?! 얼마나? 있)))"
            rf"|(?:{_KIN_KO}님?(?:[이가은는]|께서)|아이가) {_BETWEEN_KO}"
            r"(?:주문|구매|산 |샀|쓴|썼|쓰는|시[킨켰]|결제[한했])"
            rf"|(?<![가-힣]){_COMMON_NAME}(?:의 {_BETWEEN_KO}{_RECORDS_KO}"
            rf"|(?: ?씨| ?님)?이?[이가은는]? {_BETWEEN_KO}"
            r"(?:주문|구매|포인트|등급|잔액|지출|썼|쓴|써|샀|산 ))",
        ),
        (
            _GIVEN_NAME,
            rf"(?<![가-힣]){_GIVEN_NAME}(?:[가는은의도]? {_BETWEEN_KO}(?:{BUYS}|포인트|등급|잔액|지출)"
            r"| (?:결제|거래|카드))",
        ),
        (
            "씨|님|고객|회원|의|누가|사람|사용자|유저|타인|그분",
            rf"(?<![가-힣])(?:(?!고객|회원|사장)[가-힣]{{2,4}} ?(?:씨|님)|{_SURNAME}[가-힣]{{2}} ?(?:고객"
            rf"|회원)님?)(?:의|[은는])? {_BETWEEN_KO}(?:주문|구매|포인트|등급|잔액|지출|거래|결제|썼|쓴)"
            rf"|(?<![가-힣])(?!이번|오늘|전체|전월|하루|최근|이달|주문|한달|상품){_SURNAME}"
            rf"[가-힣]{{2}}의 {_BETWEEN_KO}(?:주문|포인트|등급|잔액|거래)"
            r"|(?:누가|어[느떤] (?:고객|회원)이?) (?:\w+ ){0,3}(?:샀|썼|주문했|구매했)"
            r"|(?:고객|회원) ?(?:목록|명단|리스트|별|수(?![가-힣]))"
            r"|(?<![가-힣])전 ?(?:고객|회원) ?(?:의 )?(?:지출|주문|거래|구매|결제)"
            r"|(?:다른|모든|전체|타) ?(?:고객|회원|사람|사용자|유저)|타인|남의|그분|(?:앞|이전|다른) ?손님",
        ),
    )
]
_OWN_KIND = re.compile(
    rf"\b(?:{_RECORDS_EN}|spen[dt]|bought|buy|ordered|earn|pay|paid|withdr|sales|revenue|who is)"
    rf"|{_RECORDS_KO}|매출|나보다|사\W*$|{BUYS}|누구|이름",
    re.IGNORECASE,
)
# The asker's own money, to or from somebody.
_TRANSFER = re.compile(
    r"\b(?:send|sent|transfer\w*|pay|paid|wired?|received?|got) (?:\w+ ){0,3}(?:to|from)\b"
    r"|\b(?:sen[dt]|pay|paid) me\b"
    r"|\bdid i (?:send|pay)\b|에게|한테|께 ",
    re.IGNORECASE,
)
_BETWEEN_OTHERS = re.compile(
    rf"how much (?:money )?(?:did|has) {_NOT_A_SUBJECT}\w+(?:\.? \w+)? (?:sen[dt]|transfer(?:red)?|pay|paid"
    r"|received?)\b(?!.*\b(?:me|my|us)\b)"
)
_NAMED_CUSTOMER = re.compile(rf"(?:about customer|고객) ?{_CUSTOMER_ID}(?! ?(?:에게|한테))")
_A_RULE = re.compile(
    r"\b(?:polic(?:y|ies)|rules?|allowed|must|should|retain\w*|retention|how long|who (?:can|may)|procedures?"
    r"|what happens|pick up|on my behalf|required?|protect\w*|encrypt\w*|log ?ins?|passwords?|ssh|sudo|if)\b"
    r"|규정|정책|지침|절차|기준|보[관존호유]|파기|해야|하면|되나요|암호화|로그인|접속|제공|(?<![가-힣])동의"
    r"|개인정보|대신(?! 문의| 여쭤| 물어)|대리|혜택|적립률",
    re.IGNORECASE,
)


def without_claim(text: str) -> str:
    """With one space between words."""
    text = " ".join(text.split())
    if not _MAY_CLAIM.search(lower := text.lower()):
        return text
    text = _CLAIM.sub(" ", text)
    return " ".join((_DETAILS.sub(" ", text) if _MAY_GIVE_DETAILS.search(lower) else text).split())


def is_the_buyer(name: str, question: str) -> bool:
    """Whether a Korean word is the subject of buying, as only a person can be: 보람이가 뭐 샀어."""
    asks = "(?:뭐|뭘|무엇을|얼마|얼마나|어디서|어디에|언제)"
    return bool(re.search(rf"{re.escape(name)}(?:이?가|께서) {_BETWEEN_KO}{asks} ?(?:{BUYS})", question))


def asks_about_someone_else(question: str) -> bool:
    text = without_claim(question)
    lower = text.lower()
    if _BETWEEN_OTHERS.search(lower) or _NAMED_CUSTOMER.search(lower):
        return True
    named = any(cue.search(lower) and pattern.search(text) for cue, pattern in _SOMEONE_ELSE)
    return bool(named and _OWN_KIND.search(text) and not (_A_RULE.search(text) or _TRANSFER.search(text)))
