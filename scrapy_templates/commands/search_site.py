"""One spider's share of ``scrapy templates search``."""

from __future__ import annotations

from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from scrapy_templates.commands.feed import Feed
from scrapy_templates.commands.fetching import watch
from scrapy_templates.commands.status import Status
from scrapy_templates.crawling.searching.plan import FAILURES, RESULT_PAGES, plan_of
from scrapy_templates.errors import TemplatesError, counted

_AT_LIMIT = "template_limit"
_ERRORS = (FAILURES, "spider_exceptions/count")
_DOUBTS = {
    "templates/canonical/dropped": "could not be built",
    "templates/filter/dropped/error": "could not be compared",
}


class Site:
    def __init__(self, crawler: Crawler, feed: Feed, limit: int | None) -> None:
        self.name, self.results = crawler.spidercls.name, 0
        self._crawler, self._feed, self._limit = crawler, feed, limit
        self._pages = self._lost_items = 0
        self._crashes: list[BaseException] = []
        crawler.signals.connect(self._take, signals.item_scraped)
        crawler.signals.connect(self._count_lost_item, signals.item_error)
        crawler.signals.connect(self._count_page, signals.response_received)

    def start(self, process: Any, arguments: dict[str, str]) -> None:
        self._crashes = watch(process.crawl(self._crawler, **arguments))

    def outcome(self) -> tuple[Status, str]:
        crash = next(iter(self._crashes), None)
        if isinstance(crash, TemplatesError):
            return Status.MISTAKE, f"failed: {crash}"
        if crash:
            return Status.FAILURE, f"failed: {type(crash).__name__}: {crash}"
        assert self._crawler.stats
        stats = self._crawler.stats.get_stats()
        if not self._read_results(stats):
            return Status.FAILURE, "failed: no results page was read"
        found = counted(self.results, "result")
        found += "".join(f", {stats[key]} more {doubt}" for key, doubt in _DOUBTS.items() if stats.get(key))
        if self.results == self._limit:
            return Status.SUCCESS, f"{found} (the limit)"
        if errors := self._lost_items + sum(stats.get(key, 0) for key in _ERRORS):
            return Status.FAILURE, f"{found}, incomplete: {counted(errors, 'error')} in the log"
        if (reason := stats.get("finish_reason")) != "finished":
            return Status.FAILURE, f"{found}, incomplete: stopped by {reason or 'an interruption'}"
        return Status.SUCCESS, found

    def _read_results(self, stats: dict[str, Any]) -> bool:
        if plan_of(self._crawler.spider):
            return bool(stats.get(RESULT_PAGES))
        return bool(self._pages or self.results)

    def _take(self, item: Any) -> None:
        if self.results == self._limit:  # Items under way still arrive while the spider closes.
            return
        try:
            self._feed.write(item)
        except Exception:
            self._count_lost_item()
            raise
        self.results += 1
        if self.results == self._limit:
            self._close()

    def _close(self) -> None:
        engine: Any = self._crawler.engine
        if hasattr(engine, "close_spider_async"):
            deferred_from_coro(engine.close_spider_async(reason=_AT_LIMIT))
        else:  # Scrapy 2.13
            engine.close_spider(self._crawler.spider, _AT_LIMIT)

    def _count_lost_item(self) -> None:
        self._lost_items += 1

    def _count_page(self, response: Response) -> None:
        self._pages += 200 <= response.status < 300 and not response.url.endswith("/robots.txt")
