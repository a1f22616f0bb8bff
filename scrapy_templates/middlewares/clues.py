"""The spider middleware that follows each page's clues."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.exceptions import NotConfigured

from scrapy_templates.crawling.following.follower import Follower
from scrapy_templates.crawling.following.gate import Gate
from scrapy_templates.crawling.following.merger import Merger
from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.state import state_of
from scrapy_templates.middlewares.base import PageMiddleware

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class ClueMiddleware(PageMiddleware):
    """Turns clues, and a frame's ``NEXT``, into requests or stored clues, and yields the merged items."""

    def __init__(self, reader: PageReader) -> None:
        state = state_of(reader.crawler)
        reader.is_merging = True
        merger = Merger(reader, state.store_clues)
        follower = Follower(reader, state.store_clues, merger.output)
        super().__init__(reader, follower.output)
        self._gate = Gate(reader)  # It listens to signals, which hold their receivers weakly.
        if reader.themes.has_later_clues:
            state.open_store()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (reader := state_of(crawler).reader) is None:
            raise NotConfigured
        return cls(reader)
