"""The two steps from a response to items, each counted, and neither able to stop the crawl."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scrapy.http import Response
from scrapy.statscollectors import StatsCollector

from scrapy_templates.crawling.stats import ThemeStats
from scrapy_templates.crawling.themes import META_KEY, CompiledTheme, Themes
from scrapy_templates.errors import TemplatesError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Page:
    """What a response gave. It does not refer to the response, so it can be kept in a weak mapping."""

    theme: CompiledTheme
    records: list[dict[str, Any]]


class PageReader:
    def __init__(self, themes: Themes, stats: StatsCollector) -> None:
        self.themes = themes
        self._stats = ThemeStats(stats, themes.by_name.values())

    def read(self, response: Response) -> Page | None:
        """Return the response's theme and plain records, or ``None`` if it has no theme."""
        try:
            theme = self.themes.for_response(response)
        except TemplatesError as error:
            self._report(str(response.meta[META_KEY]), f"Cannot extract from {response.url}", error)
            return None
        if theme is None:
            return None
        self._stats.count(theme.name, "pages")
        return Page(theme, self._extract(theme, response))

    def items(self, page: Page, response: Response) -> Iterator[Any]:
        """Yield an item for each record. One that fails is logged in full and costs no other."""
        for record in page.records:
            try:
                item = page.theme.items.build(record, response)
            except Exception as error:
                self._report(page.theme.name, f"Cannot make an item of {record!r} from {response.url}", error)
            else:
                yield item

    def _extract(self, theme: CompiledTheme, response: Response) -> list[dict[str, Any]]:
        if theme.extractor is None:
            return []
        try:
            extraction = theme.extractor.run(response)
        except Exception as error:
            self._report(theme.name, f"Cannot extract from {response.url}", error)
            return []
        self._stats.count_records(theme.name, extraction.records)
        for refusal in extraction.refusals:
            self._stats.count(theme.name, f"unreadable/{refusal.field}")
        return extraction.records

    def _report(self, theme: str, what: str, error: Exception) -> None:
        self._stats.count(theme, "errors")
        traceback = None if isinstance(error, TemplatesError) else error
        extra = {"spider": self.themes.spider}
        logger.error('%s (theme "%s"): %s', what, theme, error, exc_info=traceback, extra=extra)
