import pytest

from neverwho.contract.lab import open_lab
from neverwho.sdk.endpoints import VARIABLES


@pytest.fixture(scope="module")
def lab():
    with open_lab() as opened:
        yield opened


@pytest.fixture
def deployment(stack):
    """The variables under which the shared stack is known only as a deployment is."""
    addresses = {variable: stack.address(service) for service, variable in VARIABLES.items()}
    return addresses | {"NEVERWHO_VERIFIER_CREDENTIAL": stack.secrets.verifier_credential}
