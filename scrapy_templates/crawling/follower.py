"""Turns a page's clues, merges aside, into requests and stored clues."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.http import Response

from scrapy_templates.clues import Found, Info, Link
from scrapy_templates.crawling.config.themes import META_KEY
from scrapy_templates.crawling.errbacks import MERGE_FAILED, PAGING_FAILED, bind_errback
from scrapy_templates.crawling.following import is_too_deep, is_too_long, keep_callback
from scrapy_templates.crawling.meta import REPEATABLE, SEARCH, TRAIL
from scrapy_templates.crawling.paging import Trail, content_digest, extended_trail
from scrapy_templates.crawling.steps import Lead, Step
from scrapy_templates.crawling.storing import store_clues
from scrapy_templates.errors import TemplatesError
from scrapy_templates.markup import text_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.crawling.reader import Page, PageReader

# A reason for the stats, and its words for the log.
_Stop = tuple[str, str]
_Findings = list[tuple[Lead, Found]]
_SAME_PAGE = "same_page", "the next link leads to the same page"


class Follower:
    def __init__(self, reader: PageReader, crawler: Crawler) -> None:
        self._reader = reader
        self._crawler = crawler
        self._spider = reader.themes.spider
        bind_errback(self._spider, PAGING_FAILED, self._paging_failed)

    def requests(self, page: Page, response: Response) -> Iterator[Request]:
        findings = list(self._find(page, response))
        onward = [
            lead.step(link)
            for lead, found in findings
            if not lead.is_paging and not lead.is_spent
            for link in found.links
        ]
        paging = [(lead, found) for lead, found in findings if lead.is_paging]
        if paging or page.theme.has_next or page.total:
            yield from self._send(page.theme.name, self._turn_page(page, response, paging, onward), response)
        yield from self._send(page.theme.name, list(self._onward(page, response, onward)), response)

    def _find(self, page: Page, response: Response) -> Iterator[tuple[Lead, Found]]:
        for clue in page.theme.clues:
            if clue in page.theme.merge_clues:
                continue
            try:
                each = (
                    clue.find_in(page.records, response) if isinstance(clue, Info) else [clue.find(response)]
                )
            except Exception as error:
                self._reader.report(
                    page.theme.name, f"Cannot look for {clue!r} in {response.url}", error, response
                )
                continue
            self._reader.stats.count_links(page.theme.name, each)
            lead = Lead(clue, page.theme, self._reader.themes, response)
            yield from ((lead, found) for found in each)

    def _onward(self, page: Page, response: Response, steps: list[Step]) -> Iterator[tuple[Step, Request]]:
        for step in dict.fromkeys(steps):
            try:
                yield step, step.request(response)
            except ValueError:
                self._reader.stats.count(page.theme.name, "malformed_links")

    def _send(self, theme: str, ready: list[tuple[Step, Request]], response: Response) -> list[Request]:
        later = [step.stored(request, response.url) for step, request in ready if step.later]
        if problem := store_clues(later, self._crawler):
            self._reader.report(
                theme, f"Cannot store the clues of {response.url}", TemplatesError(problem), response
            )
        return [request for step, request in ready if not step.later]

    def _turn_page(
        self, page: Page, response: Response, findings: _Findings, onward: list[Step]
    ) -> list[tuple[Step, Request]]:
        paging, theme = self._reader.paging, page.theme.name
        content = content_digest(_content(page, response, onward), response)
        trail = extended_trail(response, content, len(page.records), page.total)
        steps, stops = _paging_steps(page, findings)
        if steps and not page.records and content == response.meta.get(TRAIL, {}).get("latest"):
            paging.stop_repeating(theme, trail)
            return []
        ready = list(self._next_pages(steps, response, stops))
        if len(ready) > 1:
            trail["given"] = None
        for _, request in ready:
            self._continue_chain(request, page, response, trail)
        if not ready and stops:
            paging.stop(theme, trail, *stops[0])
        elif not ready or is_too_deep(response, self._crawler) or is_too_long(ready[0][1], self._crawler):
            paging.check_count(theme, trail)
        return ready

    def _next_pages(
        self, steps: list[Step], response: Response, stops: list[_Stop]
    ) -> Iterator[tuple[Step, Request]]:
        for step in steps:
            try:
                request = step.request(response)
            except ValueError as error:
                stops.append(("bad_link", f"cannot follow {step.link.url!r}: {error}"))
                continue
            if request.method == "GET" and request.url == response.url.partition("#")[0]:
                stops.append(_SAME_PAGE)
            else:
                yield step, request

    def _continue_chain(self, request: Request, page: Page, response: Response, trail: Trail) -> None:
        source = response.request
        assert source is not None
        request.meta[TRAIL] = trail
        if SEARCH in source.meta:
            request.meta[SEARCH] = source.meta[SEARCH]
        # Where the server keeps the place, each press of its button is the same POST. Records end that chain.
        if request.method == "POST" and page.records:
            request.meta[REPEATABLE] = True
        if source.errback != getattr(self._spider, MERGE_FAILED):
            keep_callback(source, request)
        if request.errback is None and trail["promised"]:
            request.errback = getattr(self._spider, PAGING_FAILED)

    def _paging_failed(self, failure: Any) -> Any:
        self._reader.paging.check_count(failure.request.meta[META_KEY], failure.request.meta[TRAIL])
        return failure


def _paging_steps(page: Page, findings: _Findings) -> tuple[list[Step], list[_Stop]]:
    steps = {link: Step(link, page.theme.name) for link in ([Link(page.next_url)] if page.next_url else [])}
    stops: list[_Stop] = []
    for lead, found in findings:
        if found.links and lead.is_spent:
            stops.append(("limit", f"{lead.clue!r} has reached its limit"))
        elif found.links:
            steps = {link: lead.step(link) for link in found.links} | steps
        elif found.disabled:
            stops.append(("disabled_link", "the next link is disabled"))
        elif found.same_page:
            stops.append(_SAME_PAGE)
    return list(steps.values()), stops


def _content(page: Page, response: Response, onward: list[Step]) -> object:
    """What tells a page from the one before: its records, or else the links that it is read for."""
    links = [step.link.url for step in onward]
    if page.theme.extractor is None:
        return [text_of(getattr(response, "text", "")), links]
    return page.records or links
