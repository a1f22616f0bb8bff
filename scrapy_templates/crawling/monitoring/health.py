"""Raises the alarm when pages stop matching."""

from __future__ import annotations

import logging
from collections import Counter
from typing import TYPE_CHECKING

from scrapy.http import Response

from scrapy_templates.crawling.compat import close_spider
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.meta import PAGES_READ
from scrapy_templates.crawling.monitoring.failed_pages import MOST_KEPT, FailedPages
from scrapy_templates.extractor import Result
from scrapy_templates.mistakes import expected, naming

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

DRIFT = "template_drift"
_MAX_UNMATCHED = "TEMPLATE_MAX_UNMATCHED"
_PAGES_DIR = "TEMPLATE_FAILED_PAGES_DIR"
_MOST_EXPLAINED = 3


class Health:
    """Explains and saves the pages that give no record, and stops the crawl after too many in a row."""

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.spider is not None
        self._crawler, self._extra = crawler, {"spider": crawler.spider}
        with naming(_MAX_UNMATCHED):
            self._limit = _limit(crawler.settings[_MAX_UNMATCHED])
        with naming(_PAGES_DIR):
            folder = crawler.settings[_PAGES_DIR]
            self._pages = FailedPages(folder, crawler.spider.name) if folder else None
        self._unmatched: Counter[str] = Counter()
        self._in_a_row: Counter[str] = Counter()
        self._has_drifted = False
        # Until a page has given no records, those that give some need not be noted.
        self.is_watching = False

    def note(self, theme: CompiledTheme, response: Response, result: Result) -> None:
        """Take note of what a page gave."""
        if result.records:
            self._in_a_row[theme.name] = 0
        elif not _is_rightly_empty(response, result):
            self.is_watching = True
            self._unmatched[theme.name] += 1
            self._in_a_row[theme.name] += 1
            self._explain(theme, response, result)
            self._save(theme.name, response)
            self._check_drift(theme.name, response)

    def _explain(self, theme: CompiledTheme, response: Response, result: Result) -> None:
        if self._unmatched[theme.name] > _MOST_EXPLAINED:
            return
        assert theme.extractor is not None
        try:
            why = "Every hit is bogus." if result.hits else theme.extractor.explain(response)
        except Exception as error:  # A frame's callbacks run again, and are the user's code.
            why = f"It cannot be explained: {error!r}"
        logger.warning('No records on %s (theme "%s"):\n%s', response.url, theme.name, why, extra=self._extra)

    def _save(self, theme: str, response: Response) -> None:
        # The page that ends the crawl is worth keeping, however many came before.
        if self._pages is None or (
            self._unmatched[theme] > MOST_KEPT and not self._has_just_reached_limit(theme)
        ):
            return
        try:
            logger.info("Saved %s as %s", response.url, self._pages.save(theme, response), extra=self._extra)
        except OSError as error:
            logger.warning("%s: cannot save %s: %s", _PAGES_DIR, response.url, error, extra=self._extra)

    def _has_just_reached_limit(self, theme: str) -> bool:
        return self._in_a_row[theme] == self._limit and not self._has_drifted

    def _check_drift(self, theme: str, response: Response) -> None:
        if self._has_just_reached_limit(theme):
            self._has_drifted = True
            message = 'Stopping the crawl: theme "%s" has reached %s (%d unmatched in a row) at %s'
            logger.error(message, theme, _MAX_UNMATCHED, self._limit, response.url, extra=self._extra)
            close_spider(self._crawler, DRIFT)


def _is_rightly_empty(response: Response, result: Result) -> bool:
    """The site says that it has nothing, or a search has asked for a page that no link promised."""
    return result.count == 0 or PAGES_READ in response.meta


def _limit(value: object) -> int:
    """Read ``TEMPLATE_MAX_UNMATCHED``."""
    text = "0" if value in (None, "") else str(value).strip()
    if not text.isdecimal():
        raise expected("a whole number of pages, or 0 for no limit", value)
    return int(text)
