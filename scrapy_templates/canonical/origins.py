"""Pipelines are not told an item's page, which the ``url`` filter needs."""

from __future__ import annotations

from typing import Any

from scrapy.http import Response

from scrapy_templates.canonical.fields import Origin
from scrapy_templates.markup.page import base_url_of


class Origins:
    """The pages of the items that are on their way to ``CanonicalPipeline``."""

    def __init__(self) -> None:
        self.wanted = False
        self._waiting: dict[int, tuple[Any, Origin]] = {}  # Holding the item keeps its id its own.

    def note(self, item: Any, response: Response) -> None:
        """Remember an item's page, if any filter needs it."""
        if self.wanted:
            self._waiting[id(item)] = item, Origin(base_url_of(response))

    def take(self, item: Any) -> Origin:
        """Return an item's page, and forget it."""
        return self._waiting.pop(id(item), (item, Origin()))[1]
