"""Downloads URLs with the project's settings."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from typing import Any, cast

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES
from twisted.internet.defer import Deferred

from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.errors import TemplatesError

# A look at a page must leave the project's feeds, databases and paused jobs alone.
_NO_CRAWL: dict[str, Any] = {"FEEDS": {}, "ITEM_PIPELINES": {}, "JOBDIR": None, "HTTPERROR_ALLOW_ALL": True}
# How a request ended.
Download = Response | BaseException


class _Fetcher(Spider):
    """A spider that only sends the requests that it is given."""

    name = "templates"
    requests: list[Request]

    async def start(self) -> AsyncIterator[Request]:
        for request in self.requests:
            yield request


def fetch(urls: Sequence[str], process: Any) -> dict[str, Response]:
    """Return each URL's response. Raise ``TemplatesError`` if any download fails."""
    return {url: response_of(url, download) for url, download in download_all(urls, process).items()}


def download_all(urls: Sequence[str], process: Any) -> dict[str, Download | None]:
    """Download the URLs in one crawl. A URL gets ``None`` if the crawl ended before its turn."""
    if not urls:
        return {}
    downloads: dict[str, Download] = {}
    with progress("Fetching") as advance:

        def note(url: str, download: Download) -> None:
            downloads[url] = download
            advance(len(downloads), len(urls))

        _crawl([_request(url, note) for url in urls], process)
    return {url: downloads.get(url) for url in urls}


def _request(url: str, note: Callable[[str, Download], None]) -> Request:
    def failed(failure: Any) -> None:
        note(url, failure.value)

    try:
        return Request(
            url,
            callback=partial(note, url),
            errback=failed,
            dont_filter=True,
        )
    except ValueError as error:
        raise TemplatesError(f"cannot fetch {url}: {error}") from None


def _crawl(requests: list[Request], process: Any) -> None:
    """Run the requests to their end. A process can do this once: the reactor cannot restart."""
    process.settings.setdict(_NO_CRAWL, "cmdline")
    if not process.settings["LOG_FILE"]:  # We word the failures; -L still brings the log back.
        process.settings.set("LOG_LEVEL", "CRITICAL", SETTINGS_PRIORITIES["cmdline"] - 1)
    crashes = collect_crashes(process.crawl(_Fetcher, requests=requests))
    if not crashes:
        process.start()
    if crashes:
        raise TemplatesError(f"Scrapy cannot start with these settings: {_one_line(crashes[0])}")


def collect_crashes(crawl: Any) -> list[BaseException]:
    """Return an empty list, to which the crawl's exception is added if it crashes."""
    crashes: list[BaseException] = []

    def note(task: Any) -> None:
        if not task.cancelled() and (error := task.exception()):
            crashes.append(error)

    if isinstance(crawl, Deferred):  # Which it is depends on Scrapy's version and reactor.
        crawl.addErrback(lambda failure: crashes.append(cast(BaseException, failure.value)))
    else:
        crawl.add_done_callback(note)
    return crashes


def response_of(url: str, download: Download | None) -> Response:
    """Return a download's response if its status is 2xx, and raise ``TemplatesError`` otherwise."""
    if not isinstance(download, Response):
        cause = _one_line(download) if download else "the crawl ended first; -L INFO shows why"
        raise TemplatesError(f"cannot fetch {url}: {cause}")
    if not 200 <= download.status < 300:
        raise TemplatesError(f"cannot fetch {url}: the server answered with status {download.status}")
    return download


def _one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
