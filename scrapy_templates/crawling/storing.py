"""Writes a page's clues to the store, without costing the page its items."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.exceptions import CloseSpider
from scrapy.utils.defer import deferred_from_coro

from scrapy_templates.crawling.stored.location import store_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.clues.store import StoredClue


def store_clues(clues: list[StoredClue], crawler: Crawler) -> str | None:
    """Return what went wrong, if anything did."""
    try:
        if clues:
            store_of(crawler).add(clues)
    except CloseSpider as stop:  # Raised from here, it would cut short the page's other output.
        _close(crawler, stop.reason)
        return "the clue store has failed"
    except Exception as error:
        return str(error)
    return None


def _close(crawler: Crawler, reason: str) -> None:
    assert crawler.engine is not None and crawler.spider is not None
    if hasattr(crawler.engine, "close_spider_async"):
        deferred_from_coro(crawler.engine.close_spider_async(reason=reason))
    else:  # Scrapy 2.13
        crawler.engine.close_spider(crawler.spider, reason)
