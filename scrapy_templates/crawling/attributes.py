"""Reads a spider's attributes into compiled themes, and names any mistake in them."""

from __future__ import annotations

import os
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_templates.crawling.files import is_source, read_file
from scrapy_templates.crawling.items import ItemBuilder
from scrapy_templates.crawling.themes import DEFAULT, CompiledTheme, Themes
from scrapy_templates.errors import TemplatesError, TemplateSyntaxError
from scrapy_templates.template import Template
from scrapy_templates.theme import Theme

Filters = Mapping[str, Callable[..., Any]]

# The arguments of Theme that, in capitals, are also attributes of a spider.
_DEFAULT_THEME_PARTS = ("template", "item", "loader")


def read_themes(spider: Spider, settings: BaseSettings) -> Themes | None:
    """Return the spider's themes, or ``None`` if it does not use templates."""
    if getattr(spider, "TEMPLATE", None) is None and not getattr(spider, "THEMES", None):
        return None
    with _naming("TEMPLATE_FILTERS"):
        filters = _filters(settings)
    with _naming(f'Spider "{spider.name}", THEMES'):
        declarations = _declarations(spider)
    return Themes(spider, {declared.name: declared.compile(filters) for declared in declarations})


@dataclass(frozen=True)
class _Declaration:
    """A theme as a spider wrote it, and where."""

    spider: Spider
    name: str
    theme: Theme
    in_themes: bool

    def compile(self, filters: Filters) -> CompiledTheme:
        with _naming(self._place("template")):
            template = _template(self.theme.template, self._owner("template"), filters)
        with _naming(self._place("match")):
            match = _pattern(self.theme.match)
        with _naming(self._place("loader")):
            loader = _loader_class(self.theme.loader)
        with _naming(self._place("loader" if self.theme.item is None else "item")):
            items = ItemBuilder(_item_class(self.theme.item), loader)
            if template is not None:
                items.check(template.fields)
        return CompiledTheme(self.name, template, items, match)

    def _place(self, part: str) -> str:
        attribute = f'THEMES["{self.name}"].{part}' if self.in_themes else part.upper()
        return f'Spider "{self.spider.name}", {attribute}'

    def _owner(self, part: str) -> type:
        """Return the class that set a part, since an inherited file name is relative to that one."""
        attribute, cls = "THEMES" if self.in_themes else part.upper(), type(self.spider)
        if attribute in vars(self.spider):
            return cls
        return next((base for base in cls.__mro__ if attribute in vars(base)), cls)


def _declarations(spider: Spider) -> list[_Declaration]:
    themes = getattr(spider, "THEMES", None) or {}
    if not isinstance(themes, Mapping):
        raise _expected("a dict of names and Theme objects", themes)
    for name, theme in themes.items():
        if not isinstance(name, str) or not name:
            raise _expected("text as a theme's name", name)
        if not isinstance(theme, Theme):
            raise _expected(f'Theme(...) for "{name}"', theme)
    declarations = [_Declaration(spider, name, theme, in_themes=True) for name, theme in themes.items()]
    parts: dict[str, Any] = {part: getattr(spider, part.upper(), None) for part in _DEFAULT_THEME_PARTS}
    if DEFAULT not in themes:
        return [_Declaration(spider, DEFAULT, Theme(**parts), in_themes=False), *declarations]
    if clashes := [part.upper() for part, value in parts.items() if value is not None]:
        raise TemplatesError(f'the theme "{DEFAULT}" is already defined by {clashes[0]}; rename this one')
    return declarations


def _template(value: object, owner: type, filters: Filters) -> Template | None:
    if value is None or isinstance(value, Template):
        return value
    if isinstance(value, str) and is_source(value):
        return Template(value, filters)
    if not isinstance(value, str | os.PathLike):
        raise _expected("a Template, its source or a file name", value)
    name = os.fspath(value)
    try:
        return Template(read_file(name, owner), filters)
    except TemplateSyntaxError as error:
        raise error.in_file(name) from None


def _pattern(value: object) -> re.Pattern[str] | None:
    if value is None or (isinstance(value, re.Pattern) and isinstance(value.pattern, str)):
        return value
    if not isinstance(value, str):
        raise _expected("a regular expression", value)
    try:
        return re.compile(value)
    except re.error as error:
        raise TemplatesError(f'"{value}" is not a regular expression: {error}') from None


def _item_class(value: object) -> type | None:
    cls = _imported(value)
    if cls is None or (isinstance(cls, type) and ItemAdapter.is_item_class(cls)):
        return cls
    raise _expected("an item class (dict, scrapy.Item, a dataclass, or an attrs or pydantic class)", cls)


def _loader_class(value: object) -> type[ItemLoader] | None:
    cls = _imported(value)
    if cls is None or (isinstance(cls, type) and issubclass(cls, ItemLoader)):
        return cls
    raise _expected("a subclass of ItemLoader", cls)


def _filters(settings: BaseSettings) -> Filters:
    try:
        named = settings.getdict("TEMPLATE_FILTERS")
    except (TypeError, ValueError):
        raise _expected("a dict of names and functions", settings["TEMPLATE_FILTERS"]) from None
    filters: dict[str, Any] = {name: _imported(value) for name, value in named.items()}
    for name, function in filters.items():
        if not callable(function):
            raise _expected(f'a function or its import path for "{name}"', function)
    return filters


def _imported(value: object) -> object:
    """Arguments and command-line settings arrive as text, so an import path stands for its object."""
    try:
        return load_object(value) if isinstance(value, str) else value
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise TemplatesError(f'cannot import "{value}": {error}') from None


def _expected(wanted: str, value: object) -> TemplatesError:
    shown = f"the class {value.__name__}" if isinstance(value, type) else reprlib.repr(value)
    return TemplatesError(f"expected {wanted}, got {shown}")


@contextmanager
def _naming(place: str) -> Iterator[None]:
    """Start the message of any error with the place that the user has to edit."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise error.in_file(f"{place}: {error.filename}" if error.filename else place) from None
    except TemplatesError as error:
        raise TemplatesError(f"{place}: {error}") from None
