"""Pipelines are not told an item's page, which the ``url`` filter needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy import signals
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from scrapy_templates.markup.page import base_url_of
from scrapy_templates.pipelines.canonical_fields import Origin

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class Origins:
    """The pages of the items that are on their way to ``CanonicalPipeline``."""

    def __init__(self) -> None:
        self.wanted = False
        self._waiting: dict[int, tuple[Any, Origin]] = {}  # Holding the item keeps its id its own.

    def note(self, item: Any, response: Response) -> None:
        if self.wanted:
            self._waiting[id(item)] = item, Origin(base_url_of(response))

    def take(self, item: Any) -> Origin:
        return self._waiting.pop(id(item), (item, Origin()))[1]


_ORIGINS: WeakKeyDictionary[Crawler, Origins] = WeakKeyDictionary()


def origins_of(crawler: Crawler) -> Origins:
    if crawler not in _ORIGINS:
        _ORIGINS[crawler] = Origins()
        crawler.signals.connect(_ORIGINS[crawler].take, signals.item_dropped)
    return _ORIGINS[crawler]


class OriginMiddleware(BaseSpiderMiddleware):
    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if response is not None:
            origins_of(self.crawler).note(item, response)
        return item
