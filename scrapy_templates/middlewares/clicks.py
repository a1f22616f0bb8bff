from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from scrapy_templates.crawling.browser.browser import Browser
from scrapy_templates.crawling.browser.presses import Clicking
from scrapy_templates.crawling.callbacks import command_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class ClickMiddleware:
    """Follows ``Click`` clues after a page's own output, then closes its browser page.

    No click waits in the scheduler, so a browser with few pages to spare cannot lock the crawl.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._browser = Browser.from_crawler(crawler)
        # scrapy parse and scrapy check look at one page, and would not see what a click brings.
        self._may_click = command_of(crawler.spider) is None
        if not any(theme.clicks for theme in self._browser.reader.themes.by_name.values()):
            raise NotConfigured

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
        if (tab := self._browser.take(response)) is None:
            return
        try:
            if self._may_click and (page := self._browser.reader.read(response)) and page.is_followed:
                async for request in Clicking(self._browser.reader, page.theme, response, tab).requests():
                    yield request
        finally:
            await self._browser.close(tab.page)
