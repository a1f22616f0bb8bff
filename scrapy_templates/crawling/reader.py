"""The two steps from a response to items, each counted, and neither able to stop the crawl."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy.http import Response

from scrapy_templates.crawling.browser.records import FRESH_KEY, only_fresh
from scrapy_templates.crawling.callbacks import supply_parse
from scrapy_templates.crawling.config.attributes import read_themes
from scrapy_templates.crawling.config.themes import META_KEY, CompiledTheme, Themes
from scrapy_templates.crawling.health import Health
from scrapy_templates.crawling.killed_jobs import KillCheck
from scrapy_templates.crawling.media import MediaFields
from scrapy_templates.crawling.meta import MERGES, SEARCH
from scrapy_templates.crawling.paging import Paging
from scrapy_templates.crawling.reading.hits import Findings, Hit, Record, good_records
from scrapy_templates.crawling.searching.plan import plan_of
from scrapy_templates.crawling.searching.repeats import Repeats
from scrapy_templates.crawling.seen import Seen
from scrapy_templates.crawling.sharing import Patience
from scrapy_templates.crawling.start_pages import StartPages
from scrapy_templates.crawling.stats import ThemeStats
from scrapy_templates.crawling.verdict import Verdict
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.crawling.merges import Merge

logger = logging.getLogger(__name__)

_SHARED = "_templates_reader"

# A signal, sent with the response whose error has been logged.
page_failed = object()


@dataclass(frozen=True)
class Page:
    """What a response gave. It does not refer to the response, so it can be kept in a weak mapping."""

    theme: CompiledTheme
    hits: list[Hit] = field(default_factory=list)
    next_url: str | None = None
    total: int | None = None
    is_followed: bool = True
    merges: list[Merge] = field(default_factory=list)  # The list records that it is a detail page of.
    all_hits: list[Hit] | None = None  # With those that another search or run has given, for paging to go by.

    @property
    def records(self) -> list[Record]:
        return good_records(self.all_hits or self.hits)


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
        assert crawler.stats is not None
        self.themes = themes
        self.crawler = crawler
        self.stats = ThemeStats(crawler.stats, themes.by_name.values())
        self._health = Health(crawler)
        self._verdict = Verdict(themes, self.stats, crawler)  # Signals hold their receivers weakly.
        self._patience = Patience(crawler) if themes.follow_links else None
        self._kill_check = KillCheck(crawler) if crawler.settings["JOBDIR"] else None
        self.media = MediaFields(crawler)
        self.seen = Seen(crawler)
        self.start_pages = StartPages(self.seen)
        self.paging = Paging(themes.spider, self.seen, self.stats)
        plan = plan_of(themes.spider)
        self._repeats = Repeats(self.seen) if plan and len(plan.searches) > 1 else None
        self.is_merging = False  # Without ClueMiddleware, list records come out as they are.
        self._pages: WeakKeyDictionary[Response, Page | None] = WeakKeyDictionary()

    def read(self, response: Response) -> Page | None:
        """Return the response's theme and hits, or ``None`` if it has no theme. Each is read only once."""
        if response not in self._pages:
            self._pages[response] = self._read(response)
        return self._pages[response]

    def items(self, page: Page, response: Response) -> Iterator[Any]:
        """Yield an item for each hit that is in no merge. One that fails is logged and costs no other."""
        for hit in [] if page.merges else page.theme.items.fill_columns(page.hits):
            if self.is_merging and page.theme.merges(hit):
                continue
            try:
                item = page.theme.items.build(hit, response, self.media)
            except Exception as error:
                what = f"Cannot make an item of {hit.record!r} from {response.url}"
                self.report(page.theme.name, what, error, response)
            else:
                yield item

    def _read(self, response: Response) -> Page | None:
        try:
            theme = self.themes.for_response(response)
        except TemplatesError as error:
            self.report(str(response.meta[META_KEY]), f"Cannot extract from {response.url}", error, response)
            return None
        # Taken out, so that neither the errback nor a copy of the meta completes them again.
        merges = response.meta.pop(MERGES, []) if response.request else []
        if theme is None and merges:  # The spider handles this error status itself.
            return Page(self.themes.named(response.meta[META_KEY]), is_followed=False, merges=merges)
        if theme is None:
            return None
        self.stats.count(theme.name, "pages")
        page = self._extract(theme, response, is_detail=bool(merges))
        return self._without_repeats(replace(page, merges=merges) if merges else page, response)

    def _without_repeats(self, page: Page, response: Response) -> Page:
        if self._repeats is None or not (search := response.meta.get(SEARCH)):
            return page
        new = [hit for hit in page.hits if hit.bogus or self._repeats.is_new(hit.record, search, response)]
        return replace(page, hits=new, all_hits=page.all_hits or page.hits)

    def _extract(self, theme: CompiledTheme, response: Response, is_detail: bool) -> Page:
        if theme.finder is None:
            return Page(theme)
        try:
            found = theme.finder.find(response)
        except Exception as error:
            self.report(theme.name, f"Cannot extract from {response.url}", error, response)
            return Page(theme)
        if FRESH_KEY in response.meta:  # A click has led here, and what was there before has come out.
            if (found := only_fresh(found, response)).hits:
                self.stats.count_findings(theme.name, found)
            return Page(theme, found.hits, found.next_url)
        self._health.note(theme, response, found)
        page = Page(theme, found.hits, found.next_url, None if theme.clicks else found.total)
        if self.themes.follow_links and not is_detail:
            return self._read_once(page, found, response)
        self.stats.count_findings(theme.name, found)
        return page

    def _read_once(self, page: Page, found: Findings, response: Response) -> Page:
        """Leave out the records that this page has given before."""
        theme, records = page.theme, page.records
        unread = self.start_pages.unread(theme, page.hits, response)
        if not self.paging.admit(theme.name, response, records):
            return Page(theme, is_followed=False)
        if records and not good_records(unread):
            self.paging.skip_repeated(theme.name, response)
            return Page(theme, is_followed=False)
        self.stats.count_findings(theme.name, found._replace(hits=unread))
        return replace(page, hits=unread, all_hits=page.hits)

    def report(self, theme: str, what: str, error: Exception, response: Response | None = None) -> None:
        self.crawler.signals.send_catch_log(page_failed, response=response)
        self.stats.count(theme, "errors")
        # Our own errors say it all, unless they wrap one that the user's code raised.
        traceback = error.__cause__ if isinstance(error, TemplatesError) else error
        extra = {"spider": self.themes.spider}
        logger.error('%s (theme "%s"): %s', what, theme, error, exc_info=traceback, extra=extra)
