import pytest

from neverwho.local import postgres
from tests.retrieval.service.harness import Caller, Store


@pytest.fixture(scope="session")
def retrieval_database():
    with postgres.throwaway() as owner_url:
        yield owner_url


@pytest.fixture
async def store(retrieval_database):
    """An empty schema."""
    store = Store(retrieval_database)
    await store.reset()
    return store


@pytest.fixture
async def node(store):
    async with store.replica() as node:
        yield node


@pytest.fixture
async def other_node(store):
    async with store.replica() as node:
        yield node


@pytest.fixture
def admin(node):
    return Caller(node, "acme")
