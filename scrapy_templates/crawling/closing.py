"""Ends a crawl early, once the pages in progress have given their items."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.utils.defer import deferred_from_coro

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


def close_spider(crawler: Crawler, reason: str) -> None:
    engine = crawler.engine
    assert engine is not None and crawler.spider is not None
    if hasattr(engine, "close_spider_async"):
        deferred_from_coro(engine.close_spider_async(reason=reason))
    else:  # Scrapy 2.13
        engine.close_spider(crawler.spider, reason)
