"""Turns a clue's link into a request or a stored clue, and a stored clue back into a request.

A ``Lead`` is one clue on one page. Each link that it finds is a ``Hop``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.depth import DepthMiddleware
from scrapy.spidermiddlewares.urllength import UrlLengthMiddleware

from scrapy_templates.clues import Clue, Link, Unlinked
from scrapy_templates.clues.paging.sent import as_bytes
from scrapy_templates.clues.store import StoredClue
from scrapy_templates.crawling.compat import PROXY_FROM_ENVIRONMENT, PROXY_WITH_LOGIN
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.crawling.meta import (
    BY_MATCH,
    CLAIMED,
    MERGE_FAILED,
    MERGES,
    PAGING_FAILED,
    RUN,
    TAKEN,
    THEME,
    TRAIL,
    UNLINKED,
    Merge,
)
from scrapy_templates.urls import check_web_url

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

# Stores clues, and returns what went wrong, if anything did.
StoreClues = Callable[[list[StoredClue]], str | None]

# Any other meta may belong to one request alone, as a browser page or a retry count does.
_COPIED_META = ("playwright", "playwright_context", "cookiejar")
# Cookies do not outlive a crawl, and a proxy's URL may hold a password.
_STORED_META = ("playwright", "playwright_context")
# Only these end a stored chain of ``Increment`` or ``Cursor`` pages that repeats itself or has a limit.
_STORED_CHAIN_META = (UNLINKED, TRAIL, RUN)
_PROXY_LOGIN = "Proxy-Authorization"


class Hop(NamedTuple):
    """A link that a clue has found, with all that following it takes."""

    link: Link
    theme: str
    later: bool = False
    # The theme was chosen by its ``match``, and not named by the clue.
    by_match: bool = False
    # Which clue found it, and how many times in a row that one has been followed, this hop included.
    clue: str = ""
    times: int = 0
    # An ``Increment`` or a ``Cursor`` has made it from the page's own request.
    is_unlinked: bool = False

    def request(self, response: Response) -> Request:
        """Return its request, or raise ``ValueError`` for a link to no web page."""
        meta: dict[str, Any] = {THEME: self.theme, RUN: [self.clue, self.times]}
        if self.by_match:
            meta[BY_MATCH] = True
        if self.is_unlinked:
            assert response.request is not None
            meta |= {UNLINKED: True, **_picked(response.request, "dont_merge_cookies")}
        return follow(response, self.link, meta)

    def stored(self, request: Request, source: str, merges: Sequence[Merge] = ()) -> StoredClue:
        """Return it in the form that the clue store keeps."""
        # The request has encoded the URL in its page's charset, which the store does not keep.
        headers = tuple(header for header in self.link.headers if header[0].lower() != "cookie")
        link = self.link._replace(url=request.url, headers=headers)
        meta = _picked(request, *_STORED_META, *(_STORED_CHAIN_META if self.is_unlinked else ()))
        return StoredClue(request.url, self.theme, source, link, list(merges), meta)


class Ready(NamedTuple):
    """A hop with its request."""

    hop: Hop
    request: Request


class Lead:
    """One clue on one page."""

    def __init__(self, clue: Clue, theme: CompiledTheme, themes: Themes, response: Response) -> None:
        self.clue = clue
        self._theme = theme
        self._themes = themes
        self._name = f"{theme.name}/{theme.clues.index(clue)}"
        previous, times = response.meta.get(RUN, ("", 0))
        self._times: int = times if previous == self._name else 0

    @property
    def is_paging(self) -> bool:
        """Whether it leads to the next page of the same list."""
        return self.clue.pages and self.clue.theme in (None, self._theme.name)

    @property
    def is_spent(self) -> bool:
        """Whether it has been followed as many times in a row as its ``limit`` allows."""
        return self.clue.limit is not None and self._times >= self.clue.limit

    def hop(self, link: Link) -> Hop:
        """Give a link its theme: the clue's, or else one whose ``match`` fits, or else this page's."""
        by_match = self.clue.theme is None and not self.clue.pages
        matching = self._themes.matching(link.url) if by_match else None
        theme = self.clue.theme or (matching or self._theme).name
        is_unlinked = isinstance(self.clue, Unlinked)
        return Hop(link, theme, self.clue.later, by_match, self._name, self._times + 1, is_unlinked)


def follow(response: Response, link: Link, meta: dict[str, Any]) -> Request:
    """Return a request in the response's session, or raise ``ValueError`` for a link to no web page."""
    assert response.request is not None
    meta = _picked(response.request, *_COPIED_META) | meta
    request = _request(link, meta, getattr(response, "encoding", "utf-8"))
    _keep_proxy(response.request, request)
    return request


def request_for_stored(clue: StoredClue, crawler: Crawler) -> Request:
    """Return the request for a clue from the store. Whatever becomes of it, each of its merges comes out."""
    request = _request(clue.link, {**clue.meta, THEME: clue.theme, TAKEN: True}, "utf-8")
    if clue.merges:
        request.meta[MERGES] = list(clue.merges)
        request.errback = getattr(crawler.spider, MERGE_FAILED)
    elif UNLINKED in request.meta:
        request.errback = getattr(crawler.spider, PAGING_FAILED, None)
    return request


def keep_callback(source: Request, request: Request) -> None:
    """Send a request's response where that of ``source`` went."""
    request.callback, request.errback = source.callback, source.errback
    request.cb_kwargs.update(source.cb_kwargs)
    request.meta.update(_picked(source, "rule"))  # CrawlSpider's callback looks its rule up there.


def is_too_deep(response: Response, crawler: Crawler) -> bool:
    """Whether Scrapy will drop this page's requests, which it does without calling their errbacks."""
    depth = crawler.get_spider_middleware(DepthMiddleware)
    return depth is not None and 0 < depth.maxdepth <= response.meta.get("depth", 0)


def is_too_long(request: Request, crawler: Crawler) -> bool:
    """Whether Scrapy will drop this request for URLLENGTH_LIMIT, without calling its errback."""
    length = crawler.get_spider_middleware(UrlLengthMiddleware)
    return length is not None and len(request.url) > length.maxlength


def _request(link: Link, meta: dict[str, Any], encoding: str) -> Request:
    check_web_url(link.url)
    return Request(
        urldefrag(link.url).url,
        method=link.method,
        body=link.body,
        headers=[(as_bytes(name), as_bytes(value)) for name, value in link.headers] or None,
        meta={**meta, CLAIMED: []},
        encoding=encoding,
        dont_filter=True,  # The gate filters it, by theme.
    )


def _keep_proxy(source: Request, request: Request) -> None:
    """Send a request through the proxy that the spider chose for ``source``."""
    if source.meta.get(PROXY_FROM_ENVIRONMENT):  # It is chosen anew for each URL.
        return
    request.meta.update(_picked(source, "proxy", PROXY_WITH_LOGIN))
    # By now Scrapy has moved the proxy's password from its URL into this header.
    if PROXY_WITH_LOGIN in source.meta and _PROXY_LOGIN in source.headers:
        request.headers[_PROXY_LOGIN] = source.headers[_PROXY_LOGIN]


def _picked(request: Request, *keys: str) -> dict[str, Any]:
    return {key: request.meta[key] for key in keys if key in request.meta}
