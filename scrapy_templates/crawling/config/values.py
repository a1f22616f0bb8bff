"""Checks single attributes and settings, which arrive as text from a command line."""

from __future__ import annotations

import re
from typing import Any

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_templates.crawling.config.extractors import Filters
from scrapy_templates.errors import TemplatesError
from scrapy_templates.mistakes import expected, naming


def read_bogus(value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,18}", value.strip()):
        return int(value)
    if value is None or (isinstance(value, int) and not isinstance(value, bool)):
        return value or 0
    raise expected("a whole number, such as 1 for a page's first record or -1 for its last", value)


def read_match(value: object) -> re.Pattern[str] | None:
    if value is None or (isinstance(value, re.Pattern) and isinstance(value.pattern, str)):
        return value
    if not isinstance(value, str):
        raise expected("a regular expression", value)
    try:
        return re.compile(value)
    except re.error as error:
        raise TemplatesError(f'"{value}" is not a regular expression: {error}') from None


def read_item_class(value: object) -> type | None:
    cls = _imported(value)
    if cls is None or (isinstance(cls, type) and ItemAdapter.is_item_class(cls)):
        return cls
    raise expected("an item class (dict, scrapy.Item, a dataclass, or an attrs or pydantic class)", cls)


def read_loader_class(value: object) -> type[ItemLoader] | None:
    cls = _imported(value)
    if cls is None or (isinstance(cls, type) and issubclass(cls, ItemLoader)):
        return cls
    raise expected("a subclass of ItemLoader", cls)


def read_filters(settings: BaseSettings) -> Filters:
    """Return the project's own filters, from ``TEMPLATE_FILTERS``."""
    with naming("TEMPLATE_FILTERS"):
        return _named_filters(settings)


def _named_filters(settings: BaseSettings) -> Filters:
    try:
        named = settings.getdict("TEMPLATE_FILTERS")
    except (TypeError, ValueError):
        raise expected("a dict of names and functions", settings["TEMPLATE_FILTERS"]) from None
    filters: dict[str, Any] = {name: _imported(value) for name, value in named.items()}
    for name, function in filters.items():
        if not callable(function):
            raise expected(f'a function or its import path for "{name}"', function)
    return filters


def _imported(value: object) -> object:
    """An import path stands for its object."""
    try:
        return load_object(value) if isinstance(value, str) else value
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise TemplatesError(f'cannot import "{value}": {error}') from None
