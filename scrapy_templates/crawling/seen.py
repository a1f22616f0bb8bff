"""Remembers what each theme has fetched and read, as short digests."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.dupefilters import BaseDupeFilter, RFPDupeFilter
from scrapy.http import Response

from scrapy_templates.crawling.compat import duplicate_filter_of
from scrapy_templates.crawling.meta import SEARCH

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_SESSION = re.compile(r"[?&;](sid|(?:j|php|asp)?sess(?:ion)?_?(?:id)?)=", re.IGNORECASE)


def digest(value: object) -> str:
    """Return 32 hex digits that stand for a value."""
    return sha256(ascii(value).encode()).hexdigest()[:32]


def content_digest(content: object, response: Response) -> str:
    """Return a digest of what a page gave, without its session id.

    A site that puts a session id in the page's URL puts it in the records' links too.
    """
    text = ascii(content)
    for name in _SESSION.findall(response.url):
        text = re.sub(rf"(?<=[?&;]){name}=[\w.%-]*", "", text)
    return digest(text)


class Digests:
    """A set of digests at 16 bytes each, where a set of strings takes about 130.

    Digests that begin alike are packed end to end on one shelf, which is searched as bytes.
    """

    def __init__(self) -> None:
        self._shelves: defaultdict[str, bytearray] = defaultdict(bytearray)
        self._prefix, self._room = 1, 16 * 256

    def __contains__(self, key: str) -> bool:
        return bytes.fromhex(key) in self._shelves.get(key[: self._prefix], b"")

    def add(self, key: str) -> bool:
        """Return whether the key is new."""
        if key in self:
            return False
        self._shelves[key[: self._prefix]] += bytes.fromhex(key)
        self._room -= 1
        if not self._room:
            self._spread()
        return True

    def _spread(self) -> None:
        """Use 16 times the shelves, so that each stays short enough to search."""
        self._room = 15 * 256 * 16**self._prefix
        self._prefix += 1
        full, self._shelves = self._shelves, defaultdict(bytearray)
        while full:
            shelf = full.popitem()[1]
            for start in range(0, len(shelf), 16):
                packed = shelf[start : start + 16]
                self._shelves[packed.hex()[: self._prefix]] += packed


class Seen:
    """Keeps its keys in the scheduler's duplicate filter, where JOBDIR saves or scrapy-redis shares it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._own = Digests()

    def key(self, theme: str, request: Request, content: str = "") -> str:
        """Return what stands for a theme's visit to a page or, with ``content``, for what it read there."""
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
        """The duplicate filter, if it keeps keys beyond this process."""
        found = duplicate_filter_of(self._crawler)
        # Paging has to end even where the project filters nothing.
        keeps_nothing = type(found) is BaseDupeFilter or (type(found) is RFPDupeFilter and not found.file)
        return None if keeps_nothing else found
