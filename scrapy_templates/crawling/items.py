"""Turns a plain record into the item that a theme asks for."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy import Item
from scrapy.http import Response

from scrapy_templates.crawling.item_classes import ItemClass


class ItemBuilder:
    def __init__(self, item: type | None, loader: type[ItemLoader] | None) -> None:
        # Scrapy's loader defaults to a bare Item, which can hold nothing.
        if item is None and loader is not None and loader.default_item_class is not Item:
            item = loader.default_item_class
        self._class = ItemClass(item or dict)
        self._loader = loader

    def check(self, fields: Collection[str], all_named: bool = True) -> None:
        """Raise ``TemplatesError`` if no record with these fields could become an item."""
        self._class.check_has(fields)
        if all_named and self._loader is None:  # A loader, like a CALLBACK, may add fields of its own.
            self._class.check_needs_only(fields)

    def build(self, record: dict[str, Any], response: Response) -> Any:
        return self.make(self.values(record, response))

    def values(self, record: dict[str, Any], response: Response) -> dict[str, Any]:
        return record if self._loader is None else self._load(self._loader, record, response)

    def make(self, values: dict[str, Any]) -> Any:
        return self._class.build(values)

    def _load(self, cls: type[ItemLoader], record: dict[str, Any], response: Response) -> dict[str, Any]:
        selector: Any = _LazySelector(response)
        loader = cls(item=self._class.draft(), selector=selector, response=response)
        # A loader leaves out empty fields, and a CSV feed takes its columns from the first item.
        empty: dict[str, Any] = {name: [] if value == [] else None for name, value in record.items()}
        ItemAdapter(loader.item).update(empty)
        for name, value in record.items():
            loader.add_value(name, value)
        return {**empty, **ItemAdapter(loader.load_item())}


class _LazySelector:
    """Keeps a loader from parsing the whole page for each record, unless it does use selectors."""

    def __init__(self, response: Any) -> None:
        self._response = response

    def __getattr__(self, name: str) -> Any:
        return getattr(self._response.selector, name)
