"""Turns hits into the items that a theme asks for, each kind of hit into its own kind of item."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy import Item
from scrapy.http import Response

from scrapy_templates.crawling.reading.media import MediaFields
from scrapy_templates.errors import TemplatesError
from scrapy_templates.extractor import Extractor, Hit, Record
from scrapy_templates.item_classes import ItemClass

# The field that marks a bogus hit on its way to BogusPipeline.
BOGUS_KEY = "_bogus"


class Merged(NamedTuple):
    """The ``fields`` that merges add to the hits that have one of the ``links`` fields."""

    links: list[str]
    fields: list[str]
    all_named: bool


class HitItems:
    """Makes one theme's items. Hits with no type become the theme's item, and its loader serves them all."""

    def __init__(
        self, extractor: Extractor | None, item: type | None, loader: type[ItemLoader] | None
    ) -> None:
        self._loader = loader
        self._kinds = extractor.traits.kinds if extractor else ()
        self._all_named = extractor is None or extractor.traits.names_all_fields
        # The fields of all hits that have no type, each with no value.
        self._columns: Record = {}
        for kind in self._kinds:
            if kind.type is None:
                self._columns.update(dict.fromkeys(kind.fields))
        self.list_fields = extractor.traits.list_fields if extractor else frozenset[str]()
        self._untyped = ItemBuilder(item, loader)
        # By id, since a factory need not be hashable.
        self._typed = {id(kind): self._builder(kind) for kind, _ in self._kinds if kind is not None}

    @property
    def has_loader(self) -> bool:
        return self._loader is not None

    def check_item(self, merged: Merged) -> None:
        """Raise ``TemplatesError`` if the hits with no type could not become the theme's item."""
        if any(kind is None for kind, _ in self._kinds):
            self._check(self._untyped, self._columns, merged)

    def check_types(self, merged: Merged) -> None:
        """Raise ``TemplatesError`` if a kind of hit could not become the type that its frame names."""
        for kind, fields in self._kinds:
            if BOGUS_KEY in fields:
                raise TemplatesError(f'"{BOGUS_KEY}" marks bogus hits; give this field another name')
            if kind is not None:
                self._check(self._typed[id(kind)], fields, merged)

    def _check(self, builder: ItemBuilder | _Factory, fields: Collection[str], merged: Merged) -> None:
        if any(link in fields for link in merged.links):
            builder.check(dict.fromkeys([*fields, *merged.fields]), self._all_named and merged.all_named)
        else:
            builder.check(fields, self._all_named)

    def fill_columns(self, hits: list[Hit]) -> list[Hit]:
        """Give the hits with no type the same fields, since a CSV feed takes its columns from the first."""
        if len(self._kinds) == 1 and self._all_named:
            return hits
        stored = {name: None for hit in hits if hit.type is None and not hit.bogus for name in hit.record}
        empty = self._columns | stored
        filled = []
        for hit in hits:
            if hit.type is None:
                hit = replace(hit, record=with_empty_lists(empty, self.list_fields) | hit.record)
            filled.append(hit)
        return filled

    def build(self, hit: Hit, response: Response, media: MediaFields) -> Any:
        """Return a hit's item. A bogus hit stays a dict, with a mark."""
        if hit.bogus:
            return {**hit.record, BOGUS_KEY: True}
        if hit.type is None:
            builder: ItemBuilder | _Factory = self._untyped
        else:
            builder = self._typed.get(id(hit.type)) or self._builder(hit.type)
        if not media.names:
            return builder.build(hit.record, response)
        return builder.make(media.tidied(builder.values(hit.record, response), response))

    def shape_of(self, hit: Hit) -> int | None:
        """A number that stands for the hit's type where only plain data can go."""
        if hit.type is not None:
            for place, kind in enumerate(self._kinds):
                if kind.type is hit.type:
                    return place
        return None

    def builder(self, shape: int | None) -> ItemBuilder | _Factory:
        """Return what makes the items of the kind that ``shape_of`` has numbered."""
        kind = None if shape is None else self._kinds[shape].type
        return self._untyped if kind is None else self._typed[id(kind)]

    def _builder(self, kind: Callable[..., Any]) -> ItemBuilder | _Factory:
        if isinstance(kind, type) and ItemAdapter.is_item_class(kind):
            return ItemBuilder(kind, self._loader)
        return _Factory(kind, self._loader)


class _Factory:
    """Makes items by calling a function that a frame names, with the fields as keyword arguments."""

    def __init__(self, function: Callable[..., Any], loader: type[ItemLoader] | None) -> None:
        self._function = function
        self._name = getattr(function, "__name__", repr(function))
        self._values = ItemBuilder(dict, loader)
        self._has_loader = loader is not None

    def check(self, fields: Collection[str], all_named: bool) -> None:
        try:
            signature = inspect.signature(self._function)
            bind = signature.bind if all_named and not self._has_loader else signature.bind_partial
            bind(**dict.fromkeys(fields))
        except TypeError as error:
            raise TemplatesError(f"{self._name}() cannot take {', '.join(fields)}: {error}") from None
        except ValueError:
            pass  # Some built-in functions publish no signature.

    def build(self, record: Record, response: Response) -> Any:
        return self.make(self.values(record, response))

    def values(self, record: Record, response: Response) -> Record:
        return self._values.values(record, response)

    def make(self, values: Record) -> Any:
        item = self._function(**values)
        if not ItemAdapter.is_item(item):
            raise TemplatesError(f"{self._name}() returned {item!r}, which is not an item")
        return item


def with_empty_lists(values: Record, list_fields: Collection[str]) -> Record:
    """Return the values with ``[]`` in place of ``None`` in each list field."""
    return {name: [] if value is None and name in list_fields else value for name, value in values.items()}


class ItemBuilder:
    """Makes items of one class in two steps, ``values`` and ``make``, between which a merge can wait."""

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
        return dict(values) if self._class.cls is dict else self._class.build(values)

    def _load(self, cls: type[ItemLoader], record: dict[str, Any], response: Response) -> dict[str, Any]:
        """Return the values after the input and output processors of a loader."""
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
