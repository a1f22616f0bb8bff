"""Each private name that compat.py uses, tried on the installed Scrapy. A failure here means it has gone."""

import ast
import inspect
import io
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from scrapy import Request, Spider
from scrapy.commands import parse
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.http import HtmlResponse
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider
from scrapy.statscollectors import DummyStatsCollector, MemoryStatsCollector

from scrapy_templates.crawling import compat
from tests.support.processes import run_spider

ENGINE_PROBE = """
    import scrapy
    from scrapy_templates.crawling import compat

    class Marker:
        def process_item(self, item, spider=None):
            return item

    class Probe(scrapy.Spider):
        name = "probe"
        start_urls = ["data:,page"]
        custom_settings = {"ITEM_PIPELINES": {Marker: 1}}

        def parse(self, response):
            crawler = self.crawler
            slot = compat.EngineSlot(crawler)
            slot.look_at_queue_in(0.01)
            compat.call_errback(crawler, scrapy.Request("data:,unsent", errback=self.failed), OSError("no"))
            yield {
                "is_active": response.request in slot.active_requests(),
                "is_out_of_work": slot.is_out_of_work(),
                "is_closing": compat.is_closing(crawler),
                "scheduler": type(compat.scheduler_of(crawler)).__name__,
                "filter": type(compat.duplicate_filter_of(crawler)).__name__,
                "pipelines": [type(each).__name__ for each in compat.pipelines_of(crawler)],
            }

        async def failed(self, failure):
            from scrapy.utils.defer import maybe_deferred_to_future
            from twisted.internet import reactor, task

            compat.close_spider(self.crawler, "probed")
            await maybe_deferred_to_future(task.deferLater(reactor, 0.05))
            yield {"error": str(failure.value), "is_closing": compat.is_closing(self.crawler)}
"""


def test_the_engine_has_every_private_name(tmp_path):
    crawl = run_spider(tmp_path, ENGINE_PROBE)
    assert sorted(crawl.items, key=len) == [
        {"error": "no", "is_closing": True},
        {
            "is_active": True,
            "is_out_of_work": False,
            "is_closing": False,
            "scheduler": "Scheduler",
            "filter": "RFPDupeFilter",
            "pipelines": ["Marker"],
        },
    ], crawl.log
    assert crawl.stats["finish_reason"] == "probed"


@pytest.mark.parametrize(
    "ask", [compat.EngineSlot, compat.is_closing, compat.scheduler_of, compat.duplicate_filter_of]
)
def test_an_engine_without_its_slot_is_an_error(ask):
    with pytest.raises(AttributeError, match="_slot"):
        ask(SimpleNamespace(engine=SimpleNamespace()))


def test_only_a_scheduler_of_the_project_may_lack_a_duplicate_filter():
    def filter_of(scheduler):
        return compat.duplicate_filter_of(SimpleNamespace(engine=SimpleNamespace(scheduler=scheduler)))

    assert filter_of(object()) is None
    with pytest.raises(AttributeError, match="df"):
        filter_of(Scheduler.__new__(Scheduler))


def test_a_crawl_spider_has_its_rules():
    class Ruled(CrawlSpider):
        rules = [Rule(callback="detail")]

        def detail(self, response): ...

    spider = Ruled("ruled")
    [rule] = compat.rules_of(spider)
    assert rule.callback == spider.detail
    page = HtmlResponse("https://shop.example/", body=b'<a href="/pen">Pen</a>')
    [request] = spider._requests_to_follow(page)
    assert compat.is_rule_callback(request.callback, spider)
    assert request.meta["rule"] == 0
    assert compat.reads_responses(spider)


def test_a_sitemap_spider_has_its_callback():
    spider = SitemapSpider("mapped", sitemap_urls=["https://shop.example/sitemap.xml"])
    with pytest.raises(StopIteration) as first:
        anext(spider.start()).send(None)
    assert compat.is_sitemap_callback(first.value.value.callback, spider)


def test_the_implicit_callback_leads_to_parse():
    spider = Spider("plain", parse=lambda response: "parsed")
    assert compat.implicit_callback(spider)(None) == "parsed"
    assert not compat.reads_responses(spider)


@pytest.mark.parametrize("key", [compat.PARSE_CALLBACK, compat.PARSE_DEPTH])
def test_scrapy_parse_uses_its_meta_keys(key):
    assert f'meta["{key}"]' in inspect.getsource(parse)


@pytest.mark.filterwarnings("ignore::scrapy.exceptions.ScrapyDeprecationWarning")
def test_the_proxy_middleware_sets_its_meta_keys(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://user:secret@proxy.example:8080")
    monkeypatch.setenv("no_proxy", "other.example")
    request = Request("http://shop.example/")
    HttpProxyMiddleware().process_request(request, None)
    assert request.meta[compat.PROXY_FROM_ENVIRONMENT]
    assert request.meta[compat.PROXY_WITH_LOGIN] == "http://proxy.example:8080"


def test_live_stats_are_the_collectors_own_dict():
    stats = MemoryStatsCollector(Crawler(Spider))
    assert compat.has_live_stats(stats)
    stats.get_stats()["pages"] = 2
    stats.inc_value("pages")
    assert stats.get_value("pages") == 3
    assert not compat.has_live_stats(DummyStatsCollector(Crawler(Spider)))


def test_the_csv_exporter_calls_its_hooks():
    class Shouting(compat.CsvExporterWithHooks):
        def continue_file(self, item):
            self.set_columns(["b", "a"])
            return True

        def cells(self, values):
            return [cell.upper() for cell in super().cells(values)]

    file = io.BytesIO()
    exporter = Shouting(file, delimiter=";")
    exporter.export_item({"a": "x", "b": "y"})
    assert file.getvalue() == b"Y;X\r\n"
    assert exporter.csv_options == {"delimiter": ";"}


def test_no_other_file_of_the_glue_uses_a_private_name():
    package = Path(compat.__file__).parents[1]
    of_named_tuples = {"_replace", "_asdict"}
    uses = []
    for folder in ("crawling", "middlewares", "pipelines", "canonical"):
        for file in set((package / folder).rglob("*.py")) - {Path(compat.__file__)}:
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                is_private = isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr)
                if is_private and node.attr not in of_named_tuples and ast.unparse(node.value) != "self":
                    uses.append(f"{file.name}: {ast.unparse(node)}")
    assert uses == []
