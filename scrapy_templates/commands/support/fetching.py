"""Sends requests with the project's settings."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from typing import Any, Generic, TypeVar, cast

from scrapy import Request, signals
from scrapy.exceptions import DontCloseSpider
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
# Nor may the limits of its crawls end the look, which gives no items.
_NO_CRAWL |= dict.fromkeys(
    ["CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_PAGECOUNT_NO_ITEM", "CLOSESPIDER_TIMEOUT_NO_ITEM"], 0
)
# How a request ended.
Download = Response | BaseException
T = TypeVar("T")
# A job that looks at pages before it asks for more: a generator that yields each round's requests, which
# are at least one, and is sent their downloads. ``run_rounds`` runs it.
Rounds = Generator[Sequence[PageRequest], list[Download | None], T]
_ENDED_FIRST = "the crawl ended first; -L INFO shows why"


class _Fetcher(LoginSpider):
    """A spider that only sends the requests that it is given. Each carries its own login, if it has one."""

    name = "templates"
    # The first round's requests, and the later rounds.
    requests: list[Request]
    later: Iterator[list[Request]]

    @property
    def logins(self) -> list[PageRequest]:
        return [login for request in self.requests if (login := self.login_for(request))]

    def login_for(self, request: Request) -> PageRequest | None:
        return request.meta.get(LOGIN)

    async def start(self) -> AsyncIterator[Request]:
        self.crawler.signals.connect(self.start_next_round, signals.spider_idle)
        for request in self.requests:
            yield request

    def start_next_round(self) -> None:
        assert self.crawler.engine
        if requests := next(self.later, None):
            for request in requests:
                self.crawler.engine.crawl(request)
            raise DontCloseSpider


class _Driver(Generic[T]):
    """Takes a job through its rounds, and keeps its result or its exception for when the crawl has ended."""

    def __init__(self, job: Rounds[T]) -> None:
        self._job = job
        self.result: T
        self.error: Exception | None = None

    def rounds(self) -> Generator[list[Request], None, None]:
        """Yield each round's requests. Ask for the next round once they have all ended."""
        try:
            wanted = next(self._job)
            while True:
                downloads = yield from _one_round(wanted)
                wanted = self._job.send(downloads)
        except StopIteration as end:
            self.result = end.value
        except Exception as error:  # Scrapy would only log it.
            self.error = error


def run_rounds(job: Rounds[T], process: Any) -> T:
    """Send all of a job's requests in one crawl, and return its result.

    A process can do this once, since Twisted's reactor cannot restart.
    """
    driver = _Driver(job)
    with closing(driver.rounds()) as rounds:
        if first := next(rounds, None):
            _crawl(first, rounds, process)
        # If the crawl was stopped, the job still gets the downloads that there are.
        if next(rounds, None):
            raise TemplatesError(_ENDED_FIRST)
    if driver.error:
        raise driver.error
    return driver.result


def _one_round(requests: Sequence[PageRequest]) -> Generator[list[Request], None, list[Download | None]]:
    """Send the requests, and equal ones once. One gets ``None`` if the crawl ended before it."""
    keys = [json.dumps(asdict(request)) for request in requests]
    distinct = dict(zip(keys, requests, strict=True))
    downloads: dict[str, Download] = {}
    with progress("Fetching") as advance:

        def note(key: str, download: Download) -> None:
            downloads[key] = download
            advance(len(downloads), len(distinct))

        yield [_request(request, partial(note, key)) for key, request in distinct.items()]
    return [downloads.get(key) for key in keys]


def _request(request: PageRequest, note: Callable[[Download], None]) -> Request:
    def failed(failure: Any) -> None:
        note(failure.value)

    meta = {}
    if not request.is_plain or secret_values(request):
        # Neither the cache nor the cookies of another login may answer for this one.
        login = (*request.site_headers.items(), request.user, *sorted(secret_values(request)))
        meta = {LOGIN: request, "dont_cache": True, "cookiejar": hash(login)}
    try:
        return request.to_scrapy(callback=note, errback=failed, meta=meta)
    except ValueError as error:
        raise _cannot_fetch(request, str(error)) from None


def _crawl(requests: list[Request], later: Iterator[list[Request]], process: Any) -> None:
    """Run the first round of requests, and then each later one, to its end."""
    process.settings.setdict(_NO_CRAWL, "cmdline")
    if not process.settings["LOG_FILE"]:  # We word the failures; -L still brings the log back.
        process.settings.set("LOG_LEVEL", "CRITICAL", SETTINGS_PRIORITIES["cmdline"] - 1)
    crashes = collect_crashes(process.crawl(_Fetcher, requests=requests, later=later))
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
        cause = _one_line(download) if download else _ENDED_FIRST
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
