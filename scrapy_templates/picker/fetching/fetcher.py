"""Fetches pages for the session, which waits on its own thread while the reactor downloads."""

from __future__ import annotations

from concurrent.futures import Future, wait
from threading import Event

from scrapy.http import TextResponse
from scrapy.utils.defer import deferred_from_coro

from scrapy_templates.crawling.downloads import cannot_fetch
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.picker.fetching.downloader import Downloader
from scrapy_templates.picker.fetching.reactor import running_reactor
from scrapy_templates.picker.fetching.rendering import Renderer

_SECONDS_BETWEEN_LOOKS = 0.1


class ScrapyFetcher:
    """The session's ``Fetcher``. With a ``renderer``, each page goes through a browser."""

    def __init__(self, downloader: Downloader, renderer: Renderer | None) -> None:
        self._downloader = downloader
        self._renderer = renderer
        self._is_closed = Event()

    def fetch(self, request: PageRequest, named_by: str | None) -> TextResponse:
        """Wait for a page, or raise ``TemplatesError``. Never call it on the reactor's thread."""
        page: Future[TextResponse] = Future()

        async def download() -> None:
            try:
                response = await self._downloader.page(request, named_by)
                if self._renderer:
                    response = await self._renderer.render(response)
                page.set_result(response)
            except Exception as error:  # It is raised again in the thread that waits.
                page.set_exception(error)

        running_reactor().callFromThread(lambda: deferred_from_coro(download()))
        while not wait([page], _SECONDS_BETWEEN_LOOKS).done:
            if self._is_closed.is_set():
                raise cannot_fetch(request, "the picker has stopped")
        return page.result()

    def close(self) -> None:
        """End every wait, now and from now on."""
        self._is_closed.set()
