"""The spider of the one crawl that lasts as long as the picker does."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.settings import BaseSettings

from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.meta import LOGIN
from scrapy_templates.middlewares.login import LoginSpider
from scrapy_templates.picker.fetching.addresses import AddressGuard
from scrapy_templates.picker.fetching.reactor import running_reactor

# Styles, fonts and images share this downloader slot. With the project's delay, a page would take minutes.
RESOURCE_SLOT = "picker resources"
_RESOURCES_AT_ONCE = 8
_NEVER_ENDING = {
    "CLOSESPIDER_TIMEOUT": 0,
    "CLOSESPIDER_ERRORCOUNT": 0,
    "MEMUSAGE_LIMIT_MB": 0,
    # A shared queue could hand it another crawl's requests.
    "SCHEDULER": "scrapy.core.scheduler.Scheduler",
    "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
    # The picker listens on one port, which asks for a token.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


class PickerSpider(LoginSpider):
    """Stays open, and sends no request of its own. It calls ``when_open`` once it can download."""

    name = "templates"
    logins: list[PageRequest]
    when_open: Callable[[Crawler], object]

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        settings.setdict(_NEVER_ENDING, "cmdline")
        # Before the robots.txt middleware, which would fetch from the host first.
        settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", AddressGuard, -1000)
        slot = {RESOURCE_SLOT: {"delay": 0, "concurrency": _RESOURCES_AT_ONCE}}
        settings.set("DOWNLOAD_SLOTS", settings.getdict("DOWNLOAD_SLOTS") | slot, "cmdline")

    def login_for(self, request: Request) -> PageRequest | None:
        return request.meta.get(LOGIN)

    async def start(self) -> AsyncIterator[Any]:
        self.crawler.signals.connect(self.stay_open, signals.spider_idle)
        running_reactor().callWhenRunning(self.when_open, self.crawler)
        return
        yield  # It must be a generator.

    def stay_open(self) -> None:
        raise DontCloseSpider
