"""A spider's themes, ready for use, and the rule that gives each response its own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from scrapy import Request, Spider
from scrapy.http import Response

from scrapy_templates.clues import Click, Clue, Info
from scrapy_templates.crawling.callbacks import has_default_callback, is_sitemap
from scrapy_templates.crawling.hit_items import HitItems
from scrapy_templates.crawling.reading.hits import Hit, HitFinder, good_records
from scrapy_templates.errors import TemplatesError, did_you_mean
from scrapy_templates.extractor import Extractor, Record

DEFAULT = "default"
META_KEY = "template_theme"


@dataclass(frozen=True)
class CompiledTheme:
    name: str
    extractor: Extractor | None
    finder: HitFinder | None
    items: HitItems
    match: re.Pattern[str] | None
    clues: tuple[Clue, ...]

    def records_of(self, response: Response) -> list[Record]:
        """The theme's own records of a page, before loaders and merges."""
        return good_records(self.finder.find(response).hits) if self.finder else []

    def with_extractor(self, extractor: Extractor) -> CompiledTheme:
        """The same theme with another template, as after a repair."""
        finder = HitFinder(extractor, self.finder.bogus if self.finder else 0)
        return replace(self, extractor=extractor, finder=finder)

    @property
    def has_next(self) -> bool:
        return self.extractor is not None and self.extractor.traits.finds_next_page

    @property
    def fields(self) -> tuple[str, ...]:
        return () if self.extractor is None else tuple(self.extractor.fields)

    @cached_property
    def merge_clues(self) -> list[Info]:
        return [clue for clue in self.clues if isinstance(clue, Info) and clue.merge]

    @cached_property
    def clicks(self) -> list[Click]:
        return [clue for clue in self.clues if isinstance(clue, Click)]

    def merges(self, hit: Hit) -> bool:
        """Whether the hit's item waits for a detail page."""
        return not hit.bogus and any(clue.field in hit.record for clue in self.merge_clues)


@dataclass
class Themes:
    spider: Spider
    by_name: dict[str, CompiledTheme]
    is_searched: bool = False  # A search's front end may do the paging.
    awaits_frame: bool = False  # The front end has yet to download it.

    @cached_property
    def follow_links(self) -> bool:
        return self.is_searched or any(theme.clues or theme.has_next for theme in self.by_name.values())

    def merged_fields(self, theme: CompiledTheme, matched: Iterable[str] = ()) -> list[str]:
        """The fields that a theme's merges bring, at every level, with those of the ``matched`` themes."""
        reached = self.merged_themes(theme, matched)
        return list(dict.fromkeys(field for each in reached for field in each.fields))

    def merged_themes(self, theme: CompiledTheme, matched: Iterable[str] = ()) -> list[CompiledTheme]:
        """The themes that a theme's merges lead to, at every level, with the ``matched`` themes."""
        names = [*(clue.theme for clue in theme.merge_clues), *matched]
        reached: dict[str, CompiledTheme] = {}
        for name in names:  # It grows as each level is reached.
            if name is not None and name in self.by_name and name not in reached:
                reached[name] = self.by_name[name]
                names += [clue.theme for clue in reached[name].merge_clues]
        return list(reached.values())

    def for_response(self, response: Response) -> CompiledTheme | None:
        if response.request is None or not 200 <= response.status < 300:
            return None
        return self.for_request(response.request, response.url)

    def for_request(self, request: Request, url: str) -> CompiledTheme | None:
        if is_sitemap(request, self.spider):
            return None
        if META_KEY in request.meta:
            name = request.meta[META_KEY]
            return None if name is None else self.named(name)
        if has_default_callback(request, self.spider):
            return self.matching(url) or self.by_name[DEFAULT]
        return None

    def matching(self, url: str) -> CompiledTheme | None:
        return next(
            (theme for theme in self.by_name.values() if theme.match and theme.match.search(url)), None
        )

    def named(self, name: object) -> CompiledTheme:
        if isinstance(name, str) and name in self.by_name:
            return self.by_name[name]
        hint = did_you_mean(str(name), list(self.by_name)) or f"; the spider has: {', '.join(self.by_name)}"
        raise TemplatesError(f'unknown theme "{name}"{hint}')
