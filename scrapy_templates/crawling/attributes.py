"""Reads a spider's attributes into compiled themes, and names any mistake in them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_templates.crawling.clue_checks import check_clues, merged_into, read_clues
from scrapy_templates.crawling.extractors import Filters, read_frame, read_template
from scrapy_templates.crawling.hit_items import HitItems
from scrapy_templates.crawling.hits import HitFinder
from scrapy_templates.crawling.mistakes import expected, naming
from scrapy_templates.crawling.searching.plan import plan_of
from scrapy_templates.crawling.themes import DEFAULT, CompiledTheme, Themes
from scrapy_templates.errors import TemplatesError
from scrapy_templates.frame import Frame
from scrapy_templates.search.front_end import FrontEnd
from scrapy_templates.template import Template
from scrapy_templates.theme import Theme

# The arguments of Theme that, in capitals, are also attributes of a spider.
_DEFAULT_THEME_PARTS = ("template", "frame", "item", "loader", "bogus", "clues")


def has_themes(spider: Spider | None) -> bool:
    extractors = (getattr(spider, name, None) for name in ("TEMPLATE", "FRAME"))
    collections = (getattr(spider, name, None) for name in ("CLUES", "THEMES"))
    return any(value is not None for value in extractors) or any(collections) or _supplies_frame(spider)


def read_themes(spider: Spider, settings: BaseSettings) -> Themes | None:
    """Return the spider's themes, or ``None`` if it has no template, frame or clue."""
    if not has_themes(spider):
        return None
    with naming("TEMPLATE_FILTERS"):
        filters = _filters(settings)
    with naming(f'Spider "{spider.name}", THEMES'):
        declarations = _declarations(spider)
    declarations = [declared.with_supplied_frame() for declared in declarations]
    themes = Themes(spider, {declared.name: declared.compile(filters) for declared in declarations})
    themes.is_searched = plan_of(spider) is not None
    themes.awaits_frame = _supplies_frame(spider) and themes.by_name[DEFAULT].extractor is None
    for declared in [] if themes.awaits_frame else declarations:
        declared.check(themes)
    return themes


def adopt_frame(themes: Themes, settings: BaseSettings) -> None:
    """Give the default theme the frame that the search's front end has downloaded."""
    if themes.awaits_frame and (again := read_themes(themes.spider, settings)):
        themes.by_name.update(again.by_name)
        themes.awaits_frame = again.awaits_frame


def _supplies_frame(spider: Spider | None) -> bool:
    search = getattr(spider, "SEARCH", None)
    return isinstance(search, FrontEnd) and search.supplies_frame


@dataclass(frozen=True)
class _Declaration:
    """A theme as a spider wrote it, and where."""

    spider: Spider
    name: str
    theme: Theme
    in_themes: bool

    def with_supplied_frame(self) -> _Declaration:
        has_own = self.theme.template is not None or self.theme.frame is not None
        if self.name != DEFAULT or has_own or (plan := plan_of(self.spider)) is None:
            return self
        with naming(f'Spider "{self.spider.name}", SEARCH'):
            return replace(self, theme=replace(self.theme, frame=plan.front_end.frame()))

    def compile(self, filters: Filters) -> CompiledTheme:
        extractor = self._extractor(filters)
        with naming(self._place("match")):
            match = _pattern(self.theme.match)
        with naming(self._place("bogus")):
            bogus = _whole_number(self.theme.bogus)
        finder = None if extractor is None else HitFinder(extractor, bogus)
        with naming(self._place("clues")):
            clues = read_clues(self.theme.clues)
        return CompiledTheme(self.name, extractor, finder, self._items(extractor), match, clues)

    def check(self, themes: Themes) -> None:
        """Check what depends on the other themes."""
        theme = themes.by_name[self.name]
        with naming(self._place("clues")):
            check_clues(theme, themes)
        merged = merged_into(theme, themes)
        with naming(self._place("loader" if self.theme.item is None else "item")):
            theme.items.check_item(merged)
        with naming(self._place("template" if self.theme.frame is None else "frame")):
            theme.items.check_types(merged)

    def _extractor(self, filters: Filters) -> Template | Frame | None:
        if self.theme.frame is None:
            with naming(self._place("template")):
                return read_template(self.theme.template, self._owner("template"), filters)
        with naming(self._place("frame")):
            if self.theme.template is not None:
                raise TemplatesError("a theme has a template or a frame, not both; set one to None")
            return read_frame(self.theme.frame, self._owner("frame"), filters)

    def _items(self, extractor: Template | Frame | None) -> HitItems:
        with naming(self._place("loader")):
            loader = _loader_class(self.theme.loader)
        with naming(self._place("loader" if self.theme.item is None else "item")):
            return HitItems(extractor, _item_class(self.theme.item), loader)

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
        raise expected("a dict of names and Theme objects", themes)
    for name, theme in themes.items():
        if not isinstance(name, str) or not name:
            raise expected("text as a theme's name", name)
        if not isinstance(theme, Theme):
            raise expected(f'Theme(...) for "{name}"', theme)
    declarations = [_Declaration(spider, name, theme, in_themes=True) for name, theme in themes.items()]
    parts: dict[str, Any] = {part: getattr(spider, part.upper(), None) for part in _DEFAULT_THEME_PARTS}
    if DEFAULT not in themes:
        return [_Declaration(spider, DEFAULT, Theme(**parts), in_themes=False), *declarations]
    if clashes := [part.upper() for part, value in parts.items() if value is not None]:
        raise TemplatesError(f'the theme "{DEFAULT}" is already defined by {clashes[0]}; rename this one')
    return declarations


def _whole_number(value: object) -> int:
    """Arguments arrive as text."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,18}", value.strip()):
        return int(value)
    if value is None or (isinstance(value, int) and not isinstance(value, bool)):
        return value or 0
    raise expected("a whole number, such as 1 for a page's first record or -1 for its last", value)


def _pattern(value: object) -> re.Pattern[str] | None:
    if value is None or (isinstance(value, re.Pattern) and isinstance(value.pattern, str)):
        return value
    if not isinstance(value, str):
        raise expected("a regular expression", value)
    try:
        return re.compile(value)
    except re.error as error:
        raise TemplatesError(f'"{value}" is not a regular expression: {error}') from None


def _item_class(value: object) -> type | None:
    cls = _imported(value)
    if cls is None or (isinstance(cls, type) and ItemAdapter.is_item_class(cls)):
        return cls
    raise expected("an item class (dict, scrapy.Item, a dataclass, or an attrs or pydantic class)", cls)


def _loader_class(value: object) -> type[ItemLoader] | None:
    cls = _imported(value)
    if cls is None or (isinstance(cls, type) and issubclass(cls, ItemLoader)):
        return cls
    raise expected("a subclass of ItemLoader", cls)


def _filters(settings: BaseSettings) -> Filters:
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
    """Arguments and command-line settings arrive as text, so an import path stands for its object."""
    try:
        return load_object(value) if isinstance(value, str) else value
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise TemplatesError(f'cannot import "{value}": {error}') from None
