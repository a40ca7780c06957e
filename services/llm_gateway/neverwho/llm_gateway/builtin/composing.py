"""An answer from any tool results, whoever planned the calls."""

from collections.abc import Sequence
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Language, Question, Result
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.quoting import quote
from neverwho.llm_gateway.builtin.wording import money, say
from neverwho.v1 import orders_pb2 as orders
from neverwho.v1 import retrieval_pb2 as retrieval


def compose_results(question: Question, results: Sequence[Result]) -> Answer:
    """Each result with its conditions; then the passages of all searches, quoted and cited once."""
    language = question.language
    blocks, counts = [], []
    hits: dict[str, retrieval.Passage] = {}
    queries, opened = [], False
    for result in results:
        if isinstance(result.reply, retrieval.SearchResponse):
            queries.append(getattr(result.request, "query", ""))
            hits = hits | {hit.id: hit for hit in result.reply.hits if hit.id not in hits}
        elif isinstance(result.reply, retrieval.GetPassagesResponse):
            opened = True
            hits = {passage.id: passage for passage in result.reply.passages} | hits
        else:
            blocks.append("\n".join(describe_result(result, language)))
            counts.append(rows.matched(result))
    answer = Answer("")
    if queries or opened:
        answer = quote(" ".join(queries) or question.text, list(hits.values()), language, ranked=not opened)
        blocks.append(answer.text)
    text = "\n\n".join(dict.fromkeys(blocks)) or say(language, "help")
    return replace(answer, text=text, matched_count=next(filter(None, counts), answer.matched_count))


def describe_result(result: Result, language: Language) -> list[str]:
    reply = result.reply
    by = getattr(result.request, "group_by", "")
    match reply:
        case orders.GetOrderResponse():
            return rows.one_order(reply, language)
        case orders.GetMyProfileResponse():
            return [rows.profile(reply, rows.PROFILE_FIELDS, language)]
        case retrieval.GetOutlineResponse():
            return rows.outline(reply, language)
        case retrieval.ListDocumentsResponse():
            lines = rows.documents(reply, language)
        case orders.SummarizeOrdersResponse() | orders.SummarizeTransactionsResponse():
            lines = rows.totals(result, language)
            lines += [
                say(language, "average", amount=money(total.average, total.currency, language))
                for total in reply.totals
                if total.count > 1 and total.average and not getattr(total, "item_quantity", "")
            ]
            lines += rows.bullets([rows.group(total, by, language) for total in reply.groups])
            lines += rows.shown(len(reply.groups), reply.group_count, language)
        case retrieval.QueryEventsResponse() if by and reply.groups:
            lines = [say(language, "events.count", n=reply.matched_count)]
            lines += rows.event_groups(reply.groups, by, language)
            lines += rows.shown(len(reply.groups), reply.group_count, language)
        case (
            orders.ListOrdersResponse() | orders.ListTransactionsResponse() | retrieval.QueryEventsResponse()
        ):
            kind, page = result.tool.rpartition("_")[2], rows.listed(reply, language)
            lines = [
                say(
                    language,
                    f"{kind}.count" if reply.matched_count else f"{kind}.none",
                    n=reply.matched_count,
                )
            ]
            lines += rows.bullets(page) + rows.shown(len(page), reply.matched_count, language)
        case _:
            lines = rows.generic(result, language)
    return lines + rows.conditions(result, language)
