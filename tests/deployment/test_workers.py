"""The example's spiders on two scrapy-redis workers, with only settings changed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from demo_site.catalogue import catalogue
from tests.support.processes import ROOT, SETTINGS, crawl
from tests.support.redis import redis_server, shared_queue

PROJECT = ROOT / "example_project"


@pytest.fixture(scope="module")
def alone(site):
    items = crawl("crawl", "catalogue", cwd=PROJECT, args={"site": site}).items
    assert sorted(item["sku"] for item in items) == sorted(product.sku for product in catalogue())
    return sorted(items, key=json.dumps)


@pytest.fixture
def two_workers(site, tmp_path_factory):
    def run(spider, **settings):
        settings |= {
            **shared_queue(url),
            "TEMPLATE_CLUE_STORE": url,
            # Neither may finish, or take all the work, before the other is ready.
            "CONCURRENT_REQUESTS": 2,
            "DOWNLOAD_DELAY": 0.03,
            "EXTENSIONS": {**SETTINGS["EXTENSIONS"], "tests.deployment.start_line.StartLine": 0},
            "START_LINE": tmp_path_factory.mktemp("ready"),
        }
        options = {"cwd": PROJECT, "args": {"site": site}, "settings": settings}
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda _: crawl("crawl", spider, **options), range(2)))

    with redis_server() as url:
        yield run


def together(workers):
    return sorted((item for worker in workers for item in worker.items), key=json.dumps)


def test_two_workers_share_paging_and_merging(two_workers, alone):
    workers = two_workers("catalogue")
    assert together(workers) == alone
    assert all(worker.items for worker in workers)
    assert sum(worker.theme_stats("product")["pages"] for worker in workers) == len(alone)
    assert not any("never matched" in worker.log for worker in workers)


def test_two_workers_store_clues_and_two_take_them(two_workers, alone):
    assert together(two_workers("backlog")) == []
    workers = two_workers("backlog", TEMPLATE_TAKE_CLUES="product")
    assert together(workers) == alone
    assert all(worker.items for worker in workers)
    assert not any("never matched" in worker.log for worker in workers)
