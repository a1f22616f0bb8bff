"""Waits for a rendered page's records, and keeps its browser page for as long as there is clicking to do."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, finalize

from scrapy import Request, Spider, signals
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_templates.crawling.browser.sessions import Session, Sessions
from scrapy_templates.crawling.browser.tab import BrowserPage, Tab
from scrapy_templates.crawling.browser.views import answer, keys_in
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.meta import VIEW
from scrapy_templates.crawling.reading.reader import PageReader
from scrapy_templates.crawling.state import state_of
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

_NOT_RENDERED = (
    "Cannot click on %s: no browser has loaded it. Is scrapy-playwright's handler in DOWNLOAD_HANDLERS?"
)
_INIT, _METHODS, _KEEP = "playwright_page_init_callback", "playwright_page_methods", "playwright_include_page"


class Browser:
    """A downloader middleware. What it adds to meta for a download is gone before a retry can copy it."""

    def __init__(self, crawler: Crawler, reader: PageReader) -> None:
        self._crawler = crawler
        self._themes = reader.themes
        self._has_playwright = find_spec("scrapy_playwright") is not None
        self._sessions = Sessions(crawler)
        self._downloading: WeakKeyDictionary[Request, _Rendering] = WeakKeyDictionary()
        self._downloaded: WeakKeyDictionary[Request, Session] = WeakKeyDictionary()
        self._tabs = state_of(crawler).tabs
        crawler.signals.connect(self._received, signals.response_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Browser:
        if (reader := state_of(crawler).reader) is None:
            raise NotConfigured
        # Each hook costs time for every download, and Scrapy's own handlers render nothing.
        if not reader.themes.has_clicks and not _has_other_handlers(crawler.settings):
            raise NotConfigured
        return cls(crawler, reader)

    def process_request(self, request: Request, spider: Spider | None = None) -> Response | None:
        if VIEW in request.meta:
            return answer(request)
        theme = self._theme(request)
        if theme and theme.clicks:
            request.meta.update(playwright=True, dont_cache=True)
        if request.meta.get("playwright") and self._has_playwright:
            self._prepare(request, theme)
        return None

    async def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        if request in self._downloading and (lines := response.headers.getlist("Set-Cookie")):
            # Playwright joins these headers into one, which Scrapy would read as one malformed cookie.
            response.headers.setlist("Set-Cookie", b"\n".join(lines).split(b"\n"))
        is_page = isinstance(response, TextResponse) and 200 <= response.status < 300
        await self._restore(request, keep=is_page)
        return response

    async def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> None:
        await self._restore(request, keep=False)

    def _theme(self, request: Request) -> CompiledTheme | None:
        if request.callback is NO_CALLBACK:  # Such as robots.txt, or a pipeline's file.
            return None
        with suppress(TemplatesError):  # An unknown theme is reported when its response arrives.
            return self._themes.for_request(request, request.url)
        return None

    def _prepare(self, request: Request, theme: CompiledTheme | None) -> None:
        """Add the hooks that share the crawl's cookies with the browser, and wait for the records."""
        from scrapy_playwright.page import PageMethod  # type: ignore[import-untyped]

        session = self._session(request)
        methods = request.meta.get(_METHODS) or []
        methods = list(methods.values() if isinstance(methods, dict) else methods)
        rendering = self._downloading[request] = _Rendering(theme, session)
        added = {**session.meta, _INIT: rendering.watch, _METHODS: [*methods, PageMethod(rendering.wait)]}
        if theme and theme.clicks:
            added[_KEEP] = True
        rendering.add_meta(request, added)

    def _session(self, request: Request) -> Session:
        try:
            return self._sessions.session_for(request)
        except TemplatesError as error:
            logger.error("Cannot load %s: %s", request.url, error, extra={"spider": self._crawler.spider})
            raise IgnoreRequest(str(error)) from None

    def _received(self, request: Request) -> None:
        if session := self._downloaded.pop(request, None):
            session.save_cookies_again()

    async def _restore(self, request: Request, keep: bool) -> None:
        """Undo ``_prepare``. With ``keep``, a page that has buttons to press stays open."""
        if (rendering := self._downloading.pop(request, None)) is None:
            return
        rendering.restore(request)
        self._downloaded[request] = rendering.session
        tab, own, theme = rendering.tab, rendering.own_meta, self._theme(request)
        if not (theme and theme.clicks):
            return
        if tab is None:
            if keep:
                logger.error(_NOT_RENDERED, request.url, extra={"spider": self._crawler.spider})
            return
        if not own.get(_KEEP):
            request.meta.pop("playwright_page", None)
        if keep:
            self._tabs[request] = tab
            # Another middleware may drop the response before the spider sees it.
            finalize(request, self._close_soon, tab.page, asyncio.get_running_loop()).atexit = False
        elif not own.get(_KEEP):
            await close_page(self._crawler, tab.page)

    def _close_soon(self, page: BrowserPage, loop: asyncio.AbstractEventLoop) -> None:
        if not (page.is_closed() or loop.is_closed()):
            asyncio.run_coroutine_threadsafe(close_page(self._crawler, page), loop)


async def close_page(crawler: Crawler, page: BrowserPage) -> None:
    """Close a browser page that was kept open, and count that as scrapy-playwright does."""
    if not page.is_closed() and crawler.stats:
        crawler.stats.inc_value("playwright/page_count/closed")
        await page.close()


def _has_other_handlers(settings: BaseSettings) -> bool:
    """Whether any download handler is not Scrapy's own. A subclass of scrapy-playwright's has any name."""
    for handler in settings.getwithbase("DOWNLOAD_HANDLERS").values():
        path = handler if isinstance(handler, str) else getattr(handler, "__module__", "")
        if handler is not None and not path.startswith("scrapy."):
            return True
    return False


class _Rendering:
    """One download by the browser, with the hooks that scrapy-playwright calls before and after it."""

    def __init__(self, theme: CompiledTheme | None, session: Session) -> None:
        self._theme, self.session = theme, session
        self._added_keys: list[str] = []
        self.own_meta: dict[str, Any] = {}  # The request's own values of the added keys.
        self.tab: Tab | None = None

    def add_meta(self, request: Request, added: dict[str, Any]) -> None:
        self._added_keys = list(added)
        self.own_meta = {key: request.meta[key] for key in added if key in request.meta}
        request.meta.update(added)

    def restore(self, request: Request) -> None:
        for key in self._added_keys:
            request.meta.pop(key, None)
        request.meta.update(self.own_meta)
        self.session.restore_headers(request)

    async def watch(self, page: BrowserPage, request: Request) -> None:
        self.tab = Tab(page, self.session)
        await self.session.enter(page, request)
        if own_init := self.own_meta.get(_INIT):
            await load_object(own_init)(page, request)

    async def wait(self, page: BrowserPage) -> None:
        assert self.tab is not None
        if theme := self._theme:
            with suppress(TemplatesError):  # The reader reports it.
                await self.tab.settle(lambda view: list(filter(None, keys_in(view, theme))))
        await self.session.save_cookies()
