"""Keeps a scrapy-redis worker in the crawl while the others are still finding links."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from scrapy import signals
from scrapy.exceptions import DontCloseSpider
from scrapy.settings import BaseSettings

from scrapy_templates.crawling.compat import EngineSlot

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_PATIENCE = 3.0
_POLL_INTERVAL = 0.05


def has_shared_queue(settings: BaseSettings) -> bool:
    """Whether several workers take their requests from one queue in Redis."""
    return "scrapy_redis" in str(settings["SCHEDULER"])


class Patience:
    """Keeps an idle worker open for a few seconds.

    The queue is empty whenever one worker has the only page, and Scrapy would close all the others.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._idle_since: float | None = None
        self._has_given_up = False  # The spider may still keep itself open, as a RedisSpider does.
        if has_shared_queue(crawler.settings):
            crawler.signals.connect(self._working, signals.request_reached_downloader)
            crawler.signals.connect(self._working, signals.response_received)  # It may come from a cache.
            crawler.signals.connect(self._found_queue_empty, signals.scheduler_empty)
            crawler.signals.connect(self._idle, signals.spider_idle)

    def _working(self) -> None:
        self._idle_since = None
        self._has_given_up = False

    def _found_queue_empty(self) -> None:
        """Look again soon.

        Scrapy next asks for the queue's length. If another worker has added a link in between, it neither
        takes that link nor calls this worker idle, so ``_idle`` would be too late to plan the next look.
        """
        slot = EngineSlot(self._crawler)
        if not self._has_given_up and slot.is_out_of_work():
            slot.look_at_queue_in(_POLL_INTERVAL)

    def _idle(self) -> None:
        self._idle_since = self._idle_since or time.monotonic()
        self._has_given_up = time.monotonic() - self._idle_since >= _PATIENCE
        if not self._has_given_up:
            raise DontCloseSpider
