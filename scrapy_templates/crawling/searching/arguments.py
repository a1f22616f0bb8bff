"""Reads the canonical request from a spider's arguments."""

from __future__ import annotations

import inspect
import logging
import typing
from collections.abc import Collection
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Spider

from scrapy_templates.errors import TemplatesError, did_you_mean
from scrapy_templates.item_classes import ItemClass
from scrapy_templates.mistakes import expected, naming
from scrapy_templates.search.values import typed

logger = logging.getLogger(__name__)

_SET_BY_SCRAPY = ("name", "start_urls", "allowed_domains", "crawler", "settings", "state")
_OURS = ("TEMPLATE", "FRAME", "ITEM", "LOADER", "BOGUS", "WHERE")


def field_names(request: Any, translated: Collection[str]) -> list[str]:
    names: Any = list(translated)
    if request is not None:
        is_item_class = isinstance(request, type) and ItemAdapter.is_item_class(request)
        names = ItemAdapter.get_field_names_from_class(request) if is_item_class else None
        if names is None:
            raise expected("an item class that declares its fields as the request", request)
    for name in names:
        if not isinstance(name, str):
            raise expected("text as a field's name", name)
        # Scrapy sets "state" only under JOBDIR, but then it hides the argument.
        if name in _SET_BY_SCRAPY or hasattr(Spider, name):
            raise TemplatesError(f'the field "{name}" is named like an attribute of Spider; rename it')
    return list(names)


def given_values(spider: Spider, names: list[str]) -> dict[str, Any]:
    values = {name: getattr(spider, name, None) for name in names}
    return {name: value for name, value in values.items() if _is_set(value) and not inspect.ismethod(value)}


def requested_values(request: type | None, given: dict[str, Any]) -> dict[str, Any]:
    """The given values in their types, and the defaults of the others."""
    if request is None:
        return given
    kinds, values = _types(request), {}
    for name, value in given.items():
        with naming(f'the argument "{name}"'):
            values[name] = typed(value, kinds.get(name))
    cls = ItemClass(request)
    if missing := [name for name in cls.required if name not in values]:
        raise TemplatesError(f'{request.__name__} requires "{missing[0]}"; pass -a {missing[0]}=...')
    try:
        built = ItemAdapter(cls.build(values))
    except (TypeError, ValueError) as error:
        raise TemplatesError(f"{request.__name__} refuses the arguments: {error}") from None
    return {name: value for name, value in built.items() if _is_set(value)}


def warn_of_strays(spider: Spider, names: list[str]) -> None:
    """Scrapy keeps no list of the arguments: they are the texts that the spider's class does not declare."""
    declared = {*names, *_SET_BY_SCRAPY, *dir(type(spider)), *_named_by_constructors(spider)}
    for name, value in vars(spider).items():
        if isinstance(value, str) and name not in declared and not name.startswith("_") and name not in _OURS:
            message = 'Spider "%s" ignores the argument "%s"; the fields of its search are: %s%s'
            listed, hint = ", ".join(names) or "none", did_you_mean(name, names)
            logger.warning(message, spider.name, name, listed, hint, extra={"spider": spider})


def _named_by_constructors(spider: Spider) -> list[str]:
    codes = (getattr(cls.__init__, "__code__", None) for cls in type(spider).__mro__)  # type: ignore[misc]
    return [name for code in codes if code for name in code.co_names]


def _types(request: type) -> dict[str, Any]:
    try:
        return typing.get_type_hints(request, localns={"typing": typing})  # make_dataclass relies on it.
    except NameError as error:
        raise TemplatesError(f"cannot read the types of {request.__name__}: {error}") from None


def _is_set(value: Any) -> bool:
    if isinstance(value, str):
        return bool(value.strip())
    return bool(value) if isinstance(value, Collection) else value is not None
