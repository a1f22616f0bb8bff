"""The spider middleware hooks through which a page's items and requests reach Scrapy."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterator
from types import MethodType
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, Spider
from scrapy.http import Response

from scrapy_templates.crawling import compat
from scrapy_templates.crawling.reading.reader import PageReader, Reading

# Yields items or requests for a page that has been read.
Source = Callable[[Reading, Response], Iterator[Any]]


class PageMiddleware:
    """Yields the output of its source for each page that has a theme, once, ahead of the callback's own.

    So a spider needs no ``parse`` method, and one that has none is given an empty one.
    The hooks take ``spider`` because Scrapy 2.13 passes it.
    """

    def __init__(self, reader: PageReader, source: Source) -> None:
        self._reader = reader
        self._source = source
        self._spider = reader.themes.spider
        self._waiting: WeakKeyDictionary[Response, Reading] = WeakKeyDictionary()
        _supply_parse(self._spider)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if isinstance(output, Request):
                _replace_stock_parse(output, self._spider)
            yield output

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
                _replace_stock_parse(output, self._spider)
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


def _supply_parse(spider: Spider) -> None:
    """Replace Scrapy's stock ``parse``, which raises, on this one spider."""
    if not _is_stock_parse(spider.parse):
        return
    # Only a method of the spider itself survives being written to JOBDIR.
    spider.parse = MethodType(_parse_nothing, spider)
    for rule in compat.rules_of(spider):
        if _is_stock_parse(rule.callback):
            rule.callback = spider.parse


def _replace_stock_parse(request: Request, spider: Spider) -> None:
    """Mend a request whose callback was looked up before ``_supply_parse``, as SitemapSpider's are."""
    if _is_stock_parse(request.callback):
        request.callback = spider.parse


def _is_stock_parse(callback: object) -> bool:
    return getattr(callback, "__func__", None) is vars(Spider)["parse"]


def _parse_nothing(self: Spider, response: Response, **kwargs: Any) -> None:
    return None
