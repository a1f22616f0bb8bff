"""Keeps the account of a chain of pages: when it repeats itself, why it ends, and whether it fell short."""

from __future__ import annotations

import logging

from scrapy import Spider
from scrapy.http import Response

from scrapy_templates.crawling.meta import TAKEN, TRAIL, Trail
from scrapy_templates.crawling.monitoring.stats import ThemeStats
from scrapy_templates.crawling.seen import Seen, content_digest
from scrapy_templates.extractor import Record

logger = logging.getLogger(__name__)


class Paging:
    """Counts and logs the repeated pages and the end of each chain."""

    def __init__(self, spider: Spider, seen: Seen, stats: ThemeStats) -> None:
        self._extra = {"spider": spider}
        self._seen = seen
        self._stats = stats

    def admit(self, theme: str, response: Response, records: list[Record]) -> bool:
        """Note a page, and return ``False`` if its records have come out before."""
        if not records or response.request is None or TAKEN in response.meta:
            return True
        content = content_digest(records, response)
        trail = response.meta.get(TRAIL)
        # Start URLs are sent again by each worker and each resumed run.
        is_new = self._seen.add(self._seen.key(theme, response.request, content))
        if trail is not None and (not is_new or content in (trail["first"], trail["latest"])):
            self.stop_repeating(theme, {**trail, "url": response.url})  # type: ignore[typeddict-item]
            return False
        if not is_new:
            self.skip_repeated(theme, response)
        return is_new

    def skip_repeated(self, theme: str, response: Response) -> None:
        """Account for a page that has been read before."""
        self._stats.count(theme, "repeated_pages")
        message = 'Skipping %s (theme "%s"): it has already been read, and has no new records'
        logger.info(message, response.url, theme, extra=self._extra)

    def stop_repeating(self, theme: str, trail: Trail) -> None:
        """Account for a chain that ends because a page repeats an earlier one."""
        self.stop(theme, trail, "repeated_records", "its records repeat those of an earlier page")

    def stop(self, theme: str, trail: Trail, reason: str, why: str) -> None:
        """Account for the end of a chain. ``reason`` goes in the stats, and ``why`` in the log."""
        self._stats.count(theme, f"paging_stopped/{reason}")
        level = logging.WARNING if reason == "bad_link" else logging.INFO
        logger.log(level, 'Paging stops at %s (theme "%s"): %s', trail["url"], theme, why, extra=self._extra)
        self.check_count(theme, trail)

    def check_count(self, theme: str, trail: Trail) -> None:
        """Warn if a chain that ends here gave fewer records than the site's own total."""
        if trail["given"] is not None and trail["given"] < trail["promised"]:
            self._stats.count(theme, "short_chains")
            message = 'COUNT promised %d records, but the pages that end at %s (theme "%s") gave %d'
            logger.warning(message, trail["promised"], trail["url"], theme, trail["given"], extra=self._extra)


def extended_trail(response: Response, content: str, records: int, total: int | None) -> Trail:
    """Return the trail that led to a response, with that page added."""
    before = response.meta.get(TRAIL) or {"first": content, "given": 0, "promised": 0}
    given = None if before["given"] is None else before["given"] + records
    promised = max(before["promised"], total or 0)
    return Trail(url=response.url, first=before["first"], latest=content, given=given, promised=promised)
