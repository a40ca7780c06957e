"""Words whose meaning depends on their neighbours. Each rule gives a token new tags, or None."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from neverwho.llm_gateway.builtin.lexicon.names import (
    ASKS_WHETHER,
    INCOME,
    NEVER_NAMES,
    ROW_NOUNS,
    WEAK_RULE_WORDS,
)
from neverwho.llm_gateway.builtin.tokens import Token

Tags = Mapping[str, str]
_NAME, _FILLER = {"name": ""}, {"filler": ""}
_NOTHING = Token(0, 0)
_LAST_VERB = re.compile(r" ?\w*[았었했됐왔갔샀썼](?:어요?|나요?|죠|지|니|네요?)\W*$")
_THE_ONE = re.compile("(?:된|한|했던|됐던|받은)? ?(?:건(?!수)|거(?!래처)|게|것|금액|내역)")


@dataclass(slots=True)
class _Place:
    text: str
    tokens: Sequence[Token]
    index: int
    # Each tag of the whole question, as `tag` and as `tag=value`.
    anywhere: set[str]

    def at(self, offset: int) -> Token:
        return self.tokens[self.index + offset] if 0 <= self.index + offset < len(self.tokens) else _NOTHING

    def beside(self, tag: str) -> bool:
        return tag in self.at(-1) or tag in self.at(1)

    def words(self, offset: int = 0) -> str:
        token = self.at(offset)
        return self.text[token.start : token.end].lower()


def settle(text: str, tokens: Sequence[Token]) -> list[Token]:
    anywhere = {form for t in tokens for tag, value in t.tags.items() for form in (tag, f"{tag}={value}")}
    rules = [pair for pair in _RULES if pair[0] in anywhere]
    settled = list(tokens)
    for index, token in enumerate(tokens):
        place = _Place(text, tokens, index, anywhere)
        for tag, rule in rules:
            if tag in token.tags and (tags := rule(place)):
                settled[index] = Token(token.start, token.end, tags, token.period)
                break
    return settled


def _goods(here: _Place) -> Tags | None:
    """In a question about money, the words of logs and documents are goods: a lunch box, a coffee machine."""
    about_money = here.anywhere & {"spend", "source"} and not here.anywhere & {"login", "event", "policy"}
    foreign = here.at(0).tags.get("noun", "host") in ("host", "source_address")
    return _NAME if about_money and foreign and not here.beside("each") else None


def _ends_a_name(here: _Place) -> Tags | None:
    """A power bank is no bank, and a bank that is paid is no statement."""
    lead = here.at(-2 if here.words(-1) in ("the", "my", "a") else -1).tags
    paid = (
        "spend" in lead
        or "transfer" in lead
        or lead.get("role") in ("at", "to")
        or here.words(1) == "charges"
    )
    if here.words() == "bank" and paid and not here.at(1).tags.keys() & {"account", "card", "source"}:
        return _NAME if here.anywhere & {"spend", "transfer"} else None
    if here.words() == "membership" and "name" in here.at(-1) and "measure=total" in here.anywhere:
        return {"spend": "any"}  # "How much is my gym membership?"
    after_a_name = "name" in here.at(-1) and "spend" in here.anywhere
    return _NAME if after_a_name and here.words() in ("bank", "tier", "package", "point") else None


def _one_row(here: _Place) -> Tags | None:
    """Both "which order cost the most?" and 제일 많이 나간 거래는? rank rows, not merchants or products."""
    if not here.anywhere & {"rank", "sort"}:
        return None
    of_each = "each" in here.anywhere and here.anywhere & {"noun=month", "noun=day"}
    if of_each and here.at(-1).tags.get("sort") and here.words().rstrip("s") in ROW_NOUNS:
        return {**here.at(0).tags, "single": ""}
    sized = here.at(-1).tags.get("sort") in ("largest", "smallest") and "noun" in here.anywhere
    if sized and here.words() in ROW_NOUNS and not here.at(1).tags.keys() & {"noun", "measure", "sum"}:
        return {**here.at(0).tags, "single": ""}  # "Which month had my biggest payment?"
    nouns = {tag for tag in here.anywhere if tag.startswith("noun=")} - {"noun=product"}
    moved = here.at(0).tags.keys() & {"type", "transfer"} or here.words() == "결제"
    one_moved = moved and "source=orders" not in here.anywhere and _THE_ONE.match(here.text, here.at(0).end)
    if (
        not (one_moved or here.words() in ROW_NOUNS)
        or "rank" not in here.anywhere
        or nouns
        or here.anywhere & {"often", "where", "who"}
    ):
        return None
    before, rest = here.tokens[max(0, here.index - 12) : here.index], here.text[here.at(0).end :]
    if here.words().isascii():
        lead = takewhile(lambda t: t.tags.keys() & {"name", "status"}, reversed(before))
        picked = here.words(-1 - len(list(lead))) in ("which", "what", "a", "an", "the", "my")
    else:
        ranked = any("rank" in token for token in before) and re.match(r"[은는이가]|\W*$| [뭐알보]", rest)
        picked = here.words(-1) in ("어느", "어떤", "무슨") or bool(ranked or one_moved)
        of_money = here.anywhere & {"spend=any", "type"} and "noun" not in here.anywhere
        picked = picked or bool(of_money and re.match("들? ?중", rest))
    return {**here.at(0).tags, "single": ""} if picked else None


def _single(here: _Place) -> Tags | None:
    """The 한 건 of 많이 주문한 건 is "what was", not "one row"."""
    verb = here.at(-1).end == here.at(0).start and here.words(-1) in ("주문", "구매", "구입")
    return {"past": ""} if verb else None


def _distinct(here: _Place) -> Tags | None:
    """No tool ranks addresses by how many different names they tried."""
    ranks = "rank" in here.at(-1) and here.words() in ("different", "distinct", "unique")
    return {"unsupported": ""} if ranks else None


def _amount(here: _Place) -> Tags | None:
    """In "orders with more than one item" it is no sum of money."""
    after = here.at(1).tags
    counts = after.get("noun") == "product" or after.get("measure") == "quantity" or "plural" in after
    counts = counts or ("name" in after and bool(here.anywhere & {"source=orders", "spend=goods"}))
    return {"unsupported": ""} if counts and "currency" not in here.at(0) and here.words().isascii() else None


def _noun(here: _Place) -> Tags | None:
    """A noun labels a name ("host web-01"), or else is something to group or rank by."""
    tags = here.at(0).tags
    counted = "plural" in tags and here.words(-1) in ("most", "fewest") and tags["noun"] != "product"
    if counted and any("noun" in token for token in here.tokens[: here.index]):
        return {"unsupported": ""}  # "Which address hit the most hosts?"
    if tags["noun"] == "counterparty" and _is_only_where(here):
        return {"spend": "any"}
    if "each" in tags or here.beside("each"):
        return {**tags, "dimension": tags["noun"], "group": tags["noun"]}
    labels = (here.beside("name") or "address" in here.at(1)) and "which" not in here.at(-1)
    return None if labels and "plural" not in tags else {**tags, "dimension": tags["noun"]}


def _is_only_where(here: _Place) -> bool:
    """In "the largest amount at any other store" and 다른 데서 쓴 제일 큰 금액, no places are ranked."""
    sized = [at for at, token in enumerate(here.tokens) if token.tags.get("sort") in ("largest", "smallest")]
    if not sized or here.beside("each") or "which" in here.at(-1):
        return False
    if here.words().isascii():
        lead = here.text[here.tokens[sized[0]].end : here.at(0).start]
        return bool(
            re.search(r"(?i)\b(?:at|in|among|across|to) (?:(?:any|an?|other|another|the|all) )*$", lead)
        )
    return here.index < sized[0] and here.at(1).tags.get("role") == "at"


def _state(here: _Place) -> Tags | None:
    return {"state": "", "dimension": "status", "group": "status"} if here.beside("each") else None


def _status(here: _Place) -> Tags | None:
    """A status is asked for in "was my last order delivered?"; it narrows in "my last delivered order"."""
    if (
        here.words() == "완료"
        and any("status" in here.at(back) for back in (-1, -2))
        and "and" not in here.at(-1)
    ):
        return {"past": ""}  # 환불 완료 is one status.
    of_pay = any(here.words(near) in INCOME for near in (-1, 1, 2))
    of_pay = of_pay or (here.at(-1).tags.get("type") == "deposit" and here.words().isascii())
    if of_pay and re.search("arrive|receive|come|got|안 ?[왔온]|못 ?받", here.words()):
        return {"type": "deposit", "past": ""}
    before = here.tokens[max(0, here.index - 12) : here.index]
    things = [at for at, t in enumerate(before) if "name" in t or ("source" in t and "plural" not in t)]
    since = [here.text[t.start : t.end].lower() for t in before[things[-1] :]] if things else []
    under_way = here.at(0).tags["status"].startswith("pending,") and "yes_no" not in here.tokens[0]
    of_which = {"that", "that's", "which", "still", "중"} & set(since) and not (
        since[-1] == "still" and "yes_no" in here.tokens[0]
    )
    if not things or of_which or here.words(-1) in ("i", "i've") or under_way:
        return None
    picked = any("sort" in t and "recently" not in t for t in before[: things[-1]])
    english = "yes_no" in here.tokens[0] and "my" in here.anywhere
    korean = "name" in here.anywhere and re.match(
        r"\w{0,2} ?[됐됨했]\w*\W*$", here.text[here.at(0).end - 1 :]
    )
    return {"state": "", "past": ""} if picked or english or korean else None


def _count(here: _Place) -> Tags | None:
    token = here.at(0)
    if here.at(-1).tags.get("sort") not in ("newest", "oldest") and re.match(
        r" ?(?:회|번|차례|자리?|times|char)", here.text[token.end : token.end + 6]
    ):
        return {"times": "amount_min", "value": token.tags["count"]}
    # "orders with 3 items"
    of_items = here.at(1).tags.get("noun") == "product" and not here.anywhere & {"rank", "sort"}
    return {"unsupported": ""} if of_items else None


def _of_machines(here: _Place) -> bool:
    nouns = here.anywhere & {"address", "noun=host", "noun=source_address", "noun=login_name", "outcome"}
    return bool(nouns or re.search(r"root|admin|[a-z]-\d", here.text))


def _getting_in(here: _Place) -> Tags | None:
    """An attacker gets in; a shopper gets three in total."""
    return _FILLER if here.words().startswith("g") and not _of_machines(here) else None


def _taken_out(here: _Place) -> Tags | None:
    """As in "leave Amazon out"."""
    out = here.words() == "out" and here.at(-1).tags.keys() & {"name", "status"}
    return {"not_before": ""} if out and re.search(r"(?i)\b(?:tak|leav)(?:e|ing) ", here.text) else None


def _counted_in(here: _Place) -> Tags | None:
    """As in "my income, salary included"."""
    closes = here.words() == "included" and not here.text[here.at(0).end :].strip("?.! ")
    return {"including_before": ""} if closes and "and" in here.at(-2) else None


def _ever_since(here: _Place) -> Tags | None:
    """As in "We blocked it on Monday. Any failures since?"."""
    return {"since_then": ""} if here.words() == "since" and here.at(1) is _NOTHING else None


def _least_paid(here: _Place) -> Tags | None:
    """With a period, 최소 결제 금액 is the asker's smallest payment and no rule."""
    if "period" not in here.anywhere or not (
        found := re.fullmatch("최([소대]) ?(주문|구매|결제)", here.words())
    ):
        return None
    records = {"source": "orders"} if found[2] == "주문" else {"spend": "any"}
    return {"sort": "smallest" if found[1] == "소" else "largest", **records}


def _trying(here: _Place) -> Tags | None:
    """As in "how many times did someone try root?"."""
    counted = here.words() == "try" and "measure=count" in here.anywhere and "noun" not in here.anywhere
    return {"attempt": "", "past": ""} if counted and _of_machines(here) else None


def _only(here: _Place) -> Tags | None:
    """입금만 narrows the question before it, as "only deposits" does."""
    kind = here.at(-1).tags.keys() & {"type", "transfer", "spend", "status", "outcome", "source"}
    return {"particle": "", "follow": ""} if kind and here.words() == "만" else None


def _direction(here: _Place) -> Tags | None:
    if here.words() == "money in" and (
        here.at(1).tags.keys() & {"period", "measure"} or "spend" in here.anywhere
    ):
        return _FILLER
    if here.words().startswith("들어") and (_of_machines(here) or "login" in here.anywhere):
        return {"past": ""} | ({} if here.anywhere & {"outcome", "event"} else {"login": ""})
    if here.words().startswith("받") and "outcome" in here.anywhere and not here.anywhere & {"source", "sum"}:
        return {"past": ""}
    of_goods = "source=orders" in here.anywhere or "값" in here.text
    if here.words().startswith(("나간", "나갔")) and of_goods:
        return {"spend": "any", "past": ""}
    if here.words() in ("gone out", "go out", "went out") and "source=orders" in here.anywhere:
        return {"state": "", "past": ""}
    if here.words().startswith("넣") and "source=orders" in here.anywhere:
        return {"past": ""}
    received = here.words() in ("receive", "received", "받은", "받았", "credited")
    if received and "status=refunded,partly_refunded" in here.anywhere:
        return {"past": ""}
    if received and here.anywhere & {"source=orders", "noun=product"}:
        return {"past": ""} if "status" in here.at(-1) else {"status": "delivered", "past": ""}
    return None


def _generic(here: _Place) -> Tags:
    """The rides of "Uber rides" add nothing; by themselves they are what was bought."""
    return _FILLER if "name" in here.at(-1) or "back" in here.at(2) or here.words(1) == "to" else _NAME


def _maybe_not(here: _Place) -> Tags | None:
    """As in "orders with no batteries". What has no rows, as "hosts with no failures", cannot be listed."""
    rows = here.at(1).tags.keys() & {"outcome", "event", "login", "source", "spend", "type"}
    if here.words() == "no" and rows and "noun" in here.anywhere:
        return {"unsupported": ""}
    opens = not here.index and here.words() != "forget"
    return {"not": ""} if not opens and here.at(1).tags.keys() & {"name", "status"} else None


def _not(here: _Place) -> Tags | None:
    """The question "didn't I buy a lamp?" excludes nothing."""
    if here.index == 0 and here.words().endswith("n't"):
        return _FILLER
    verb = next(
        (t for t in here.tokens[here.index + 1 :][:3] if t.tags.keys() - {"filler", "role"}), _NOTHING
    )
    if "me" in here.at(-1) and verb.tags.get("type") == "deposit" and "source=orders" not in here.anywhere:
        return _FILLER  # "I didn't get paid" asks whether I did.
    if "unable" in here.at(0) and "login" in verb:
        return {"outcome": "auth_failure"}
    if "unable" in here.at(0) and not verb.tags.keys() & {"status", "name", "address", "type"}:
        return _FILLER  # "I can't find my receipt"
    # No tool lists the months in which I did not go somewhere.
    of_groups = "which" in here.anywhere and "noun" in here.anywhere and here.beside("me")
    undone = "me" in here.at(-1) and "spend" in here.at(1) and here.words().endswith(("n't", "never", "not"))
    return {"unsupported": ""} if undone or (of_groups and "source=orders" not in here.anywhere) else None


def _undone(here: _Place) -> Tags | None:
    """The 안 of 쿠팡 결제 안 된 거 leaves out no shop, and that of 월급 안 들어왔어? only asks whether."""
    if not here.words().startswith("안"):
        return None
    if "not_before" in here.at(0):
        return {"unsupported": ""} if here.at(-1).tags.keys() & {"spend", "type", "transfer"} else None
    open_question = here.anywhere & {"which", "where", "who", "when", "measure", "noun", "login"}
    return _FILLER if not open_question and _LAST_VERB.match(here.text, here.at(0).end) else None


def _price(here: _Place) -> Tags | None:
    """The number of "that 63.94 charge" is no clause."""
    paid = here.anywhere & {"spend", "type", "source=transactions"} and "policy" not in here.anywhere
    exact = {"amount": "", "amount_min": here.words(), "amount_max": here.words()}
    return exact if paid and re.fullmatch(r"\d+\.\d\d", here.words()) else None


def _grade(here: _Place) -> Tags | None:
    """As in 저 VIP인가요?"""
    asked = "me" in here.at(-1) and here.words() in ("vip", "vvip", "gold", "silver")
    return {"profile": "grade"} if asked and not here.anywhere & {"spend", "source", "policy"} else None


def _refunded(here: _Place) -> Tags | None:
    """The question "did Amazon refund me?" asks for no refund."""
    done = "yes_no" in here.tokens[0] and here.words().startswith("refund")
    return {"status": "refunded,partly_refunded", "me": ""} if done else None


def _habitual(here: _Place) -> Tags | None:
    """With no "I" and no date, "how many days do refunds take?" asks what always happens."""
    particular = here.anywhere & {
        "me",
        "period",
        "back",
        "login",
        "event",
        "outcome",
        "order_id",
        "rank",
        "sort",
    }
    return {"general": ""} if here.anywhere & {"status", "source", "spend"} and not particular else None


def _filler(here: _Place) -> Tags | None:
    """Where the place or the goods are said, even a word that is usually idle is a name."""
    if here.words() in NEVER_NAMES or not here.anywhere & {"spend", "type"}:
        return None
    role = here.at(-2 if here.words(-1) in ("the", "my", "a", "our") else -1).tags.get("role")
    last = here.at(1) is _NOTHING or "period" in here.at(1) or here.words(1) == "in"
    return _NAME if role in ("on", "at") and last else None


def _much(here: _Place) -> Tags | None:
    """With nothing to rank, 많이 썼어? asks how much."""
    ranks = here.anywhere & {"noun", "which", "where", "who", "when", "each", "account", "count", "compare"}
    if re.match(r".{1,10}[것거] ?같", here.text[here.at(0).end : here.at(0).end + 14]) and not ranks:
        return _FILLER  # 자주 쓰는 것 같아서 is a remark.
    return None if ranks or here.words() != "많이" or re.search("가장|제일|젤 ", here.text) else _FILLER


def _person(here: _Place) -> Tags | None:
    """제일 많이 입금한 사람 and 로그인한 사람 ask who."""
    if here.words() != "사람":
        return None
    paid = "rank" in here.anywhere and here.anywhere & {"type", "transfer"}
    return {"who": ""} if paid or here.anywhere & {"login", "event"} else None


def _income(here: _Place) -> Tags | None:
    """As in "how much did I get in May?" and "how much do I make?"."""
    if "measure=total" not in here.anywhere or here.words() not in ("get", "get in", "make"):
        return None
    other = here.anywhere & {"spend", "type", "source", "status", "name", "profile"}
    beside = here.words() == "make" and other == {"spend"} and "and" in here.anywhere
    return {"type": "deposit"} if here.words(-1) == "i" and (beside or not other) else None


def _usually(here: _Place) -> Tags | None:
    """In "what do I usually buy?" it ranks; in "what do I usually spend?" it averages."""
    ranks = here.anywhere & {"where", "spend=goods", "source=orders"} and here.anywhere & {"which", "where"}
    asks = (
        here.words() in ("usually", "normally", "typically", "보통") and "measure=total" not in here.anywhere
    )
    return {"rank": "most", "often": ""} if ranks and asks else None


def _holding(here: _Place) -> Tags | None:
    """The 들어간 of 텀블러 들어간 거 is "with", not money that went."""
    holds = (
        here.words() == "들어간" and "name" in here.at(-1) and not here.anywhere & {"measure", "sum", "rank"}
    )
    return {"past": "", "any": ""} if holds else None


def _places(here: _Place) -> Tags | None:
    """몇 군데에서 결제했어 counts shops, not payments."""
    counted = (
        here.words().endswith(("곳", "군데")) and "spend" in here.anywhere and "noun" not in here.anywhere
    )
    return {**here.at(0).tags, "noun": "counterparty", "dimension": "counterparty"} if counted else None


def _shop(here: _Place) -> Tags | None:
    """The noun of "my favourite shop", not the verb."""
    return (
        {"noun": "counterparty", "dimension": "counterparty"}
        if here.words() == "shop" and "rank" in here.at(-1)
        else None
    )


def _same(here: _Place) -> Tags | None:
    """No tool joins one result to another, as "from the same addresses" would."""
    return {"unsupported": ""} if {"noun", "plural"} <= here.at(1).tags.keys() else None


def _in_all(here: _Place) -> Tags | None:
    """As in 총 지출액."""
    summed = here.words() == "총" and here.at(1).tags.keys() & {"spend", "type", "sum"}
    return {"measure": "total"} if summed and "measure" not in here.anywhere else None


def _asking(here: _Place) -> Tags | None:
    """The "if" of "let me know if" and the 기준 of 수량 기준 do not ask about rules."""
    word, lead = here.words(), here.words(-1).rpartition(" ")[2]
    figures = {"spend", "type", "transfer", *(["measure"] if word == "필요" else [])}
    dated = "period" in here.anywhere and here.anywhere & figures
    idle = (word == "if" and lead in ASKS_WHETHER) or (word in WEAK_RULE_WORDS and dated)
    idle = idle or (word in ("why", "왜") and {"me", "past", "status", "source=orders"} <= here.anywhere)
    idle = idle or (word in ("how do i", "how can i") and "listing" in here.at(1) and bool(dated))
    idle = idle or (word == "기준" and bool(here.at(-1).tags.keys() & {"measure", "sum", "period", "noun"}))
    return _FILLER if idle else None


def _including(here: _Place) -> Tags | None:
    """In "orders including a lamp" it is only glue."""
    glue = "source" in here.at(-1) or here.words() == "include"
    return _FILLER if glue and ("name" in here.at(1) or "name" in here.at(2)) else None


def _general(here: _Place) -> Tags | None:
    """The end of a longer word, as in 무료배송."""
    joined = "name" in here.at(-1) and here.at(-1).end == here.at(0).start
    return {**here.at(0).tags, **_NAME} if joined else None


_RULES: list[tuple[str, Callable[[_Place], Tags | None]]] = [
    *((tag, _goods) for tag in ("noun", "log", "outline")),
    ("source", _ends_a_name),
    *((tag, _one_row) for tag in ("source", "spend", "type", "transfer")),
    ("amount", _amount),
    ("single", _single),
    ("each", _distinct),
    ("profile", _ends_a_name),
    ("policy", _least_paid),
    ("unsupported", _ever_since),
    ("policy", _asking),
    ("general", _asking),
    ("noun", _noun),
    ("generic", _generic),
    ("maybe_not", _maybe_not),
    ("not", _not),
    *((tag, _undone) for tag in ("not_before", "unsupported")),
    ("clause", _price),
    ("name", _grade),
    ("action", _refunded),
    ("habitual", _habitual),
    ("filler", _filler),
    ("back", _same),
    ("spend", _shop),
    ("spend", _holding),
    ("measure", _usually),
    ("measure", _places),
    ("filler", _in_all),
    *((tag, _income) for tag in ("filler", "login")),
    ("filler", _person),
    ("filler", _counted_in),
    ("filler", _trying),
    ("filler", _taken_out),
    ("particle", _only),
    ("rank", _much),
    ("state", _state),
    ("status", _status),
    ("count", _count),
    ("type", _direction),
    ("login", _getting_in),
    ("including", _including),
    ("general", _general),
]
