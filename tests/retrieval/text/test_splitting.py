import unicodedata
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neverwho.retrieval.splitting import split
from neverwho.v1.retrieval_admin_pb2 import Document, Section


def pieces(*sections, max_tokens=512, **document):
    return split(Document(sections=sections, **document), SimpleNamespace(max_tokens=max_tokens))


def test_a_passage_shows_its_text_and_is_found_by_its_surroundings():
    section = Section(clause="2.1", title="Leave", page=4, text="Ask first.")
    (piece,) = pieces(section, name="hr/handbook.pdf", title="Staff rules")
    assert (piece.clause, piece.title, piece.page, piece.text) == ("2.1", "Leave", 4, "Ask first.")
    assert piece.embed_text == "Leave\nAsk first."
    assert piece.index_text.split("\n") == ["hr/handbook", "Staff rules", "2.1", "Leave", "Ask first."]


@pytest.mark.parametrize("gap", [" ", ". ", "\n", "\n\n"])
def test_no_word_of_a_long_section_is_lost_or_cut(gap):
    words = [f"낱말{number}" for number in range(9000)]
    found = pieces(Section(clause="제1조", text=gap.join(words)))
    assert list(dict.fromkeys(word.rstrip(".") for piece in found for word in piece.text.split())) == words
    assert {piece.clause for piece in found} == {"제1조"}
    assert sum(len(piece.text) for piece in found) < 1.2 * len(gap.join(words))


def test_text_without_spaces_is_cut_too():
    found = pieces(Section(text="가" * 40_000 + "끝"))
    assert max(len(piece.text) for piece in found) <= 600
    assert found[-1].text.endswith("끝")


@given(st.text(alphabet="ab가나. \n", max_size=400))
def test_passages_fit_the_window_and_cover_the_text(text):
    found = [piece.text for piece in pieces(Section(text=text), max_tokens=8)]
    assert all(passage in text and 0 < len(passage.encode()) <= 32 for passage in found)
    remaining = iter("".join(found))
    assert all(character in remaining for character in "".join(text.split()))


def test_a_clause_without_text_is_kept_and_an_empty_section_is_not():
    found = pieces(Section(clause="제9조", title="삭제"), Section(text=" \n"), Section(clause="제10조"))
    assert [(piece.clause, piece.text) for piece in found] == [("제9조", "삭제"), ("제10조", "제10조")]


def test_decomposed_hangul_is_composed():
    def written(form):
        text = unicodedata.normalize(form, "휴가")
        return pieces(Section(clause=text, title=text, text=text), name=text, title=text)

    assert written("NFD") == written("NFC")


def test_a_documents_title_is_a_passage_only_when_it_is_all_there_is():
    heading, body = Section(title="Rules", text="Rules"), Section(clause="1.1", text="Ask first.")
    assert [piece.text for piece in pieces(heading, body, title="Rules")] == ["Ask first."]
    assert [piece.text for piece in pieces(heading, title="Rules")] == ["Rules"]
