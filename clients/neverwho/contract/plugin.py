"""Fixtures for pytest. Every pytest run loads this module, so it imports nothing until one is used."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from neverwho.contract.cases import Case
    from neverwho.contract.kit import Kit
    from neverwho.contract.target import Target
    from neverwho.contract.world import Additions, World
    from neverwho.sdk import Tenant


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--neverwho-seed", type=int, default=0, help="The seed of the contract kit's random cases."
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test that takes `neverwho_check` runs once for each of the kit's cases."""
    if "neverwho_check" in metafunc.fixturenames:
        from neverwho.contract.checks import CASES

        metafunc.parametrize("neverwho_check", CASES, ids=[case.name for case in CASES], indirect=True)


@pytest.fixture(scope="session")
def neverwho_target() -> Iterator["Target"]:
    """The deployment that the environment names, or else the local stack."""
    from neverwho.common.errors import SetupError
    from neverwho.contract.target import Target

    try:
        target = Target.find()
    except SetupError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    with target.client:
        yield target


@pytest.fixture(scope="session")
def neverwho_additions() -> "Additions":
    """Override this to put your own data, requests and questions through the kit's checks."""
    from neverwho.contract.world import Additions

    return Additions()


@pytest.fixture(scope="session")
def neverwho_kit(
    neverwho_target: "Target", neverwho_additions: "Additions", pytestconfig: pytest.Config
) -> Iterator["Kit"]:
    """What the kit's cases share."""
    from neverwho.contract.kit import Kit

    with Kit(neverwho_target, pytestconfig.getoption("neverwho_seed"), neverwho_additions) as kit:
        yield kit


@pytest.fixture
def neverwho_check(request: pytest.FixtureRequest, neverwho_kit: "Kit") -> Callable[[], None]:
    """Call it to run one of the kit's cases."""
    from neverwho.contract.cases import Skipped

    case: Case = request.param

    def check() -> None:
        try:
            case.check(neverwho_kit)
        except Skipped as reason:
            pytest.skip(str(reason))

    return check


@pytest.fixture
def neverwho_world(neverwho_kit: "Kit") -> "World":
    """The kit's people and data, shared between tests: read it, and change nothing."""
    return neverwho_kit.world


@pytest.fixture
def neverwho_tenant(neverwho_target: "Target") -> Iterator["Tenant"]:
    """An empty tenant, deleted after the test."""
    from neverwho.sdk import throwaway_tenant

    with throwaway_tenant(neverwho_target.client, neverwho_target.credential) as tenant:
        yield tenant


@pytest.fixture
def neverwho_unchanged() -> Callable[..., AbstractContextManager[None]]:
    """`with neverwho_unchanged(person, calls):` fails if the block changes any reply to that person."""
    from neverwho.contract.twins import unchanged_for

    return unchanged_for
