"""The ``templates/THEME/...`` stats."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

from scrapy.statscollectors import StatsCollector

from scrapy_templates.clues import Found
from scrapy_templates.crawling.compat import has_live_stats
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.extractor import Result

_ALWAYS_SHOWN = ("pages", "records", "unmatched_pages", "near_misses", "errors")


class ThemeStats:
    """Counts under a theme's name, in the crawl's own stats collector."""

    def __init__(self, stats: StatsCollector, themes: Iterable[CompiledTheme]) -> None:
        self._stats = stats
        # Newer Scrapy inspects the arguments of each method called on its collector, and a page has a count
        # for each field. So with Scrapy's own collector, the counts go straight into its dict.
        self._live_stats = partial(StatsCollector.get_stats, stats) if has_live_stats(stats) else None
        # A zero is what shows that a theme or a field has stopped matching.
        for theme in themes:
            if theme.extractor is not None:
                filled = [f"filled/{field}" for field in theme.fields]
                self._add(theme.name, dict.fromkeys([*_ALWAYS_SHOWN, *filled], 0))

    def count(self, theme: str, key: str, amount: int = 1) -> None:
        """Add to one of the theme's stats."""
        self._add(theme, {key: amount})

    def value(self, theme: str, key: str) -> int:
        """Return one of the theme's stats, or 0 if it has never been counted."""
        return int(self._stats.get_value(f"templates/{theme}/{key}", 0))

    def count_result(self, theme: str, result: Result) -> None:
        """Count what one page gave."""
        amounts: defaultdict[str, int] = defaultdict(int)
        records = result.records
        if records:
            amounts["records"] = len(records)
        else:
            amounts["unmatched_pages"] = 1
        for hit in result.hits:
            for field, value in () if hit.bogus else hit.record.items():
                if value is not None and value != [] and field not in hit.defaulted:
                    amounts[f"filled/{field}"] += 1
        if result.near_misses:
            amounts["near_misses"] = result.near_misses
        for refusal in result.refusals:
            amounts[f"unreadable/{refusal.field}"] += 1
        self._add(theme, amounts)
        if result.count is not None:  # Every page of a list states the same total.
            self._stats.max_value(f"templates/{theme}/count", result.count)

    def count_links(self, theme: str, finds: list[Found]) -> None:
        """Count what one clue found on one page."""
        self.count(theme, "links", sum(len(found.links) for found in finds))
        if malformed := sum(found.malformed for found in finds):
            self.count(theme, "malformed_links", malformed)

    def _add(self, theme: str, amounts: Mapping[str, int]) -> None:
        live = None if self._live_stats is None else self._live_stats()
        for key, amount in amounts.items():
            name = f"templates/{theme}/{key}"
            if live is None:
                self._stats.inc_value(name, amount)
            else:
                live[name] = live.get(name, 0) + amount
