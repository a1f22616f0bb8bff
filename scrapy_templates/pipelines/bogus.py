"""The item pipeline for ``BOGUS``."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from scrapy import Spider
from scrapy.exceptions import DropItem, NotConfigured

from scrapy_templates.crawling.reading.items import BOGUS_KEY
from scrapy_templates.crawling.state import state_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class BogusPipeline:
    """Quietly drops the hits that the ``BOGUS`` attribute or opcode has marked."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Each pipeline costs time for every item, so this one is on only where it is needed.
        reader = state_of(crawler).reader
        themes = reader.themes.by_name.values() if reader else ()
        if not any(theme.may_find_bogus for theme in themes):
            raise NotConfigured
        return cls()

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        if isinstance(item, Mapping) and item.get(BOGUS_KEY):
            raise DropItem("bogus hit", log_level="DEBUG")
        return item
