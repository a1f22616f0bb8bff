from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy import Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from scrapy_templates.crawling.callbacks import replace_stock_parse
from scrapy_templates.crawling.reader import Page, PageReader, reader_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class PageMiddleware(ABC):
    """Yields something for each page that has a theme, once, ahead of the callback's own output.

    The hooks take ``spider`` because Scrapy 2.13 passes it.
    """

    def __init__(self, reader: PageReader) -> None:
        self._reader = reader
        self._spider = reader.themes.spider
        self._waiting: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        reader = reader_of(crawler)
        if reader is None:
            raise NotConfigured
        return cls(reader)

    @abstractmethod
    def _output(self, page: Page, response: Response) -> Iterator[Any]: ...

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        # A response that an earlier middleware refused never gets here, though its errback's output does.
        if page := self._reader.read(response):
            self._waiting[response] = page

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        for output in self._take(response):
            yield output
        async for output in result:
            yield replace_stock_parse(output, self._spider)

    def process_spider_exception(
        self, response: Response, exception: Exception, spider: Spider | None = None
    ) -> Iterator[Any] | None:
        """Save the output of a page whose callback raised before the output hook could run."""
        return self._take_then_raise(response, exception) if response in self._waiting else None

    def _take_then_raise(self, response: Response, exception: Exception) -> Iterator[Any]:
        yield from self._take(response)
        raise exception

    def _take(self, response: Response) -> Iterator[Any]:
        if page := self._waiting.pop(response, None):
            yield from self._output(page, response)
