"""Downloads pages and their resources, each with the login that is due to it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response, TextResponse

from scrapy_templates.crawling import compat
from scrapy_templates.crawling.downloads import cannot_fetch, check_is_text, login_meta, response_of
from scrapy_templates.crawling.login.mask import Mask
from scrapy_templates.crawling.login.request import PageRequest, is_same_site
from scrapy_templates.crawling.login.secrets import secret_values
from scrapy_templates.crawling.meta import NAMED_BY
from scrapy_templates.markup.page import MAX_PAGE_SIZE
from scrapy_templates.picker.fetching.spider import RESOURCE_SLOT
from scrapy_templates.urls import has_web_scheme

MAX_RESOURCE_SIZE = 10 << 20
_RESOURCE_META = {
    "download_maxsize": MAX_RESOURCE_SIZE,
    "download_timeout": 15,
    "download_slot": RESOURCE_SLOT,
    "autothrottle_dont_adjust_delay": True,
    "dont_retry": True,
    "dont_cache": True,
    "dont_obey_robotstxt": True,  # As in a browser: the rules are about the page.
}


class Downloader:
    """Sends requests through the project's middlewares. Its methods run on the reactor's thread."""

    def __init__(self, crawler: Crawler, logins: Sequence[PageRequest]) -> None:
        self._crawler = crawler
        self._logins = [login for login in logins if login_meta(login)]

    async def page(self, request: PageRequest, named_by: str | None) -> TextResponse:
        """Return a page, or raise ``TemplatesError``. ``named_by`` is the page that links to it, if any."""
        if not has_web_scheme(request.url):
            raise cannot_fetch(request, "a URL starts with http:// or https://")
        sources = [] if named_by is None else [named_by]
        if login := self._login_of(sources or [request.url]):
            request = request.with_login_of(login)
        # With a link to another site, the login is there for its secrets to be kept back.
        is_elsewhere = login and not is_same_site(login.url, request.url)
        meta = login_meta(login if login and is_elsewhere else request)
        size_limit = min(self._crawler.settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_SIZE, MAX_PAGE_SIZE)
        meta |= {NAMED_BY: sources, "download_maxsize": size_limit}
        response = await self.response_to(request, meta)
        check_is_text(Mask(secret_values(request)).message(request.url), response)
        return response if isinstance(response, TextResponse) else response.replace(cls=HtmlResponse)

    async def response_to(self, request: PageRequest, meta: dict[str, Any]) -> Response:
        """Return the response if its status is 2xx, and raise ``TemplatesError`` otherwise."""
        try:
            response = await compat.download(self._crawler, request.to_scrapy(meta=meta))
        except IgnoreRequest as refusal:
            raise cannot_fetch(request, str(refusal) or "a downloader middleware dropped it") from None
        except Exception as error:  # Each handler and middleware has its own.
            return response_of(request, error)
        return response_of(request, response)

    async def resource(self, request: Request, named_by: Sequence[str]) -> Response | None:
        """Return the response, of any status, to a request that a page makes. ``None`` if there is none.

        ``named_by`` is the page's URL, and then that of the style sheet or frame which named it.
        """
        page_url = named_by[0]
        if has_web_scheme(page_url):  # Sites refuse images to pages of other sites.
            page = urlsplit(page_url)
            request.headers.setdefault("Referer", f"{page.scheme}://{page.netloc.rpartition('@')[2]}/")
        if not is_same_site(page_url, request.url):
            for name in self._crawler.settings.getdict("DEFAULT_REQUEST_HEADERS"):
                if not name.lower().startswith(("accept", "user-agent")):  # It may hold a key.
                    request.headers.setdefault(name, None)
        login = self._login_of(named_by)
        request.meta.update(_RESOURCE_META | (login_meta(login) if login else {}) | {NAMED_BY: named_by})
        try:
            return await compat.download(self._crawler, request)
        except Exception:  # The page is shown without it.
            return None

    def _login_of(self, urls: Sequence[str]) -> PageRequest | None:
        """Return the login whose site all these URLs belong to."""
        for login in self._logins:
            if all(is_same_site(login.url, url) for url in urls):
                return login
        return None
