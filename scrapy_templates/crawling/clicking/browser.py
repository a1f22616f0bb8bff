"""Waits for a rendered page's records, and keeps its browser page for as long as there is clicking to do."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, finalize

from scrapy import Request, Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.misc import load_object

from scrapy_templates.crawling.clicking.tab import BrowserPage, Tab
from scrapy_templates.crawling.clicking.views import VIEW_KEY, answer, keys_in
from scrapy_templates.crawling.reader import PageReader, reader_of
from scrapy_templates.crawling.themes import CompiledTheme
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

_NOT_RENDERED = (
    "Cannot click on %s: no browser has loaded it. Is scrapy-playwright's handler in DOWNLOAD_HANDLERS?"
)
_SHARED = "_templates_browser"
_INIT, _METHODS, _KEEP = "playwright_page_init_callback", "playwright_page_methods", "playwright_include_page"


class Browser:
    """A downloader middleware. What it adds to meta for a download is gone before a retry can copy it."""

    def __init__(self, crawler: Crawler, reader: PageReader) -> None:
        self._crawler, self.reader = crawler, reader
        self._has_playwright = find_spec("scrapy_playwright") is not None
        self._own_meta: WeakKeyDictionary[Request, dict[str, Any]] = WeakKeyDictionary()
        self._tabs: WeakKeyDictionary[Request, Tab] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Browser:
        if (reader := reader_of(crawler)) is None:
            raise NotConfigured
        if not hasattr(crawler, _SHARED):
            setattr(crawler, _SHARED, cls(crawler, reader))
        browser: Browser = getattr(crawler, _SHARED)
        return browser

    def process_request(self, request: Request, spider: Spider | None = None) -> Response | None:
        if VIEW_KEY in request.meta:
            return answer(request)
        theme = self._theme(request)
        if theme and theme.clicks:
            request.meta.update(playwright=True, dont_cache=True)
        if theme and request.meta.get("playwright") and self._has_playwright:
            self._prepare(request, theme)
        return None

    async def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        is_page = isinstance(response, TextResponse) and 200 <= response.status < 300
        await self._restore(request, keep=is_page)
        return response

    async def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> None:
        await self._restore(request, keep=False)

    def take(self, response: Response) -> Tab | None:
        """Hand over the page that was kept for a response. The taker closes it."""
        return None if response.request is None else self._tabs.pop(response.request, None)

    async def close(self, page: BrowserPage) -> None:
        if not page.is_closed() and self._crawler.stats:
            self._crawler.stats.inc_value("playwright/page_count/closed")
            await page.close()

    def _theme(self, request: Request) -> CompiledTheme | None:
        if request.callback is NO_CALLBACK:  # Such as robots.txt, or a pipeline's file.
            return None
        with suppress(TemplatesError):  # An unknown theme is reported when its response arrives.
            return self.reader.themes.for_request(request, request.url)
        return None

    def _prepare(self, request: Request, theme: CompiledTheme) -> None:
        from scrapy_playwright.page import PageMethod  # type: ignore[import-untyped]

        own = self._own_meta[request] = {
            key: request.meta[key] for key in (_INIT, _METHODS, _KEEP) if key in request.meta
        }
        methods = own.get(_METHODS) or []
        methods = list(methods.values() if isinstance(methods, dict) else methods)
        render = _Rendering(theme, own.get(_INIT))
        request.meta.update({_INIT: render.watch, _METHODS: [*methods, PageMethod(render.wait)]})
        if theme.clicks:
            request.meta[_KEEP] = True

    async def _restore(self, request: Request, keep: bool) -> None:
        if (own := self._own_meta.pop(request, None)) is None:
            return
        tab = request.meta.pop(_INIT).__self__.tab
        del request.meta[_METHODS]
        request.meta.pop(_KEEP, None)
        request.meta.update(own)
        theme = self._theme(request)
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
            await self.close(tab.page)

    def _close_soon(self, page: BrowserPage, loop: asyncio.AbstractEventLoop) -> None:
        if not (page.is_closed() or loop.is_closed()):
            asyncio.run_coroutine_threadsafe(self.close(page), loop)


class _Rendering:
    def __init__(self, theme: CompiledTheme, own_init: Any) -> None:
        self._theme, self._own_init = theme, own_init
        self.tab: Tab | None = None

    async def watch(self, page: BrowserPage, request: Request) -> None:
        self.tab = Tab(page)
        if self._own_init:
            await load_object(self._own_init)(page, request)

    async def wait(self, page: BrowserPage) -> None:
        assert self.tab is not None
        with suppress(TemplatesError):  # The reader reports it.
            await self.tab.settle(lambda view: list(filter(None, keys_in(view, self._theme))))
