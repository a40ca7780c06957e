"""Decides where a question's answer is: in records, in the profile, in logs or in documents."""

import re
from typing import Literal

from neverwho.llm_gateway.builtin.lexicon.names import INCOME
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.tokens import MONEY

Topic = Literal["order", "money", "profile", "events", "documents", "help"]
_MONEY = (*MONEY, "balance")
_EVENT_NOUNS = {"host", "source_address", "login_name"}
_DONE = re.compile(
    r"내역|(?:(?:주문|구매|구입|결제|입금|출금)한|쓴|산|시킨|보낸|받은|들어온|나간|[가-힣]준)"
    r" ?(?:[거게건것돈적]|금액|상품|물건|주문)"
)
# What a login name or a host has been doing.
_DID_WHAT = re.compile(
    r"\b(?:did|has|is) [a-z][\w.-]* (?:do|done|doing|been doing)\b|^[a-z][\w.'-]* activity"
    r"|^[a-z].{0,20}뭐 ?했"
)
_OF_WHAT_ALWAYS_HOLDS = re.compile(
    r"^[Aa]re (?:\w+ ){1,3}(?:logged|recorded|monitored|reviewed)\W*$"
    r"|\btoo many\b|(?:하나요|합니까)\W*$|번까지"
)
UNDER_WAY = ("pending", "paid", "preparing", "shipped")
_SELECTS = ("measure", "listing", "sort", "rank", "group")


def is_personal(reading: Reading) -> bool:
    """Whether it asks what has happened, as against what would."""
    return reading.has("me", "past", "period", "ever")


def tells_of_the_past(reading: Reading) -> bool:
    """Stricter than `is_personal`: "my", or a verb in the past tense, which in Korean ends in ㅆ."""
    tensed = any(
        "가" <= letter <= "힣" and (ord(letter) - ord("가")) % 28 == 20
        for letter in reading.text.replace("있", "")
    )
    return reading.has("me") or tensed or bool(_DONE.search(reading.text))


def names_records(reading: Reading) -> bool:
    return reading.has(*_MONEY, "outcome", "event", "address")


def may_be_general(reading: Reading) -> bool:
    """Whether the documents are worth a try, once the question's names were found in no record."""
    if reading.has("policy"):
        return True
    if (
        not reading.names
        or reading.has("back", "balance", "address")
        or (reading.has("rank", "sort") and "counterparty" in reading.all("dimension"))
        or (reading.bounds and reading.has("type"))
        or any(n.is_a_shop() for n in reading.names)
    ):
        return False
    if not names_records(reading):
        if "total" in reading.all("measure") and any(0 < period.days <= 31 for period in reading.periods):
            return False  # 5월 식비 얼마야
        return not (tells_of_the_past(reading) and reading.has("past") and reading.has("period", "sum"))
    if reading.has("outcome", "event") and any(
        name.role or re.search(r"\d", name.text) for name in reading.names
    ):
        return False
    if (
        reading.has("source")
        and reading.has("past")
        and (
            reading.has("measure")
            or (reading.has("yes_no") and reading.has("me"))
            or _DONE.search(reading.text)
        )
    ):
        return False
    if tells_of_the_past(reading):
        return not reading.has(*_SELECTS, "spend", "type", "transfer", "period", "outcome")
    return not reading.has("period") or not reading.has(*_SELECTS, "compare", "outcome")


def topics_of(reading: Reading) -> list[Topic]:
    if reading.has("sku"):
        return ["money"]
    if reading.has("order_id") and _means_an_order(reading):
        return ["order"]
    if _about_events(reading):
        if not reading.has("policy"):
            return ["events"]
        particular = reading.has("period", "address", "back") or reading.one("sort") == "newest"
        particular = (
            particular
            or reading.has("applies")
            or (reading.has("and") and reading.has("listing", "past", "log"))
        )
        particular = particular or any(name.role == "on" for name in reading.names)
        if particular and not reading.has("action"):
            return ["events", "documents"]
        return ["documents"]
    if reading.has("profile"):
        return _with_profile(reading)
    if _about_money(reading):
        return ["money"]
    idle = not (
        reading.names or reading.has("policy", "general", "documents", "outline", "clause", "status", "login")
    )
    return (
        ["help"]
        if idle and (reading.has("greeting", "period", "back") or not reading.said)
        else ["documents"]
    )


def _means_an_order(reading: Reading) -> bool:
    if _about_events(reading) and not reading.has("source"):
        return False
    if reading.has("sure", "state", "where") or "orders" in reading.all("source"):
        return True
    return not (reading.names or reading.has("policy", "spend", "type"))


def _about_events(reading: Reading) -> bool:
    if reading.has("source", "spend", "type", "transfer") and not reading.has(
        "login", "event", "log", "address"
    ):
        return False
    if reading.has("happened") and not reading.has("status", "me", "policy"):
        return reading.has("address") or (len(reading.names) < 2 and reading.has("period"))
    if len(reading.names) == 1 and _DID_WHAT.search(reading.text) and not reading.has("me", "policy"):
        return not (reading.names[0].is_a_shop() or reading.has("account", "card"))
    machines = bool(_EVENT_NOUNS & set(reading.all("noun")))
    machines = machines or any(name.is_a_machine() for name in reading.names)
    roles = [name.role for name in reading.names]
    machines = machines or (reading.has("plural") and roles in (["for"], ["for", "on"], ["on", "for"]))
    in_latin = not reading.text.isascii() and all(name.text.isascii() for name in reading.names)
    machines = machines or (in_latin and "at" in roles)  # bastion에서 deploy 실패
    particular = reading.has("period", "address")
    if (reading.has("general") or _OF_WHAT_ALWAYS_HOLDS.search(reading.text)) and not particular:
        return False
    if reading.has("event") or (
        reading.has("outcome") and (machines or reading.has("login", "attempt", "log", "account"))
    ):
        placed = all(name.role or name.joined or name.is_a_machine() for name in reading.names)
        return len(reading.names) < 3 or particular or placed
    if {"host", "source_address"} & set(reading.all("dimension")) and reading.has("rank"):
        return not reading.has("policy") and (not reading.names or reading.has("attempt", "login"))
    if reading.has("address"):
        return not reading.has("policy") or reading.has("login", "log", "outcome")
    if reading.has("outcome") and (particular or reading.has(*_SELECTS)):
        return len(reading.names) < 2 and (
            not reading.has("policy") or (particular and reading.has("applies"))
        )
    if reading.has("login", "log") or (machines and reading.has("attempt")):
        asked = (
            particular
            or reading.has("listing", "group", "rank", "sort", "past", "who", "where")
            or (machines and reading.has("which"))
            or "count" in reading.all("measure")
        )
        asked = asked or reading.has("quoted")
        prose = not particular and any(not name.text.isascii() for name in reading.names)
        few = len(reading.names) < 2 or (machines and len(reading.names) < 3)
        return asked and not prose and few and (particular or not reading.has("policy"))
    return False


def _with_profile(reading: Reading) -> list[Topic]:
    if (
        reading.names
        or reading.has("policy", "each", "amount", "currency", "where")
        or (reading.has("status") and not reading.has("and"))
        or (reading.has("general", "when", "dimension") and not reading.has("past"))
        or (reading.has("general") and not reading.has("period", "measure"))
    ):
        if (
            reading.has("me", "source", "spend")
            and reading.has("period", "past")
            and not reading.has("policy", "general")
        ):
            return ["profile"]
        counted = reading.has("measure") and not reading.has("general")
        own = (reading.has("me") or counted) and {"points", "grade"} & set(reading.all("profile"))
        return ["profile", "documents"] if own else ["documents"]
    if reading.has("source") or (reading.has("spend") and reading.has("and")):
        return ["profile", "money"] if reading.has("and", "me", "past", "sort") else ["documents"]
    return ["profile"]


def _about_money(reading: Reading) -> bool:
    personal, figure = is_personal(reading), reading.has("measure")
    if reading.has("policy"):
        # "How much did I pay for my insurance policy?"
        return (
            figure
            and reading.has("me")
            and reading.has("past")
            and reading.has("spend")
            and not reading.has("action")
        )
    if reading.has("clause", "outline") or (reading.has("documents") and not reading.has(*_MONEY)):
        return False
    if reading.has("general") and not (
        reading.has("period") or (tells_of_the_past(reading) and reading.has("past") and reading.has(*_MONEY))
    ):
        if reading.has("source") and len(reading.statuses) > 2 and not reading.names:  # 배송 안 끝난 주문
            return True
        return reading.has("me") and (
            reading.has("state") or (reading.has("source") and reading.has("where", "when", "listing"))
        )
    if any(name.text.removesuffix("날") in INCOME for name in reading.names) and (
        tells_of_the_past(reading) or {"newest", "oldest"} & set(reading.all("sort"))
    ):
        return True
    if [name.is_a_salary() for name in reading.names] == [True] and reading.has("measure", "when"):
        return True
    if reading.has("which", "back") and len(reading.bounds) == 2 and not reading.names:  # 32,860원 뭐야?
        return True
    if any(name.is_a_shop() for name in reading.names) and (personal or reading.has(*_SELECTS, "compare")):
        return True
    if reading.has("me") and reading.has("past") and "total" in reading.all("measure"):
        return True
    if not personal and len(reading.names) > 1 and not all(name.joined for name in reading.names[1:]):
        return False
    if reading.has(*_MONEY):
        vague = reading.has("status", "when") and not (
            reading.excluded_statuses or personal or reading.has(*_SELECTS, "plural")
        )
        said = list(reading.said)
        # 배송 완료 주문 is some orders; 주문 취소 is a subject.
        narrowed = (
            reading.has("status") and "source" in said[said.index("status") :] and not reading.has("when")
        )
        return narrowed or not vague
    if reading.has("status"):
        return (
            reading.has("past", "period", "to_me")
            or reading.has(*_SELECTS)
            or (set(reading.statuses) <= set(UNDER_WAY) and not (reading.names or reading.has("when")))
            or (reading.has("me") and not reading.has("when"))
        )
    if reading.has("state"):
        return not reading.names or (len(reading.names) == 1 and tells_of_the_past(reading))
    of_goods = {"counterparty", "product"} & set(reading.all("dimension"))
    if (of_goods or reading.has("card", "account", "amount", "currency")) and (
        personal or reading.has(*_SELECTS)
    ):
        return True
    # "스타벅스 얼마?" and "Coupang last month" are tried as names first.
    few = len(reading.names) == 1 or all(name.joined for name in reading.names[1:])
    total = "total" in reading.all("measure")
    if reading.names:
        paid = any(name.role in ("at", "to") for name in reading.names) and personal
        return (few or paid) and (
            total or reading.has("period") or (personal and reading.has(*_SELECTS, "when", "ever"))
        )
    if reading.has("sort") and (reading.has("count", "sum", "me") or "month" in reading.all("dimension")):
        return True
    return (total and reading.has("period", "me", "ever", "including_before")) or (
        reading.has("period") and reading.has(*_SELECTS, "compare")
    )
