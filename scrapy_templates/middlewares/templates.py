from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy.http import Response

from scrapy_templates.crawling.callbacks import replace_stock_parse
from scrapy_templates.crawling.reader import Page
from scrapy_templates.middlewares.base import PageMiddleware


class TemplateMiddleware(PageMiddleware):
    """Applies each response's template or frame, and yields its items."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            yield replace_stock_parse(output, self._spider)

    def _output(self, page: Page, response: Response) -> Iterator[Any]:
        return self._reader.items(page, response)
