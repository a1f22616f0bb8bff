"""Sends a search straight to a URL."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import unquote_plus

from ..clues import Link
from ..clues.forms import encoded_request
from ..errors import TemplatesError
from ..urls import is_web_url
from .front_end import Fields, FrontEnd, ReadFile

if TYPE_CHECKING:
    from scrapy.http import Response


class Query(FrontEnd):
    """A spider's ``SEARCH`` that sends its fields to ``url``: in the query by GET, or in the body by POST.

    It takes these keywords, as ``Form`` and ``Sherlock`` do:

    - ``request``: an item class that declares the fields that can be asked for, with types and defaults.
    - ``translate``: for each of those, the site's name for it, a function that returns a dict of the site's
      fields, a ``Lookup``, or None if it is not sent.
    - ``checks``: for each, a function of an item and the requested value. Items that fail it are dropped.
    - ``defaults``: the site's fields to send as they are, unless a translation sets them.
    - ``charset``: the charset in which the site expects them.
    """

    def __init__(self, url: str, method: str = "GET", **options: Any) -> None:
        super().__init__(**options)
        self.url, self.method = url, method

    def prepare(self, read: ReadFile) -> None:
        """Check the URL and the method."""
        check_url(self.url)
        if str(self.method).upper() not in ("GET", "POST"):
            raise TemplatesError(f'expected "GET" or "POST" as the method, got {self.method!r}')

    def link(self, fields: Fields, page: Response | None) -> Link:
        """Return the request that sends these fields."""
        url = _without(self.url, {name for name, _ in fields})
        return encoded_request(url, self.method.upper(), fields, self.charset or "utf-8")


def check_url(url: object) -> None:
    """Raise ``TemplatesError`` unless a front end's argument is a web URL."""
    if not (isinstance(url, str) and is_web_url(url)):
        raise TemplatesError(f"expected a URL that starts with http:// or https://, got {url!r}")


def _without(url: str, names: set[str]) -> str:
    """Remove fields from a URL's query. One copied from a browser still holds the values of that search."""
    base, _, query = url.partition("#")[0].partition("?")
    kept = []
    for pair in query.split("&"):
        name, _, _ = pair.partition("=")
        if pair and unquote_plus(name) not in names:
            kept.append(pair)
    return f"{base}?{'&'.join(kept)}" if kept else base
