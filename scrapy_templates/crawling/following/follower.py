"""Turns a page's clues into requests and stored clues.

A ``Lead`` is one clue on one page. Each link that it finds is a ``Hop``, which becomes a request.
The ``Follower`` does this for a whole page, except for the clues that merge: those are in ``merger.py``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.depth import DepthMiddleware
from scrapy.spidermiddlewares.urllength import UrlLengthMiddleware

from scrapy_templates.clues import Clue, Found, Info, Link
from scrapy_templates.clues.store import StoredClue
from scrapy_templates.crawling.callbacks import bind_method
from scrapy_templates.crawling.compat import PROXY_FROM_ENVIRONMENT, PROXY_WITH_LOGIN
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.crawling.following.paging import extended_trail
from scrapy_templates.crawling.meta import (
    BY_MATCH,
    CLAIMED,
    MERGE_FAILED,
    MERGES,
    PAGING_FAILED,
    REPEATABLE,
    RUN,
    SEARCH,
    TAKEN,
    THEME,
    TRAIL,
    Merge,
    Trail,
)
from scrapy_templates.crawling.reading.reader import PageReader, Reading
from scrapy_templates.crawling.seen import content_digest
from scrapy_templates.errors import TemplatesError
from scrapy_templates.markup import text_of
from scrapy_templates.urls import check_web_url

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

# Stores clues, and returns what went wrong, if anything did.
StoreClues = Callable[[list[StoredClue]], str | None]

# Any other meta may belong to one request alone, as a browser page or a retry count does.
_COPIED_META = ("playwright", "playwright_context", "cookiejar")
# Cookies do not outlive a crawl, and a proxy's URL may hold a password.
_STORED_META = ("playwright", "playwright_context")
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

    def request(self, response: Response) -> Request:
        """Return its request, or raise ``ValueError`` for a link to no web page."""
        meta: dict[str, Any] = {THEME: self.theme, RUN: [self.clue, self.times]}
        if self.by_match:
            meta[BY_MATCH] = True
        return follow(response, self.link, meta)

    def stored(self, request: Request, source: str, merges: Sequence[Merge] = ()) -> StoredClue:
        """Return it in the form that the clue store keeps."""
        # The request has encoded the URL in its page's charset, which the store does not keep.
        link = self.link._replace(url=request.url)
        return StoredClue(
            request.url, self.theme, source, link, list(merges), _picked(request, *_STORED_META)
        )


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
        return Hop(link, theme, self.clue.later, by_match, self._name, self._times + 1)


class _Find(NamedTuple):
    lead: Lead
    found: Found


class _Ready(NamedTuple):
    hop: Hop
    request: Request


class _Stop(NamedTuple):
    """Why paging ends: a reason for the stats, and its words for the log."""

    reason: str
    why: str


_SAME_PAGE = _Stop("same_page", "the next link leads to the same page")


class Follower:
    """Hands a page's merges to ``merge``, then follows its next link, and then its other links."""

    def __init__(
        self, reader: PageReader, store_clues: StoreClues, merge: Callable[[Reading, Response], Iterator[Any]]
    ) -> None:
        self._reader = reader
        self._merge = merge
        self._store_clues = store_clues
        self._crawler = reader.crawler
        self._spider = reader.themes.spider
        bind_method(self._spider, PAGING_FAILED, self._paging_failed)

    def output(self, reading: Reading, response: Response) -> Iterator[Any]:
        """Yield all that the page's clues lead to: requests, and the items that merges complete."""
        if reading.merges or reading.theme.merge_clues:
            yield from self._merge(reading, response)
        if reading.is_followed and (reading.theme.clues or reading.theme.has_next or reading.total):
            yield from self._requests(reading, response)

    def _requests(self, reading: Reading, response: Response) -> Iterator[Request]:
        """Yield the requests to send now. Clues with ``later=True`` go to the store."""
        theme = reading.theme
        paging: list[_Find] = []
        onward: list[Hop] = []
        for find in self._find(reading, response):
            if find.lead.is_paging:
                paging.append(find)
            elif not find.lead.is_spent:
                onward.extend(map(find.lead.hop, find.found.links))
        if paging or theme.has_next or reading.total:
            yield from self._send(theme, self._turn_page(reading, response, paging, onward), response)
        if onward:
            yield from self._send(theme, self._onward(theme, onward, response), response)

    def _find(self, reading: Reading, response: Response) -> Iterator[_Find]:
        theme = reading.theme
        for clue in theme.clues:
            if clue in theme.merge_clues:
                continue
            try:
                finds = (
                    clue.find_in(reading.records, response)
                    if isinstance(clue, Info)
                    else [clue.find(response)]
                )
            except Exception as error:
                self._reader.report(
                    theme.name, f"Cannot look for {clue!r} in {response.url}", error, response
                )
                continue
            self._reader.stats.count_links(theme.name, finds)
            lead = Lead(clue, theme, self._reader.themes, response)
            for found in finds:
                yield _Find(lead, found)

    def _onward(self, theme: CompiledTheme, hops: list[Hop], response: Response) -> list[_Ready]:
        ready = []
        for hop in dict.fromkeys(hops):
            try:
                ready.append(_Ready(hop, hop.request(response)))
            except ValueError:
                self._reader.stats.count(theme.name, "malformed_links")
        return ready

    def _send(self, theme: CompiledTheme, ready: list[_Ready], response: Response) -> list[Request]:
        """Store the hops that are for later, and return the requests of the others."""
        later = [hop.stored(request, response.url) for hop, request in ready if hop.later]
        if later and (problem := self._store_clues(later)):
            what = f"Cannot store the clues of {response.url}"
            self._reader.report(theme.name, what, TemplatesError(problem), response)
        return [request for hop, request in ready if not hop.later]

    def _turn_page(
        self, reading: Reading, response: Response, finds: list[_Find], onward: list[Hop]
    ) -> list[_Ready]:
        """Return the requests for the next page. Where there is none, account for the chain's end."""
        paging, theme = self._reader.paging, reading.theme.name
        content = content_digest(_content(reading, response, onward), response)
        trail = extended_trail(response, content, len(reading.records), reading.total)
        hops, stops = _paging_hops(reading, finds)
        if hops and not reading.records and content == response.meta.get(TRAIL, {}).get("latest"):
            paging.stop_repeating(theme, trail)
            return []
        ready = _next_pages(hops, response, stops)
        if len(ready) > 1:
            trail["given"] = None
        for each in ready:
            self._continue_chain(each.request, reading, response, trail)
        if not ready and stops:
            paging.stop(theme, trail, stops[0].reason, stops[0].why)
        elif (
            not ready or is_too_deep(response, self._crawler) or is_too_long(ready[0].request, self._crawler)
        ):
            paging.check_count(theme, trail)
        return ready

    def _continue_chain(self, request: Request, reading: Reading, response: Response, trail: Trail) -> None:
        """Hand this page's trail, search and callback on to the next page's request."""
        source = response.request
        assert source is not None
        request.meta[TRAIL] = trail
        if SEARCH in source.meta:
            request.meta[SEARCH] = source.meta[SEARCH]
        # Where the server keeps the place, each press of its button is the same POST. Records end that chain.
        if request.method == "POST" and reading.records:
            request.meta[REPEATABLE] = True
        if source.errback != getattr(self._spider, MERGE_FAILED):
            keep_callback(source, request)
        if request.errback is None and trail["promised"]:
            request.errback = getattr(self._spider, PAGING_FAILED)

    def _paging_failed(self, failure: Any) -> Any:
        self._reader.paging.check_count(failure.request.meta[THEME], failure.request.meta[TRAIL])
        return failure


def _paging_hops(reading: Reading, finds: list[_Find]) -> tuple[list[Hop], list[_Stop]]:
    """Return the hops to next pages, and the reasons of the clues that gave none."""
    hops: dict[Link, Hop] = {}
    if reading.next_url:
        link = Link(reading.next_url)
        hops[link] = Hop(link, reading.theme.name)
    stops: list[_Stop] = []
    for lead, found in finds:
        if found.links and lead.is_spent:
            stops.append(_Stop("limit", f"{lead.clue!r} has reached its limit"))
        elif found.links:  # Of two hops with one link, the earlier is kept.
            hops = {link: lead.hop(link) for link in found.links} | hops
        elif found.disabled:
            stops.append(_Stop("disabled_link", "the next link is disabled"))
        elif found.same_page:
            stops.append(_SAME_PAGE)
    return list(hops.values()), stops


def _next_pages(hops: list[Hop], response: Response, stops: list[_Stop]) -> list[_Ready]:
    """Make the hops' requests. For each hop that leads nowhere, add its reason to ``stops``."""
    ready = []
    for hop in hops:
        try:
            request = hop.request(response)
        except ValueError as error:
            stops.append(_Stop("bad_link", f"cannot follow {hop.link.url!r}: {error}"))
            continue
        if request.method == "GET" and request.url == response.url.partition("#")[0]:
            stops.append(_SAME_PAGE)
        else:
            ready.append(_Ready(hop, request))
    return ready


def _content(reading: Reading, response: Response, onward: list[Hop]) -> object:
    """Return what tells a page from the one before: its records, or else the links that it is read for."""
    links = [hop.link.url for hop in onward]
    if reading.theme.extractor is None:
        return [text_of(getattr(response, "text", "")), links]
    return reading.records or links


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
        headers=list(link.headers) or None,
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
