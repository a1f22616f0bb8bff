"""The spider middleware that yields each page's items."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.exceptions import NotConfigured

from scrapy_templates.crawling.callbacks import replace_stock_parse
from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.state import state_of
from scrapy_templates.middlewares.base import PageMiddleware

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class TemplateMiddleware(PageMiddleware):
    """Applies each response's template or frame, and yields its items."""

    def __init__(self, reader: PageReader) -> None:
        super().__init__(reader, reader.items)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (reader := state_of(crawler).reader) is None:
            raise NotConfigured
        return cls(reader)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if isinstance(output, Request):
                replace_stock_parse(output, self._spider)
            yield output
