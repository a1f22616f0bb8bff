"""Remembers what each theme has fetched and read."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.dupefilters import BaseDupeFilter, RFPDupeFilter

from scrapy_templates.crawling.digests import Digests, digest
from scrapy_templates.crawling.meta import SEARCH

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class Seen:
    """Keeps its keys in the scheduler's duplicate filter, where JOBDIR saves or scrapy-redis shares it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._own = Digests()

    def key(self, theme: str, request: Request, content: str = "") -> str:
        assert self._crawler.request_fingerprinter is not None
        # Where the session holds the search, one URL is a different page in each.
        search = [request.meta[SEARCH]] if SEARCH in request.meta else []
        return digest([theme, self._crawler.request_fingerprinter.fingerprint(request), content, *search])

    @property
    def is_shared(self) -> bool:
        """Whether other runs or workers may see the keys."""
        return self._filter is not None

    def add(self, key: str) -> bool:
        """Return whether the key is new."""
        if self._filter is None:
            return self._own.add(key)
        # Never sent. Every filter tells URLs apart, whatever else it ignores.
        # The URL is canonical as it is, and verbatim_url spares newer Scrapy versions the work.
        request = Request(f"http://templates.invalid/{key}", meta={"verbatim_url": True})
        return not self._filter.request_seen(request)

    @cached_property
    def _filter(self) -> BaseDupeFilter | None:
        scheduler = getattr(getattr(self._crawler.engine, "_slot", None), "scheduler", None)
        found: BaseDupeFilter | None = getattr(scheduler, "df", None)
        # Paging has to end even where the project filters nothing.
        keeps_nothing = type(found) is BaseDupeFilter or (type(found) is RFPDupeFilter and not found.file)
        return None if keeps_nothing else found
