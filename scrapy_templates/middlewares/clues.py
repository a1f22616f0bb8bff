from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any

from scrapy import Request
from scrapy.http import Response

from scrapy_templates.crawling.reader import Page
from scrapy_templates.errors import TemplatesError
from scrapy_templates.middlewares.base import PageMiddleware


class ClueMiddleware(PageMiddleware):
    """Requests the page that a frame's ``NEXT`` has found."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if isinstance(output, Request):
                self._note_start(output)
            yield output

    def _note_start(self, request: Request) -> None:
        with suppress(TemplatesError):  # An unknown theme is reported when its response arrives.
            if theme := self._reader.themes.for_request(request, request.url):
                self._reader.paging.note_start(theme, request)

    def _output(self, page: Page, response: Response) -> Iterator[Request]:
        if page.next_url and (
            request := self._reader.paging.next_request(page.theme, response, page.records, page.next_url)
        ):
            yield request
