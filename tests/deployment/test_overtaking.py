"""One scrapy-redis worker does the whole crawl while another is halfway through reading the start page."""

import pytest

from tests.support.processes import run_spider
from tests.support.redis import redis_server, shared_queue
from tests.support.server import Site

SPIDER = """
    import scrapy
    from scrapy_templates import Next
    from scrapy_templates.crawling import sharing

    sharing._PATIENCE = 0.1  # The workers take turns here, so neither needs to wait for links.

    class Shop(scrapy.Spider):
        name = "shop"
        start_urls = [{url!r}]
        TEMPLATE = "<li><b>${{name}}</b><i>${{price}}</i></li>"
        CLUES = [Next()]
"""


def start_page(price):
    return f'<li><b>Desk</b><i>{price}</i></li><li><b>Stool</b><i>5</i></li><a rel="next" href="/2">Next</a>'


@pytest.mark.parametrize("later_price", [20, 19], ids=["same page", "changed page"])
@pytest.mark.parametrize("answers", range(1, 7))
def test_each_record_comes_out_once_wherever_a_worker_is_overtaken(tmp_path, answers, later_price):
    crawls = []

    def overtake(visit):
        site.pages["/"] = start_page(later_price)
        crawls.append(run_spider(tmp_path / "fast", source, settings=settings))
        return "Go on."

    pages = {"/": start_page(20), "/2": "<li><b>Bench</b><i>9</i></li>", "/overtake": overtake}
    with Site(pages) as site, redis_server() as url:
        source = SPIDER.format(url=site.url())
        settings = shared_queue(url)
        pausing = {
            "DUPEFILTER_CLASS": "tests.deployment.pausing_filter.PausingFilter",
            "PAUSE_AFTER": answers,
            "PAUSE_URL": site.url("/overtake"),
        }
        crawls.append(run_spider(tmp_path / "slow", source, settings=settings | pausing))

    fast, slow = crawls
    assert sorted(fast.values("name") + slow.values("name")) == ["Bench", "Desk", "Stool"]
