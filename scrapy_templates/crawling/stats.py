"""The ``templates/THEME/...`` stats."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from scrapy.statscollectors import StatsCollector

from scrapy_templates.crawling.themes import CompiledTheme


class ThemeStats:
    def __init__(self, stats: StatsCollector, themes: Iterable[CompiledTheme]) -> None:
        self._stats = stats
        # A zero is what shows that a theme or a field has stopped matching.
        for theme in themes:
            if theme.extractor is not None:
                filled = [f"filled/{field}" for field in theme.extractor.fields]
                for key in ("pages", "records", "unmatched_pages", "errors", *filled):
                    self.count(theme.name, key, 0)

    def count(self, theme: str, key: str, amount: int = 1) -> None:
        self._stats.inc_value(f"templates/{theme}/{key}", amount)

    def count_records(self, theme: str, records: Sequence[dict[str, Any]]) -> None:
        """Count what one page gave."""
        if not records:
            self.count(theme, "unmatched_pages")
            return
        self.count(theme, "records", len(records))
        for field in records[0]:
            self.count(theme, f"filled/{field}", sum(record[field] not in (None, []) for record in records))
