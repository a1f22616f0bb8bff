"""Downloads URLs with the project's settings."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from typing import Any, cast

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES
from twisted.internet.defer import Deferred

from scrapy_templates.commands.progress import progress
from scrapy_templates.errors import TemplatesError

# A look at a page must leave the project's feeds, databases and paused jobs alone.
_NO_CRAWL: dict[str, Any] = {"FEEDS": {}, "ITEM_PIPELINES": {}, "JOBDIR": None, "HTTPERROR_ALLOW_ALL": True}
Outcome = Response | BaseException


class _Fetcher(Spider):
    name = "templates"
    requests: list[Request]

    async def start(self) -> AsyncIterator[Request]:
        for request in self.requests:
            yield request


def fetch(urls: Sequence[str], process: Any) -> dict[str, Response]:
    return {url: response_of(url, outcome) for url, outcome in outcomes_of(urls, process).items()}


def outcomes_of(urls: Sequence[str], process: Any) -> dict[str, Outcome | None]:
    if not urls:
        return {}
    outcomes: dict[str, Outcome] = {}
    with progress("Fetching") as advance:

        def note(url: str, outcome: Outcome) -> None:
            outcomes[url] = outcome
            advance(len(outcomes), len(urls))

        _crawl([_request(url, note) for url in urls], process)
    return {url: outcomes.get(url) for url in urls}


def _request(url: str, note: Callable[[str, Outcome], None]) -> Request:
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
    process.settings.setdict(_NO_CRAWL, "cmdline")
    if not process.settings["LOG_FILE"]:  # We word the failures; -L still brings the log back.
        process.settings.set("LOG_LEVEL", "CRITICAL", SETTINGS_PRIORITIES["cmdline"] - 1)
    crashes = watch(process.crawl(_Fetcher, requests=requests))
    if not crashes:
        process.start()
    if crashes:
        raise TemplatesError(f"Scrapy cannot start with these settings: {_words(crashes[0])}")


def watch(crawl: Any) -> list[BaseException]:
    """A list that gets the crawl's exception, should it crash."""
    crashes: list[BaseException] = []

    def note(task: Any) -> None:
        if not task.cancelled() and (error := task.exception()):
            crashes.append(error)

    if isinstance(crawl, Deferred):  # Which it is depends on Scrapy's version and reactor.
        crawl.addErrback(lambda failure: crashes.append(cast(BaseException, failure.value)))
    else:
        crawl.add_done_callback(note)
    return crashes


def response_of(url: str, outcome: Outcome | None) -> Response:
    if not isinstance(outcome, Response):
        cause = _words(outcome) if outcome else "the crawl ended first; -L INFO shows why"
        raise TemplatesError(f"cannot fetch {url}: {cause}")
    if not 200 <= outcome.status < 300:
        raise TemplatesError(f"cannot fetch {url}: the server answered with status {outcome.status}")
    return outcome


def _words(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
