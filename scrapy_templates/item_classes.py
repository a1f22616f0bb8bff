"""Makes instances of any class that itemadapter knows."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Collection, Mapping, MutableMapping
from typing import Any

from itemadapter import ItemAdapter

from scrapy_templates.errors import TemplatesError, did_you_mean


class ItemClass:
    """An item class. Values go through its constructor, so frozen classes and validators work."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.fields = ItemAdapter.get_field_names_from_class(cls)  # None: any name will do.
        self._keywords: dict[str, str] = {}
        self.required: list[str] = []
        if self.fields is not None:
            self._read_constructor(self.fields)
        self._draft_class = (
            cls if self.fields is None or issubclass(cls, MutableMapping) else self._stand_in()
        )

    def check_has(self, names: Collection[str]) -> None:
        """Raise ``TemplatesError`` for a name that is no field of the class."""
        for name in names:
            if self.fields is not None and name not in self.fields:
                hint = did_you_mean(name, self.fields) or f"; it has: {', '.join(self.fields) or 'none'}"
                raise TemplatesError(f'{self.cls.__name__} has no field "{name}"{hint}')

    def check_needs_only(self, names: Collection[str]) -> None:
        """Raise ``TemplatesError`` if the class requires a field that is not among these."""
        for name in self.required:
            if name not in names:
                raise TemplatesError(
                    f'{self.cls.__name__} requires "{name}", which is never extracted; '
                    "capture it or give it a default"
                )

    def build(self, values: Mapping[str, Any]) -> Any:
        """Return an item with these values."""
        keywords = self._keywords
        item = self.cls(**{keywords[name]: value for name, value in values.items() if name in keywords})
        ItemAdapter(item).update({name: value for name, value in values.items() if name not in keywords})
        return item

    def draft(self) -> Any:
        """Return an empty item for a loader to fill, with this class's fields and their processors."""
        return self._draft_class()

    def _read_constructor(self, fields: list[str]) -> None:
        parameters = inspect.signature(self.cls).parameters
        for name in fields:
            keyword = _alias(self.cls, name)
            # pydantic's signature shows the field's name where its alias is no identifier.
            if parameter := parameters.get(keyword) or parameters.get(name):
                self._keywords[name] = keyword
                if parameter.default is parameter.empty:
                    self.required.append(name)

    def _stand_in(self) -> type:
        """Return a plain class with the same fields and processors."""
        # The real class may be frozen or need arguments, and its defaults would come before our values.
        metadata = {name: ItemAdapter.get_field_meta_from_class(self.cls, name) for name in self.fields or ()}
        fields = [
            (name, Any, dataclasses.field(init=False, repr=False, metadata=_with_extras(meta)))
            for name, meta in metadata.items()
        ]
        return dataclasses.make_dataclass(self.cls.__name__, fields, eq=False)


def _alias(cls: type, name: str) -> str:
    """Return the constructor's name for a field, which attrs and pydantic let differ."""
    aliases = [field.alias for field in getattr(cls, "__attrs_attrs__", ()) if field.name == name]
    meta = ItemAdapter.get_field_meta_from_class(cls, name)
    if hasattr(cls, "__fields_set__"):
        aliases += [meta.get("validation_alias"), meta.get("alias")]
    return next((alias for alias in aliases if isinstance(alias, str)), name)


def _with_extras(meta: Mapping[str, Any]) -> dict[str, Any]:
    """pydantic 2 keeps a field's processors under ``json_schema_extra``."""
    extras = meta.get("json_schema_extra")
    return {**meta, **extras} if isinstance(extras, dict) else dict(meta)
