"""The example's spiders on two scrapy-redis workers, with only settings changed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from demo_site.catalogue import catalogue
from tests.support.processes import ROOT, crawl
from tests.support.redis import redis_server, shared_queue

PROJECT = ROOT / "example_project"


@pytest.fixture(scope="module")
def alone(site):
    items = crawl("crawl", "catalogue", cwd=PROJECT, args={"site": site}).items
    assert sorted(item["sku"] for item in items) == sorted(product.sku for product in catalogue())
    return sorted(items, key=json.dumps)


@pytest.fixture
def two_workers(site, tmp_path_factory):
    def run(spider, meet_at="/shop/product/", **settings):
        settings |= {
            **shared_queue(url),
            "TEMPLATE_CLUE_STORE": url,
            # Few, so that a worker that waits for the other leaves it some of the work.
            "CONCURRENT_REQUESTS": 2,
            "DOWNLOADER_MIDDLEWARES": {"tests.deployment.meeting.Meeting": 1},
            "MEETING_FOLDER": tmp_path_factory.mktemp("meeting"),
            "MEETING_PATH": meet_at,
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
    assert together(two_workers("backlog", meet_at="")) == []
    workers = two_workers("backlog", TEMPLATE_TAKE_CLUES="product")
    assert together(workers) == alone
    assert all(worker.items for worker in workers)
    assert not any("never matched" in worker.log for worker in workers)
