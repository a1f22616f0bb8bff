from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from scrapy.http import Response

from scrapy_templates.crawling.follower import Follower
from scrapy_templates.crawling.gate import Gate
from scrapy_templates.crawling.merger import Merger
from scrapy_templates.crawling.reader import Page, PageReader
from scrapy_templates.crawling.stored.location import store_of
from scrapy_templates.middlewares.base import PageMiddleware


class ClueMiddleware(PageMiddleware):
    """Turns clues, and a frame's ``NEXT``, into requests or stored clues, and yields the merged items."""

    def __init__(self, reader: PageReader) -> None:
        super().__init__(reader)
        reader.is_merging = True
        self._follower = Follower(reader, reader.crawler)
        self._merger = Merger(reader, reader.crawler)
        self._gate = Gate(reader, reader.crawler)
        if any(clue.later for theme in reader.themes.by_name.values() for clue in theme.clues):
            store_of(reader.crawler)  # A store that cannot be used stops the crawl now.

    def _output(self, page: Page, response: Response) -> Iterator[Any]:
        yield from self._merger.output(page, response)
        if page.is_followed:
            yield from self._follower.requests(page, response)
