"""The spider middleware that tells ``CANONICAL`` each item's page."""

from __future__ import annotations

from typing import Any

from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from scrapy_templates.crawling.state import state_of


class OriginMiddleware(BaseSpiderMiddleware):
    """Notes the response of each item, which Scrapy does not give to pipelines."""

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if response is not None:
            state_of(self.crawler).origins.note(item, response)
        return item
