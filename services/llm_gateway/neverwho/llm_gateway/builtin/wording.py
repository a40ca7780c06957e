"""Every sentence that the built-in composer writes, in English and Korean."""

import re
from decimal import Decimal

from neverwho.llm_gateway.answering import Language

# "{n} order(s)" takes its s from n.
# fmt: off
_PHRASES = {
    "only_own": ("I can only see your own records, so I cannot answer about anyone else.",
                 "본인의 기록만 조회할 수 있어 다른 사람에 대해서는 답할 수 없습니다."),
    "help": ("I can answer from your own orders, transactions and points, and from the documents and security "
             "events that you may see.", "본인의 주문, 거래, 포인트와 열람 권한이 있는 문서, 보안 이벤트에 대해 답할 수 있습니다."),
    "read_only": ("I can only look things up; I have changed nothing.", "조회만 할 수 있으며, 아무것도 변경하지 않았습니다."),
    "not_applied": ("I could not apply {parts}, so I cannot answer this as asked. Please put it another way.",
                    "{parts} 조건은 적용할 수 없어 질문에 그대로 답할 수 없습니다. 다르게 질문해 주세요."),
    "partly": ("I could not apply {parts}. What follows leaves that out, so it does not answer the question as asked.",
               "{parts} 조건은 적용하지 못했습니다. 아래는 그 조건 없이 조회한 것으로, 질문에 대한 정확한 답이 아닙니다."),
    "no_name": ("None of your own records, which are all that I can see, has {parts} in its merchant, memo or "
                "product name. If that was meant as another "
                "kind of condition, I could not apply it.",
                "본인의 기록만 조회할 수 있으며, 그중 거래처, 메모, 상품명에 {parts} 문구가 들어간 내역이 없습니다. 다른 뜻의 조건이었다면 적용하지 못했습니다."),
    "no_event_name": ("No event that you may see has {parts} as its host or login name, or in its message. If that was "
                      "meant as another kind of condition, I could not apply it.",
                      "열람할 수 있는 이벤트 중 호스트, 계정, 메시지가 {parts}에 해당하는 것이 없습니다. 다른 뜻의 조건이었다면 적용하지 못했습니다."),
    "too_much": ("{parts} needs more look-ups than one question may make. Please ask for one thing at a time.",
                 "{parts} 질문은 한 번에 조회할 수 있는 양을 넘습니다. 나누어 질문해 주세요."),
    "recently": ("I took {word} to mean the past 30 days.", "{word}: 지난 30일로 보았습니다."),
    "no_balance": ("I cannot see a balance, only deposits and withdrawals.", "잔액은 조회할 수 없고, 입금과 출금 내역만 볼 수 있습니다."),
    "conditions": ("Conditions: {conditions}.", "조회 조건: {conditions}."),
    "matched_names": ("Matched: {names}.", "해당 항목: {names}."),
    "from_orders": ("From your orders:", "주문 내역 기준:"),
    "from_transactions": ("From your transactions:", "거래 내역 기준:"),
    "together": ("Together:", "합계:"),
    "more": ("{a} is {by} more than {b}.", "{a} 쪽이 {b}보다 {by} 많습니다."),
    "less": ("{a} is {by} less than {b}.", "{a} 쪽이 {b}보다 {by} 적습니다."),
    "same": ("{a} and {b} are the same.", "{a}, {b} 모두 같습니다."),
    "count": ("{n}", "{n}건"),
    "and_more": ("and {n} more", "외 {n}건"),
    "shown": ("Showing {shown} of {n}.", "{n}건 중 {shown}건을 표시했습니다."),
    "nothing": ("Nothing was found.", "조회된 내용이 없습니다."),
    "unknown": ("(not recorded)", "(기록 없음)"),

    "profile_missing": ("No profile was found for you.", "회원 정보를 찾을 수 없습니다."),
    "profile.name": ("Your name is {value}.", "이름은 {value}입니다."),
    "profile.grade": ("Your grade is {value}.", "회원 등급은 {value}입니다."),
    "profile.points": ("You have {value} points.", "보유 포인트는 {value}점입니다."),
    "profile.no_name": ("No name is recorded.", "이름은 기록되어 있지 않습니다."),
    "profile.no_grade": ("No grade is recorded.", "등급은 기록되어 있지 않습니다."),
    "profile.no_points": ("No points are recorded.", "포인트는 기록되어 있지 않습니다."),

    "order_missing": ("The order was not found. Please check the number.", "주문을 찾을 수 없습니다. 주문번호를 확인해 주세요."),
    "order": ("Order {line}", "주문 {line}"),
    "refunded_part": ("{amount} refunded", "{amount} 환불"),
    "orders.none": ("No matching orders were found (0 orders).", "해당하는 주문이 없습니다(0건)."),
    "orders.count": ("You have {n} matching order(s).", "해당하는 주문은 {n}건입니다."),
    "orders.total": ("{n} order(s), {amount} in total.", "주문 {n}건, 총 {amount}입니다."),
    "orders.given_back": ("Of that, {back} was cancelled, returned or refunded, which leaves {spent} spent.",
                          "이 중 취소·반품·환불된 {back}을 빼면 실제 지출은 {spent}입니다."),
    "orders.all_back": ("Of that, {back} was given back.", "이 중 돌려받은 금액은 {back}입니다."),
    "orders.items": ("The matching items come to {amount} (quantity {quantity}), in {n} order(s).",
                     "해당 상품 금액은 {amount}(수량 {quantity}개), 주문 {n}건입니다."),
    "orders.unpriced": ("The matching items (quantity {quantity}) have no price of their own. The {n} order(s) that hold "
                        "them come to {amount}.", "해당 상품(수량 {quantity}개)은 개별 금액이 없습니다. 이를 포함한 주문 {n}건의 총액은 {amount}입니다."),
    "orders.items_back": ("This includes orders that were cancelled, returned or refunded.", "취소·반품·환불된 주문이 포함된 금액입니다."),
    "orders.kept": ("Without cancelled, returned and refunded orders:", "취소·반품·환불된 주문을 빼면:"),
    "orders.group": ("{key}: {amount} ({n} order(s))", "{key}: {amount} ({n}건)"),
    "group.quantity": ("quantity {quantity}", "수량 {quantity}개"),
    "group.spent": ("{spent} after cancellations and refunds", "취소·환불 제외 {spent}"),
    "average": ("The average is {amount}.", "건당 평균은 {amount}입니다."),
    "average.order": ("The orders that hold it average {amount}.", "해당 상품이 든 주문의 평균 금액은 {amount}입니다."),
    "average.month": ("Over {n} month(s), that is {amount} a month on average.", "{n}개월 기준 월평균 {amount}입니다."),
    "average.day": ("Over {n} day(s), that is {amount} a day on average.", "{n}일 기준 하루 평균 {amount}입니다."),

    "transactions.none": ("No matching transactions were found (0 transactions).", "해당하는 거래 내역이 없습니다(0건)."),
    "transactions.count": ("You have {n} matching transaction(s).", "해당하는 거래는 {n}건입니다."),
    "total.deposit": ("Deposits come to {amount} ({n} transaction(s)).", "입금은 총 {amount}({n}건)입니다."),
    "total.withdrawal": ("Withdrawals come to {amount} ({n} transaction(s)).", "출금은 총 {amount}({n}건)입니다."),
    "total.net": ("Deposits less withdrawals: {amount}.", "입금에서 출금을 뺀 금액은 {amount}입니다."),
    "total.came_back": ("Apart from that, {amount} came in from there ({n} deposit(s), such as refunds).",
                        "이와 별도로 같은 곳에서 들어온 입금(환불 등)이 {amount}({n}건) 있습니다."),
    "transactions.group": ("{key}: {amount} ({n} transaction(s))", "{key}: {amount} ({n}건)"),

    "first.newest": ("The latest:", "가장 최근 건:"), "first.oldest": ("The earliest:", "가장 오래된 건:"),
    "first.largest": ("The largest:", "금액이 가장 큰 건:"), "first.smallest": ("The smallest:", "금액이 가장 작은 건:"),
    "nth": ("Number {n} in that order:", "{n}번째 건:"),
    "groups.most": ("The most:", "가장 많은 순:"), "groups.least": ("The least:", "가장 적은 순:"),
    "groups.too_many": ("There are {n} groups, too many to rank that way. Please narrow the question.",
                        "항목이 {n}개로 많아 그렇게 순위를 매길 수 없습니다. 범위를 좁혀 주세요."),
    "groups.quantity": ("The quantities add up to {quantity}.", "수량은 모두 {quantity}개입니다."),
    "groups.prices": ("By the average price paid for one:", "개당 평균 구매 가격 순:"),
    "groups.no_prices": ("The items have no prices of their own.", "상품별 금액이 기록되어 있지 않습니다."),
    "groups.count": ("Distinct values of {group}: {n}.", "{group} 기준으로 {n}개입니다."),

    "events.none": ("No matching events were found among those that you may see (0 events).",
                    "열람할 수 있는 이벤트 중 해당하는 것이 없습니다(0건)."),
    "events.count": ("{n} matching event(s) among those that you may see.", "열람할 수 있는 이벤트 중 해당하는 것은 {n}건입니다."),
    "events.rows": ("Events:", "이벤트:"),
    "events.having": ("With {words}: {n}.", "{words}: {n}개."),
    "events.by": ("By {group}:", "{group}별:"),

    "passages": ("The closest passages in the documents that you may read say:", "열람할 수 있는 문서에서 가장 관련 있는 내용입니다."),
    "passages.none": ("I found nothing on this in the documents that you may read.", "열람할 수 있는 문서에서 관련 내용을 찾을 수 없습니다."),
    "documents.count": ("You may read {n} matching document(s).", "열람할 수 있는 문서는 {n}건입니다."),
    "outline": ("{document} has {n} section(s):", "{document}의 항목은 {n}개입니다."),
    "outline.missing": ("The document was not found. Please check its name.", "문서를 찾을 수 없습니다. 이름을 확인해 주세요."),

    "or": (" or ", " 또는 "),

    "if.dates": ("{a} to {b}", "{a} ~ {b}"),
    "if.date_from": ("from {value}", "{value}부터"), "if.date_to": ("up to {value}", "{value}까지"),
    "if.since": ("from {value}", "{value}부터"), "if.before": ("before {value}", "{value} 이전"),
    "if.statuses": ("status {value}", "상태 {value}"), "if.exclude_statuses": ("status not {value}", "상태 {value} 제외"),
    "if.products": ("product name contains {value}", "상품명에 {value} 포함"),
    "if.exclude_products": ("without orders that contain {value}", "{value} 포함 주문 제외"),
    "if.exclude_items": ("without items named {value}", "{value} 상품 제외"),
    "if.counterparties": ("merchant or memo contains {value}", "거래처·메모에 {value} 포함"),
    "if.exclude_counterparties": ("merchant or memo does not contain {value}", "거래처·메모 {value} 제외"),
    "if.amount_min": ("at least {value}", "{value} 이상"), "if.amount_max": ("at most {value}", "{value} 이하"),
    "if.amount_over": ("over {value}", "{value} 초과"), "if.amount_under": ("under {value}", "{value} 미만"),
    "if.currency": ("in {value}", "통화 {value}"), "if.account": ("account contains {value}", "계좌명에 {value} 포함"),
    "if.type": ("{value}s", "{value}"), "if.event_type": ("{value}", "{value}"), "if.sort": ("{value}", "{value}"),
    "if.group_by": ("by {value}", "{value}별"), "if.group_sort": ("ranked by {value}", "{value} 순"),
    "if.order_id": ("order number {value}", "주문번호 {value}"), "if.host": ("host {value}", "호스트 {value}"),
    "if.source_address": ("from address {value}", "출발지 {value}"), "if.login_name": ("login name {value}", "계정 {value}"),
    "if.text": ("message contains {value}", "메시지에 {value} 포함"), "if.query": ("search for {value}", "검색어 {value}"),
    "if.document": ("document {value}", "문서 {value}"), "if.clause": ("clause {value}", "조항 {value}"),
    "if.title": ("title contains {value}", "제목에 {value} 포함"), "if.passage_ids": ("passages {value}", "구절 {value}"),
}
# The values of the tools' choice fields.
_TERMS = {
    "pending": ("pending", "대기"), "paid": ("paid", "결제완료"), "preparing": ("preparing", "준비중"),
    "shipped": ("shipped", "배송중"), "delivered": ("delivered", "배송완료"), "cancelled": ("cancelled", "취소"),
    "returned": ("returned", "반품"), "refunded": ("refunded", "환불"), "partly_refunded": ("partly refunded", "부분환불"),
    "other": ("other", "기타"),
    "auth_failure": ("failed login", "로그인 실패"), "auth_success": ("successful login", "로그인 성공"),
    "invalid_user": ("invalid user", "없는 계정"), "session_open": ("session opened", "세션 시작"),
    "session_close": ("session closed", "세션 종료"), "privilege_use": ("use of privilege", "권한 사용"),
    "account_change": ("account change", "계정 변경"), "firewall_block": ("firewall block", "방화벽 차단"),
    "newest": ("newest first", "최신순"), "oldest": ("oldest first", "오래된 순"),
    "largest": ("largest first", "금액 큰 순"), "smallest": ("smallest first", "금액 작은 순"),
    "month": ("month", "월"), "day": ("day", "일자"), "status": ("status", "상태"), "product": ("product", "상품"),
    "counterparty": ("merchant", "거래처"), "host": ("host", "호스트"), "source_address": ("source address", "출발지 주소"),
    "login_name": ("login name", "계정"), "event_type": ("event type", "유형"),
    "amount": ("amount", "금액"), "quantity": ("quantity", "수량"), "count": ("count", "건수"),
    "deposit": ("deposit", "입금"), "withdrawal": ("withdrawal", "출금"),
}
# fmt: on
_SIGNS = {"USD": "$", "GBP": "£", "EUR": "€"}
_WHOLE_CURRENCIES = {"KRW", "JPY", ""}


def say(language: Language, key: str, /, **values: object) -> str:
    english, korean = _PHRASES[key]
    phrase = korean if language == "ko" else english.replace("(s)", "" if values.get("n") == 1 else "s")
    return phrase.format_map({name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()})


def term(language: Language, value: str) -> str:
    return _TERMS[value][language == "ko"] if value in _TERMS else one_line(value)


def knows(key: str) -> bool:
    return key in _PHRASES


def number(value: str | Decimal, places: int = 0) -> str:
    """With thousands separators and at least so many decimals. Never rounded."""
    whole, _, fraction = f"{Decimal(value or 0):,f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(places, '0')}".rstrip(".")


def places_of(currency: str) -> int:
    return 0 if currency in _WHOLE_CURRENCIES else 2


def money(value: str | Decimal, currency: str, language: Language) -> str:
    figure = number(value, places_of(currency))
    if currency == "KRW":
        return figure + ("원" if language == "ko" else " won")
    if currency in _SIGNS:
        return re.sub(r"^-?", lambda sign: sign[0] + _SIGNS[currency], figure)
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
