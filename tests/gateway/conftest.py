import pytest

from neverwho.contract.scripted_model import ScriptedModel
from tests.gateway.world import load_hidden, load_visible


@pytest.fixture(scope="module")
def world(module_tenant):
    load_visible(module_tenant)
    load_hidden(module_tenant)
    return module_tenant


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted
