from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakSet

from scrapy import Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from scrapy_templates.crawling.attributes import read_themes
from scrapy_templates.crawling.callbacks import replace_stock_parse, supply_parse
from scrapy_templates.crawling.reader import Page, PageReader

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class TemplateMiddleware:
    """Applies each response's theme, and yields its items ahead of the callback's own output.

    The hooks take ``spider`` because Scrapy 2.13 passes it.
    """

    def __init__(self, reader: PageReader) -> None:
        self._reader = reader
        self._spider = reader.themes.spider
        self._pages: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()
        self._emptied: WeakSet[Response] = WeakSet()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = crawler.spider  # None in scrapy shell.
        themes = None if spider is None else read_themes(spider, crawler.settings)
        if themes is None:
            raise NotConfigured
        supply_parse(themes.spider)
        assert crawler.stats is not None
        return cls(PageReader(themes, crawler.stats))

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            yield replace_stock_parse(output, self._spider)

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        # A response that an earlier middleware refused never gets here, though its errback's output does.
        if page := self._reader.read(response):
            self._pages[response] = page

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        for item in self._take_items(response):
            yield item
        async for output in result:
            yield replace_stock_parse(output, self._spider)

    def process_spider_exception(
        self, response: Response, exception: Exception, spider: Spider | None = None
    ) -> Iterator[Any] | None:
        """Save the records of a page whose callback raised before the output hook could run."""
        return self._items_then_raise(response, exception) if self._has_items_waiting(response) else None

    def _items_then_raise(self, response: Response, exception: Exception) -> Iterator[Any]:
        yield from self._take_items(response)
        raise exception

    def _take_items(self, response: Response) -> Iterator[Any]:
        if self._has_items_waiting(response):
            self._emptied.add(response)
            yield from self._reader.items(self._pages[response], response)

    def _has_items_waiting(self, response: Response) -> bool:
        return response in self._pages and response not in self._emptied
