"""Every use of a name that Scrapy keeps private or does not document, and of one that differs by version.

Nothing here has a default for a missing name: if Scrapy drops one, the crawl fails with its name.
tests/crawling/test_compat.py tries each of them on the installed Scrapy.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.exporters import CsvItemExporter
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider
from scrapy.statscollectors import MemoryStatsCollector, StatsCollector
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.python.failure import Failure

if TYPE_CHECKING:
    from scrapy.core.engine import ExecutionEngine
    from scrapy.crawler import Crawler
    from scrapy.dupefilters import BaseDupeFilter

# Meta keys of ``scrapy parse``: the callback that it will run, and a depth that starts at 1.
PARSE_CALLBACK = "_callback"
PARSE_DEPTH = "_depth"
# Meta keys of the proxy middleware: the proxy came from the environment; its password is in a header.
PROXY_FROM_ENVIRONMENT = "_scheme_proxy"
PROXY_WITH_LOGIN = "_auth_proxy"


def close_spider(crawler: Crawler, reason: str) -> None:
    """End a crawl early, once the pages in progress have given their items."""
    engine = _engine(crawler)
    if hasattr(engine, "close_spider_async"):
        deferred_from_coro(engine.close_spider_async(reason=reason))
    else:  # Scrapy 2.13
        assert crawler.spider is not None
        engine.close_spider(crawler.spider, reason)


async def download(crawler: Crawler, request: Request) -> Response:
    """Send a request through the downloader's middlewares, past the scheduler and the spider's."""
    engine = _engine(crawler)
    if hasattr(engine, "download_async"):
        return await engine.download_async(request)
    return await maybe_deferred_to_future(engine.download(request))  # Scrapy 2.13


class EngineSlot:
    """The engine's work on an open spider. Keep this to ask after the spider has closed."""

    def __init__(self, crawler: Crawler) -> None:
        self._engine = _engine(crawler)
        slot = self._engine._slot
        assert slot is not None, "the spider is not open"
        self._slot = slot

    def active_requests(self) -> set[Request]:
        """Return each request from its download until its last item has left the pipelines."""
        # The errback of a request that was never scheduled runs in the scraper alone.
        scraping = self._engine.scraper.slot
        return self._slot.inprogress | (scraping.active if scraping else set())

    def is_out_of_work(self) -> bool:
        """Whether nothing is left to do but what the scheduler may hold."""
        return self._engine._start is None and not self.active_requests()

    def look_at_queue_in(self, seconds: float) -> None:
        """Wake an idle engine, which by itself looks at the queue only every five seconds."""
        self._slot.nextcall.schedule(seconds)


def is_closing(crawler: Crawler) -> bool:
    """Whether the engine is waiting for the last pages' output. No signal says so."""
    slot = _engine(crawler)._slot
    return slot is not None and slot.closing is not None


def scheduler_of(crawler: Crawler) -> BaseScheduler:
    """Return the scheduler of an open spider."""
    engine: Any = _engine(crawler)
    # The public name came with Scrapy 2.19.
    scheduler: BaseScheduler = engine.scheduler if hasattr(engine, "scheduler") else engine._slot.scheduler
    assert scheduler is not None, "the spider is not open"
    return scheduler


def duplicate_filter_of(crawler: Crawler) -> BaseDupeFilter | None:
    """Return the scheduler's duplicate filter, or ``None`` for a project's own scheduler that has none."""
    scheduler: Any = scheduler_of(crawler)
    must_have_one = isinstance(scheduler, Scheduler) or type(scheduler).__module__.startswith("scrapy_redis.")
    return scheduler.df if must_have_one or hasattr(scheduler, "df") else None


def call_errback(crawler: Crawler, request: Request, error: Exception) -> None:
    """Fail a request that was never scheduled, and handle its errback's output as any other."""
    _engine(crawler).scraper.enqueue_scrape(Failure(error), request)  # type: ignore[no-untyped-call]


def pipelines_of(crawler: Crawler) -> Sequence[object]:
    """Return the item pipelines that are switched on."""
    return _engine(crawler).scraper.itemproc.middlewares


def has_live_stats(stats: StatsCollector) -> bool:
    """Whether ``get_stats()`` gives the very dict that ``inc_value`` adds to, as Scrapy's own does."""
    return type(stats) in (StatsCollector, MemoryStatsCollector)


def rules_of(spider: Spider) -> list[Rule]:
    """Return a CrawlSpider's rules with their callbacks looked up. Other spiders have none."""
    return spider._rules if isinstance(spider, CrawlSpider) else []


def is_rule_callback(callback: object, spider: Spider) -> bool:
    """Whether this is the method through which a CrawlSpider reaches each rule's own callback."""
    return isinstance(spider, CrawlSpider) and callback == spider._callback


def is_sitemap_callback(callback: object, spider: Spider) -> bool:
    """Whether this is the method with which a SitemapSpider reads a sitemap."""
    return isinstance(spider, SitemapSpider) and callback == spider._parse_sitemap


def implicit_callback(spider: Spider) -> object:
    """Return the method that Scrapy calls for a request with no callback. It leads to ``parse``."""
    return spider._parse


def reads_responses(spider: Spider) -> bool:
    """Whether the spider's class does anything with a response whose request has no callback."""
    return type(spider).parse is not Spider.parse or type(spider)._parse is not Spider._parse


class CsvExporterWithHooks(CsvItemExporter):
    """Scrapy's CSV exporter, with hooks for its header and its cells."""

    def continue_file(self, item: Any) -> bool:
        """Run before the first item. Return ``True`` if the file has its header already."""
        return False

    def cells(self, values: Iterable[Any]) -> Iterable[Any]:
        """Return what to write for a row, be it the header or an item's serialised values."""
        return super()._build_row(values)

    @property
    def csv_options(self) -> dict[str, Any]:
        """The arguments of the ``csv`` writer, such as its delimiter."""
        return self._kwargs

    def set_columns(self, fields: list[str]) -> None:
        """Export these fields, in this order."""
        # Newer Scrapy warns of a later item's extra fields, but only if the user named no columns.
        self._autodetected_fields = not self.fields_to_export
        self.fields_to_export = fields

    def _write_headers_and_set_fields_to_export(self, item: Any) -> None:
        if not self.continue_file(item):
            super()._write_headers_and_set_fields_to_export(item)

    def _build_row(self, values: Iterable[Any]) -> Iterable[Any]:
        return self.cells(values)


def _engine(crawler: Crawler) -> ExecutionEngine:
    assert crawler.engine is not None
    return crawler.engine
