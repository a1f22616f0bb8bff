"""Gives the browser a request's proxy and cookies, both of which scrapy-playwright ignores.

A browser context has one proxy and one set of cookies. So a request with a proxy or a cookie jar of its own
gets a context of its own, which closes with its page. The jar carries the session from page to page.
"""

from __future__ import annotations

import asyncio
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress
from http.cookiejar import CookieJar
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import getproxies
from uuid import uuid4
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

from scrapy_templates.crawling.browser.cookies import (
    BrowserContext,
    Changes,
    CookieExchange,
    add_cookies,
    cookies_in_header,
)
from scrapy_templates.crawling.compat import PROXY_FROM_ENVIRONMENT
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

CONTEXT, CONTEXT_OPTIONS = "playwright_context", "playwright_context_kwargs"
_DEFAULT_CONTEXT = "default"
_PROXY_LOGIN = "Proxy-Authorization"


class Sessions:
    """Chooses the browser context of each request in a crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._settings = crawler, crawler.settings
        # By a context's name. Only the first request for a context has to give them.
        self._options: dict[str, dict[str, Any]] = self._settings.getdict("PLAYWRIGHT_CONTEXTS")
        self._exchanges: WeakKeyDictionary[BrowserContext, dict[CookieJar, CookieExchange]]
        self._exchanges = WeakKeyDictionary()
        self._jars_of_named_contexts: defaultdict[str, CookieJar] = defaultdict(CookieJar)
        self._closing: set[asyncio.Task[None]] = set()

    def session_for(self, request: Request) -> Session:
        """Return the request's session, or raise ``TemplatesError`` if the browser cannot use its proxy."""
        name = request.meta.get(CONTEXT, _DEFAULT_CONTEXT)
        options = self._options.setdefault(name, request.meta.get(CONTEXT_OPTIONS) or {})
        proxy = None if "proxy" in options else self._proxy(request)
        obstacle = self._obstacle_to_new_context(request, options)
        if proxy and obstacle:
            raise TemplatesError(f"the proxy needs a new browser context, but {obstacle}")
        has_own_cookies = request.meta.get("cookiejar") is not None or request.meta.get("dont_merge_cookies")
        is_named = name != _DEFAULT_CONTEXT
        meta: dict[str, Any] = {}
        if proxy or (has_own_cookies and not is_named and not obstacle):
            own_options = {**options, "proxy": proxy} if proxy else options
            meta = {CONTEXT: f"{name}-{uuid4().hex}", CONTEXT_OPTIONS: own_options}
        if is_named and "cookiejar" not in request.meta:
            # Users name contexts to keep their sessions apart, so those must not meet in the default jar.
            takes_header = bool(request.cookies) or self._jar(request) is None
            return Session(self, self._jars_of_named_contexts[name], meta, takes_header)
        return Session(self, self._jar(request), meta)

    def exchange(self, context: BrowserContext, jar: CookieJar) -> CookieExchange:
        """Return the exchange that all the pages of a context share."""
        return self._exchanges.setdefault(context, {}).setdefault(jar, CookieExchange(jar))

    def close_soon(self, context: BrowserContext) -> None:
        task = asyncio.ensure_future(_close(context))
        self._closing.add(task)  # The event loop holds its tasks weakly.
        task.add_done_callback(self._closing.discard)

    def _jar(self, request: Request) -> CookieJar | None:
        cookies = self._crawler.get_downloader_middleware(CookiesMiddleware)
        if cookies is None or request.meta.get("dont_merge_cookies"):
            return None
        return cookies.jars[request.meta.get("cookiejar")].jar

    def _proxy(self, request: Request) -> dict[str, str] | None:
        """Return the request's proxy as Playwright takes it."""
        if not (url := request.meta.get("proxy")):
            return None
        is_from_environment = request.meta.get(PROXY_FROM_ENVIRONMENT)
        if is_from_environment and "proxy" in self._settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS"):
            return None
        parts = urlsplit(url if "//" in url else f"//{url}", scheme="http")
        proxy = {"server": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"}
        if is_from_environment and (exceptions := getproxies().get("no")):
            proxy["bypass"] = exceptions
        # By now Scrapy has moved the user name and the password from the proxy's URL into this header.
        if login := request.headers.get(_PROXY_LOGIN):
            kind, _, encoded = login.partition(b" ")
            if kind.lower() != b"basic":
                raise TemplatesError(f"the browser can only send a {_PROXY_LOGIN} header of the Basic kind")
            decoded = b64decode(encoded, b"-_").decode(self._settings["HTTPPROXY_AUTH_ENCODING"] or "utf-8")
            proxy["username"], _, proxy["password"] = decoded.partition(":")
        return proxy

    def _obstacle_to_new_context(self, request: Request, options: dict[str, Any]) -> str | None:
        if (page := request.meta.get("playwright_page")) and not page.is_closed():
            return 'the request brings its own "playwright_page"'
        if options.get("user_data_dir"):
            return 'its context is persistent; put "proxy" beside "user_data_dir"'
        most = self._settings.getint("PLAYWRIGHT_MAX_CONTEXTS")
        if 0 < most <= len(self._settings.getdict("PLAYWRIGHT_CONTEXTS")):
            return "PLAYWRIGHT_CONTEXTS uses up PLAYWRIGHT_MAX_CONTEXTS"
        return None


class Session:
    """The proxy and the cookies of one browser page.

    ``meta`` names the page's own context, and is empty if the page shares one. With ``takes_header``, or
    with no jar, the browser gets the cookies of the request's ``Cookie`` header.
    """

    def __init__(
        self, sessions: Sessions, jar: CookieJar | None, meta: dict[str, Any], takes_header: bool = False
    ) -> None:
        self.meta = meta
        self._sessions, self._jar = sessions, jar
        self._takes_header = takes_header or jar is None
        self._context: BrowserContext = None
        self._exchange: CookieExchange | None = None
        self._changes: Changes = {}
        self._withheld: dict[str, bytes] = {}

    async def enter(self, page: Any, request: Request) -> None:
        """Prepare a new page, before it loads anything."""
        self._context = context = page.context
        if self.meta:
            page.once("close", lambda _: self._sessions.close_soon(context))
        # The browser writes both headers itself, and might pass ours on to the wrong party.
        for name in (_PROXY_LOGIN, "Cookie"):
            if value := request.headers.get(name):
                self._withheld[name] = value
                del request.headers[name]
        if self._jar is not None:
            self._exchange = self._sessions.exchange(context, self._jar)
            await self._exchange.send_to(context)
        if self._takes_header and (header := self._withheld.get("Cookie")):
            await add_cookies(context, cookies_in_header(header.decode("latin-1"), request.url))

    async def save_cookies(self) -> None:
        """Copy the cookies that the browser has been given into Scrapy's jar."""
        if self._exchange is not None:
            self._changes = await self._exchange.take_from(self._context)

    def save_cookies_again(self) -> None:
        """Undo Scrapy's reading of the page's ``Set-Cookie`` headers, which scripts may have outdated."""
        if self._exchange is not None:
            self._exchange.store(self._changes)

    def restore_headers(self, request: Request) -> None:
        """Put back what ``enter`` took, for retries and for the requests that follow from this one."""
        request.headers.update(self._withheld)


async def _close(context: BrowserContext) -> None:
    from playwright.async_api import Error

    with suppress(Error):  # The whole browser has closed.
        await context.close()
