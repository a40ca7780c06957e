import pytest

from neverwho.retrieval.embedder import load_embedder


@pytest.fixture(scope="session")
def embedder():
    return load_embedder()
