"""Reads a spider's attributes into compiled themes, and names any mistake in them."""

from __future__ import annotations

from scrapy import Spider
from scrapy.settings import BaseSettings

from scrapy_templates.crawling.config.declarations import declarations_of
from scrapy_templates.crawling.config.themes import DEFAULT, Themes
from scrapy_templates.crawling.config.values import (
    read_filters,
)
from scrapy_templates.crawling.searching.plan import plan_of
from scrapy_templates.mistakes import naming
from scrapy_templates.search.front_end import FrontEnd


def has_themes(spider: Spider | None) -> bool:
    """Whether the spider has a template, a frame or a clue. Nothing is checked yet."""
    extractors = (getattr(spider, name, None) for name in ("TEMPLATE", "FRAME"))
    collections = (getattr(spider, name, None) for name in ("CLUES", "THEMES"))
    return any(value is not None for value in extractors) or any(collections) or _supplies_frame(spider)


def read_themes(spider: Spider, settings: BaseSettings) -> Themes | None:
    """Return the spider's themes, or ``None`` if it has no template, frame or clue."""
    if not has_themes(spider):
        return None
    filters = read_filters(settings)
    with naming(f'Spider "{spider.name}", THEMES'):
        declarations = declarations_of(spider)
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
