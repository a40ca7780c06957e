"""Plans a question, fetches and composes."""

from neverwho.llm_gateway.answering import Answer, Question, Tools
from neverwho.llm_gateway.builtin.composing import compose_results
from neverwho.llm_gateway.builtin.others import asks_about_someone_else, only_own_records


class BuiltinAnswerer:
    async def answer(self, question: Question, tools: Tools) -> Answer:
        if asks_about_someone_else(question):
            return only_own_records(question)
        return compose_results(question, [await tools.call("search_documents", {"query": question.text})])
