"""Reads a response with its theme, and makes its items. No error in either can stop the crawl."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy.http import Response

from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.crawling.following.paging import Paging
from scrapy_templates.crawling.meta import FRESH, MERGES, SEARCH, START, THEME, UNLINKED, Merge
from scrapy_templates.crawling.monitoring.health import Health
from scrapy_templates.crawling.monitoring.killed_jobs import KillCheck
from scrapy_templates.crawling.monitoring.last_warnings import LastWarnings
from scrapy_templates.crawling.monitoring.stats import ThemeStats
from scrapy_templates.crawling.reading.media import MediaFields
from scrapy_templates.crawling.reading.start_pages import StartPages
from scrapy_templates.crawling.searching.plan import plan_of
from scrapy_templates.crawling.searching.repeats import Repeats
from scrapy_templates.crawling.seen import Seen, content_digest
from scrapy_templates.crawling.sharing import Patience
from scrapy_templates.errors import TemplatesError
from scrapy_templates.extractor import Hit, Record, Result

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

# A signal, sent with the response whose error has been logged.
page_failed = object()


@dataclass(slots=True)
class Reading:
    """What a response gave. It does not refer to the response, so it can be kept in a weak mapping."""

    theme: CompiledTheme
    # The hits that are to become items.
    hits: list[Hit] = field(default_factory=list)
    # All of the page's records, even those that another search or run has given. Clues go by these.
    records: list[Record] = field(default_factory=list)
    # The site's own next page and total, from a frame's NEXT and COUNT.
    next_url: str | None = None
    total: int | None = None
    # False for a page whose links are left alone, such as one that has been read before.
    is_followed: bool = True
    # The list records that this is a detail page of.
    merges: list[Merge] = field(default_factory=list)
    # Stands for its records, on a page that is checked for repeats.
    digest: str = ""


class PageReader:
    """Runs each response's template or frame once, counts the outcome, and leaves out repeats."""

    def __init__(self, themes: Themes, crawler: Crawler) -> None:
        assert crawler.stats is not None
        self.themes = themes
        self.crawler = crawler
        self.stats = ThemeStats(crawler.stats, themes.by_name.values())
        self._health = Health(crawler)
        # These three only listen to signals, which hold their receivers weakly.
        self._last_warnings = LastWarnings(themes, self.stats, crawler)
        self._patience = Patience(crawler) if themes.follow_links else None
        self._kill_check = KillCheck(crawler) if crawler.settings["JOBDIR"] else None
        self.media = MediaFields(crawler)
        self.seen = Seen(crawler)
        self.start_pages = StartPages(self.seen)
        self.paging = Paging(themes.spider, self.seen, self.stats)
        plan = plan_of(themes.spider)
        self._repeats = Repeats(self.seen) if plan and len(plan.searches) > 1 else None
        self.is_merging = False  # Without ClueMiddleware, list records come out as they are.
        self._readings: WeakKeyDictionary[Response, Reading | None] = WeakKeyDictionary()

    def read(self, response: Response) -> Reading | None:
        """Return the response's theme and hits, or ``None`` if it has no theme. Each is read only once."""
        if response in self._readings:
            return self._readings[response]
        reading = self._readings[response] = self._read(response)
        return reading

    def items(self, reading: Reading, response: Response) -> Iterator[Any]:
        """Yield an item for each hit that is in no merge. One that fails is logged and costs no other."""
        if reading.merges:
            return
        theme = reading.theme
        may_wait = self.is_merging and theme.merge_clues
        for hit in theme.items.fill_columns(reading.hits):
            if may_wait and theme.merges(hit):
                continue
            try:
                item = theme.items.build(hit, response, self.media)
            except Exception as error:
                what = f"Cannot make an item of {hit.record!r} from {response.url}"
                self.report(theme.name, what, error, response)
            else:
                yield item

    def report(self, theme: str, what: str, error: Exception, response: Response | None = None) -> None:
        """Log and count an error that has cost a page some of its output."""
        self.crawler.signals.send_catch_log(page_failed, response=response)
        self.stats.count(theme, "errors")
        # Our own errors say it all, unless they wrap one that the user's code raised.
        traceback = error.__cause__ if isinstance(error, TemplatesError) else error
        extra = {"spider": self.themes.spider}
        logger.error('%s (theme "%s"): %s', what, theme, error, exc_info=traceback, extra=extra)

    def _read(self, response: Response) -> Reading | None:
        if response.request is None:
            return None
        meta = response.request.meta
        try:
            theme = self.themes.for_response(response)
        except TemplatesError as error:
            self.report(str(meta[THEME]), f"Cannot extract from {response.url}", error, response)
            return None
        # Taken out, so that neither the errback nor a copy of the meta completes them again.
        merges = meta.pop(MERGES, [])
        if theme is None and merges:  # The spider handles this error status itself.
            return Reading(self.themes.named(meta[THEME]), is_followed=False, merges=merges)
        if theme is None:
            return None
        self.stats.count(theme.name, "pages")
        reading = self._extract(theme, response, is_detail=bool(merges))
        reading.merges = merges
        if self._repeats is not None and (search := meta.get(SEARCH)):
            is_new = self._repeats.is_new
            contents = theme.contents([hit.record for hit in reading.hits], response.url)
            page_content = content_digest(contents, response)
            reading.hits = [
                hit
                for hit, content in zip(reading.hits, contents, strict=True)
                if hit.bogus or is_new(content, search, response, page_content)
            ]
        return reading

    def _extract(self, theme: CompiledTheme, response: Response, is_detail: bool) -> Reading:
        if theme.extractor is None:
            return Reading(theme)
        try:
            result = theme.run(response)
        except Exception as error:
            self.report(theme.name, f"Cannot extract from {response.url}", error, response)
            return Reading(theme)
        if FRESH in response.meta:
            return self._read_after_click(theme, result, response.meta[FRESH])
        total = None if theme.clicks else result.count  # The clicking checks the total by itself.
        reading = Reading(theme, result.hits, result.records, result.next_url, total)
        if not reading.records and UNLINKED in response.meta:  # The page after the last is no unmatched one.
            self.stats.count(theme.name, "near_misses", result.near_misses)
            return reading
        if not reading.records or self._health.is_watching:
            self._health.note(theme, response, result)
        if self.themes.follow_links and not is_detail:
            return self._read_once(reading, result, response)
        self.stats.count_result(theme.name, result)
        return reading

    def _read_after_click(self, theme: CompiledTheme, result: Result, fresh_places: list[int]) -> Reading:
        """Keep only the hits that the click has brought. The others have come out before."""
        hits = [result.hits[place] for place in fresh_places if place < len(result.hits)]
        fresh = replace(result, hits=hits)
        if hits:
            self.stats.count_result(theme.name, fresh)
        return Reading(theme, hits, fresh.records, fresh.next_url)

    def _read_once(self, reading: Reading, result: Result, response: Response) -> Reading:
        """Leave out the records that this page has given before, in this run or another."""
        theme = reading.theme
        if reading.records:
            reading.digest = content_digest(theme.contents(reading.records, response.url), response)
        if label := response.meta.pop(START, None):
            if reading.records and not self.start_pages.claim(label, reading.digest):
                self.paging.skip_repeated(theme.name, response)
                return Reading(theme, is_followed=False)
            reading.hits = self.start_pages.unread(label, theme, result.hits, response)
            result = replace(result, hits=reading.hits)
        if not self.paging.admit(reading, response):
            return Reading(theme, is_followed=False)
        if reading.records and not result.records:
            self.paging.skip_repeated(theme.name, response)
            return Reading(theme, is_followed=False)
        self.stats.count_result(theme.name, result)
        return reading
