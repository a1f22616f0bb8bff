"""A chain of pages: asks for the next one, and accounts for its repeats, its end and any shortfall."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy import Request, Spider, signals
from scrapy.http import Response

from scrapy_templates.clues import Found, Increment, Link, Next, Stop, Unlinked
from scrapy_templates.crawling.callbacks import bind_method
from scrapy_templates.crawling.config.themes import Themes
from scrapy_templates.crawling.following.advice import PagingAdvice
from scrapy_templates.crawling.following.hops import Hop, Lead, Ready, is_too_deep, is_too_long, keep_callback
from scrapy_templates.crawling.meta import (
    MERGE_FAILED,
    PAGING_FAILED,
    REPEATABLE,
    SEARCH,
    TAKEN,
    THEME,
    TRAIL,
    UNLINKED,
    Trail,
)
from scrapy_templates.crawling.monitoring.stats import ThemeStats
from scrapy_templates.crawling.seen import Seen, content_digest
from scrapy_templates.markup import Page, text_of
from scrapy_templates.markup.page import MAX_PAGE_SIZE
from scrapy_templates.template import engine

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.crawling.reading.reader import Reading

logger = logging.getLogger(__name__)

_SAME_PAGE = Stop("same_page", "the next link leads to the same page")
# The reasons that point to a fault, and not to the end of the list.
_FAULTS = ("bad_link", "bad_parameter")


class Find(NamedTuple):
    """What one clue has found on a page."""

    lead: Lead
    found: Found


class Paging:
    """Counts and logs the repeated pages and the end of each chain."""

    def __init__(self, spider: Spider, seen: Seen, stats: ThemeStats) -> None:
        self._extra = {"spider": spider}
        self._seen = seen
        self._stats = stats

    def admit(self, reading: Reading, response: Response) -> bool:
        """Note a page, and return ``False`` if its records have come out before."""
        theme, content = reading.theme, reading.digest
        if not reading.records or response.request is None:
            return True
        trail = response.meta.get(TRAIL)
        # Start URLs are sent again by each worker and each resumed run. A stored clue is read each time.
        is_new = TAKEN in response.meta or self._seen.add(
            self._seen.key(theme.name, response.request, content)
        )
        if trail is not None and (not is_new or content in (trail["first"], trail["latest"])):
            self.stop_repeating(theme.name, {**trail, "url": response.url})  # type: ignore[typeddict-item]
            return False
        if not is_new:
            self.skip_repeated(theme.name, response)
        return is_new

    def skip_repeated(self, theme: str, response: Response) -> None:
        """Account for a page that has been read before."""
        self._stats.count(theme, "repeated_pages")
        message = 'Skipping %s (theme "%s"): it has already been read, and has no new records'
        logger.info(message, response.url, theme, extra=self._extra)

    def stop_repeating(self, theme: str, trail: Trail) -> None:
        """Account for a chain that ends because a page repeats an earlier one."""
        self.stop(theme, trail, "repeated_records", "its records repeat those of an earlier page")

    def stop(self, theme: str, trail: Trail, reason: str, why: str) -> None:
        """Account for the end of a chain. ``reason`` goes in the stats, and ``why`` in the log."""
        self._stats.count(theme, f"paging_stopped/{reason}")
        level = logging.WARNING if reason in _FAULTS else logging.INFO
        logger.log(level, 'Paging stops at %s (theme "%s"): %s', trail["url"], theme, why, extra=self._extra)
        self.check_count(theme, trail)

    def check_count(self, theme: str, trail: Trail) -> None:
        """Warn if a chain that ends here gave fewer records than the site's own total."""
        if trail["given"] is not None and trail["given"] < trail["promised"]:
            self._stats.count(theme, "short_chains")
            message = 'COUNT promised %d records, but the pages that end at %s (theme "%s") gave %d'
            logger.warning(message, trail["promised"], trail["url"], theme, trail["given"], extra=self._extra)


class PageTurner:
    """Makes the request for a list's next page, which carries the chain's trail on."""

    def __init__(self, paging: Paging, themes: Themes, crawler: Crawler) -> None:
        self._paging = paging
        self._crawler = crawler
        self._spider = themes.spider
        self._advice = PagingAdvice(themes.spider)
        bind_method(self._spider, PAGING_FAILED, self._failed)
        if any(isinstance(clue, Unlinked) for theme in themes.by_name.values() for clue in theme.clues):
            # A signal, since the 404 itself may go to any errback or callback.
            crawler.signals.connect(self._received, signals.response_received)

    def turn(self, reading: Reading, response: Response, finds: list[Find], onward: list[Hop]) -> list[Ready]:
        """Return the requests for the next page. Where there is none, account for the chain's end."""
        paging, theme = self._paging, reading.theme.name
        content = reading.digest or content_digest(_content(reading, response, onward), response)
        trail = extended_trail(response, content, len(reading.records), reading.total)
        hops, stops = _paging_hops(reading, finds)
        if hops and not reading.records and _repeats_earlier_page(content, response):
            paging.stop_repeating(theme, trail)
            return []
        if not hops and not stops and _is_lone_page(reading, response):
            self._advice.consider(theme, response, len(reading.records))
        ready = _next_pages(hops, response, stops)
        if len(ready) > 1:
            trail["given"] = None
        for each in ready:
            self._continue_chain(each.request, reading, response, trail)
        if not ready and stops:
            paging.stop(theme, trail, stops[0].reason, stops[0].why)
        elif (
            not ready or is_too_deep(response, self._crawler) or is_too_long(ready[0].request, self._crawler)
        ):
            paging.check_count(theme, trail)
        return ready

    def _continue_chain(self, request: Request, reading: Reading, response: Response, trail: Trail) -> None:
        """Hand this page's trail, search and callback on to the next page's request."""
        source = response.request
        assert source is not None
        request.meta[TRAIL] = trail
        if SEARCH in source.meta:
            request.meta[SEARCH] = source.meta[SEARCH]
        # Where the server keeps the place, each press of its button is the same POST. Records end that chain.
        is_unlinked = UNLINKED in request.meta
        if request.method == "POST" and reading.records and not is_unlinked:
            request.meta[REPEATABLE] = True
        if source.errback != getattr(self._spider, MERGE_FAILED):
            keep_callback(source, request)
        if request.errback is None and (trail["promised"] or is_unlinked):
            request.errback = getattr(self._spider, PAGING_FAILED)

    def _received(self, response: Response, request: Request) -> None:
        if is_past_the_end(request, response.status):
            trail = request.meta.get(TRAIL) or Trail(url="", first="", latest="", given=None, promised=0)
            self._paging.stop(request.meta[THEME], {**trail, "url": response.url}, "not_found", "it is a 404")

    def _failed(self, failure: Any) -> Any:
        """The errback of a next page. It passes on every failure but the 404 after the last page."""
        request, response = failure.request, getattr(failure.value, "response", None)
        if response is not None and is_past_the_end(request, response.status):
            return None
        if TRAIL in request.meta:
            self._paging.check_count(request.meta[THEME], request.meta[TRAIL])
        return failure


def _is_lone_page(reading: Reading, response: Response) -> bool:
    """Whether a page with records is the first of its list, and paging it is up to ``Next()``."""
    if not reading.records or TRAIL in response.meta or TAKEN in response.meta or reading.theme.clicks:
        return False
    return any(isinstance(clue, Next) for clue in reading.theme.clues)


def _repeats_earlier_page(content: str, response: Response) -> bool:
    """Whether a page with no records is the previous one again or, with no link to it, the first."""
    before = response.meta.get(TRAIL, {})
    return content == before.get("latest") or (UNLINKED in response.meta and content == before.get("first"))


def _paging_hops(reading: Reading, finds: list[Find]) -> tuple[list[Hop], list[Stop]]:
    """Return the hops to next pages, and the reasons of the clues that gave none."""
    hops: dict[Link, Hop] = {}
    if reading.next_url:
        link = Link(reading.next_url)
        hops[link] = Hop(link, reading.theme.name)
    stops: list[Stop] = []
    for lead, found in finds:
        if found.links and lead.is_spent:
            stops.append(Stop("limit", f"{lead.clue!r} has reached its limit"))
        elif found.links:  # Of two hops with one link, the earlier is kept.
            hops = {link: lead.hop(link) for link in found.links} | hops
        elif found.stop:
            stops.append(found.stop)
        elif found.disabled:
            stops.append(Stop("disabled_link", "the next link is disabled"))
        elif found.same_page:
            stops.append(_SAME_PAGE)
    return list(hops.values()), stops


def _next_pages(hops: list[Hop], response: Response, stops: list[Stop]) -> list[Ready]:
    """Make the hops' requests. For each hop that leads nowhere, add its reason to ``stops``."""
    ready = []
    for hop in hops:
        try:
            request = hop.request(response)
        except ValueError as error:
            stops.append(Stop("bad_link", f"cannot follow {hop.link.url!r}: {error}"))
            continue
        if request.method == "GET" and not request.body and request.url == response.url.partition("#")[0]:
            stops.append(_SAME_PAGE)
        else:
            ready.append(Ready(hop, request))
    return ready


def _content(reading: Reading, response: Response, onward: list[Hop]) -> object:
    """Return what tells a page from the one before: its records, or else the links that it is read for."""
    if reading.records:
        return reading.theme.contents(reading.records, response.url)
    links = [hop.link.url for hop in onward]
    # Past the end, an Increment's pages may differ for ever in their text, as in "Page 99".
    counts_by_itself = links and any(isinstance(clue, Increment) for clue in reading.theme.clues)
    if reading.theme.extractor is None and not counts_by_itself:
        return [*_texts_of(response), links]
    return links


def _texts_of(response: Response) -> list[str]:
    """Return the page's text up to the end of its title, and after it.

    A ``<title>`` makes ``text_of`` read its markup the slow way, so the rest of the page is read apart.
    """
    text = getattr(response, "text", "")
    head, end_tag, rest = text.partition("</title>")
    if 0 < len(text) <= len(response.body) <= MAX_PAGE_SIZE and (
        skimmer := engine.skimmer_of(Page(response))
    ):
        return [skimmer.text_between(0, len(head)), skimmer.text_between(len(head + end_tag), len(text))]
    return [text_of(head), text_of(rest)]


def extended_trail(response: Response, content: str, records: int, total: int | None) -> Trail:
    """Return the trail that led to a response, with that page added."""
    before = response.meta.get(TRAIL) or {"first": content, "given": 0, "promised": 0}
    given = None if before["given"] is None else before["given"] + records
    promised = max(before["promised"], total or 0)
    return Trail(url=response.url, first=before["first"], latest=content, given=given, promised=promised)


def is_past_the_end(request: Request, status: int | None) -> bool:
    """Whether a status only says that an ``Increment`` or a ``Cursor`` has gone past the last page."""
    return status == 404 and UNLINKED in request.meta
