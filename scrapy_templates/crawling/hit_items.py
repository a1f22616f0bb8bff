"""Gives each kind of hit its own kind of item."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy.http import Response

from scrapy_templates.crawling.items import ItemBuilder
from scrapy_templates.crawling.media import MediaFields
from scrapy_templates.crawling.reading.hits import BOGUS_KEY, Hit, Record
from scrapy_templates.errors import TemplatesError
from scrapy_templates.frame import Frame
from scrapy_templates.template import Template


class Merged(NamedTuple):
    """The ``fields`` that merges add to the hits that have one of the ``links`` fields."""

    links: list[str]
    fields: list[str]
    all_named: bool


class HitItems:
    """Hits with no type become the theme's item. The theme's loader serves them all."""

    def __init__(
        self, extractor: Template | Frame | None, item: type | None, loader: type[ItemLoader] | None
    ) -> None:
        self._loader = loader
        self._shapes = extractor.traits.kinds if extractor else ()
        self._all_named = extractor is None or extractor.traits.names_all_fields
        self._columns = {name: None for kind, fields in self._shapes if kind is None for name in fields}
        self.list_fields = extractor.traits.list_fields if extractor else frozenset[str]()
        self._untyped = ItemBuilder(item, loader)
        # By id, since a factory need not be hashable.
        self._typed = {id(kind): self._builder(kind) for kind, _ in self._shapes if kind is not None}

    @property
    def has_loader(self) -> bool:
        return self._loader is not None

    def check_item(self, merged: Merged) -> None:
        if any(kind is None for kind, _ in self._shapes):
            self._check(self._untyped, self._columns, merged)

    def check_types(self, merged: Merged) -> None:
        for kind, fields in self._shapes:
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
        if len(self._shapes) == 1 and self._all_named:
            return hits
        stored = {name: None for hit in hits if hit.type is None and not hit.bogus for name in hit.record}
        empty = self._columns | stored
        filled = []
        for hit in hits:
            if hit.type is None:
                hit = hit._replace(record=with_empty_lists(empty, self.list_fields) | hit.record)
            filled.append(hit)
        return filled

    def build(self, hit: Hit, response: Response, media: MediaFields) -> Any:
        if hit.bogus:
            return {**hit.record, BOGUS_KEY: True}
        builder = (
            self._untyped if hit.type is None else self._typed.get(id(hit.type)) or self._builder(hit.type)
        )
        if not media.names:
            return builder.build(hit.record, response)
        return builder.make(media.tidied(builder.values(hit.record, response), response))

    def shape_of(self, hit: Hit) -> int | None:
        """A number that stands for the hit's type where only plain data can go."""
        places = (place for place, (kind, _) in enumerate(self._shapes) if kind is hit.type)
        return None if hit.type is None else next(places, None)

    def builder(self, shape: int | None) -> ItemBuilder | _Factory:
        kind = None if shape is None else self._shapes[shape][0]
        return self._untyped if kind is None else self._typed[id(kind)]

    def _builder(self, kind: Callable[..., Any]) -> ItemBuilder | _Factory:
        if isinstance(kind, type) and ItemAdapter.is_item_class(kind):
            return ItemBuilder(kind, self._loader)
        return _Factory(kind, self._loader)


class _Factory:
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
