import pytest

from tests.support.redis import redis_server
from tests.support.server import Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def redis_url():
    with redis_server() as url:
        yield url
