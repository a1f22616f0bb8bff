"""Sends requests with the project's settings."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from typing import Any, Generic, TypeVar

from scrapy import Request, signals
from scrapy.exceptions import DontCloseSpider

from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.crawling.downloads import ENDED_FIRST, Download, cannot_fetch, login_meta, run_look
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.meta import LOGIN
from scrapy_templates.errors import TemplatesError
from scrapy_templates.middlewares.login import LoginSpider

T = TypeVar("T")
# A job that looks at pages before it asks for more: a generator that yields each round's requests, which
# are at least one, and is sent their downloads. ``run_rounds`` runs it.
Rounds = Generator[Sequence[PageRequest], list[Download | None], T]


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
            run_look(process, _Fetcher, requests=first, later=rounds)
        # If the crawl was stopped, the job still gets the downloads that there are.
        if next(rounds, None):
            raise TemplatesError(ENDED_FIRST)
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

    try:
        return request.to_scrapy(callback=note, errback=failed, meta=login_meta(request))
    except ValueError as error:
        raise cannot_fetch(request, str(error)) from None
