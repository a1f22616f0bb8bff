"""Sends requests with the project's settings."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, cast

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES
from twisted.internet.defer import Deferred

from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.crawling.login.mask import Mask
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.login.secrets import secret_values
from scrapy_templates.crawling.meta import LOGIN
from scrapy_templates.errors import TemplatesError
from scrapy_templates.middlewares.login import LoginSpider

# A look at a page must leave the project's feeds, databases and paused jobs alone.
_NO_CRAWL: dict[str, Any] = {"FEEDS": {}, "ITEM_PIPELINES": {}, "JOBDIR": None, "HTTPERROR_ALLOW_ALL": True}
# How a request ended.
Download = Response | BaseException


class _Fetcher(LoginSpider):
    """A spider that only sends the requests that it is given. Each carries its own login, if it has one."""

    name = "templates"
    requests: list[Request]

    @property
    def logins(self) -> list[PageRequest]:
        return [login for request in self.requests if (login := self.login_for(request))]

    def login_for(self, request: Request) -> PageRequest | None:
        return request.meta.get(LOGIN)

    async def start(self) -> AsyncIterator[Request]:
        for request in self.requests:
            yield request


def download_all(requests: Sequence[PageRequest], process: Any) -> list[Download | None]:
    """Send the requests in one crawl, and equal ones once. One gets ``None`` if the crawl ended before it."""
    if not requests:
        return []
    keys = [json.dumps(asdict(request)) for request in requests]
    distinct = dict(zip(keys, requests, strict=True))
    downloads: dict[str, Download] = {}
    with progress("Fetching") as advance:

        def note(key: str, download: Download) -> None:
            downloads[key] = download
            advance(len(downloads), len(distinct))

        _crawl([_request(request, partial(note, key)) for key, request in distinct.items()], process)
    return [downloads.get(key) for key in keys]


def _request(request: PageRequest, note: Callable[[Download], None]) -> Request:
    def failed(failure: Any) -> None:
        note(failure.value)

    meta = {}
    if not request.is_plain or secret_values(request):
        # Neither the cache nor the cookies of another login may answer for this one.
        meta = {LOGIN: request, "dont_cache": True, "cookiejar": id(request)}
    try:
        return request.to_scrapy(callback=note, errback=failed, meta=meta)
    except ValueError as error:
        raise _cannot_fetch(request, str(error)) from None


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


def response_of(request: PageRequest, download: Download | None) -> Response:
    """Return a download's response if its status is 2xx, and raise ``TemplatesError`` otherwise."""
    if not isinstance(download, Response):
        cause = _one_line(download) if download else "the crawl ended first; -L INFO shows why"
        raise _cannot_fetch(request, cause)
    if not 200 <= download.status < 300:
        cause = f"the server answered with status {download.status}"
        if download.status in (401, 403):
            is_logged_in = request.headers or secret_values(request)
            cause += "; the login may have expired" if is_logged_in else "; for a login, give --curl FILE"
        raise _cannot_fetch(request, cause)
    return download


def _cannot_fetch(request: PageRequest, cause: str) -> TemplatesError:
    return TemplatesError(Mask(secret_values(request)).message(f"cannot fetch {request.url}: {cause}"))


def _one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
