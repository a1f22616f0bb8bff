"""The two steps from a response to items, each counted, and neither able to stop the crawl."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy.http import Response

from scrapy_templates.crawling.attributes import read_themes
from scrapy_templates.crawling.callbacks import supply_parse
from scrapy_templates.crawling.hits import Hit, Record, good_records
from scrapy_templates.crawling.paging import Paging
from scrapy_templates.crawling.stats import ThemeStats
from scrapy_templates.crawling.themes import META_KEY, CompiledTheme, Themes
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

_SHARED = "_templates_reader"


@dataclass(frozen=True)
class Page:
    """What a response gave. It does not refer to the response, so it can be kept in a weak mapping."""

    theme: CompiledTheme
    hits: list[Hit] = field(default_factory=list)
    next_url: str | None = None

    @property
    def records(self) -> list[Record]:
        return good_records(self.hits)


def reader_of(crawler: Crawler) -> PageReader | None:
    """Return the one reader that a crawl's components share, or ``None`` if its spider has no themes."""
    if not hasattr(crawler, _SHARED):
        spider = crawler.spider  # None in scrapy shell.
        themes = None if spider is None else read_themes(spider, crawler.settings)
        if themes is None:
            return None
        supply_parse(themes.spider)
        setattr(crawler, _SHARED, PageReader(themes, crawler))
    reader: PageReader = getattr(crawler, _SHARED)
    return reader


class PageReader:
    def __init__(self, themes: Themes, crawler: Crawler) -> None:
        assert crawler.stats is not None and crawler.request_fingerprinter is not None
        self.themes = themes
        self._stats = ThemeStats(crawler.stats, themes.by_name.values())
        self.paging = Paging(themes.spider, crawler.request_fingerprinter, self._stats)
        self._pages: WeakKeyDictionary[Response, Page | None] = WeakKeyDictionary()

    def read(self, response: Response) -> Page | None:
        """Return the response's theme and hits, or ``None`` if it has no theme. Each is read only once."""
        if response not in self._pages:
            self._pages[response] = self._read(response)
        return self._pages[response]

    def items(self, page: Page, response: Response) -> Iterator[Any]:
        """Yield an item for each hit. One that fails is logged in full and costs no other."""
        for hit in page.theme.items.fill_columns(page.hits):
            try:
                item = page.theme.items.build(hit, response)
            except Exception as error:
                what = f"Cannot make an item of {hit.record!r} from {response.url}"
                self._report(page.theme.name, what, error)
            else:
                yield item

    def _read(self, response: Response) -> Page | None:
        try:
            theme = self.themes.for_response(response)
        except TemplatesError as error:
            self._report(str(response.meta[META_KEY]), f"Cannot extract from {response.url}", error)
            return None
        if theme is None:
            return None
        self._stats.count(theme.name, "pages")
        return self._extract(theme, response)

    def _extract(self, theme: CompiledTheme, response: Response) -> Page:
        if theme.finder is None:
            return Page(theme)
        try:
            found = theme.finder.find(response)
        except Exception as error:
            self._report(theme.name, f"Cannot extract from {response.url}", error)
            return Page(theme)
        if not self.paging.admit(theme, response, good_records(found.hits)):
            return Page(theme)
        self._stats.count_findings(theme.name, found)
        return Page(theme, found.hits, found.next_url)

    def _report(self, theme: str, what: str, error: Exception) -> None:
        self._stats.count(theme, "errors")
        # Our own errors say it all, unless they wrap one that the user's code raised.
        traceback = error.__cause__ if isinstance(error, TemplatesError) else error
        extra = {"spider": self.themes.spider}
        logger.error('%s (theme "%s"): %s', what, theme, error, exc_info=traceback, extra=extra)
