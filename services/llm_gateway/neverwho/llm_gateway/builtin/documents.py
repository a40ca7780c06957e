"""Fetches and answers a question about documents: a search, a clause, a list or an outline."""

import re
from dataclasses import replace

from neverwho.llm_gateway.answering import Answer, Language, Result
from neverwho.llm_gateway.builtin import rows
from neverwho.llm_gateway.builtin.calling import Calls
from neverwho.llm_gateway.builtin.composing import describe_result
from neverwho.llm_gateway.builtin.lexicon.names import FORMAL_WORDS, POLICY_WORDS
from neverwho.llm_gateway.builtin.quoting import quote, terms
from neverwho.llm_gateway.builtin.reading import Reading
from neverwho.llm_gateway.builtin.shaping import MOST_ROWS
from neverwho.llm_gateway.builtin.wording import say
from neverwho.v1 import retrieval_pb2 as retrieval

_HITS = 10
_MOST_QUERY_LETTERS = 2000
_LAST_SENTENCE = re.compile(r"(?:(?<=\D[.!] )|(?<=[는인]데 )|(?<=[는인]데, ))[^.!]{8,200}$")
_SUBJECTS = ("source", "spend", "type", "status", "profile", "login", "log", "event", "general", "action")


async def answer_documents(reading: Reading, language: Language, calls: Calls) -> Answer:
    bare = not reading.names and not reading.has(*_SUBJECTS)
    if len(reading.all("clause")) == 1 and bare:
        reply = (await calls.make("get_passages", {"clause": reading.one("clause")})).reply
        assert isinstance(reply, retrieval.GetPassagesResponse)
        if reply.passages:
            return quote("", reply.passages, language, ranked=False)
    elif _asks_for_outline(reading) and (outline := await _outline(reading, language, calls)):
        return outline
    elif bare and (
        reading.has("documents") or (reading.has("policy") and reading.has("readable", "listing"))
    ):
        return _described(await calls.make("list_documents", {"page_size": MOST_ROWS}), language)
    answer = await search(reading.text, language, calls)
    if not _is_clear(answer, language) and calls.left and (last := _LAST_SENTENCE.search(reading.text)):
        # The story before a question may hide the passage that answers it.
        alone = await search(last[0], language, calls)
        answer = alone if _is_clear(alone, language) or not answer.citations else answer
    if len(reading.all("clause")) == 1 and _only_names_a_clause(reading):
        # With 근로기준법 제60조, the search has found the document.
        for citation in (
            each for each in answer.citations[:1] if each.clause and each.clause in reading.text
        ):
            reply = (
                await calls.make("get_passages", {"clause": citation.clause, "document": citation.document})
            ).reply
            assert isinstance(reply, retrieval.GetPassagesResponse)
            return quote("", reply.passages, language, ranked=False)
    if (
        reading.has("action")
        and not reading.has("which")
        and len(reading.all("policy")) == 1
        and _is_a_request(reading)
    ):
        return replace(answer, text=f"{say(language, 'read_only')}\n{answer.text}")
    return answer


def _is_clear(answer: Answer, language: Language) -> bool:
    return answer.text.startswith(say(language, "passages"))


async def search(query: str, language: Language, calls: Calls) -> Answer:
    formal = [word for casual, word in FORMAL_WORDS.items() if casual in query.lower()]
    query = " ".join([query, *formal])[-_MOST_QUERY_LETTERS:]
    reply = (await calls.make("search_documents", {"query": query, "k": _HITS})).reply
    assert isinstance(reply, retrieval.SearchResponse)
    return quote(query, reply.hits, language)


async def rules_for(kind: str, reading: Reading, language: Language, calls: Calls) -> Answer:
    """The rules on a kind of event, searched for in a policy's words: dates and hosts would mislead."""
    if kind not in POLICY_WORDS:
        return await search(reading.text, language, calls)
    own, other = POLICY_WORDS[kind][:: -1 if language == "ko" else 1]
    answer = await search(own, language, calls)
    return answer if answer.citations or not calls.left else await search(other, language, calls)


def _only_names_a_clause(reading: Reading) -> bool:
    """With its document's name on one side of it, and no more."""
    at = next((token.start for token in reading.tokens if "clause" in token), 0)
    sides = {token.start < at for token in reading.tokens if token.tags.keys() & {"name", *_SUBJECTS}}
    return len(sides) == 1 and len(reading.names) < 3


def _is_a_request(reading: Reading) -> bool:
    ordered = "?" not in reading.text or " you " in reading.text
    return ordered and reading.words_for("policy") == reading.words_for("action")


def _asks_for_outline(reading: Reading) -> bool:
    words = {word.lower() for word in reading.words_for("outline")}
    doubtful = words <= {"clauses", "sections", "structure", "구성", "개요", "차례", "contents"}
    return bool(words) and (
        not doubtful or reading.has("listing", "measure", "of", "documents") or " in " in reading.text
    )


def _described(result: Result, language: Language) -> Answer:
    return Answer("\n".join(describe_result(result, language)), rows.matched(result))


async def _outline(reading: Reading, language: Language, calls: Calls) -> Answer | None:
    """The outline of the visible document whose name and title best fit the question's other words."""
    words = [*(name.text for name in reading.names), *reading.words_for(*_SUBJECTS)]
    listed = (await calls.make("list_documents", {"page_size": MOST_ROWS})).reply
    assert isinstance(listed, retrieval.ListDocumentsResponse)
    if listed.next_page_token and words:
        listed = (await calls.make("list_documents", {"title": words[0][:200], "page_size": MOST_ROWS})).reply
        assert isinstance(listed, retrieval.ListDocumentsResponse)
    wanted, everything = terms(" ".join(words)), terms(reading.text)

    def fit(document: retrieval.DocumentSummary) -> tuple[bool, int, int]:
        own = terms(f"{document.name} {document.title}")
        return document.name.lower() in reading.text.lower(), len(wanted & own), len(everything & own)

    best = max(listed.documents, key=fit, default=None)
    if best is None or 2 * fit(best)[1] < len(wanted) or not (fit(best)[2] or len(listed.documents) == 1):
        return None
    return _described(await calls.make("get_outline", {"document": best.name}), language)
