"""Decides which requests reach the scheduler.

Scrapy's duplicate filter knows nothing of themes and drops merges, so our requests have ``dont_filter``. That
lifts ``allowed_domains`` too. Both rules are applied here instead, to every redirect as well.
"""

from __future__ import annotations

from functools import cached_property

from scrapy import Request, Spider, signals
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.exceptions import IgnoreRequest

from scrapy_templates.crawling.compat import call_errback
from scrapy_templates.crawling.meta import BY_MATCH, CLAIMED, MERGES, REPEATABLE, TAKEN, THEME, TRAIL
from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.seen import Digests
from scrapy_templates.errors import TemplatesError


class Gate:
    """Refuses off-site and repeated requests as they are scheduled."""

    def __init__(self, reader: PageReader) -> None:
        self._reader = reader
        self._crawler = crawler = reader.crawler
        self._followed = Digests()  # The pages that this run's clues have asked for.
        self._started = Digests()  # Its start URLs.
        crawler.signals.connect(self._scheduled, signals.request_scheduled)
        crawler.signals.connect(self._dropped, signals.request_dropped)

    def _scheduled(self, request: Request, spider: Spider) -> None:
        is_ours = request.dont_filter and CLAIMED in request.meta
        if is_ours:
            self._keep_on_site(request, spider)
            if BY_MATCH in request.meta and (matching := self._reader.themes.matching(request.url)):
                request.meta[THEME] = matching.name
        if MERGES in request.meta or not self._reader.themes.follow_links:
            return
        if (theme := self._theme(request)) is None:
            return
        key = self._reader.seen.key(theme, request)
        if not (self._admits_ours(request, key) if is_ours else self._admits_other(request, key)):
            self._reader.stats.count(theme, "duplicate_links")
            if is_ours and TRAIL in request.meta:
                why = f"{request.url} is already part of the crawl"
                self._reader.paging.stop(theme, request.meta[TRAIL], "seen_page", why)
            self._crawler.signals.send_catch_log(signals.request_dropped, request=request, spider=spider)
            raise IgnoreRequest
        if request.meta.get("is_start_request"):
            self._reader.start_pages.mark(request, key)

    def _admits_ours(self, request: Request, key: str) -> bool:
        """Whether a clue's request is its theme's first visit to the page, or may be repeated."""
        if key in request.meta[CLAIMED]:  # A retry, or a redirect that only sets a cookie.
            return True
        request.meta[CLAIMED] = [*request.meta[CLAIMED], key]
        self._followed.add(key)
        return self._reader.seen.add(key) or REPEATABLE in request.meta or TAKEN in request.meta

    def _admits_other(self, request: Request, key: str) -> bool:
        """Whether the spider's own request may pass. It may have reasons to come back, as after a login."""
        self._reader.seen.add(key)
        if not _is_bare_start(request):
            return request.dont_filter or key not in self._followed
        return self._started.add(key) and key not in self._followed

    def _theme(self, request: Request) -> str | None:
        try:
            theme = self._reader.themes.for_request(request, request.url)
        except TemplatesError:  # An unknown theme is reported when its response arrives.
            return None
        return None if theme is None else theme.name

    @cached_property
    def _offsite(self) -> OffsiteMiddleware | None:
        return self._crawler.get_downloader_middleware(OffsiteMiddleware)

    def _keep_on_site(self, request: Request, spider: Spider) -> None:
        """Raise ``IgnoreRequest`` for a request outside ``allowed_domains``."""
        offsite = self._offsite
        if offsite and not offsite.should_follow(request, spider):
            try:
                offsite.request_scheduled(request.replace(dont_filter=False), spider)
            except IgnoreRequest:
                self._fail(request, "it is off-site")
                raise

    def _dropped(self, request: Request) -> None:
        if MERGES in request.meta:
            self._fail(request, "the scheduler refused it")

    def _fail(self, request: Request, why: str) -> None:
        """Account for a request that is not scheduled, since Scrapy calls no errback for it."""
        if MERGES in request.meta:
            call_errback(self._crawler, request, IgnoreRequest(why))
        elif TRAIL in request.meta:
            self._reader.paging.check_count(request.meta[THEME], request.meta[TRAIL])


def _is_bare_start(request: Request) -> bool:
    """Whether it is no more than a start URL."""
    extras = request.callback or request.cb_kwargs or request.cookies or request.headers
    return not extras and request.meta.keys() - {THEME, "depth"} == {"is_start_request"}
