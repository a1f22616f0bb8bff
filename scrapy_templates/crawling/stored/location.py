"""Gives a crawl its clue store."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy import signals
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.project import project_data_dir

from scrapy_templates.clues.store import ClueStore, StoredClue, StoreError, open_store
from scrapy_templates.crawling.compat import close_spider
from scrapy_templates.mistakes import naming

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

STORE_FAILED = "clue_store_failed"
_SETTING = "TEMPLATE_CLUE_STORE"


def store_for(settings: BaseSettings, spider: str) -> ClueStore:
    """Open the store that the settings name. The caller closes it."""
    with naming(_SETTING):
        return open_store(str(settings.get(_SETTING) or _default_file()), spider)


class CrawlStore:
    """A store whose failure ends the crawl, since going on would lose clues."""

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.spider is not None
        self._crawler, self._spider = crawler, crawler.spider
        self.clues = store_for(crawler.settings, crawler.spider.name)
        self.has_failed = False
        self.is_borrowed = False  # Then the borrower closes it.
        crawler.signals.connect(self._close, signals.engine_stopped)

    def add(self, clues: Iterable[StoredClue]) -> int:
        """Store clues. If the store fails, close the spider and raise ``StoreError``."""
        try:
            return self.clues.add(clues)
        except StoreError as error:
            self.report(error)
            close_spider(self._crawler, STORE_FAILED)
            raise

    def report(self, error: StoreError) -> None:
        """Log the store's first failure."""
        if not self.has_failed:
            logger.error("Stopping the crawl: %s", error, extra={"spider": self._spider})
        self.has_failed = True

    def _close(self) -> None:
        if not self.is_borrowed:
            self.clues.close()


def _default_file() -> Path:
    try:
        return Path(project_data_dir(), "clues.sqlite")
    except (NotConfigured, OSError):
        raise StoreError(
            "there is no project folder to keep stored clues in; set this to a SQLite file or a redis:// URL"
        ) from None
