"""The one object that a crawl's middlewares and pipelines share."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from scrapy import Request, signals

from scrapy_templates.canonical.origins import Origins
from scrapy_templates.crawling.config.attributes import read_themes
from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.stored.location import CrawlStore

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.clues.store import StoredClue
    from scrapy_templates.crawling.browser.tab import Tab

_ATTRIBUTE = "_templates_state"


def state_of(crawler: Crawler) -> CrawlState:
    """Return the crawl's state. Scrapy gives each component only the crawler, so it is kept there."""
    if not hasattr(crawler, _ATTRIBUTE):
        setattr(crawler, _ATTRIBUTE, CrawlState(crawler))
    state: CrawlState = getattr(crawler, _ATTRIBUTE)
    return state


class CrawlState:
    """Each part is made when a component first asks for it, so a crawl pays only for those it uses."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        # The browser tabs that stay open from a page's download until its buttons have been pressed.
        self.tabs: WeakKeyDictionary[Request, Tab] = WeakKeyDictionary()

    @cached_property
    def reader(self) -> PageReader | None:
        """What reads each response, or ``None`` if the spider has no themes."""
        spider = self._crawler.spider  # None in scrapy shell.
        themes = None if spider is None else read_themes(spider, self._crawler.settings)
        if themes is None:
            return None
        return PageReader(themes, self._crawler)

    @cached_property
    def origins(self) -> Origins:
        """The page of each item that is on its way to ``CanonicalPipeline``."""
        origins = Origins()
        self._crawler.signals.connect(origins.take, signals.item_dropped)
        return origins

    def open_store(self) -> CrawlStore:
        """Return the clue store. Call this at start-up, to stop the crawl on a store that cannot be used."""
        return self._store

    def store_clues(self, clues: list[StoredClue]) -> str | None:
        """Store clues. Return what went wrong, since raising would cost the page its other output."""
        try:
            self._store.add(clues)
        except Exception as error:
            return str(error)
        return None

    @cached_property
    def _store(self) -> CrawlStore:
        return CrawlStore(self._crawler)
