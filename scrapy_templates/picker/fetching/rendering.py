"""Runs a page's scripts in scrapy-playwright's browser, for ``--render``.

The browser sends nothing itself. Scrapy answers each of its requests, so the address guard, the proxy and
the login apply to them and to their redirects, which Playwright would follow without asking.
"""

from __future__ import annotations

from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import urljoin
from uuid import uuid4

from scrapy import Request
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.settings import BaseSettings

from scrapy_templates.crawling.browser.settings import set_up_browser, use_playwright
from scrapy_templates.crawling.downloads import cannot_fetch
from scrapy_templates.crawling.login.request import PageRequest, cookies_in
from scrapy_templates.crawling.meta import NAMED_BY
from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.fetching.downloader import Downloader
from scrapy_templates.urls import has_web_scheme

_MOST_REQUESTS = 1000
_MOST_BYTES = 200 << 20
_PATIENCE_MS = 10_000
# They add nothing to the markup.
_SKIPPED_TYPES = ("image", "media", "font")
# Scrapy writes these itself, and has undone the encodings.
_REQUEST_HEADERS_LEFT_OUT = ("host", "user-agent", "accept-encoding", "content-length", "connection")
_RESPONSE_HEADERS_LEFT_OUT = ("content-encoding", "content-length", "transfer-encoding")


def set_up_rendering(settings: BaseSettings) -> None:
    """Switch scrapy-playwright on. Raise ``TemplatesError`` if it cannot run."""
    if not find_spec("scrapy_playwright"):
        raise TemplatesError(
            '--render needs a browser: run pip install "scrapy-templates[playwright]", then install '
            'Chromium with your package manager or with "playwright install chromium"'
        )
    settings.set("TWISTED_REACTOR", "twisted.internet.asyncioreactor.AsyncioSelectorReactor", "cmdline")
    use_playwright(settings)
    set_up_browser(None, settings)
    # This is asked only about a request that our own route has missed.
    settings.set("PLAYWRIGHT_ABORT_REQUEST", _is_refused, "cmdline")


def _is_refused(browser_request: Any) -> bool:
    return True


class Renderer:
    """Renders each page in a browser context of its own.

    ``dead_end`` is the URL of a server that refuses to be a proxy. It is made the context's proxy, which
    stops what Playwright cannot hand to Scrapy, such as the requests of a shared worker.
    """

    def __init__(self, downloader: Downloader, settings: BaseSettings, dead_end: str) -> None:
        self._downloader = downloader
        project_options = settings.getdict("PLAYWRIGHT_CONTEXTS").get("default", {})
        self._options = {**project_options, "service_workers": "block", "proxy": {"server": dead_end}}
        self._options.pop("user_data_dir", None)  # The project's own context has it open.

    async def render(self, page: TextResponse) -> TextResponse:
        """Return a downloaded page as it is once its scripts have run. Data is returned as it is."""
        from scrapy_playwright.page import PageMethod  # type: ignore[import-untyped]

        if not isinstance(page, HtmlResponse):
            return page
        visit = _Visit(page, self._downloader)
        meta = {
            NAMED_BY: [page.url],
            "playwright": True,
            "playwright_context": uuid4().hex,
            "playwright_context_kwargs": dict(self._options),
            "playwright_page_init_callback": visit.take_over_network,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded"},
            "playwright_page_methods": [PageMethod(_wait_until_quiet)],
            "dont_cache": True,
            "dont_retry": True,
            "dont_redirect": True,
        }
        request = PageRequest(page.url)
        try:
            response = await self._downloader.response_to(request, meta)
        finally:
            await visit.close()
        if "playwright" not in response.flags or not isinstance(response, TextResponse):
            raise cannot_fetch(request, "no browser rendered it; DOWNLOAD_HANDLERS names another handler")
        return response.replace(request=page.request)


async def _wait_until_quiet(tab: Any) -> None:
    from playwright.async_api import TimeoutError as BrowserTimeout

    with suppress(BrowserTimeout):  # Some pages never stop asking.
        await tab.wait_for_load_state("networkidle", timeout=_PATIENCE_MS)


class _Visit:
    """Answers the requests of one browser tab, beginning with the page that is already downloaded."""

    def __init__(self, page: TextResponse, downloader: Downloader) -> None:
        self._page = page
        self._downloader = downloader
        self._context: Any = None
        self._request_count = 0
        self._byte_count = 0

    async def take_over_network(self, tab: Any, request: Request) -> None:
        self._context = tab.context
        await self._context.route("**", lambda route: route.abort())  # Pop-up windows.
        sent = self._page.request.headers.get("Cookie") if self._page.request else None
        for name, value in cookies_in((sent or b"").decode("latin-1")).items():
            await self._context.add_cookies(
                [{"name": name, "value": value, "url": urljoin(self._page.url, "/")}]
            )
        await tab.route("**", self._answer)

    async def close(self) -> None:
        if self._context:
            await self._context.close()

    async def _answer(self, route: Any) -> None:
        from playwright.async_api import Error

        asked = route.request
        with suppress(Error):  # The tab may close while a download is under way.
            self._request_count += 1
            if self._request_count == 1:
                await _fulfil(route, self._page)
                return
            response = await self._download(asked)
            if not asked.is_navigation_request():
                await (_fulfil(route, response) if response else route.abort())
            elif response is None:  # The tab stays on its page, where an abort would show an error.
                await route.fulfill(status=204)
            elif response.request and response.request.meta.get("redirect_urls"):
                # A document must load under its own URL, which decides its origin and its links.
                await route.fulfill(content_type="text/html", headers={"Refresh": f"0;url={response.url}"})
            else:
                await _fulfil(route, response)

    async def _download(self, asked: Any) -> Response | None:
        if asked.resource_type in _SKIPPED_TYPES:
            self._request_count -= 1
            return None
        if self._request_count > _MOST_REQUESTS or self._byte_count > _MOST_BYTES:
            return None
        headers = await asked.all_headers()
        request = Request(
            asked.url,
            method=asked.method,
            headers={name: headers[name] for name in headers if name not in _REQUEST_HEADERS_LEFT_OUT},
            body=asked.post_data_buffer,
            meta={"dont_merge_cookies": True},  # The browser keeps them.
        )
        response = await self._downloader.resource(request, [self._page.url, *_frame_urls(asked.frame)])
        self._byte_count += len(response.body) if response else 0
        return response


def _frame_urls(frame: Any) -> list[str]:
    """Return the web URLs of a frame and of those around it."""
    urls = []
    while frame:
        if has_web_scheme(frame.url):
            urls.append(frame.url)
        frame = frame.parent_frame
    return urls


async def _fulfil(route: Any, response: Response) -> None:
    # Without this header, Playwright would add one that lets any site read the response.
    headers = {"access-control-allow-origin": urljoin(response.url, "/").rstrip("/")}
    for name, values in response.headers.items():
        lower_name = name.decode("latin-1").lower()
        if lower_name not in _RESPONSE_HEADERS_LEFT_OUT:
            separator = b"\n" if lower_name == "set-cookie" else b", "
            headers[lower_name] = separator.join(values).decode("latin-1")
    await route.fulfill(status=response.status, headers=headers, body=response.body)
