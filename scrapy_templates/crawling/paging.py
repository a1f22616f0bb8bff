"""Goes from a page to the next, and knows when to stop."""

from __future__ import annotations

import logging
from hashlib import sha256

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.utils.request import RequestFingerprinterProtocol

from scrapy_templates.crawling.following import follow, keep_callback
from scrapy_templates.crawling.hits import Record
from scrapy_templates.crawling.stats import ThemeStats
from scrapy_templates.crawling.themes import META_KEY, CompiledTheme

logger = logging.getLogger(__name__)

# Digests of the records of a chain's first and previous pages. Plain meta crosses workers and restarts.
_TRAIL = "_template_trail"

_Visit = tuple[str, bytes]


class Paging:
    """Scrapy's duplicate filter never sees start requests, so the pages of paged themes are noted here."""

    def __init__(
        self, spider: Spider, fingerprinter: RequestFingerprinterProtocol, stats: ThemeStats
    ) -> None:
        self._spider = spider
        self._fingerprinter = fingerprinter
        self._stats = stats
        self._known: set[_Visit] = set()
        self._was_paged_to: dict[tuple[_Visit, str], bool] = {}

    def note_start(self, theme: CompiledTheme, request: Request) -> None:
        if theme.is_paged:
            self._known.add(self._visit(theme, request))

    def admit(self, theme: CompiledTheme, response: Response, records: list[Record]) -> bool:
        """Note a page, and return ``False`` if paging has only led to its records a second time."""
        if not theme.is_paged or response.request is None:
            return True
        visit = self._visit(theme, response.request)
        self._known.add(visit)
        if not records:
            return True
        digest, trail = _digest(records), response.meta.get(_TRAIL)
        # A redirect, or a start request that comes late, can reach a page that has been read.
        earlier = self._was_paged_to.get((visit, digest))
        if earlier or (trail is not None and (earlier is not None or digest in trail.values())):
            self._stop(theme, response, "repeated_records", "its records repeat those of an earlier page")
            return False
        self._was_paged_to[visit, digest] = trail is not None
        return True

    def next_request(
        self, theme: CompiledTheme, response: Response, records: list[Record], url: str
    ) -> Request | None:
        assert response.request is not None
        digest = _digest(records)
        trail = {"first": digest, **response.meta.get(_TRAIL, {}), "previous": digest}
        try:
            request = follow(response, url, {META_KEY: theme.name, _TRAIL: trail})
            visit = self._visit(theme, request)
        except ValueError as error:
            self._stop(theme, response, "bad_link", f"cannot follow {url!r}: {error}", logging.WARNING)
            return None
        if request.url == response.url.partition("#")[0]:
            self._stop(theme, response, "same_page", "the next link leads to the same page")
        elif visit in self._known:
            self._stop(theme, response, "seen_page", f"{request.url} is already part of the crawl")
        else:
            keep_callback(response.request, request)
            return request
        return None

    def _visit(self, theme: CompiledTheme, request: Request) -> _Visit:
        return theme.name, self._fingerprinter.fingerprint(request)

    def _stop(
        self, theme: CompiledTheme, response: Response, reason: str, why: str, level: int = logging.INFO
    ) -> None:
        self._stats.count(theme.name, f"paging_stopped/{reason}")
        message = 'Paging stops at %s (theme "%s"): %s'
        logger.log(level, message, response.url, theme.name, why, extra={"spider": self._spider})


def _digest(records: list[Record]) -> str:
    return sha256(ascii(records).encode()).hexdigest()[:32]
