import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from neverwho.retrieval.embedder import DEFAULT_MODEL, ModelError, fetch_model, load_embedder
from neverwho.retrieval.embedder.graph import quantise
from neverwho.retrieval.embedder.layout import read_layout

MINI = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "",
    "2.11.3",
    "How long are access logs kept?",
    "이상행위 모니터링은 어떻게 하나요?",
    "Backups are encrypted, kept off site and restored in a test every quarter. " * 9,
    "개인정보처리자는 보유 기간이 지난 개인정보를 지체 없이 파기하여야 한다. " * 4,
]


@pytest.fixture
def mini(tmp_path):
    """A small model's folder, whose files a test may replace."""
    source = fetch_model(MINI)
    for file in source.rglob("*"):
        if file.is_file():
            link = tmp_path / file.relative_to(source)
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(file)
    return tmp_path


def replace(file, content):
    file.unlink()
    file.write_text(json.dumps(content))


def reference(folder):
    return pytest.importorskip("sentence_transformers").SentenceTransformer(str(folder), device="cpu").float()


def cosines(embed, encode):
    return (np.array([embed(text) for text in TEXTS]) * encode(TEXTS, normalize_embeddings=True)).sum(axis=1)


def test_the_default_model_agrees_with_float32(embedder):
    agreement = cosines(embedder.embed_passage, reference(fetch_model(DEFAULT_MODEL)).encode_document)
    assert agreement.min() > 0.99
    assert agreement.mean() > 0.996


def test_mean_pooling_and_prompts_agree_with_float32(mini):
    prompts = {"query": "a question about cats: ", "document": "a passage about ships: "}
    replace(mini / "config_sentence_transformers.json", {"prompts": prompts})
    ours, theirs = load_embedder(str(mini)), reference(mini)
    assert ours.identity.startswith("int8")
    assert cosines(ours.embed_query, theirs.encode_query).min() > 0.98
    assert cosines(ours.embed_passage, theirs.encode_document).min() > 0.98
    assert ours.embed_query("leave") @ ours.embed_passage("leave") < 0.8


def test_two_products_of_a_weight_fit_in_16_bits():
    matrix = np.random.default_rng(0).standard_cauchy((64, 8)).astype(np.float32)
    matrix[:, 0] = 0
    whole, scales = quantise(matrix)
    assert 2 * 255 * np.abs(whole.astype(int)).max() <= np.iinfo(np.int16).max
    assert (np.abs(whole * scales - matrix) <= scales * 0.501).all()


def test_a_vector_depends_on_its_text_alone(embedder):
    alone = [embedder.embed_passage(text) for text in TEXTS]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(embedder.embed_passage, TEXTS[::-1] * 2))
    assert np.array_equal(alone[::-1] * 2, together)
    assert np.allclose(np.linalg.norm(alone, axis=1), 1, atol=1e-5)
    assert {(vector.dtype.name, vector.shape) for vector in [*alone, embedder.centre]} == {
        ("float32", (384,))
    }


def test_text_beyond_the_window_counts(embedder):
    start = "The committee met and took note of the report. " * 60
    query = embedder.embed_query("penguins in Antarctica")
    ending = "Emperor penguins breed on the sea ice of Antarctica. " * 10
    assert query @ embedder.embed_passage(start + ending) > query @ embedder.embed_passage(start) + 0.05


def test_identity_follows_the_vectors_and_not_the_name(mini):
    by_name = load_embedder(MINI).identity
    assert load_embedder(str(mini)).identity == by_name
    replace(mini / "1_Pooling" / "config.json", {"pooling_mode": "cls"})
    assert load_embedder(str(mini)).identity != by_name


def test_a_cached_model_needs_neither_network_nor_torch():
    fetch_model(MINI)
    script = f"""
import sys
sys.modules["torch"] = None
reached = []
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        reached.append(event)
        raise OSError("no network")
sys.addaudithook(watch)
from neverwho.retrieval.embedder import load_embedder
print(len(load_embedder({MINI!r}).embed_query("hello")), reached)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "384 []\n", done.stderr


def test_other_models_run_through_sentence_transformers(mini):
    replace(mini / "1_Pooling" / "config.json", {"word_embedding_dimension": 384, "pooling_mode": "max"})
    theirs, ours = reference(mini), load_embedder(str(mini))
    assert ours.identity.startswith("float32")
    assert ours.dimensions == 384
    assert cosines(ours.embed_passage, theirs.encode_document).min() > 0.9999


@pytest.mark.parametrize(
    "change", [{"model_type": "mpnet"}, {"hidden_act": "relu"}, {"position_embedding_type": "relative_key"}]
)
def test_other_models_name_the_extra_that_they_need(mini, monkeypatch, change):
    replace(mini / "config.json", json.loads((mini / "config.json").read_text()) | change)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert read_layout(mini) is None
    with pytest.raises(ModelError, match="`torch` extra"):
        load_embedder(str(mini))


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_cut_short_is_named(mini, name):
    with (mini / name).open("rb") as whole:
        start = whole.read((mini / name).stat().st_size // 100)
    (mini / name).unlink()
    (mini / name).write_bytes(start)
    with pytest.raises(ModelError, match=name):
        load_embedder(str(mini))


def test_a_wrong_folder_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"no config\.json"):
        load_embedder(str(tmp_path))
    with pytest.raises(ModelError, match="not a folder"):
        load_embedder(str(tmp_path / "missing"))
