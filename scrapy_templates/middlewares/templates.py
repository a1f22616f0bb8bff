"""The spider middleware that yields each page's items."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from scrapy.exceptions import NotConfigured

from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.state import state_of
from scrapy_templates.middlewares.base import PageMiddleware
from scrapy_templates.template import engine

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self

logger = logging.getLogger("scrapy_templates")


class TemplateMiddleware(PageMiddleware):
    """Applies each response's template or frame, and yields its items."""

    def __init__(self, reader: PageReader) -> None:
        super().__init__(reader, reader.items)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (reader := state_of(crawler).reader) is None:
            raise NotConfigured
        logger.info("Template engine: %s", engine.description(), extra={"spider": crawler.spider})
        return cls(reader)
