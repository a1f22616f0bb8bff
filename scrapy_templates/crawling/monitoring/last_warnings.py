"""Warns, as a crawl ends, of the themes that never matched and the fields that were never filled."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from scrapy import signals

from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.crawling.monitoring.stats import ThemeStats
from scrapy_templates.crawling.sharing import has_shared_queue
from scrapy_templates.crawling.stored.settings import TAKE_CLUES

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)


class LastWarnings:
    """Reads each theme's stats when the spider closes."""

    def __init__(self, themes: Themes, stats: ThemeStats, crawler: Crawler) -> None:
        self._themes, self._stats, self._settings = themes, stats, crawler.settings
        crawler.signals.connect(self._closed, signals.spider_closed)

    def _closed(self, reason: str) -> None:
        is_whole = reason == "finished" and not self._is_part_of_a_crawl()
        for theme in self._themes.by_name.values():
            if theme.extractor is not None and (fault := self._fault(theme, is_whole)):
                logger.warning('Theme "%s" %s', theme.name, fault, extra={"spider": self._themes.spider})

    def _fault(self, theme: CompiledTheme, is_whole: bool) -> str | None:
        """Return what is wrong with a theme, if anything. ``is_whole`` says that this run saw every page."""

        def counted(key: str) -> int:
            return self._stats.value(theme.name, key)

        if records := counted("records"):
            empty = ", ".join(f'"{field}"' for field in theme.fields if not counted(f"filled/{field}"))
            return f"never filled {empty} (records: {records})" if empty else None
        if counted("unmatched_pages") or counted("errors"):
            return f"never matched (pages: {counted('pages')})"
        return "never matched: no page got this theme" if is_whole and not counted("pages") else None

    def _is_part_of_a_crawl(self) -> bool:
        """Whether a theme's pages may have gone to another worker, or another run."""
        is_shared = has_shared_queue(self._settings)
        return bool(
            self._themes.has_later_clues
            or is_shared
            or self._settings[TAKE_CLUES]
            or self._settings["JOBDIR"]
        )
