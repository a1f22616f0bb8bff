import pytest

from tests.support.server import Site


@pytest.fixture
def site():
    with Site() as site:
        yield site
