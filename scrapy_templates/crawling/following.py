"""Makes the requests that follow a page's links."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import urldefrag, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.depth import DepthMiddleware
from scrapy.spidermiddlewares.urllength import UrlLengthMiddleware

from scrapy_templates.clues import Link
from scrapy_templates.crawling.config.themes import META_KEY
from scrapy_templates.crawling.errbacks import MERGE_FAILED
from scrapy_templates.crawling.meta import CLAIMED, MERGES, TAKEN

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.clues.store import StoredClue

# Anything else may belong to one request alone, as a browser page or a retry count does.
_COPIED_META = ("playwright", "playwright_context", "cookiejar")
_PROXY_LOGIN = "Proxy-Authorization"


def follow(response: Response, link: Link, meta: dict[str, Any]) -> Request:
    """Return a request in the response's session, or raise ``ValueError`` for a link to no web page."""
    assert response.request is not None
    meta = _picked(response.request, *_COPIED_META) | meta
    request = _request(link, meta, getattr(response, "encoding", "utf-8"))
    _keep_proxy(response.request, request)
    return request


def request_for_stored(clue: StoredClue, crawler: Crawler) -> Request:
    """Return the request for a clue from the store. Whatever becomes of it, each of its merges comes out."""
    request = _request(clue.link, {**clue.meta, META_KEY: clue.theme, TAKEN: True}, "utf-8")
    if clue.merges:
        request.meta[MERGES] = list(clue.merges)
        request.errback = getattr(crawler.spider, MERGE_FAILED)
    return request


def keep_callback(source: Request, request: Request) -> None:
    request.callback, request.errback = source.callback, source.errback
    request.cb_kwargs.update(source.cb_kwargs)
    request.meta.update(_picked(source, "rule"))  # CrawlSpider's callback looks its rule up there.


def is_too_deep(response: Response, crawler: Crawler) -> bool:
    """Whether Scrapy will drop this page's requests, which it does without calling their errbacks."""
    depth = crawler.get_spider_middleware(DepthMiddleware)
    return depth is not None and 0 < depth.maxdepth <= response.meta.get("depth", 0)


def is_too_long(request: Request, crawler: Crawler) -> bool:
    length = crawler.get_spider_middleware(UrlLengthMiddleware)
    return length is not None and len(request.url) > length.maxlength


def _request(link: Link, meta: dict[str, Any], encoding: str) -> Request:
    parts = urlsplit(link.url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("only http and https links are followed")
    if parts.port == 0:  # Reading it raises for any other bad port.
        raise ValueError("there is no port 0")
    return Request(
        urldefrag(link.url).url,
        method=link.method,
        body=link.body,
        headers=list(link.headers),
        meta={**meta, CLAIMED: []},
        encoding=encoding,
        dont_filter=True,  # The gate filters it, by theme.
    )


def _keep_proxy(source: Request, request: Request) -> None:
    if source.meta.get("_scheme_proxy"):  # It came from the environment, and is chosen anew for each URL.
        return
    request.meta.update(_picked(source, "proxy", "_auth_proxy"))
    # By now Scrapy has moved the proxy's password from its URL into this header.
    if "_auth_proxy" in source.meta and _PROXY_LOGIN in source.headers:
        request.headers[_PROXY_LOGIN] = source.headers[_PROXY_LOGIN]


def _picked(request: Request, *keys: str) -> dict[str, Any]:
    return {key: request.meta[key] for key in keys if key in request.meta}
