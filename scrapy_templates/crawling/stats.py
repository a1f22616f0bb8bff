"""The ``templates/THEME/...`` stats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from scrapy.statscollectors import StatsCollector

from scrapy_templates.clues import Found
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.reading.hits import Findings, Record, good_records


class ThemeStats:
    def __init__(self, stats: StatsCollector, themes: Iterable[CompiledTheme]) -> None:
        self._stats = stats
        # A zero is what shows that a theme or a field has stopped matching.
        for theme in themes:
            if theme.extractor is not None:
                filled = [f"filled/{field}" for field in theme.extractor.fields]
                for key in ("pages", "records", "unmatched_pages", "near_misses", "errors", *filled):
                    self.count(theme.name, key, 0)

    def count(self, theme: str, key: str, amount: int = 1) -> None:
        self._stats.inc_value(f"templates/{theme}/{key}", amount)

    def value(self, theme: str, key: str) -> int:
        return int(self._stats.get_value(f"templates/{theme}/{key}", 0))

    def count_findings(self, theme: str, found: Findings) -> None:
        """Count what one page gave."""
        self._count_records(theme, good_records(found.hits))
        if found.near_misses:
            self.count(theme, "near_misses", found.near_misses)
        for refusal in found.refusals:
            self.count(theme, f"unreadable/{refusal.field}")
        if found.total is not None:  # Every page of a list states the same total.
            self._stats.max_value(f"templates/{theme}/count", found.total)

    def count_links(self, theme: str, findings: list[Found]) -> None:
        self.count(theme, "links", sum(len(found.links) for found in findings))
        if malformed := sum(found.malformed for found in findings):
            self.count(theme, "malformed_links", malformed)

    def _count_records(self, theme: str, records: list[Record]) -> None:
        if not records:
            self.count(theme, "unmatched_pages")
            return
        self.count(theme, "records", len(records))
        filled = (field for record in records for field, value in record.items() if value not in (None, []))
        for field, amount in Counter(filled).items():
            self.count(theme, f"filled/{field}", amount)
