"""Sends a spider's searches, and accounts for each: it is answered, or it is reported."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from scrapy import Request, signals
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from scrapy_templates.clues import Link
from scrapy_templates.crawling.callbacks import bind_method
from scrapy_templates.crawling.config.attributes import adopt_frame
from scrapy_templates.crawling.following.hops import follow
from scrapy_templates.crawling.following.paging import extended_trail, is_past_the_end
from scrapy_templates.crawling.meta import (
    CLAIMED,
    PAGES_READ,
    SEARCH,
    SEARCH_FAILED,
    SEARCH_LOADED,
    THEME,
    TRAIL,
)
from scrapy_templates.crawling.reading.reader import Reading
from scrapy_templates.crawling.searching.plan import FAILURES, RESULT_PAGES, Plan
from scrapy_templates.crawling.seen import content_digest
from scrapy_templates.crawling.sharing import has_shared_queue
from scrapy_templates.crawling.state import state_of
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)


class Sender:
    """Sends each search, after the page that its front end needs first, such as a form's."""

    def __init__(self, plan: Plan, crawler: Crawler) -> None:
        assert crawler.spider is not None and crawler.stats is not None
        self._plan, self._crawler = plan, crawler
        self._spider, self._stats = crawler.spider, crawler.stats
        self._reader = state_of(crawler).reader
        self._unanswered: set[str] = set()
        bind_method(self._spider, SEARCH_LOADED, self._loaded)
        bind_method(self._spider, SEARCH_FAILED, self._failed)
        for key in (RESULT_PAGES, FAILURES):
            self._stats.set_value(key, 0)
        crawler.signals.connect(self._dropped, signals.request_dropped)
        crawler.signals.connect(self._idle, signals.spider_idle)

    def start(self) -> Iterator[Request]:
        """Yield the first request of each search."""
        for search in self._plan.searches:
            self._unanswered.add(search)
            # A site may keep the current search in the session.
            meta = {SEARCH: search} | ({"cookiejar": search} if len(self._plan.searches) > 1 else {})
            if self._plan.first_url is None:
                yield from self._send(meta, None)
            else:
                request = self._request(Link(self._plan.first_url), {**meta, THEME: None})
                yield request.replace(callback=getattr(self._spider, SEARCH_LOADED))

    def answered(self, response: Response) -> None:
        """Account for a response to one of a search's requests."""
        assert response.request is not None
        if is_past_the_end(response.request, response.status):
            return
        if not 200 <= response.status < 300:
            self._report(response.meta[SEARCH], f"{response.url} gave HTTP status {response.status}")
        elif response.request.callback != getattr(self._spider, SEARCH_LOADED):
            self._unanswered.discard(response.meta[SEARCH])
            self._stats.inc_value(RESULT_PAGES)

    def next_page(self, reading: Reading, response: Response) -> Iterator[Request]:
        """Page as the front end does, unless the spider does it."""
        theme, search = reading.theme, response.meta[SEARCH]
        if not reading.records or theme.has_next or any(clue.pages for clue in theme.clues):
            return
        if search not in self._plan.searches:  # It was queued by a run with other arguments.
            return
        pages_read = response.meta.get(PAGES_READ, 0) + 1
        if link := self._plan.front_end.next_link(self._plan.searches[search], pages_read):
            content = content_digest(theme.contents(reading.records, response.url), response)
            trail = extended_trail(response, content, len(reading.records), reading.total)
            meta = {SEARCH: search, PAGES_READ: pages_read, TRAIL: trail, THEME: theme.name}
            yield follow(response, link, meta).replace(errback=getattr(self._spider, SEARCH_FAILED))

    def _loaded(self, response: Any) -> Iterator[Request]:
        """The callback of the page that the front end needs first."""
        if 200 <= response.status < 300 and response.meta[SEARCH] in self._plan.searches:
            response.meta["depth"] = -1  # DEPTH_LIMIT counts from the first results page.
            yield from self._send({SEARCH: response.meta[SEARCH]}, response)

    def _send(self, meta: dict[str, Any], page: Response | None) -> Iterator[Request]:
        try:
            link = self._plan.front_end.link(self._plan.searches[meta[SEARCH]], page)
            if self._reader is not None:
                adopt_frame(self._reader.themes, self._crawler.settings)
            request = self._request(link, meta) if page is None else self._submission(link, meta, page)
        except (TemplatesError, ValueError) as error:
            self._report(meta[SEARCH], str(error) if page is None else f"{page.url}: {error}")
        else:
            yield request

    def _request(self, link: Link, meta: dict[str, Any]) -> Request:
        errback = getattr(self._spider, SEARCH_FAILED)
        options: dict[str, Any] = {"method": link.method, "body": link.body, "headers": list(link.headers)}
        return Request(link.url, meta=meta, errback=errback, dont_filter=True, **options)

    def _submission(self, link: Link, meta: dict[str, Any], page: Response) -> Request:
        """Return the request for a search, in the session of the page that held its form."""
        request = follow(page, link, meta).replace(errback=getattr(self._spider, SEARCH_FAILED))
        del request.meta[CLAIMED]  # Like a start URL, it is sent on every run.
        offsite = self._crawler.get_downloader_middleware(OffsiteMiddleware)
        if offsite and not offsite.should_follow(request, self._spider):
            raise TemplatesError(f"the search goes to {request.url}, which is not in allowed_domains")
        return request

    def _failed(self, failure: Any) -> None:
        """The errback of a search's requests."""
        request, error = failure.request, failure.value
        status = error.response.status if isinstance(error, HttpError) else None
        if is_past_the_end(request, status):
            return
        if self._reader is not None and TRAIL in request.meta:
            self._reader.paging.check_count(request.meta[THEME], request.meta[TRAIL])
        if status == 404 and PAGES_READ in request.meta:  # No link promised this page.
            return
        why = f"HTTP status {status}" if status else f"{type(error).__name__}: {error}"
        self._report(request.meta[SEARCH], f"{request.url} gave {why}")

    def _dropped(self, request: Request) -> None:
        if request.meta.get(SEARCH) in self._unanswered:
            self._report(request.meta[SEARCH], f"the scheduler refused {request.url}")

    def _idle(self) -> None:
        """Report the searches that got no answer. If all have failed, close with "search_failed"."""
        # A shared queue may have handed them to another worker.
        if not has_shared_queue(self._crawler.settings):
            for search in sorted(self._unanswered):
                self._report(search, "its request was dropped, as one longer than URLLENGTH_LIMIT is")
        if self._stats.get_value(FAILURES) and not self._stats.get_value(RESULT_PAGES):
            raise CloseSpider("search_failed")

    def _report(self, search: str, why: str) -> None:
        self._unanswered.discard(search)
        self._stats.inc_value(FAILURES)
        logger.error('A search of "%s" failed: %s', self._spider.name, why, extra={"spider": self._spider})
