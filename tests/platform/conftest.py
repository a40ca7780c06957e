import pytest

from tests.platform.cluster import api_server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("cluster")) as running:
        yield running
