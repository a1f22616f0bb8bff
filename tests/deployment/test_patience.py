"""A scrapy-redis worker that has run out of work, while a stand-in for another worker adds links."""

import pytest

from tests.support.processes import run_spider
from tests.support.redis import redis_server, shared_queue
from tests.support.server import Site

SPIDER = """
    import time

    import scrapy
    from scrapy.core.engine import ExecutionEngine
    from scrapy.http import HtmlResponse
    from scrapy_redis.queue import PriorityQueue
    from scrapy_templates import Next
    from scrapy_templates.crawling import sharing

    # A worker that waits for Scrapy's own next look at the queue now misses the link altogether.
    assert ExecutionEngine._SLOT_HEARTBEAT_INTERVAL
    ExecutionEngine._SLOT_HEARTBEAT_INTERVAL = 3600
    sharing._PATIENCE = 0.5

    class Queue(PriorityQueue):
        '''Gains each link just after an idle worker has found it empty for the given number of times.'''

        links = LINKS
        empty_looks = 0

        def pop(self, timeout=0):
            request = super().pop(timeout)
            engine = self.spider.crawler.engine
            if request is None and self.links and engine.spider_is_idle():
                self.empty_looks += 1
                if self.empty_looks == self.links[0][1]:
                    self.empty_looks = 0
                    self.push(scrapy.Request(self.links.pop(0)[0]))
            return request

    class SlowCache:
        def process_request(self, request, spider=None):
            if request.url.endswith("/cached"):
                time.sleep(sharing._PATIENCE)
                return HtmlResponse(request.url, body=b"<h1>cached</h1>", request=request)

    class Shop(scrapy.Spider):
        name = "shop"
        start_urls = ["START"]
        custom_settings = {
            "SCHEDULER_QUEUE_CLASS": Queue,
            "DOWNLOADER_MIDDLEWARES": {SlowCache: 1},
            "CLOSESPIDER_TIMEOUT": 30,
        }
        TEMPLATE = "<h1>${name}</h1>"
        CLUES = [Next()]
"""


def crawl_with_late_links(folder, looks_by_path):
    with Site({"/": "<h1>first</h1>", "/late": "<h1>late</h1>"}) as site, redis_server() as url:
        links = [(site.url(path), looks) for path, looks in looks_by_path.items()]
        source = SPIDER.replace("START", site.url()).replace("LINKS", repr(links))
        crawl = run_spider(folder, source, settings=shared_queue(url))
    assert crawl.stats["finish_reason"] == "finished", crawl.log
    return crawl


@pytest.mark.parametrize("looks", [1, 2], ids=["as its last page ends", "while it waits"])
def test_a_link_that_comes_just_after_a_look_at_the_queue_is_taken(tmp_path, looks):
    assert crawl_with_late_links(tmp_path, {"/late": looks}).values("name") == ["first", "late"]


def test_a_page_that_needs_no_download_counts_as_work(tmp_path):
    crawl = crawl_with_late_links(tmp_path, {"/cached": 2, "/late": 2})
    assert crawl.values("name") == ["cached", "first", "late"]
