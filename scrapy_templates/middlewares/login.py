"""Sends a login's headers and cookies to its own site, and to no other."""

from __future__ import annotations

import logging
import os
from collections.abc import AsyncIterator
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from w3lib.http import basic_auth_header

from scrapy_templates.crawling.login.mask import Mask
from scrapy_templates.crawling.login.request import PageRequest, cookies_in, is_same_site
from scrapy_templates.crawling.login.secrets import secret_values

if TYPE_CHECKING:
    from typing_extensions import Self

logger = logging.getLogger(__name__)


class LoginSpider(Spider):
    """Starts with ``REQUEST``, and sends that request's headers with every other one to the same site."""

    REQUEST: PageRequest

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # Next to the downloader, so that redirects, retries and the cache never see the credentials.
        crawler.settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", LoginMiddleware, 950)
        return super().from_crawler(crawler, *args, **kwargs)

    @cached_property
    def logins(self) -> list[PageRequest]:
        """The requests that hold credentials, with their environment variables read."""
        return [self.REQUEST.filled(os.environ)]

    def login_for(self, request: Request) -> PageRequest | None:
        """Return the login in whose name a request is made."""
        return self.logins[0]

    async def start(self) -> AsyncIterator[Any]:
        yield self.logins[0].to_scrapy()
        for url in self.start_urls:
            yield Request(url, dont_filter=True)


class LoginMiddleware:
    """Adds a ``LoginSpider``'s headers for the time of a download, and keeps its secrets out of the log."""

    def __init__(self, spider: LoginSpider) -> None:
        self._spider = spider
        self._mask = Mask(value for login in spider.logins for value in secret_values(login))
        # What each request under way had in place of the headers that were added.
        self._replaced: WeakKeyDictionary[Request, dict[str, list[bytes]]] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> LoginMiddleware:
        assert isinstance(crawler.spider, LoginSpider)
        middleware = cls(crawler.spider)
        crawler.signals.connect(middleware.mask_log, signals.spider_opened)
        return middleware

    def mask_log(self) -> None:
        for handler in logging.root.handlers:
            handler.addFilter(self._mask)

    # Scrapy 2.13 passes the spider, and later versions do not.
    def process_request(self, request: Request, spider: Spider | None = None) -> None:
        login = self._spider.login_for(request)
        if login is None:
            return
        if not is_same_site(login.url, request.url):
            self._guard(request)
            return
        headers = _headers(login, request)
        self._replaced[request] = {name: request.headers.getlist(name) for name in headers}
        for name, value in headers.items():
            request.headers[name] = value

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        self._restore(request)
        return response

    def process_exception(self, request: Request, exception: Exception, spider: Spider | None = None) -> None:
        self._restore(request)

    def _restore(self, request: Request) -> None:
        for name, values in self._replaced.pop(request, {}).items():
            if values:
                request.headers.setlist(name, values)
            else:
                request.headers.pop(name, None)

    def _guard(self, request: Request) -> None:
        """Keep secrets from another site: a redirect can repeat the body, and a Referer the URL."""
        referer = (request.headers.get("Referer") or b"").decode(errors="replace")
        if self._mask.message(referer) != referer:
            del request.headers["Referer"]
        body = request.body.decode(errors="replace")
        repeats_body = bool(body) and any(
            body == login.body and secret_values(PageRequest("", body=body, secrets=login.secrets))
            for login in self._spider.logins
        )
        sent = f"{request.url}\n{body}"
        if repeats_body or self._mask.page(sent) != sent:
            problem = "it would take a secret of the login to another site"
            logger.warning("Not sending %s: %s", request, problem)
            raise IgnoreRequest(problem)


def _headers(login: PageRequest, request: Request) -> dict[str, str | bytes]:
    """Return the headers to set on a request to the login's site."""
    given = {name.title(): value for name, value in login.site_headers.items()}
    if "Cookie" in given and (newer := request.headers.get("Cookie")):
        # A cookie that the site has set since then takes the place of the given one.
        cookies = cookies_in(given["Cookie"]) | cookies_in(newer.decode(errors="replace"))
        given["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
    if "Referer" in request.headers:
        given.pop("Referer", None)
    headers: dict[str, str | bytes] = dict(given)
    if login.user:
        name, _, password = login.user.partition(":")
        headers.setdefault("Authorization", basic_auth_header(name, password, encoding="utf-8"))
    return headers
