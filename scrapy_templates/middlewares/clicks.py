"""The spider middleware for ``Click``."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from scrapy_templates.crawling.browser.browser import close_page
from scrapy_templates.crawling.browser.presses import Clicking
from scrapy_templates.crawling.callbacks import command_of
from scrapy_templates.crawling.state import state_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class ClickMiddleware:
    """Follows ``Click`` clues after a page's own output, then closes its browser page.

    No click waits in the scheduler, so a browser with few pages to spare cannot lock the crawl.
    """

    def __init__(self, crawler: Crawler) -> None:
        state = state_of(crawler)
        if state.reader is None or not state.reader.themes.has_clicks:
            raise NotConfigured
        self._reader = state.reader
        self._tabs = state.tabs
        # scrapy parse and scrapy check look at one page, and would not see what a click brings.
        self._may_click = command_of(crawler.spider) is None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> ClickMiddleware:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        failure = None
        try:
            async for output in result:
                yield output
        except Exception as error:  # A callback's mistake on one page must not cost the others.
            failure = error
        async for request in self._click(response):
            yield request
        if failure:
            raise failure

    async def _click(self, response: Response) -> AsyncIterator[Request]:
        if response.request is None or (tab := self._tabs.pop(response.request, None)) is None:
            return
        try:
            if self._may_click and (reading := self._reader.read(response)) and reading.is_followed:
                async for request in Clicking(self._reader, reading.theme, response, tab).requests():
                    yield request
        finally:
            await close_page(self._reader.crawler, tab.page)
