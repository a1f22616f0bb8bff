"""A checked ``Canonical``, which rebuilds items."""

from __future__ import annotations

from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

from itemadapter import ItemAdapter

from scrapy_templates.canonical.declaration import Canonical
from scrapy_templates.canonical.fields import NativeField, Origin
from scrapy_templates.extractor import Record
from scrapy_templates.filters import Refusals, UserFilters
from scrapy_templates.item_classes import ItemClass
from scrapy_templates.mistakes import expected, naming


class Mapper:
    """Rebuilds one site's items. Making it raises ``TemplatesError`` for a mistake in the mapping."""

    def __init__(self, canonical: Canonical, source: str, filters: UserFilters) -> None:
        cls, mapping = canonical.item_class, canonical.mapping
        if not (isinstance(cls, type) and ItemAdapter.is_item_class(cls)):
            raise expected("an item class (scrapy.Item, a dataclass, or an attrs or pydantic class)", cls)
        if not isinstance(mapping, Mapping) or not all(isinstance(name, str) for name in mapping):
            raise expected("a dict of canonical fields and where each comes from", mapping)
        self._class, self._source = ItemClass(cls), source
        self._class.check_has(mapping)
        self.natives: dict[str, NativeField] = {}
        self._functions: dict[str, Callable[[Record], Any]] = {}
        for name, rule in mapping.items():
            with naming(f'field "{name}"'):
                self._add(name, rule, filters)
        self._unmapped = [name for name in self._class.fields or () if name not in mapping]
        # The native fields that have a place of their own. All others go in "extra".
        self._used = {native.name for native in self.natives.values()}
        self._used.update(name for name in self._unmapped if name not in ("source", "extra"))

    def _add(self, name: str, rule: object, filters: UserFilters) -> None:
        if isinstance(rule, str):
            self.natives[name] = NativeField(name, rule, filters)
        elif callable(rule):
            self._functions[name] = rule
        else:
            raise expected('a native field, such as "salary|price", or a function of the record', rule)

    def rebuild(self, item: Any, origin: Origin, refusals: Refusals) -> Any:
        """Return the canonical item. Values that a filter cannot read are added to ``refusals``."""
        record = dict(ItemAdapter(item))
        is_canonical = self._class.fields is not None and isinstance(item, self._class.cls)
        values = dict(record) if is_canonical else self._by_default(record)
        if "source" in self._unmapped:
            values["source"] = self._source
        for name, native in self.natives.items():
            if native.name in record or (native.has_default and values.get(name) is None):
                values[name] = native.convert(record.get(native.name), origin, refusals)
        for name, function in self._functions.items():
            values[name] = function(dict(record))
        return self._class.build({**self._empty_columns(), **values})

    def _by_default(self, record: Record) -> Record:
        """Return the values of the canonical fields that the mapping does not name."""
        rest = {name: value for name, value in record.items() if name not in self._used}
        if self._class.fields is None:  # A dict has room for every field.
            return rest
        values = {name: record[name] for name in self._unmapped if name in record}
        if "extra" in self._unmapped:
            values["extra"] = rest
        return values

    def _empty_columns(self) -> Record:
        """Dicts and Items have no defaults, and a feed should not lose a column that one item lacks."""
        if not issubclass(self._class.cls, MutableMapping):
            return {}
        return dict.fromkeys(self._class.fields or [*self.natives, *self._functions])
