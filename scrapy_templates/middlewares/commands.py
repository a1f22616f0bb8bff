"""Shows a theme's items and requests to ``scrapy parse`` and ``scrapy check``."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from functools import wraps
from inspect import getmembers, isasyncgenfunction, iscoroutinefunction, isfunction
from types import MethodType
from typing import TYPE_CHECKING, Any

from scrapy import Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.utils.misc import arg_to_iter

from scrapy_templates.crawling.callbacks import command_of, intended_callback
from scrapy_templates.crawling.compat import PARSE_CALLBACK
from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.state import state_of
from scrapy_templates.middlewares.clues import ClueMiddleware
from scrapy_templates.middlewares.templates import TemplateMiddleware

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

Callback = Callable[..., Any]


class CommandMiddleware:
    """Moves the output of our other middlewares into the callback, the only place where the commands look."""

    def __init__(self, reader: PageReader) -> None:
        self._reader, self._spider = reader, reader.themes.spider
        self._command = command_of(self._spider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> CommandMiddleware:
        if (reader := state_of(crawler).reader) is None:
            raise NotConfigured
        return cls(reader)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        if self._command == "check":
            self._extend_methods_with_contracts()
        async for output in start:
            yield output

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        if self._command == "parse" and response.request and self._reader.read(response):
            callback = intended_callback(response.request, self._spider) or self._spider.parse
            response.meta[PARSE_CALLBACK] = self._extended(callback)

    def _extend_methods_with_contracts(self) -> None:
        for name, function in getmembers(type(self._spider), isfunction):
            if "@url" in (function.__doc__ or ""):
                setattr(self._spider, name, self._extended(getattr(self._spider, name)))

    def _extended(self, callback: Callback) -> Callback:
        """Return a method of the same kind as ``callback`` that gives the theme's output before its own."""

        def plain(spider: Spider, response: Response, **kwargs: Any) -> list[Any]:
            return [*self._theme_output(response), *arg_to_iter(callback(response, **kwargs))]

        async def coroutine(spider: Spider, response: Response, **kwargs: Any) -> list[Any]:
            return [*self._theme_output(response), *arg_to_iter(await callback(response, **kwargs))]

        async def generator(spider: Spider, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
            for output in self._theme_output(response):
                yield output
            async for output in callback(response, **kwargs):
                yield output

        extended: Callback = plain
        if isasyncgenfunction(callback):
            extended = generator
        elif iscoroutinefunction(callback):
            extended = coroutine
        return MethodType(wraps(callback)(extended), self._spider)

    def _theme_output(self, response: Response) -> list[Any]:
        assert response.request is not None
        # The request for a next page copies this callback, which must not be the command's own.
        response.request.callback = intended_callback(response.request, self._spider)
        output: list[Any] = []
        for kind in (TemplateMiddleware, ClueMiddleware):
            if middleware := self._reader.crawler.get_spider_middleware(kind):
                output += middleware.take_output(response)
        return output
