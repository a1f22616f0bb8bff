"""Serves the style sheets, fonts and images that loaded pages name, and nothing else."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import partial
from secrets import token_urlsafe
from threading import Lock
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response, TextResponse
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.threads import deferToThread

from scrapy_templates.markup import Page
from scrapy_templates.picker.copy import copy_of, rewrite_css
from scrapy_templates.picker.fetching.downloader import Downloader
from scrapy_templates.picker.server.replies import Reply, refusal
from scrapy_templates.urls import has_web_scheme

# The limits for one page with its style sheets.
MOST_RESOURCES = 10_000
MOST_BYTES = 200 << 20
# The name of every resource that is past a limit or is not on the web.
_BLANK = "blank"
# What a browser may ask for, by its Sec-Fetch-Dest header, and the Accept header that is sent on for each.
_ACCEPTED = {"style": "text/css,*/*;q=0.1", "image": "image/*,*/*;q=0.8", "font": "*/*", None: "*/*"}
_PASSIVE_TYPE = re.compile(r"(image|font)/[\w.-]+|image/svg\+xml", re.ASCII)
_CSS = "text/css; charset=utf-8"
_HEADERS = {
    "Content-Disposition": "attachment",
    # Fonts and masks need it, since the copy has another origin. Strange origins are refused before this.
    "Access-Control-Allow-Origin": "*",
}


@dataclass
class _Shelf:
    """The resources of one page: the name that each is served under, and the bytes downloaded for them."""

    page_url: str
    names: dict[tuple[str, str], str] = field(default_factory=dict)
    byte_count: int = 0


class _Resource(NamedTuple):
    """``named_by`` is the URL of the page or the style sheet that holds ``url``."""

    url: str
    named_by: str
    shelf: _Shelf


class Resources:
    """Gives each URL in a page a name at the picker. A request holds such a name, and never a URL."""

    def __init__(self, downloader: Downloader, served_at: str) -> None:
        self._downloader = downloader
        self._served_at = served_at
        self._shelves: dict[str, _Shelf] = {}
        self._by_name: dict[str, _Resource] = {}
        self._lock = Lock()  # Pages and style sheets are rewritten on other threads.

    def copy_of(self, page: TextResponse) -> str:
        """Return the page's copy, whose resources can be asked for from now on."""
        shelf = self._shelves.setdefault(page.url, _Shelf(page.url))
        shelf.byte_count = 0  # The browser may fetch them all again.
        return copy_of(Page(page), partial(self._served_url, shelf, page.url))

    async def reply(self, name: str, destination: str | None) -> Reply:
        """Answer a request for a resource. ``destination`` is the use that the browser has for it."""
        if destination not in _ACCEPTED:
            return refusal(403, "A page's resource is served only as a style sheet, a font or an image.")
        if name != _BLANK and name not in self._by_name:
            return refusal(404, "No loaded page names this resource.")
        resource = self._by_name.get(name)
        response = await self._download(resource, destination) if resource else None
        if resource is None or response is None:
            # An error status would only fill the browser's console.
            return Reply(b"", _CSS if destination == "style" else "image/gif", extra_headers=_HEADERS)

        headers = {**_HEADERS, "Cache-Control": "private, max-age=86400"}
        given_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
        given_type = given_type.partition(";")[0].strip().lower()
        if destination == "style" or given_type == "text/css":
            css = await maybe_deferred_to_future(deferToThread(self._style_sheet, response, resource.shelf))
            return Reply(css, _CSS, extra_headers=headers)
        content_type = given_type if _PASSIVE_TYPE.fullmatch(given_type) else "application/octet-stream"
        return Reply(response.body, content_type, extra_headers=headers)

    def _served_url(self, shelf: _Shelf, named_by: str, url: str) -> str:
        key = (url, named_by)
        with self._lock:
            if key not in shelf.names and len(shelf.names) < MOST_RESOURCES and has_web_scheme(url):
                name = shelf.names[key] = token_urlsafe(9)
                self._by_name[name] = _Resource(url, named_by, shelf)
            return self._served_at + shelf.names.get(key, _BLANK)

    async def _download(self, resource: _Resource, destination: str | None) -> Response | None:
        shelf = resource.shelf
        if shelf.byte_count >= MOST_BYTES:
            return None
        try:
            request = Request(resource.url, headers={"Accept": _ACCEPTED[destination]})
        except ValueError:
            return None
        response = await self._downloader.resource(request, [shelf.page_url, resource.named_by])
        if response is None:
            return None
        shelf.byte_count += len(response.body)
        return response if response.status == 200 else None

    def _style_sheet(self, response: Response, shelf: _Shelf) -> bytes:
        text = response.replace(cls=TextResponse).text
        css = rewrite_css(text, response.url, partial(self._served_url, shelf, response.url))
        return css.encode(errors="replace")
