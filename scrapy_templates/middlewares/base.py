"""The spider middleware hooks through which a page's items and requests reach Scrapy."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, Spider
from scrapy.http import Response

from scrapy_templates.crawling.callbacks import replace_stock_parse
from scrapy_templates.crawling.reading.reader import PageReader, Reading

# Yields items or requests for a page that has been read.
Source = Callable[[Reading, Response], Iterator[Any]]


class PageMiddleware:
    """Yields the output of its source for each page that has a theme, once, ahead of the callback's own.

    The hooks take ``spider`` because Scrapy 2.13 passes it.
    """

    def __init__(self, reader: PageReader, source: Source) -> None:
        self._reader = reader
        self._source = source
        self._spider = reader.themes.spider
        self._waiting: WeakKeyDictionary[Response, Reading] = WeakKeyDictionary()

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        # A response that an earlier middleware refused never gets here, though its errback's output does.
        if reading := self._reader.read(response):
            self._waiting[response] = reading

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        for output in self.take_output(response):
            yield output
        async for output in result:
            if isinstance(output, Request):
                replace_stock_parse(output, self._spider)
            yield output

    def process_spider_exception(
        self, response: Response, exception: Exception, spider: Spider | None = None
    ) -> Iterator[Any] | None:
        """Save the output of a page whose callback raised before the output hook could run."""
        return self._take_then_raise(response, exception) if response in self._waiting else None

    def take_output(self, response: Response) -> Iterator[Any]:
        """Yield the page's output, unless that has been taken already."""
        if reading := self._waiting.pop(response, None):
            yield from self._source(reading, response)

    def _take_then_raise(self, response: Response, exception: Exception) -> Iterator[Any]:
        yield from self.take_output(response)
        raise exception
