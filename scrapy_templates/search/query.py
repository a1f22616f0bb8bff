from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import unquote_plus, urlsplit

from ..clues import Link
from ..clues.forms import encoded_request
from ..errors import TemplatesError
from .front_end import Fields, FrontEnd, ReadFile

if TYPE_CHECKING:
    from scrapy.http import Response


class Query(FrontEnd):
    """Sends the native fields to ``url``: in its query by GET, or as a form's body by POST."""

    def __init__(self, url: str, method: str = "GET", **options: Any) -> None:
        super().__init__(**options)
        self.url, self.method = url, method

    def prepare(self, read: ReadFile) -> None:
        check_url(self.url)
        if str(self.method).upper() not in ("GET", "POST"):
            raise TemplatesError(f'expected "GET" or "POST" as the method, got {self.method!r}')

    def link(self, fields: Fields, page: Response | None) -> Link:
        url = _without(self.url, {name for name, _ in fields})
        return encoded_request(url, self.method.upper(), fields, self.charset or "utf-8")


def check_url(url: object) -> None:
    try:
        if isinstance(url, str) and (parts := urlsplit(url)).scheme in ("http", "https") and parts.hostname:
            return
    except ValueError:
        pass
    raise TemplatesError(f"expected a URL that starts with http:// or https://, got {url!r}")


def _without(url: str, names: set[str]) -> str:
    """A URL copied from a browser still holds the values of that search."""
    base, _, query = url.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if pair and unquote_plus(pair.partition("=")[0]) not in names]
    return f"{base}?{'&'.join(kept)}" if kept else base
