"""Names that statements and people spell differently. Asking for one asks for its whole row."""

_ROWS = """
    Starbucks 스타벅스 스벅
    Coupang 쿠팡
    Baemin 배달의민족 배민 우아한형제들
    Netflix 넷플릭스 넷플
    Emart e-mart 이마트
    McDonald 맥도날드 맥날
    Olive_Young 올리브영 올영
    Daiso 다이소
    Naver 네이버
    Kakao 카카오
    Amazon AMZN 아마존
    Costco 코스트코
    Homeplus 홈플러스
    Ediya 이디야
    Twosome 투썸
    YouTube 유튜브
    Uber 우버
    IKEA 이케아
    Burger_King 버거킹
    Lotteria 롯데리아
    Musinsa 무신사
    Yogiyo 요기요
    Kurly 컬리 마켓컬리
    Spotify 스포티파이
    7-Eleven 세븐일레븐
    Paris_Baguette 파리바게뜨 파리바게트
    Kyobo 교보문고
    Uniqlo 유니클로
    Korail 코레일
    salary payroll paycheck wages 급여 월급 봉급 Gehalt
    interest 이자
    taxi 택시
    coffee 커피
    pharmacy 약국
    Ohouse 오늘의집 버킷플레이스
    AirPods 에어팟
    Hanaro_Mart 하나로마트
    GS25 지에스25
    11번가 11st
    cash ATM 현금
    rent 월세 임대료
    mom mum mother 엄마 어머니
    dad father 아빠 아버지
"""
_SPELLINGS = [[name.replace("_", " ") for name in row.split()] for row in _ROWS.strip().splitlines()]
SAME_NAME = {name.lower().replace(" ", ""): row for row in _SPELLINGS for name in row}
# The rows that start with a capital, but for a product.
SHOPS = {name for name, row in SAME_NAME.items() if not row[0].islower() and row[0] != "AirPods"}
INCOME = {*SAME_NAME["salary"], *SAME_NAME["interest"]}

# Words that name nothing even after "on" or "at", or before 에서.
_IDLE = """
    the a an this all everything anything something stuff things here there me you us is are was in so
    far please 중 중에 가운데 사이 거 것 전체 전부 모두 모든 결과 기간 동안 금액 나머지 것들 거들 건들 때
    쪽 우리 저희 사람 한번 이번 하나 총 다 좀 그 제 내 이 저 나 또 더 전부 대략 대충 그냥 혹시 지금 현재
    여기 항목 돈 돈을 상품 물건 뭐 한꺼번 curiosity advance reference review budgeting accounting
    way earth course hell anywhere
"""
NEVER_NAMES = frozenset(_IDLE.split())
# Goods that are spelt as idle words are.
ALSO_GOODS = ["약", "게", "가지", "개", "기타", "거들", "다시다", "사이다", "내의"]
ALSO_GOODS_IN_ENGLISH = {
    word + ending: word
    for word in ("cover", "rack", "print", "display", "box", "match", "can")
    for ending in ("", "s", "es")
}

# One row of the records.
_ROW = """
    order invoice purchase payment transaction charge expense deposit withdrawal transfer
    주문 구매 결제 거래 지출 입금 출금 이체
"""
ROW_NOUNS = frozenset(_ROW.split())

# After these, "if" opens the question itself.
_ASKING = """
    wonder wondering wondered check checking see know me confirm ask asking sure curious out remember
    verify it grateful great nice helpful good
"""
ASKS_WHETHER = frozenset(_ASKING.split())
# These ask about rules only where no dated spending is named.
WEAK_RULE_WORDS = {"if", "why", "explain", "need to", "have to", "왜", "필요"}

# What a statement calls a kind of transaction, for a question that names no other party.
TRANSFER_WORDS = ["transfer", "이체", "송금"]
REFUND_WORDS = ["refund", "환불", "취소"]
CARD_WORDS = ["card", "카드"]

# What a policy writes where people say something else.
FORMAL_WORDS = {
    "비번": "비밀번호",
    "패스워드": "비밀번호",
    "퇴사": "퇴직",
    "from home": "remote",
    "wfh": "remote work",
    **dict.fromkeys(
        ("for delivery", "is delivery", "delivery fee", "delivery cost", "delivery charge"), "shipping costs"
    ),
    "return window": "returned within days",
    "money back": "refund",
    **dict.fromkeys(("send back", "it back", "thing back", "them back"), "returned items"),
    **dict.fromkeys(("password wrong", "wrong password"), "failed login attempts"),
    "틀리면": "로그인 실패",
    "leaves": "termination",
    "quits": "termination",
    "fired": "termination",
    "idle": "inactivity",
    "2fa": "MFA",
    "two-factor": "MFA",
    "time off": "leave",
    "vacation": "leave",
    "월급": "임금",
    "야근": "연장근로",
    "잘리": "해고",
    "짤리": "해고",
    "쉬는 시간": "휴게",
    "점심시간": "휴게",
    "택배비": "배송비",
    "재택": "원격",
}

# What a policy calls the things that a log records.
POLICY_WORDS = {
    "auth_failure": ("failed login attempts, account lockout", "로그인 실패 횟수 제한, 계정 잠금"),
    "auth_success": ("login, user authentication", "로그인, 사용자 인증"),
    "invalid_user": ("unauthorised login attempts", "비인가 로그인 시도"),
    "privilege_use": ("privileged access, sudo", "특수 권한, 관리자 권한 사용"),
    "account_change": ("user account management", "사용자 계정 관리"),
    "firewall_block": ("firewall, network access control", "방화벽, 네트워크 접근 통제"),
}
