"""The themes as a spider wrote them, each able to say where a mistake in it is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from scrapy import Spider

from scrapy_templates.crawling.config.clue_checks import check_clues, merged_into, read_clues
from scrapy_templates.crawling.config.extractors import Filters, read_frame, read_template
from scrapy_templates.crawling.config.files import owner_of
from scrapy_templates.crawling.config.themes import DEFAULT, CompiledTheme, Themes
from scrapy_templates.crawling.config.values import (
    read_bogus,
    read_item_class,
    read_loader_class,
    read_match,
)
from scrapy_templates.crawling.reading.items import HitItems
from scrapy_templates.crawling.searching.plan import plan_of
from scrapy_templates.errors import TemplatesError
from scrapy_templates.extractor import Extractor
from scrapy_templates.mistakes import expected, naming
from scrapy_templates.theme import Theme

# The arguments of Theme that, in capitals, are also attributes of a spider.
_DEFAULT_THEME_PARTS = ("template", "frame", "item", "loader", "bogus", "clues")


@dataclass(frozen=True)
class Declaration:
    """A theme as a spider wrote it, and where."""

    spider: Spider
    name: str
    theme: Theme
    in_themes: bool

    def with_supplied_frame(self) -> Declaration:
        """Give a default theme that has no template or frame the one from the spider's ``SEARCH``."""
        has_own = self.theme.template is not None or self.theme.frame is not None
        if self.name != DEFAULT or has_own or (plan := plan_of(self.spider)) is None:
            return self
        with naming(f'Spider "{self.spider.name}", SEARCH'):
            return replace(self, theme=replace(self.theme, frame=plan.front_end.frame()))

    def compile(self, filters: Filters) -> CompiledTheme:
        """Check the theme by itself, and return it ready for use."""
        extractor = self._extractor(filters)
        with naming(self._place("match")):
            match = read_match(self.theme.match)
        with naming(self._place("bogus")):
            bogus = read_bogus(self.theme.bogus)
        with naming(self._place("clues")):
            clues = read_clues(self.theme.clues)
        return CompiledTheme(self.name, extractor, bogus, self._items(extractor), match, clues)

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

    def _extractor(self, filters: Filters) -> Extractor | None:
        if self.theme.frame is None:
            with naming(self._place("template")):
                return read_template(self.theme.template, self.owner("template"), filters)
        with naming(self._place("frame")):
            if self.theme.template is not None:
                raise TemplatesError("a theme has a template or a frame, not both; set one to None")
            return read_frame(self.theme.frame, self.owner("frame"), filters)

    def _items(self, extractor: Extractor | None) -> HitItems:
        with naming(self._place("loader")):
            loader = read_loader_class(self.theme.loader)
        with naming(self._place("loader" if self.theme.item is None else "item")):
            return HitItems(extractor, read_item_class(self.theme.item), loader)

    def _place(self, part: str) -> str:
        """Name the attribute that holds a part of the theme, for an error message."""
        attribute = f'THEMES["{self.name}"].{part}' if self.in_themes else part.upper()
        return f'Spider "{self.spider.name}", {attribute}'

    def owner(self, part: str) -> type:
        """Return the class that set a part of the theme. File names are relative to it."""
        return owner_of(self.spider, "THEMES" if self.in_themes else part.upper())


def declarations_of(spider: Spider) -> list[Declaration]:
    """Return the spider's themes, with the default one that its own attributes make."""
    themes = getattr(spider, "THEMES", None) or {}
    if not isinstance(themes, Mapping):
        raise expected("a dict of names and Theme objects", themes)
    for name, theme in themes.items():
        if not isinstance(name, str) or not name:
            raise expected("text as a theme's name", name)
        if not isinstance(theme, Theme):
            raise expected(f'Theme(...) for "{name}"', theme)
    declarations = [Declaration(spider, name, theme, in_themes=True) for name, theme in themes.items()]
    parts: dict[str, Any] = {part: getattr(spider, part.upper(), None) for part in _DEFAULT_THEME_PARTS}
    if DEFAULT not in themes:
        return [Declaration(spider, DEFAULT, Theme(**parts), in_themes=False), *declarations]
    if clashes := [part.upper() for part, value in parts.items() if value is not None]:
        raise TemplatesError(f'the theme "{DEFAULT}" is already defined by {clashes[0]}; rename this one')
    return declarations
