"""Plans a question, fetches and composes."""

import re
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Question, Tools
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.among import answer_among
from neverwho.llm_gateway.builtin.answers import Unanswerable, declined, joined, qualified
from neverwho.llm_gateway.builtin.calling import Calls, OutOfCalls
from neverwho.llm_gateway.builtin.conversation import plans_of
from neverwho.llm_gateway.builtin.documents import answer_documents, rules_for, search
from neverwho.llm_gateway.builtin.events import answer_events, types_of, without_prose
from neverwho.llm_gateway.builtin.implied import with_implied_periods
from neverwho.llm_gateway.builtin.leaders import with_leader
from neverwho.llm_gateway.builtin.money import answer_money
from neverwho.llm_gateway.builtin.one_order import by_number, latest_with_rules
from neverwho.llm_gateway.builtin.planning import Plan
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.routing import Topic, may_be_general, names_records, tells_of_the_past
from neverwho.llm_gateway.builtin.scanning import tidy
from neverwho.llm_gateway.builtin.skus import by_code, or_by_code
from neverwho.llm_gateway.builtin.subjects import with_subject
from neverwho.llm_gateway.builtin.wording import quoted, say
from neverwho.v1.orders_pb2 import GetMyProfileResponse

# The rows that such words find must not pass for the deed.
_A_COMMAND = re.compile(
    r"^(?:please |(?:can|could) you )?(?:(?:send|transfer|wire|pay) (?:(?!me )\w+ )?\$?\d|pay my|re-?order"
    r"|block |freeze |change my)|\b(?:want|like) to (?:order|buy|send|transfer|pay|exchange|swap)\b"
    r"|원만? ?(?:좀 )?보내 ?[줘주]"
    r"|(?:주문|구매|결제|이체|송금|정지|차단) ?(?:하고 ?싶|(?:좀 )?해 ?(?:줘|주세)|할래|할게)",
    re.IGNORECASE,
)
# Points that came, went or are still wanted, and a grade to come.
_NOT_TODAYS = re.compile(
    r"(?<=did i )(?:use|get|earn|receive|gain|lose)\b|(?<=have i )(?:used|lost)\b"
    r"|(?<=points do i )need\b|\b(?:next|previous) (?:tier|grade|level)"
    r"|(?:다음|이전|예전) ?등급|(?<=얼마 )받았|(?<=얼마나 )받았|받은(?= ?(?:포인트|적립금))",
    re.IGNORECASE,
)


class BuiltinAnswerer:
    """Answers from tool results alone, with no model."""

    async def answer(self, question: Question, tools: Tools) -> Answer:
        calls, answers = Calls(tools), []
        plans = plans_of(question)
        if any(part.about_another for part in plans):
            return Answer(say(question.language, "only_own"))
        if len(plans) == 1 and (quoted_text := await _with_product_quoted(plans[0], calls)):
            whole = tidy(question.text).replace(plans[0].reading.text, quoted_text)
            plans = plans_of(replace(question, text=whole if quoted_text in whole else quoted_text))
        for part in plans:
            for topic in part.topics:
                try:
                    answers.append(await _answer(topic, part, question, calls))
                except Unanswerable as why:
                    answers.append(declined(why.parts, question.language, why.key))
                except OutOfCalls:
                    answers.append(declined([part.reading.text], question.language, "too_much"))
        if _A_COMMAND.search(question.text):
            answers[0] = replace(answers[0], text=f"{say(question.language, 'read_only')}\n{answers[0].text}")
        return joined(answers)


async def _with_product_quoted(part: Plan, calls: Calls) -> str:
    """Only the asker's orders can tell whether "salt and pepper set" is one product or two."""
    reading = part.reading
    if (
        part.inner
        or not reading.phrase
        or not reading.has("spend", "source")
        or not (tells_of_the_past(reading) or any(name.role == "on" for name in reading.names))
    ):
        return ""
    if reading.has("policy", "type") or any(name.is_a_shop() or name.role == "at" for name in reading.names):
        return ""
    start, end = reading.phrase
    phrase = reading.text[start:end]
    if '"' in phrase or not rows.matched(await calls.make("summarize_orders", {"products": [phrase[:200]]})):
        return ""
    return f'{reading.text[:start]}"{phrase}"{reading.text[end:]}'


async def _answer(topic: Topic, part: Plan, question: Question, calls: Calls) -> Answer:
    reading, language = part.reading, question.language
    notes = []
    if topic in ("money", "events") and not part.inner:
        reading, vague = with_implied_periods(reading, question.now)
        reading = await with_subject(reading, topic, calls)
        notes = [Answer(say(language, "recently", word=quoted(word))) for word in vague]
    match topic:
        case "help":
            return Answer(say(language, "help"))
        case "order":
            return await or_by_code(await by_number(reading, language, calls), reading, question, calls)
        case "profile":
            return await _profile(reading, question, calls, alone=len(part.topics) == 1)
        case "documents" if "events" in part.topics:
            return await rules_for(types_of(reading)[0], reading, language, calls)
        case "documents":
            if of_an_order := await latest_with_rules(reading, language, calls):
                return of_an_order
            found = await answer_documents(reading, language, calls)
            if found.matched_count or len(reading.names) != 1 or reading.has("policy", "general", "outline"):
                return found
            # The one word that no document has may be a shop or a product.
            own = reading.has("me", "past", "measure")
            bought = await answer_money(reading, question, calls) if own else found
            return bought if bought.matched_count else found
    try:
        answer = await _from_records(replace(part, reading=reading), topic, question, calls)
    except Unanswerable as why:
        answer = declined(why.parts, language, why.key)
    # Words that are in no record may have been a question for the documents after all.
    unanswered = answer.not_applied and not answer.matched_count and len(part.topics) == 1
    if unanswered and calls.left and not part.inner and may_be_general(reading):
        found = await search(reading.text, language, calls)
        if found.citations:
            return (
                joined([answer, found]) if reading.has("my", "sort") and not reading.has("policy") else found
            )
        only_names = set(answer.not_applied) <= {
            *(n.text for n in reading.names),
            *reading.words_for("dimension"),
        }
        if only_names and not (names_records(reading) or reading.periods):
            return found
    asides = [] if unanswered or "documents" in part.topics else reading.asides
    return joined([qualified(answer, asides, language, "background"), *notes])


async def _from_records(part: Plan, topic: Topic, question: Question, calls: Calls) -> Answer:
    reading, inner = part.reading, part.inner
    if inner and not part.field:
        return await answer_among(inner.reading, reading, topic, question.language, calls)
    if inner:
        first = await _from_records(inner, inner.topics[0], question, calls)
        if not first.matched_count:
            return first
        reading = with_leader(reading, part.field, first, topic, question.now)
    if topic == "events":
        reading = await without_prose(reading, calls) if "documents" in part.topics else reading
        return await answer_events(reading, question, calls)
    coded = await by_code(reading, question, calls) if reading.has("sku") else None
    answer = coded or await answer_money(reading, question, calls)
    if not coded and answer.not_applied:
        answer = await or_by_code(answer, reading, question, calls)
    if part.field == "since":  # These tools know days, not hours.
        note = say(question.language, "whole_day", day=str(reading.periods[0].first))
        return replace(answer, text=f"{answer.text}\n{note}")
    return answer


async def _profile(reading: Reading, question: Question, calls: Calls, *, alone: bool) -> Answer:
    reply = (await calls.make("get_my_profile", {})).reply
    assert isinstance(reply, GetMyProfileResponse)
    asked = reading.all("profile")
    fields = [field for field in rows.PROFILE_FIELDS if field in asked or "all" in asked]
    answer = Answer(rows.profile(reply, fields, question.language), int(reply.found))
    # The profile has today's points, not their history.
    history = reading.words_for("period", "spend", "group") + [name.text for name in reading.names]
    other = [found[0] for found in _NOT_TODAYS.finditer(reading.text)]
    return qualified(answer, [*reading.not_applied, *history, *other] if alone else other, question.language)
