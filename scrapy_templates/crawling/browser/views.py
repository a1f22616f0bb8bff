"""Carries what the browser shows after a click through Scrapy, as a request that holds its own answer.

So the page meets the callback, the template and the other clues like any other, and survives ``JOBDIR``.
"""

from __future__ import annotations

import zlib

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from scrapy_templates.clues import Link
from scrapy_templates.crawling.browser.records import keys_of
from scrapy_templates.crawling.browser.tab import View
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.following.hops import follow, keep_callback
from scrapy_templates.crawling.meta import CLAIMED, FRESH, REPLAY, SEARCH, TAKEN, THEME, TRAIL, VIEW
from scrapy_templates.crawling.seen import digest


def as_response(view: View, request: Request | None = None) -> HtmlResponse:
    body = view.markup.encode(errors="replace")
    return HtmlResponse(view.url, body=body, encoding="utf-8", request=request, flags=["playwright"])


def keys_in(view: View, theme: CompiledTheme) -> list[str | None]:
    """Identify each hit of a view. For a theme that extracts nothing, the whole page is the one hit."""
    if theme.extractor is None:
        return [digest(view.markup)]
    return keys_of(theme.run(as_response(view)).hits, theme.givens, view.url)


def view_request(source: Response, view: View, theme: str, fresh: list[int], depth: int) -> Request:
    """Return a request that carries a view, and the places of its new hits."""
    assert source.request is not None
    packed = zlib.compress(view.markup.encode(errors="replace"), 1)
    meta = {THEME: theme, FRESH: fresh, VIEW: (packed, depth), "dont_cache": True}
    if SEARCH in source.meta:
        meta[SEARCH] = source.meta[SEARCH]
    request = follow(source, Link(view.url), meta)
    keep_callback(source.request, request)
    return _unfiltered(request).replace(priority=source.request.priority + 1)


def answer(request: Request) -> Response:
    """Return the response that a view request carries."""
    packed, request.meta["depth"] = request.meta[VIEW]
    return as_response(View(request.url, zlib.decompress(packed).decode()), request)


def resume_request(source: Response, pages: int) -> Request:
    """Return a request that loads the page anew, and clicks past the pages that have come out."""
    assert source.request is not None
    request = _unfiltered(source.request)
    request.meta.update({FRESH: [], REPLAY: pages})
    request.meta.pop("playwright_page", None)
    return request


def _unfiltered(request: Request) -> Request:
    """The URL has been fetched already, and the errback belongs to that download."""
    meta = {key: value for key, value in request.meta.items() if key not in (CLAIMED, TAKEN, TRAIL)}
    return request.replace(meta=meta, dont_filter=True, errback=None)
