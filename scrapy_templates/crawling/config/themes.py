"""A spider's themes, ready for use, and the rule that gives each response its own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from scrapy import Request, Spider
from scrapy.http import Response

from scrapy_templates.clues import Click, Clue, Info, Unlinked
from scrapy_templates.crawling.callbacks import leads_to_parse
from scrapy_templates.crawling.compat import is_sitemap_callback
from scrapy_templates.crawling.config.givens import Givens, givens_of
from scrapy_templates.crawling.meta import THEME
from scrapy_templates.crawling.reading.items import HitItems
from scrapy_templates.errors import TemplatesError, did_you_mean
from scrapy_templates.extractor import Extractor, Hit, Record, Result

DEFAULT = "default"


@dataclass(frozen=True)
class CompiledTheme:
    """One kind of page: what reads it, what its items are, and where it leads."""

    name: str
    extractor: Extractor | None
    bogus: int  # How many of the first records are bogus or, if negative, of the last.
    items: HitItems
    match: re.Pattern[str] | None
    clues: tuple[Clue, ...]
    # The fields that its template gives, as ``${link=url}`` does, and whether there are any.
    givens: Givens = field(init=False, compare=False)
    has_givens: bool = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "givens", givens_of(self.extractor))
        object.__setattr__(self, "has_givens", bool(self.givens))

    def run(self, response: Response) -> Result:
        """Run the theme's template or frame, which it must have."""
        assert self.extractor is not None
        return self.extractor.run(response, bogus=self.bogus)

    def records_of(self, response: Response) -> list[Record]:
        """The theme's own records of a page, before loaders and merges."""
        return [] if self.extractor is None else self.run(response).records

    def contents(self, records: list[Record], url: str) -> list[Record]:
        """The records of the page at ``url`` without a given URL or position, so that repeats are equal."""
        if not self.has_givens:
            return records
        return [self.givens.without_places(record, url) for record in records]

    def with_extractor(self, extractor: Extractor) -> CompiledTheme:
        """The same theme with another template, as after a repair."""
        return replace(self, extractor=extractor)

    @property
    def may_find_bogus(self) -> bool:
        """Whether ``BogusPipeline`` may have hits of this theme to drop."""
        return self.extractor is not None and (bool(self.bogus) or self.extractor.traits.may_mark_bogus)

    @cached_property
    def has_next(self) -> bool:
        """Whether its frame finds the next page by itself."""
        return self.extractor is not None and self.extractor.traits.finds_next_page

    @property
    def fields(self) -> tuple[str, ...]:
        return () if self.extractor is None else tuple(self.extractor.fields)

    @cached_property
    def merge_clues(self) -> list[Info]:
        """The clues that lead to the detail pages of its records."""
        return [clue for clue in self.clues if isinstance(clue, Info) and clue.merge]

    @cached_property
    def followed_clues(self) -> list[Clue]:
        """The clues that do not merge. ``Increment`` and ``Cursor`` come last: they go by the others."""
        clues = [clue for clue in self.clues if clue not in self.merge_clues]
        return sorted(clues, key=lambda clue: isinstance(clue, Unlinked))

    @cached_property
    def leads_onward(self) -> bool:
        """Whether any clue leads elsewhere than to the list's next page."""
        return any(
            not clue.pages or clue.theme not in (None, self.name)
            for clue in self.clues
            if not isinstance(clue, Unlinked)
        )

    @cached_property
    def clicks(self) -> list[Click]:
        return [clue for clue in self.clues if isinstance(clue, Click)]

    def merges(self, hit: Hit) -> bool:
        """Whether the hit's item waits for a detail page."""
        return not hit.bogus and any(clue.field in hit.record for clue in self.merge_clues)


@dataclass
class Themes:
    """All of a spider's themes, by name."""

    spider: Spider
    by_name: dict[str, CompiledTheme]
    is_searched: bool = False  # A search's front end may do the paging.
    awaits_frame: bool = False  # The front end has yet to download it.

    @cached_property
    def follow_links(self) -> bool:
        """Whether the crawl makes requests of its own, and so has to notice repeated pages."""
        return self.is_searched or any(theme.clues or theme.has_next for theme in self.by_name.values())

    @property
    def has_later_clues(self) -> bool:
        """Whether any clue has ``later=True``."""
        return any(clue.later for theme in self.by_name.values() for clue in theme.clues)

    @property
    def has_clicks(self) -> bool:
        """Whether any theme has a ``Click``."""
        return any(theme.clicks for theme in self.by_name.values())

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
        """Return the theme that reads a response. An error page has none."""
        if response.request is None or not 200 <= response.status < 300:
            return None
        return self.for_request(response.request, response.url)

    def for_request(self, request: Request, url: str) -> CompiledTheme | None:
        """Return the theme that the request names or, if it goes to ``parse``, the one for its URL."""
        has_callback = request.callback is not None
        if has_callback and is_sitemap_callback(request.callback, self.spider):
            return None
        if THEME in request.meta:
            name = request.meta[THEME]
            return None if name is None else self.named(name)
        if not has_callback or leads_to_parse(request, self.spider):
            return self.matching(url) or self.by_name[DEFAULT]
        return None

    def matching(self, url: str) -> CompiledTheme | None:
        """Return the first theme whose ``match`` is found in the URL."""
        for theme in self.by_name.values():
            if theme.match and theme.match.search(url):
                return theme
        return None

    def named(self, name: object) -> CompiledTheme:
        """Return the theme of this name, or raise ``TemplatesError``."""
        if isinstance(name, str) and name in self.by_name:
            return self.by_name[name]
        hint = did_you_mean(str(name), list(self.by_name)) or f"; the spider has: {', '.join(self.by_name)}"
        raise TemplatesError(f'unknown theme "{name}"{hint}')
