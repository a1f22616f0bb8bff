"""Starts the crawl, the session and the web server together, and stops them together."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.ossignal import install_shutdown_handlers

from scrapy_templates.crawling import compat
from scrapy_templates.crawling.downloads import run_look
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.picker.fetching.downloader import Downloader
from scrapy_templates.picker.fetching.fetcher import ScrapyFetcher
from scrapy_templates.picker.fetching.reactor import running_reactor
from scrapy_templates.picker.fetching.rendering import Renderer, set_up_rendering
from scrapy_templates.picker.fetching.spider import PickerSpider
from scrapy_templates.picker.server.admission import Address
from scrapy_templates.picker.server.resources import Resources
from scrapy_templates.picker.server.routes import Routes
from scrapy_templates.picker.server.site import Site
from scrapy_templates.picker.server.worker import Worker
from scrapy_templates.picker.session import Fetcher, Project, Session

_SECONDS_TO_CLOSE = 2


@dataclass
class Picker:
    """One run of the picker.

    ``load`` gives the new session its first pages, on the session's thread. ``announce`` is then told the
    URL to open. ``logins`` are the requests whose headers their sites' other requests get too.
    """

    project: Project
    spider_name: str
    logins: Sequence[PageRequest]
    port: int
    load: Callable[[Session, Fetcher], None]
    announce: Callable[[str], None]

    def run(self, process: Any) -> Session | None:
        """Serve until Ctrl-C, and return the session if it had its pages by then.

        Raise ``TemplatesError`` if the picker cannot start.
        """
        if self.project.render:
            set_up_rendering(process.settings)
        self._error: Exception | None = None
        self._is_stopping = False
        self._session: Session | None = None
        self._fetcher: ScrapyFetcher | None = None
        self._worker = Worker()
        try:
            run_look(process, PickerSpider, logins=list(self.logins), when_open=self._start)
        finally:
            if self._fetcher:
                self._fetcher.close()
            self._worker.stop()
        if self._error:
            raise self._error
        return self._session

    def _start(self, crawler: Crawler) -> None:
        def stop_on_signal(number: int, frame: object) -> None:
            running_reactor().callFromThread(self._stop, crawler)

        # Scrapy's own handlers are installed as the reactor starts, and would wait for every download.
        running_reactor().callLater(0, install_shutdown_handlers, stop_on_signal)
        deferred_from_coro(self._serve(crawler))

    async def _serve(self, crawler: Crawler) -> None:
        try:
            site = Site()
            address = Address(site.listen(self.port))
            downloader = Downloader(crawler, self.logins)
            renderer = Renderer(downloader, crawler.settings, address.origin) if self.project.render else None
            fetcher = self._fetcher = ScrapyFetcher(downloader, renderer)
            session = Session(fetcher, self.project, self.spider_name)
            resources = Resources(downloader, address.resources_url)
            site.answer = Routes(address, session, self._worker, resources).reply
            await self._worker.run(lambda: self.load(session, fetcher))
            self._session = session
            self.announce(address.url)
        except Exception as error:  # Scrapy would only log it.
            if not self._is_stopping:
                self._error = error
            self._stop(crawler)

    def _stop(self, crawler: Crawler) -> None:
        if self._is_stopping:
            return
        self._is_stopping = True
        compat.close_spider(crawler, "shutdown")
        running_reactor().callLater(_SECONDS_TO_CLOSE, _abandon_downloads)


def _abandon_downloads() -> None:
    """Leave the reactor at once. Its own way to stop would wait for a site that does not answer."""
    reactor = running_reactor()
    reactor.crash()
    reactor.getThreadPool().stop()
