"""Makes the requests that follow a page's links."""

from __future__ import annotations

from typing import Any
from urllib.parse import urldefrag, urlsplit

from scrapy import Request
from scrapy.http import Response

# Anything else may belong to one request alone, as a browser page or a retry count does.
_COPIED_META = ("playwright", "playwright_context", "cookiejar")
_PROXY_LOGIN = "Proxy-Authorization"


def follow(response: Response, url: str, meta: dict[str, Any]) -> Request:
    """Return a request in the response's session, or raise ``ValueError`` for a link to no web page."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("only http and https links are followed")
    assert response.request is not None
    request = Request(
        urldefrag(url).url,
        meta=_picked(response.request, *_COPIED_META) | meta,
        encoding=getattr(response, "encoding", "utf-8"),
    )
    _keep_proxy(response.request, request)
    return request


def keep_callback(source: Request, request: Request) -> None:
    request.callback, request.errback = source.callback, source.errback
    request.cb_kwargs.update(source.cb_kwargs)
    request.meta.update(_picked(source, "rule"))  # CrawlSpider's callback looks its rule up there.


def _keep_proxy(source: Request, request: Request) -> None:
    if source.meta.get("_scheme_proxy"):  # It came from the environment, and is chosen anew for each URL.
        return
    request.meta.update(_picked(source, "proxy", "_auth_proxy"))
    # By now Scrapy has moved the proxy's password from its URL into this header.
    if "_auth_proxy" in source.meta and _PROXY_LOGIN in source.headers:
        request.headers[_PROXY_LOGIN] = source.headers[_PROXY_LOGIN]


def _picked(request: Request, *keys: str) -> dict[str, Any]:
    return {key: request.meta[key] for key in keys if key in request.meta}
