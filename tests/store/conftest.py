from contextlib import closing

import pytest

from scrapy_templates.clues.store import open_store
from tests.support.redis import redis_server
from tests.support.server import Site


@pytest.fixture
def redis_url():
    with redis_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "redis"])
def location(request, tmp_path):
    return request.getfixturevalue("redis_url") if request.param == "redis" else str(tmp_path / "clues.db")


@pytest.fixture
def store(location):
    with closing(open_store(location, "shop")) as store:
        yield store


@pytest.fixture
def site():
    with Site() as site:
        yield site
