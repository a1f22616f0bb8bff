"""Raises the alarm when pages stop matching."""

from __future__ import annotations

import logging
from collections import Counter
from typing import TYPE_CHECKING

from scrapy.http import Response

from scrapy_templates.crawling.closing import close_spider
from scrapy_templates.crawling.config.mistakes import expected, naming
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.failed_pages import MOST_KEPT, FailedPages
from scrapy_templates.crawling.meta import PAGES_READ
from scrapy_templates.crawling.reading.hits import Findings, good_records

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

DRIFT = "template_drift"
_MAX_UNMATCHED = "TEMPLATE_MAX_UNMATCHED"
_PAGES_DIR = "TEMPLATE_FAILED_PAGES_DIR"
_MOST_EXPLAINED = 3


class Health:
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

    def note(self, theme: CompiledTheme, response: Response, found: Findings) -> None:
        if good_records(found.hits):
            self._in_a_row[theme.name] = 0
        elif not _is_rightly_empty(response, found):
            self._unmatched[theme.name] += 1
            self._in_a_row[theme.name] += 1
            self._explain(theme, response, found)
            self._save(theme.name, response)
            self._check_drift(theme.name, response)

    def _explain(self, theme: CompiledTheme, response: Response, found: Findings) -> None:
        if self._unmatched[theme.name] > _MOST_EXPLAINED:
            return
        assert theme.extractor is not None
        try:
            why = "Every hit is bogus." if found.hits else theme.extractor.explain(response)
        except Exception as error:  # A frame's callbacks run again, and are the user's code.
            why = f"It cannot be explained: {error!r}"
        logger.warning('No records on %s (theme "%s"):\n%s', response.url, theme.name, why, extra=self._extra)

    def _save(self, theme: str, response: Response) -> None:
        # The page that ends the crawl is worth keeping, however many came before.
        if self._pages is None or (self._unmatched[theme] > MOST_KEPT and not self._is_last_straw(theme)):
            return
        try:
            logger.info("Saved %s as %s", response.url, self._pages.save(theme, response), extra=self._extra)
        except OSError as error:
            logger.warning("%s: cannot save %s: %s", _PAGES_DIR, response.url, error, extra=self._extra)

    def _is_last_straw(self, theme: str) -> bool:
        return self._in_a_row[theme] == self._limit and not self._has_drifted

    def _check_drift(self, theme: str, response: Response) -> None:
        if self._is_last_straw(theme):
            self._has_drifted = True
            message = 'Stopping the crawl: theme "%s" has reached %s (%d unmatched in a row) at %s'
            logger.error(message, theme, _MAX_UNMATCHED, self._limit, response.url, extra=self._extra)
            close_spider(self._crawler, DRIFT)


def _is_rightly_empty(response: Response, found: Findings) -> bool:
    """The site says that it has nothing, or a search has asked for a page that no link promised."""
    return found.total == 0 or PAGES_READ in response.meta


def _limit(value: object) -> int:
    text = "0" if value in (None, "") else str(value).strip()
    if not text.isdecimal():
        raise expected("a whole number of pages, or 0 for no limit", value)
    return int(text)
