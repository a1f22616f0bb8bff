"""The spider middleware for ``TEMPLATE_TAKE_CLUES``."""

from __future__ import annotations

import logging
import time
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider, signals
from scrapy.exceptions import CloseSpider, DontCloseSpider, NotConfigured
from scrapy.http import Response

from scrapy_templates.clues.store import Taken
from scrapy_templates.crawling.compat import EngineSlot, scheduler_of
from scrapy_templates.crawling.following.hops import request_for_stored
from scrapy_templates.crawling.following.paging import is_past_the_end
from scrapy_templates.crawling.reading.reader import page_failed
from scrapy_templates.crawling.state import state_of
from scrapy_templates.crawling.stored.feeds import Feeds
from scrapy_templates.crawling.stored.location import STORE_FAILED
from scrapy_templates.crawling.stored.progress import Progress
from scrapy_templates.crawling.stored.settings import TAKE_CLUES
from scrapy_templates.crawling.stored.worker import Worker
from scrapy_templates.errors import TemplatesError
from scrapy_templates.mistakes import naming

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_SAVES = 0.5


class TakingMiddleware:
    """Works through a theme's stored clues, in place of the start requests."""

    _feeds: Feeds

    def __init__(self, crawler: Crawler, theme: str) -> None:
        self._crawler = crawler
        self._theme = theme
        self._store = state_of(crawler).open_store()
        self._worker = Worker(self._store, theme)
        self._progress = Progress()
        self._next_save = 0.0
        self._has_taken = False
        crawler.signals.connect(self._open, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        theme = crawler.settings.get(TAKE_CLUES)
        if not theme or crawler.spider is None:
            raise NotConfigured
        reader = state_of(crawler).reader
        with naming(TAKE_CLUES):
            if reader is None:
                raise TemplatesError(f'the spider "{crawler.spider.name}" has no themes')
            reader.themes.named(theme)
        return cls(crawler, theme)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        """Yield nothing: Scrapy would read all the clues ahead, and leave none for other workers."""
        return
        yield

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        if response.request is not None and 200 <= response.status < 300:
            self._progress.answered(response.request)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, Request) and response.request is not None:
                self._progress.lead_on(response.request, output)
            yield output

    def _open(self) -> None:
        self._feeds = Feeds(self._crawler)
        # The engine forgets these two before it stops.
        self._slot = EngineSlot(self._crawler)
        self._scheduler = scheduler_of(self._crawler)
        self._worker.start()
        connect = self._crawler.signals.connect
        connect(self._progress.scheduled, signals.request_scheduled)
        connect(self._progress.sent, signals.request_reached_downloader)
        connect(self._received, signals.response_received)
        for signal in (signals.item_error, signals.spider_error, page_failed):
            connect(self._progress.failed, signal)
        connect(self._check_export, signals.item_scraped)
        connect(self._refill, signals.scheduler_empty)
        connect(self._idle, signals.spider_idle)
        connect(self._close, signals.engine_stopped)

    def _received(self, response: Response, request: Request) -> None:
        if is_past_the_end(request, response.status):
            self._progress.answered(request)

    def _check_export(self, item: Any, response: Any) -> None:
        if not self._feeds.has_exported(item):
            self._progress.failed(response)

    def _refill(self) -> None:
        """Take more clues when the scheduler has run empty, and end those that have no request left."""
        if not self._scheduler.has_pending_requests():
            self._feeds.hold(self._progress.end_all_but(self._slot.active_requests()))
        if time.monotonic() >= self._next_save:
            self._save()
        self._take()

    def _end_all_but_queued(self) -> None:
        """Ask the scheduler what is left, since no signal tells of an off-site or forbidden request."""
        scheduler = self._scheduler
        queued = set(iter(scheduler.next_request, None))
        if not scheduler.has_pending_requests():
            self._feeds.hold(self._progress.end_all_but(queued | self._slot.active_requests()))

    def _take(self) -> None:
        for taken in self._worker.take(self._crawler.settings.getint("CONCURRENT_REQUESTS") or 16):
            self._has_taken = True
            self._send(taken)

    def _send(self, taken: Taken) -> None:
        request = request_for_stored(taken.clue, self._crawler)
        self._progress.begin(taken.ticket, request)
        assert self._crawler.engine is not None
        self._crawler.engine.crawl(request)

    def _save(self) -> None:
        """Tell the store of the clues whose items are safe in the feeds."""
        self._worker.finish(self._feeds.release())
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def _idle(self) -> None:
        """Keep the spider open while any clue is unfinished, or may come back from a dead worker."""
        self._save()
        self._take()  # A clue that gained a list record while it was taken is back at start.
        is_waiting = not self._store.has_failed and (self._progress or self._worker.suspects_a_dead_worker())
        if self._store.has_failed:
            raise CloseSpider(STORE_FAILED)
        if is_waiting:
            raise DontCloseSpider
        if not self._has_taken:
            extra = {"spider": self._crawler.spider}
            message = 'No clues of the theme "%s" are waiting in %s'
            logger.info(message, self._theme, self._store.clues.name, extra=extra)

    def _close(self) -> None:
        try:
            self._end_all_but_queued()
            self._save()
        finally:
            self._worker.stop()
