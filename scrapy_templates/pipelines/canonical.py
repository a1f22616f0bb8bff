"""The item pipeline for ``CANONICAL``."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.exceptions import DropItem, NotConfigured

from scrapy_templates.canonical.declaration import Canonical, canonical_of
from scrapy_templates.canonical.mapper import Mapper
from scrapy_templates.crawling.config.values import read_filters
from scrapy_templates.crawling.state import state_of
from scrapy_templates.errors import did_you_mean
from scrapy_templates.filters import Refusals
from scrapy_templates.mistakes import naming

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self

logger = logging.getLogger("scrapy_templates")


class CanonicalPipeline:
    """Rebuilds each item as the class that the spider's ``CANONICAL`` names."""

    def __init__(self, crawler: Crawler, canonical: Canonical) -> None:
        assert crawler.spider and crawler.stats
        self._stats, self._place = crawler.stats, f'Spider "{crawler.spider.name}", CANONICAL'
        filters = read_filters(crawler.settings)
        with naming(self._place):
            self._mapper = Mapper(canonical, crawler.spider.name, filters)
        self._origins = state_of(crawler).origins
        self._origins.wanted = any(native.needs_page for native in self._mapper.natives.values())
        self._seen_fields: set[str] = set()
        self._warned: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (canonical := canonical_of(crawler.spider)) is None:
            raise NotConfigured
        return cls(crawler, canonical)

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        origin, refusals = self._origins.take(item), Refusals()
        try:
            self._seen_fields.update(ItemAdapter(item))
            rebuilt = self._mapper.rebuild(item, origin, refusals)
        except DropItem:
            raise
        except Exception as error:  # The user's functions and validators may raise anything.
            self._stats.inc_value("templates/canonical/dropped")
            reason = f"{self._place} cannot build this item: {type(error).__name__}: {error}"
            raise DropItem(reason, log_level="WARNING") from error
        for refusal in refusals:
            self._stats.inc_value(f"templates/canonical/unreadable/{refusal.field}")
        refusals.warn(origin.base_url, self._warned)
        return rebuilt

    def close_spider(self, spider: Spider | None = None) -> None:
        """Warn of each native field that no item had. A misspelt one would pass for an empty one."""
        seen = self._seen_fields
        for name, native in self._mapper.natives.items():
            if seen and native.name not in seen:
                hint = did_you_mean(native.name, map(str, seen))
                logger.warning('%s: no item had "%s", for "%s"%s', self._place, native.name, name, hint)
